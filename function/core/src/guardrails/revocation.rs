//! Taking away what the allow-list no longer covers.
//!
//! This looks at the resources and not at the claim, so neither an active run nor a mistake in the
//! spec can keep a right. Only one that was once allowed is revoked. Any other is from before there
//! was a list, and the first entry that a platform adds must not cut off all of its other teams.
//! So each resource records which of its rights have been allowed.
//!
//! # The record
//!
//! A *right* is one permission in a policy, one attached policy, or one nested policy of the old
//! layout. The record is the annotation `emr.fn.crossplane.io/allowed`:
//!
//! - `all` says that every right in this resource has been allowed, by `allow` or under
//!   `unrestricted`.
//! - `all but 3f9a1c07,b2e4d680` says the same, except for the rights with these digests. Those
//!   were never allowed, or only by one of the platform's defaults.
//! - Any other text, or no annotation, puts nothing on record. For a named step, though, a missing
//!   annotation means `all`, since only a later step can have erased it.
//!
//! A right is written as eight digits of a digest (`text/digest.rs`). A permission's digest has two
//! parts. The first is its actions, joined by spaces. The second is its resource's ARN, which for a
//! listing is followed by `/` and the prefix. An attachment's digest is of the policy's ARN, and a
//! nested policy's is of the bucket's ARN.
//!
//! The annotation is written under any valid settings, on a held claim too. A resource does not get
//! one if its rights need no entry, as those on the claim's own bucket do not.
//!
//! A namespace's name *clashes* if filling it into a pattern spells somebody else's place. That
//! pattern is then withheld from the namespace. If another entry gives it the place all the same,
//! `emr.fn.crossplane.io/allowed-despite-clash` has the digests of those rights, joined by commas.
//! They are revoked when that entry goes. Any other right that a withheld pattern covers is kept.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::aws::{ArnType, BucketArn, Document, Mode, Permission, Reach};
use crate::blueprints::{Blueprint, Snapshot};
use crate::plan::{NestedPolicy, Node, Resource};
use crate::settings::Allowed;
use crate::text::digest;

const ANNOTATION: &str = "allowed";
const EXCUSED: &str = "allowed-despite-clash";
const ALL: &str = "all";
const ALL_BUT: &str = "all but ";
const DIGITS: usize = 8;

/// Judges one composite's resources by the allow-list.
pub struct Revocation<'a> {
    snapshot: &'a Snapshot<'a>,
    blueprint: &'a dyn Blueprint,
    allowed: Allowed<'a>,
    /// The same without the places that only the platform's defaults name.
    listed: Allowed<'a>,
    /// Settings without `allow` revoke nothing.
    revokes: bool,
    /// The rights on record as allowed, in any resource: one may be on its way to another policy.
    recorded: OnceCell<BTreeSet<Right>>,
}

/// What a resource gives that the allow-list does not cover, as in "reading `s3://lake/`".
#[derive(Default)]
pub struct Uncovered {
    /// What is taken away.
    pub revoked: Vec<String>,
    /// What stays, because it was never allowed or because there is no list.
    pub kept_uncovered: Vec<String>,
}

/// The unit that is revoked.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Right {
    Permission(Permission),
    /// An existing policy's attachment, by that policy's ARN.
    Attachment(String),
    /// A policy of the old layout, by its bucket's ARN.
    Nested(Mode, String),
}

/// Rights, each with what it reaches.
type Reaches<'a> = Vec<(&'a Right, Reach<'a>)>;

impl<'a> Revocation<'a> {
    /// Nothing is revoked while the settings are unusable. A nested composite is left to its job.
    pub fn of(snapshot: &'a Snapshot<'a>, blueprint: &'a dyn Blueprint) -> Option<Self> {
        let settings = snapshot.settings.filter(|_| !snapshot.composite.is_nested_in_job())?;
        let (allowed, revokes) = (snapshot.allowed(settings), settings.rules.has_allow_list());
        let listed = allowed.clone().without_defaults();
        Some(Self { snapshot, blueprint, allowed, listed, revokes, recorded: OnceCell::new() })
    }

