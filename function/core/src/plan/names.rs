//! The names of composed resources. Clusters hold them, so the derivation can never change.

use super::{Composite, Observations};
use crate::aws::BucketName;
use crate::text::digest;

/// With the hash and the longest suffix, this fills the 63 characters of a bucket's name.
const MAX_STEM: usize = 36;
const HASH_DIGITS: usize = 12;

/// Makes `STEM-HASH` and `STEM-HASH-SUFFIX`.
///
/// Providers adopt whatever has the name that they are given. The hash covers the composite's uid,
/// so no claim can arrive at another's names, and a re-created claim does not inherit a bucket.
#[derive(Clone, Debug)]
pub struct Names {
    stem: String,
    base: String,
}

impl Names {
    /// The names that the composite's own uid yields.
    pub fn of(composite: &Composite) -> Self {
        let name = composite.name.to_ascii_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut stem: String = words.flat_map(|word| [word, "-"]).collect();
        if stem.is_empty() || BucketName::has_reserved_start(&stem) {
            stem.insert_str(0, "emr-");
        }
        stem.truncate(MAX_STEM);
        let stem = format!("{}-", stem.trim_end_matches('-'));
        let base = format!("{stem}{}", digest([composite.name, composite.uid], HASH_DIGITS));
        Self { stem, base }
    }

    /// The names that the existing resources were given. A restored composite has a new uid, and a
    /// resource that is not back yet must be emitted under its old name, not made a second time.
    pub fn continuing(self, observed: &Observations) -> Self {
        let base = observed.values().find_map(|seen| self.base_of(&seen.node.name));
        Self { base: base.map_or(self.base, str::to_owned), stem: self.stem }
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

    fn base_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let hash = name.strip_prefix(&self.stem)?.split('-').next()?;
        let is_hash = hash.len() == HASH_DIGITS && hash.bytes().all(|b| b.is_ascii_hexdigit());
        name.get(..self.base.len()).filter(|_| is_hash)
    }
}
