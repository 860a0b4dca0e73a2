//! The names of composed resources. Clusters hold them, so the derivation can never change.

use super::{Composite, CompositeId, Observations};
use crate::aws::BucketName;
use crate::step::{StepName, split_key};
use crate::text::digest;

/// With the hash and the longest suffix, this fills the 63 characters of a bucket's name.
const MAX_STEM: usize = 36;
const HASH_DIGITS: usize = 12;

/// Makes `STEM-HASH` and `STEM-HASH-SUFFIX`. A named step's `STEM` ends in that name.
///
/// Providers adopt whatever has the name that they are given. The hash covers the composite's uid,
/// and its namespace if it has one. So no claim can arrive at another's names, and a re-created claim
/// does not inherit a bucket.
#[derive(Clone, Debug)]
pub struct Names {
    stem: String,
    base: String,
    /// Whether a tenant can write the composite's references, as in a namespaced one.
    distrusts_references: bool,
}

impl Names {
    /// The names that the composite's own uid yields.
    pub fn of(composite: &Composite) -> Self {
        Self::of_step(composite.id(), composite.step())
    }

    /// The same for any step of a composite.
    pub fn of_step(composite: CompositeId<'_>, step: Option<&str>) -> Self {
        let name = composite.name.to_ascii_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut stem: String = words.flat_map(|word| [word, "-"]).collect();
        if stem.is_empty() || BucketName::has_reserved_start(&stem) {
            stem.insert_str(0, "emr-");
        }
        // The cut is the same for every step, so no two steps arrive at one stem.
        stem.truncate(step.map_or(MAX_STEM, |_| MAX_STEM - StepName::MAX_LENGTH - 1));
        let mut stem = format!("{}-", stem.trim_end_matches('-'));
        step.inspect(|step| stem.extend([step, "-"]));
        let parts = [composite.name, composite.uid].into_iter().chain(composite.namespace);
        let base = format!("{stem}{}", digest(parts, HASH_DIGITS));
        Self { stem, base, distrusts_references: composite.namespace.is_some() }
    }

    /// The names that the existing resources were given. A restored composite has a new uid, and a
    /// resource that is not back yet must be emitted under its old name, not made a second time.
    pub fn continuing(self, observed: &Observations) -> Self {
        let base = self.base_among(observed).map(str::to_owned);
        Self { base: base.unwrap_or(self.base), ..self }
    }

    /// The `BASE` that the existing resources show. An object that is composed directly never does, since
    /// a tenant can make one with any name.
    pub fn base_among<'a>(&self, observed: &'a Observations) -> Option<&'a str> {
        let mut managed = observed.values().filter(|seen| !seen.is_direct());
        managed.find_map(|seen| self.proven_base_of(&seen.node.name))
    }

    /// The names with the hash that another named step's resource has. A step that had made nothing when
    /// its composite was backed up may have run since, and finds that job only under the same name.
    pub fn continuing_others<'a>(
        self,
        composite: &Composite,
        mut keys_and_names: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let hash = keys_and_names.find_map(|(key, name)| {
            let theirs = Self::of_step(composite.id(), Some(split_key(key).0?));
            theirs.proven_base_of(name)?.strip_prefix(&theirs.stem)
        });
        Self { base: hash.map_or(self.base, |hash| format!("{}{hash}", self.stem)), ..self }
    }

    /// What follows the hash in a derived name. It is empty for `BASE` itself.
    ///
    /// Resources that were moved here from another composite have that one's stem. Without ours to go by,
    /// a hash needs a letter, or any name with an account's ID in it would pass.
    pub fn suffix_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let split = |rest: &'a str| rest.split_once('-').unwrap_or((rest, ""));
        let found = match name.strip_prefix(&self.stem) {
            Some(rest) => Some(split(rest)).filter(|(word, _)| is_hash(word)),
            None => (name.match_indices('-').filter_map(|(at, _)| name.get(at + 1..)).map(split))
                .find(|(word, _)| is_hash(word) && word.contains(char::is_alphabetic)),
        };
        found.map(|(_, suffix)| suffix)
    }

    /// The name of the one resource of its kind.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// The name of one of several. With a suffix of up to 13 characters, it fits a bucket or role.
    pub fn with(&self, suffix: impl std::fmt::Display) -> String {
        format!("{}-{suffix}", self.base)
    }

    /// The name of one of several, told apart by some text of the user's.
    pub fn for_text(&self, text: &str) -> String {
        self.with(digest([text], HASH_DIGITS))
    }

    /// Whether `name` is derived like these, from this uid or another.
    pub fn resembles(&self, name: &str) -> bool {
        self.base_of(name).is_some()
    }

    /// Whether `name` is one of these names.
    pub fn yields(&self, name: &str) -> bool {
        self.base_of(name) == Some(&self.base)
    }

    /// A tenant could call a job `orders-HASH`, with another team's hash, and refer to its resources from a
    /// job `orders`. Their names hold their own hash too, so a name with two proves nothing.
    fn proven_base_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let base = self.base_of(name)?;
        let has_second_hash =
            || name.strip_prefix(base).is_some_and(|it| it.split('-').any(is_hash));
        Some(base).filter(|_| !(self.distrusts_references && has_second_hash()))
    }

    fn base_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let hash = name.strip_prefix(&self.stem)?.split('-').next()?;
        name.get(..self.base.len()).filter(|_| is_hash(hash))
    }
}

/// Whether `name` has the form of those that a step of the `composite` gives its resources.
pub fn is_named_by(composite: &str, step: Option<&str>, name: &str) -> bool {
    Names::of_step(CompositeId { name: composite, ..CompositeId::default() }, step).resembles(name)
}

fn is_hash(word: &str) -> bool {
    word.len() == HASH_DIGITS && word.bytes().all(|b| b.is_ascii_hexdigit())
}