    /// Takes the revoked rights out of `node`, and records the rest. An attachment cannot be emptied,
    /// so the caller has to remove one that loses anything.
    pub fn apply(&self, key: &str, node: &mut Node) -> Uncovered {
        let all = self.rights(key, node);
        let mut rights: Reaches<'_> = all.iter().filter_map(|it| Some((it, it.reach()?))).collect();
        rights.retain(|(_, reach)| !self.is_own(reach));
        if rights.is_empty() && node.annotation(ANNOTATION).is_none() {
            return Uncovered::default();
        }
        self.record_excused(&rights, node);
        rights.retain(|(_, reach)| !self.listed.covers(reach));
        // A new default is not a stricter list. What only a default covers stays off the record, so a
        // run keeps its old jar and its old place for logs until it ends.
        let (by_default, rights): (Reaches<'_>, Reaches<'_>) =
            rights.into_iter().partition(|(_, reach)| self.allowed.covers(reach));
        let (mut revoked, mut kept_uncovered): (BTreeMap<_, _>, _) =
            rights.into_iter().partition(|(right, _)| self.was_allowed(right));

        let exceptions = kept_uncovered.keys().chain(by_default.iter().map(|(right, _)| right));
        let record = match Vec::from_iter(exceptions.map(|right| right.digest())).join(",") {
            none if none.is_empty() => ALL.into(),
            digests => format!("{ALL_BUT}{digests}"),
        };
        node.annotations.insert(ANNOTATION.into(), record);
        // A new clash comes of a line that was written for others, so it is no tightening of this list.
        let withheld = self.allowed.clone().withheld();
        kept_uncovered.extend(revoked.extract_if(.., |right, reach| {
            !self.revokes || (withheld.covers(reach) && !self.was_excused(right))
        }));
        match &mut node.resource {
            _ if revoked.is_empty() => {}
            Resource::Policy(policy) => {
                let is_revoked =
                    |it: &Permission| revoked.contains_key(&Right::Permission(it.clone()));
                policy.document = Document::read(&policy.document).without(is_revoked).to_json();
            }
            Resource::NestedPolicy(policy) => {
                policy.role = None;
                let seen = self.snapshot.observed.get(key).and_then(|it| it.node.nested_policy());
                if seen.is_none_or(|seen| seen.role.is_none()) {
                    revoked.clear();
                }
            }
            _ => {}
        }
        let words =
            |rights: BTreeMap<_, Reach<'_>>| rights.values().map(Reach::to_string).collect();
        Uncovered { revoked: words(revoked), kept_uncovered: words(kept_uncovered) }
    }

    /// Records the rights that an entry gives the namespace although its name clashes. They are revoked
    /// when that entry goes, whichever pattern is then withheld.
    fn record_excused(&self, rights: &[(&Right, Reach<'_>)], node: &mut Node) {
        let clashing = self.allowed.clone().clashing();
        let rights = if clashing.has_permits() { rights } else { &[] };
        let excused = rights.iter().filter(|(right, reach)| {
            clashing.covers(reach) && (self.listed.covers(reach) || self.was_excused(right))
        });
        match Vec::from_iter(excused.map(|(right, _)| right.digest())).join(",") {
            none if none.is_empty() => node.annotations.remove(EXCUSED),
            digests => node.annotations.insert(EXCUSED.into(), digests),
        };
    }

    fn was_excused(&self, right: &Right) -> bool {
        let mut records =
            self.snapshot.observed.values().filter_map(|seen| seen.node.annotation(EXCUSED));
        let digest = right.digest();
        records.any(|record| record.split(',').any(|it| it == digest))
    }

    fn rights(&self, key: &str, node: &Node) -> Vec<Right> {
        match &node.resource {
            Resource::Policy(policy) => {
                Document::read(&policy.document).into_iter().map(Right::Permission).collect()
            }
            Resource::Attachment(it) if it.is_complete() && self.blueprint.attaches_listed(key) => {
                vec![Right::Attachment(it.policy_arn.clone())]
            }
            Resource::NestedPolicy(NestedPolicy { mode, bucket_arn, .. }) => {
                vec![Right::Nested(*mode, bucket_arn.clone())]
            }
            _ => Vec::new(),
        }
    }

    /// Whether it is on something that no allow-list limits.
    fn is_own(&self, reach: &Reach<'_>) -> bool {
        match reach {
            Reach::Place(mode, place) => self.allowed.is_free(*mode, place),
            Reach::Uploads(place) | Reach::Siblings(place) | Reach::BucketSettings(place) => {
                self.allowed.is_free(Mode::Read, place)
            }
            Reach::Arn(usage, arn) if usage.of == ArnType::PassedRole => {
                arn.rsplit('/').next().is_some_and(|name| self.snapshot.names.yields(name))
            }
            _ => false,
        }
    }

    fn was_allowed(&self, right: &Right) -> bool {
        // No named step is older than the record, so there a missing one was erased by a later step.
        let erased = self.snapshot.composite.step().map(|_| ALL);
        let recorded_in = |key: &str, node: &Node| {
            let exceptions: BTreeSet<_> = match node.annotation(ANNOTATION).or(erased)? {
                ALL => BTreeSet::new(),
                record => record.strip_prefix(ALL_BUT)?.split(',').collect(),
            };
            let mut rights = self.rights(key, node);
            rights.retain(|it| exceptions.is_empty() || !exceptions.contains(&*it.digest()));
            Some(rights)
        };
        let recorded = self.recorded.get_or_init(|| {
            let observed = self.snapshot.observed.iter();
            observed.filter_map(|(key, seen)| recorded_in(key, &seen.node)).flatten().collect()
        });
        recorded.contains(right)
    }
}

impl Right {
    fn reach(&self) -> Option<Reach<'_>> {
        match self {
            Self::Permission(permission) => permission.reach(),
            Self::Attachment(arn) => Some(Reach::policy(arn)),
            Self::Nested(mode, arn) => {
                arn.parse().ok().map(|BucketArn(it)| Reach::Place(*mode, it))
            }
        }
    }

    fn digest(&self) -> String {
        match self {
            Self::Permission(it) => digest([it.actions(), &it.subject()], DIGITS),
            Self::Attachment(arn) | Self::Nested(_, arn) => digest([arn.as_str()], DIGITS),
        }
    }
}
