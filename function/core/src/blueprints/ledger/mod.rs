//! The ledger of what is spent, so that nothing starts twice. It is stored in users' clusters:
//! `docs/stored-state.md` has the format.
//!
//! It is kept twice: in status, and in an annotation on one resource, its keeper, since a restore
//! drops status. A resource is let go only after the keeper's copy is seen to hold its end. So
//! whatever is lost next, one witness remains.

mod order;
mod stored;

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::PREFIX;
use crate::checks::Findings;
use crate::plan::{Duty, Observations, Plan};
pub use order::Order;
use stored::Annotation;
pub use stored::keep_later_fields;

/// One spent run, launch or step.
pub trait Entry: Clone + Serialize + DeserializeOwned {
    /// What it is spent under. The lowest are forgotten first.
    type Key: Ord;
    /// The name of the annotation, and of the list in it.
    const NAME: &'static str;
    /// How many are kept.
    const LENGTH: usize;

    /// Absent if the entry is damaged.
    fn key(&self) -> Option<Self::Key>;

    /// What two copies say together. Either may be stale, so an entry only ever moves forward.
    fn merged(self, other: Self) -> Self;

    /// Whether this copy has all that needs to be remembered of `other`.
    fn covers(&self, other: &Self) -> bool;
}

/// All that is known to be spent, and which copies know it.
pub struct Ledger<E: Entry> {
    united: Entries<E>,
    /// The keeper's copy alone. Absent if it cannot be read, and then it is left as it is.
    durable: Option<Annotation<E>>,
    /// The copy in status alone, where the keeper cannot be counted on for one.
    fallback: Option<Entries<E>>,
    keeper: &'static str,
}

impl<E: Entry> Ledger<E> {
    /// Unites the `published` copy with that on the resource under `keeper`.
    pub fn read(
        observed: &Observations,
        keeper: &'static str,
        published: impl IntoIterator<Item = E>,
        findings: &mut Findings,
    ) -> Self {
        let text = observed.get(keeper).and_then(|seen| seen.node.annotation(E::NAME));
        let durable = text.map_or_else(|| Some(Annotation::<E>::empty()), Annotation::read);
        if durable.is_none() {
            let field =
                format_args!("resources[{keeper}].metadata.annotations[{PREFIX}{}]", E::NAME);
            let message = "is not a ledger that this release can read; undo the edit, or return \
                           to the release that wrote it";
            findings.invalid(field, message);
        }
        let mut united = Entries::of(published);
        let is_kept = durable.is_some() && observed.contains_key(keeper);
        let fallback = (!is_kept).then(|| Entries::of(united.0.values().cloned()));
        let kept = durable.iter().flat_map(|copy| copy.entries.0.values());
        kept.for_each(|entry| united.add(entry.clone()));
        Self { united, durable, fallback, keeper }
    }

    pub fn enter(&mut self, entry: E) {
        self.united.add(entry);
    }

    /// Edits each entry, and forgets those for which `keep` says no.
    pub fn revise(&mut self, mut keep: impl FnMut(&mut E) -> bool) {
        self.united.0.retain(|_, entry| keep(entry));
    }

    pub fn get(&self, key: &E::Key) -> Option<&E> {
        self.united.0.get(key)
    }

    /// The entries, lowest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &E> + ExactSizeIterator {
        self.united.0.values()
    }

    /// Whether the keeper's copy is seen to hold `entry`.
    pub fn is_durable(&self, entry: &E) -> bool {
        self.durable.as_ref().is_some_and(|copy| copy.entries.holds(entry))
    }

    /// Whether `entry` is as safe as it can be made. A `held` claim cannot mend its keeper, and
    /// must still be able to stop what it started.
    pub fn is_safe(&self, entry: &E, held: bool) -> bool {
        self.is_durable(entry) || (held && self.fallback.as_ref().is_some_and(|c| c.holds(entry)))
    }

    /// Forgets all but the highest entries and those that are `still_needed`, and puts the rest on
    /// the keeper.
    pub fn write(&mut self, plan: &mut Plan, still_needed: impl Fn(&E) -> bool) {
        let mut above = self.united.0.len();
        self.revise(|entry| {
            above -= 1;
            above < E::LENGTH || still_needed(entry)
        });
        let Some(durable) = &self.durable else { return };
        if !self.united.0.is_empty() || !durable.entries.0.is_empty() {
            let text = durable.with(&self.united).ok();
            text.into_iter().for_each(|text| plan.duty(self.keeper, Duty::Annotate(E::NAME, text)));
        }
    }
}

/// One copy's entries.
struct Entries<E: Entry>(BTreeMap<E::Key, E>);

impl<E: Entry> Entries<E> {
    fn of(entries: impl IntoIterator<Item = E>) -> Self {
        let mut copy = Self(BTreeMap::new());
        entries.into_iter().for_each(|entry| copy.add(entry));
        copy
    }

    fn add(&mut self, new: E) {
        let Some(key) = new.key() else { return };
        let merged = match self.0.remove(&key) {
            Some(old) => old.merged(new),
            None => new,
        };
        self.0.insert(key, merged);
    }

    /// One that is too old to be kept is spent by those above it.
    fn holds(&self, entry: &E) -> bool {
        let Some(key) = entry.key() else { return false };
        match self.0.get(&key) {
            Some(own) => own.covers(entry),
            None => self.0.range(key..).nth(E::LENGTH - 1).is_some(),
        }
    }
}
