//! The judge's own account of which runs are called for. It follows from the claim, the clock and the
//! keys of the JobRuns, and never from the function's ledger.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_behaviour::claims::spark::REQUESTED_AT;
use function_emr_behaviour::{Object, Value};
use function_emr_preview::Timestamp;
use function_emr_preview::crossplane::{Reconciled, Write};

use crate::promises::{is_held, is_submitted, parameters};

/// A number and a request, in seconds since 1970. Zero is none.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    number: u64,
    request: i64,
}

#[derive(Clone, Default)]
pub struct Causes {
    /// The keys of the JobRuns that were made for a cause that was due, with all that each stands for.
    made: BTreeMap<String, Mark>,
    /// The keys of those that the function has seen submitted or has cancelled, oldest first.
    pub seen: Vec<String>,
    /// The keys of those that `suspend` has stopped. One that never gets a job stays due.
    shelved: BTreeSet<String>,
    /// The highest of each that a JobRun stands for which is `seen`, or was there at the last look.
    spent: Mark,
    /// The keys of the runs that there was a reason to stop.
    pub withdrawn: BTreeSet<String>,
}

/// The time of a composite's request, unless that is unreadable or from before the composite.
pub fn requested_at(composite: &Value) -> Option<Timestamp> {
    let made: Timestamp = composite.text(&["metadata", "creationTimestamp"]).parse().ok()?;
    composite.annotation(REQUESTED_AT).parse().ok().filter(|time| *time >= made)
}

/// Whether a manifest is of a JobRun that may start a job.
pub fn may_start(manifest: &Value) -> bool {
    manifest.kind() == "JobRun" && parameters(manifest)["cancel"] != true
}

fn asked(composite: &Value, now: Timestamp) -> Mark {
    let request = requested_at(composite).filter(|time| *time <= now);
    Mark {
        number: composite["spec"]["run"].as_u64().unwrap_or(1),
        request: request.map_or(0, Timestamp::as_second),
    }
}

impl Causes {
    /// The key of the run that the composite calls for and has not had.
    pub fn due(&self, composite: &Value, now: Timestamp) -> Option<String> {
        let Mark { number, request } = asked(composite, now);
        let by_number = (number > self.spent.number).then(|| format!("run-{number}"));
        by_number.or_else(|| (request > self.spent.request).then(|| format!("request-{request}")))
    }

    /// The time of a request that is neither due nor spent.
    pub fn awaited(&self, composite: &Value, now: Timestamp) -> Option<Timestamp> {
        requested_at(composite).filter(|time| *time > now && time.as_second() > self.spent.request)
    }

    pub fn made(&self) -> impl Iterator<Item = &String> {
        self.made.keys()
    }

    /// Takes note of a reconcile that was not fatal.
    pub fn note(&mut self, reconciled: &Reconciled, now: Timestamp) {
        let Reconciled { composite, observed, outcome, .. } = reconciled;
        let is_suspended = composite["spec"]["suspend"] == true;
        // After a restore, a JobRun may be all that tells of the runs before it. It then has to stay.
        let is_sole_record = composite.list(&["status", "runs"]).is_empty()
            && self.seen.last().is_some_and(|key| !observed.contains_key(key));
        self.spent = Mark::default();
        for (key, mark) in &self.made {
            if let Some(job) = observed.get(key).filter(|_| !self.seen.contains(key)) {
                if is_suspended && may_start(job) && !job.is_deleted() {
                    self.shelved.insert(key.clone());
                }
                if is_sole_record {
                    self.shelved.remove(key);
                }
                let is_stopped = !outcome.resources.get(key).is_some_and(may_start);
                if is_submitted(job) || is_stopped && !self.shelved.contains(key) {
                    self.seen.push(key.clone());
                }
            }
            if self.seen.contains(key) || observed.contains_key(key) {
                self.spent.number = self.spent.number.max(mark.number);
                self.spent.request = self.spent.request.max(mark.request);
            }
        }

        let (spec, due) = (&composite["spec"], self.due(composite, now));
        let replaces =
            spec["concurrencyPolicy"] == "Replace" && !outcome.conditions.iter().any(is_held);
        for (key, job) in observed.iter().filter(|(_, it)| it.kind() == "JobRun") {
            if is_suspended || due.is_some() && (replaces || !is_submitted(job)) {
                self.withdrawn.insert(key.clone());
            }
        }
        // The API server may refuse to overwrite a JobRun that a stale composite has hidden.
        let write = reconciled.writes.iter().find(|write| Some(&write.key) == due.as_ref());
        if let Some(Write { key, before, .. }) =
            write.filter(|it| it.after.as_deref().is_some_and(may_start))
        {
            self.made.insert(key.clone(), asked(composite, now));
            if before.is_none() {
                self.shelved.remove(key);
                self.withdrawn.remove(key);
            }
        }
    }
}
