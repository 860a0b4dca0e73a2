//! A run's stage, as one state machine. This is where a run starts at most once.
//!
//! ```text
//!  (asked for) ──▶ Untried ──▶ Starting ──▶ Submitted ──▶ Ended ──▶ (retired)
//!                     │          ▲ │            │
//!                     │          │ ▼            │ suspend, or Replace
//!                     │        Refused          │
//!                     │           │             ▼
//!                     └───────────┴──────▶ Withdrawing ──▶ (gone)
//!                      suspend, or a newer run
//! ```
//!
//! Where the JobRuns keep the ledger, `suspend` takes a run that has no job to `Shelved` instead. Its
//! JobRun is deleted once it is sure to have none, and the run is then asked for anew.
//!
//! Any other run's number is spent once it is in the ledger, and never starts a job again. Its JobRun is
//! deleted only after the ledger's second copy records that it has ended or was withdrawn, or at once
//! if someone else has deleted it. A withdrawn JobRun counts as active until EMR has ended its job.

mod advance;
mod request;

use std::collections::BTreeMap;

use super::annotations;
use super::series::{Keeper, Series};
use super::spent::{CANCELLED, SpentRun, has_ended, is_unanswered};
use super::stage::Stage;
use crate::api::Run;
use crate::blueprints::Snapshot;
use crate::blueprints::shared::ledger::{Ledger, RequestedRun};
use crate::checks::Findings;
use crate::plan::{Capabilities, Creation, Observation};

/// All that is known of a claim's runs.
pub struct Runs<'a> {
    pub series: &'a dyn Series,
    /// Its number is 0 if no run has ever been asked for.
    pub requested: RequestedRun,
    /// Both copies of the ledger, and what the JobRuns show.
    pub ledger: Ledger<SpentRun>,
    pub existing: BTreeMap<u32, &'a Observation>,
    /// Whether no run starts until the claim sets its number.
    pub awaits_number: bool,
}

impl<'a> Runs<'a> {
    /// Enters in the `ledger` what the `existing` JobRuns show.
    pub fn new(
        series: &'a dyn Series,
        requested: RequestedRun,
        ledger: Ledger<SpentRun>,
        existing: BTreeMap<u32, &'a Observation>,
        findings: &mut Findings,
    ) -> Self {
        let mut runs = Self { series, requested, ledger, existing, awaits_number: false };
        for (number, stage, seen) in runs.stages().collect::<Vec<_>>() {
            if seen.creation == Creation::Done && stage != Stage::Shelved {
                runs.ledger.enter(SpentRun::of(number, seen, &runs.ledger));
            }
        }
        findings.set_all_submitted(requested.number > 0 && !runs.is_editable());
        runs
    }

    /// Whether some JobRun does not report that its job has ended.
    pub fn any_reported_active(&self) -> bool {
        self.existing.values().any(|seen| !has_ended(seen.job.state.as_deref()))
    }

    /// What the provider of the requested run can do. A JobRun that exists keeps its provider.
    pub fn capabilities(&self, snapshot: &Snapshot<'_>) -> Capabilities {
        let existing = self.existing.get(&self.requested.number);
        existing.map_or(snapshot.job_capabilities, |seen| seen.capabilities)
    }

    /// The latest run that was submitted or cancelled.
    pub fn latest(&self) -> Option<&Run> {
        self.ledger.entries().next_back().map(|entry| &entry.run)
    }

    /// A run's state, as the ledger has it.
    fn state(&self, number: u32) -> Option<&str> {
        self.ledger.get(&number)?.state()
    }

    pub fn stage(&self, number: u32) -> Option<Stage> {
        let seen = self.existing.get(&number)?;
        let recorded = self.state(number);
        let is_marked = seen.node.annotation(annotations::SHELVED).is_some();
        Some(match seen.creation {
            _ if is_marked && self.may_shelve(number, seen) => Stage::Shelved,
            _ if has_ended(seen.job.state.as_deref()) => Stage::Ended,
            _ if self.series.keeper() == Keeper::JobRuns && self.never_began(number, seen) => {
                Stage::Ended
            }
            _ if recorded == Some(CANCELLED) => Stage::Withdrawing,
            _ if has_ended(recorded) => Stage::Ended,
            Creation::Done => Stage::Submitted,
            // The ledger knows better than a JobRun that is read from a lagging cache.
            _ if self.ledger.get(&number).is_some() => Stage::Submitted,
            Creation::Refused | Creation::Untried if is_unanswered(seen) => Stage::Starting,
            Creation::Pending | Creation::Unanswered => Stage::Starting,
            Creation::Refused => Stage::Refused,
            Creation::Untried => Stage::Untried,
        })
    }

    /// Whether a JobRun has been told to start no job, and has started none. A provider that cannot
    /// reach AWS, as under a misspelt provider config, never confirms that.
    fn never_began(&self, number: u32, seen: &Observation) -> bool {
        seen.creation == Creation::Refused
            && seen.node.job_run().is_some_and(|job| job.cancel)
            && self.ledger.get(&number).is_none_or(|entry| entry.run.id.is_none())
    }

    fn stages(&self) -> impl Iterator<Item = (u32, Stage, &'a Observation)> {
        self.existing
            .iter()
            .filter_map(|(number, seen)| Some((*number, self.stage(*number)?, *seen)))
    }

    /// The JobRuns whose job is running, or may start at any moment.
    pub fn unended(&self) -> impl Iterator<Item = (u32, Stage, &'a Observation)> {
        self.stages().filter(|(_, stage, _)| *stage != Stage::Ended)
    }

    /// Whether a job is running, or may start, with what it was given and not what the claim says.
    pub fn any_may_be_running(&self) -> bool {
        self.stages().any(|(_, stage, _)| !matches!(stage, Stage::Refused | Stage::Ended))
    }

    /// The highest number that has been used, or 0.
    pub fn highest(&self) -> u32 {
        let existing = self.existing.keys().next_back().copied();
        existing.max(self.latest().map(|run| run.run)).unwrap_or(0)
    }

    /// Whether the requested run would still be submitted as the claim has it now.
    pub fn is_editable(&self) -> bool {
        self.requested.number > self.highest() || self.is_mendable()
    }

    /// Whether AWS has refused the requested run, so that an edit may still mend it.
    fn is_mendable(&self) -> bool {
        self.stage(self.requested.number) == Some(Stage::Refused)
    }

    /// Whether a run's JobRun could go with nothing spent. It must have no job, and must not be all that
    /// records the runs before it, as it may be after a restore.
    fn may_shelve(&self, number: u32, seen: &Observation) -> bool {
        let is_known =
            |it| it == 0 || self.existing.contains_key(&it) || self.ledger.get(&it).is_some();
        self.series.keeper() == Keeper::JobRuns
            && seen.id.is_none()
            && self.ledger.get(&number).is_none()
            && self.existing.keys().next_back() == Some(&number)
            && is_known(number.saturating_sub(1))
    }
}
