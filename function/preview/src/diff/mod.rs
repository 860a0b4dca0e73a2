//! What merging one tree of files into another would do, with no cluster.
//!
//! The old tree stands for the cluster: a claim in it is run to its end, and the new claim is planned
//! against what that leaves. Only the claims that the change can affect are run.

mod claim;
mod effects;
mod grants;
mod namespace;
mod removal;
mod resources;
mod surroundings;
mod tree;
mod verb;

use std::collections::{BTreeMap, BTreeSet};

use crate::crossplane;
use crate::input;
use crate::object::Object;
use crate::platform::ClaimId;
pub use claim::{ClaimDiff, Fate};
pub use surroundings::{ObjectChange, SettingChange};
pub use tree::Tree;
pub use verb::{Effect, Verb};

/// Why two trees cannot be compared.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A document cannot be used.
    #[error(transparent)]
    Input(#[from] input::Error),
    /// The function gave no answer.
    #[error("cannot run `{claim}`")]
    Run {
        /// The claim's name.
        claim: String,
        /// The cause.
        source: crossplane::Error,
    },
}

/// Two trees.
#[derive(Debug)]
pub struct Comparison {
    base: Tree,
    new: Tree,
    /// Whether the settings, Compositions or XRDs differ, so that any claim may be affected.
    pub platform_differs: bool,
}

impl Comparison {
    /// Settings that only `base` has are deleted by the merge, so none are presumed for `new`.
    pub fn new(base: Tree, mut new: Tree) -> Self {
        if !base.platform.settings().is_empty() {
            new.platform.presume_no_settings();
        }
        Self { platform_differs: !base.platform.has_the_same_rules(&new.platform), base, new }
    }

    /// The tree after the merge.
    pub fn new_tree(&self) -> &Tree {
        &self.new
    }

    /// The namespaces in which something may happen. Each is [compared](Self::compare) by itself.
    pub fn namespaces(&self) -> Vec<&str> {
        let ids = self.base.claims.keys().chain(self.new.claims.keys());
        let touched = ids.filter(|id| self.platform_differs || self.differs(id));
        Vec::from_iter(BTreeSet::from_iter(touched.map(|id| id.namespace.as_str())))
    }

    fn differs(&self, id: &ClaimId) -> bool {
        self.base.object(id) != self.new.object(id)
    }

    /// How the settings differ.
    pub fn settings(&self) -> Vec<SettingChange> {
        surroundings::settings(&self.base, &self.new)
    }

    /// The other objects that differ.
    pub fn objects(&self) -> Vec<ObjectChange> {
        surroundings::objects(&self.base, &self.new)
    }

    /// Puts the results of all namespaces in order. A deleted claim and an added one of the same kind
    /// and spec become one that is renamed.
    pub fn merge(&self, all: impl IntoIterator<Item = ClaimDiff>) -> Vec<ClaimDiff> {
        let content = |tree: &Tree, id: &ClaimId| {
            (id.kind.clone(), tree.object(id).map(|it| it.at(&["spec"]).to_string()))
        };
        let (deleted, mut diffs): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.change == Fate::Deleted);
        let mut by_content = BTreeMap::<_, Vec<_>>::new();
        for diff in deleted.into_iter().rev() {
            by_content.entry(content(&self.base, &diff.id)).or_default().push(diff);
        }
        for diff in diffs.iter_mut().filter(|it| it.change == Fate::Added) {
            let Some(old) = by_content.get_mut(&content(&self.new, &diff.id)).and_then(Vec::pop)
            else {
                continue;
            };
            diff.effects = effects::of_renaming(
                old.effects,
                std::mem::take(&mut diff.effects),
                old.id.namespace == diff.id.namespace,
            );
            (diff.change, diff.renamed_from) = (Fate::Renamed, Some(old.id));
        }
        diffs.extend(by_content.into_values().flatten());
        diffs.iter_mut().for_each(|diff| diff.effects.sort_by_key(|effect| effect.verb));
        diffs.sort_by(|a, b| (!a.blocked, a.change, &a.id).cmp(&(!b.blocked, b.change, &b.id)));
        diffs
    }
}
