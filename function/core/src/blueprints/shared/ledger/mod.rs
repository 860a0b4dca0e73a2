//! The ledger: a record of the run numbers, launch numbers and step names that are *spent*, which
//! means that they have been used and never start anything again. It is stored in users' clusters,
//! so every release must read what earlier ones wrote.
//!
//! There are two copies. One is in the composite's status. A restore drops status, so the other is an
//! annotation on one long-lived resource, such as the job's role. A JobRun or Stack is deleted only
//! after that annotation is seen to record its end, so losing any one object loses no entry.
//!
//! Either copy may be stale. So each reconcile unites the two with what the JobRuns or Stacks show,
//! and [`Entry::merged`] decides where they differ. Removing the annotation is safe while the
//! status is there. It is written again, without the fields that only it had, such as the
//! fingerprints of retired runs.
//!
//! `stored.rs` has the format of the annotation. The entries are described in `job/spent.rs` and
//! `cluster/spent/`. A SparkJob keeps its second copy in another way, which `spark_job/record.rs`
//! describes.

mod requested;
mod stored;

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::PREFIX;
use crate::checks::{Check, Findings};
use crate::plan::{ForcedAction, Observations, Plan};
pub use requested::RequestedRun;
use stored::Annotation;
pub use stored::keep_unknown_fields;

/// One spent run, launch or step.
pub trait Entry: Clone + Serialize + DeserializeOwned {
    /// What identifies an entry, such as a run's number. The lowest are forgotten first.
    type Key: Ord;
    /// The name of the annotation, and of the list in it.
    const NAME: &'static str;
    /// How many are kept.
    const LENGTH: usize;

    /// Absent if the entry is damaged.
    fn key(&self) -> Option<Self::Key>;

    /// Combines two copies of one entry. Either may be stale, so an entry only ever moves forward.
    fn merged(self, other: Self) -> Self;

    /// Whether this copy already records the state that `other` has.
    fn covers(&self, other: &Self) -> bool;
}

/// The entries of both copies, and what each copy holds by itself.
pub struct Ledger<E: Entry> {
    merged: Entries<E>,
    /// The annotation's copy. Absent if it cannot be read, and then it is left as it is.
    annotation: Option<Annotation<E>>,
    /// The copy in status. It is kept only while the annotation is unreadable or its resource is gone.
    status_copy: Option<Entries<E>>,
    /// The key of the resource that carries the annotation.
    ledger_key: &'static str,
}

impl<E: Entry> Ledger<E> {
    /// Merges the `published` copy with the annotation on the resource under `ledger_key`.
    pub fn read(
        observed: &Observations,
        ledger_key: &'static str,
        published: impl IntoIterator<Item = E>,
        findings: &mut Findings,
    ) -> Self {
        let text = observed.get(ledger_key).and_then(|seen| seen.node.annotation(E::NAME));
        let annotation = text.map_or_else(|| Some(Annotation::<E>::empty()), Annotation::read);
        if annotation.is_none() {
            report_unreadable(ledger_key, E::NAME, findings);
        }
        let mut merged = Entries::of(published);
        let has_annotation = annotation.is_some() && observed.contains_key(ledger_key);
        let status_copy = (!has_annotation).then(|| Entries::of(merged.0.values().cloned()));
        let kept = annotation.iter().flat_map(|copy| copy.entries.0.values());
        kept.for_each(|entry| merged.add(entry.clone()));
        Self { merged, annotation, status_copy, ledger_key }
    }

    /// A ledger of the `published` copy alone, for a blueprint that keeps the second copy itself.
    pub fn of_status(published: impl IntoIterator<Item = E>) -> Self {
        Self { merged: Entries::of(published), annotation: None, status_copy: None, ledger_key: "" }
    }

    /// Whether [`Ledger::write`] writes an annotation. Some of an entry is kept nowhere else.
    pub fn writes_annotation(&self) -> bool {
        self.annotation.is_some()
    }

    pub fn enter(&mut self, entry: E) {
        self.merged.add(entry);
    }

    /// Edits each entry, and forgets those for which `keep` says no.
    pub fn revise(&mut self, mut keep: impl FnMut(&mut E) -> bool) {
        self.merged.0.retain(|_, entry| keep(entry));
    }

    pub fn get(&self, key: &E::Key) -> Option<&E> {
        self.merged.0.get(key)
    }

    /// The entries, lowest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &E> + ExactSizeIterator {
        self.merged.0.values()
    }

    /// Whether the observed annotation holds `entry`.
    pub fn is_in_annotation(&self, entry: &E) -> bool {
        self.annotation.as_ref().is_some_and(|copy| copy.entries.holds(entry))
    }

    /// Whether `entry` is recorded well enough for its resource to be deleted. That takes the
    /// annotation. A `held` claim cannot recreate the resource that carries it, and must still be able
    /// to stop what it started, so there the published status is enough.
    pub fn is_safe(&self, entry: &E, held: bool) -> bool {
        self.is_in_annotation(entry)
            || (held && self.status_copy.as_ref().is_some_and(|c| c.holds(entry)))
    }

    /// Forgets all but the highest entries and those that are `still_needed`, and writes the rest
    /// to the annotation.
    pub fn write(&mut self, plan: &mut Plan, still_needed: impl Fn(&E) -> bool) {
        let mut above = self.merged.0.len();
        self.revise(|entry| {
            above -= 1;
            above < E::LENGTH || still_needed(entry)
        });
        let Some(annotation) = &self.annotation else { return };
        if !self.merged.0.is_empty() || !annotation.entries.0.is_empty() {
            let text = annotation.with(&self.merged).ok();
            text.into_iter().for_each(|text| {
                plan.force(self.ledger_key, ForcedAction::Annotate(E::NAME, text))
            });
        }
    }
}

/// Holds the claim, since the ledger in the annotation `name` of the resource under `key` cannot be read.
pub fn report_unreadable(key: &str, name: &str, findings: &mut Findings) {
    let message = "is not a ledger that this release can read; undo the edit, or return to the \
                   release that wrote it";
    findings.invalid(annotation_field(key, name), message);
}

/// Reports that the resource under `key` lacks the annotation of `E`, if it does. The caller knows from
/// the published status that the annotation was written long enough ago for any cache to show it.
pub fn report_if_erased<E: Entry>(observed: &Observations, key: &str, findings: &mut Findings) {
    if observed.get(key).is_some_and(|it| !it.deleting && it.node.annotation(E::NAME).is_none()) {
        let message = format_args!("is missing, {ERASED}");
        findings.preflight(Check::LEDGER_LOST, &annotation_field(key, E::NAME), message);
    }
}

/// What a message says after it has named a missing annotation.
pub const ERASED: &str = "so a restore could start again what has run; if a later step of the \
                          pipeline replaces this resource's annotations, have it add to them instead";

pub fn annotation_field(key: &str, name: &str) -> String {
    format!("resources[{key}].metadata.annotations[{PREFIX}{name}]")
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

    /// Whether this copy records `entry`. An entry that has dropped out of a full ledger counts as
    /// recorded, because no number below the highest one ever starts again.
    fn holds(&self, entry: &E) -> bool {
        let Some(key) = entry.key() else { return false };
        match self.0.get(&key) {
            Some(own) => own.covers(entry),
            None => self.0.range(key..).nth(E::LENGTH - 1).is_some(),
        }
    }
}
