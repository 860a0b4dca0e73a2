//! A run's stage, as one state machine. This is where a run starts at most once.
//!
//! ```text
//!  (asked for) ──▶ Untried ──▶ Starting ──▶ Submitted ──▶ Ended ──▶ (retired)
//!                     │          ▲ │            │
//!                     │          │ ▼            │ suspend
//!                     │        Refused          │
//!                     │           │             ▼
//!                     └───────────┴──────▶ Withdrawing ──▶ (gone)
//!                      suspend, or a higher run
//! ```
//!
//! A run's number is spent once it is in the ledger, and never starts a job again. A JobRun is deleted
//! only after the ledger safely records that it has ended or was withdrawn, or at once if someone
//! else has deleted it. A withdrawn JobRun counts as active until EMR has ended its job.

use std::collections::BTreeMap;

use super::annotations;
use super::fingerprint::Fingerprint;
use super::spent::{CANCELLED, COMPLETED, RUNNING, SpentRun, has_ended, is_unanswered};
use super::submission::Submission;
use crate::api::{DeletionPolicy, FinishedRuns, Run};
use crate::blueprints::Snapshot;
use crate::blueprints::shared::ledger::{Ledger, RequestedRun};
use crate::checks::{Check, Findings};
use crate::plan::{
    Capabilities, Creation, ForcedAction, KeySeries, Kind, Observation, Observations, Plan,
};

pub const RUNS: KeySeries = KeySeries("job-run");

/// Where a JobRun that exists is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The provider has not tried to submit it. It may be about to.
    Untried,
    /// AWS refused every try. Only now is it safe to edit.
    Refused,
    /// A try is under way, or got no answer, so a job may exist.
    Starting,
    /// It has a job that has not ended.
    Submitted,
    /// Its number is spent, and its job is being cancelled.
    Withdrawing,
    /// Its job has ended.
    Ended,
}

/// What is done with a JobRun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NextAction {
    Keep,
    /// Spend its number for this reason, and begin to cancel its job.
    Withdraw(&'static str),
    /// Delete it, and wait until it is gone.
    Delete,
    /// Delete it after its job has ended.
    Retire,
}

/// All that is known of a claim's runs.
pub struct Runs<'a> {
    pub requested: RequestedRun,
    /// Both copies of the ledger, and what the JobRuns show.
    pub ledger: Ledger<SpentRun>,
    pub existing: BTreeMap<u32, &'a Observation>,
    /// Whether no run starts until the claim sets its number.
    pub awaits_number: bool,
}

impl<'a> Runs<'a> {
    /// Reads the JobRuns, the ledger in status, and the ledger on the resource under `ledger_key`.
    pub fn observe(
        observed: &'a Observations,
        requested: RequestedRun,
        ledger_key: &'static str,
        published: &[Run],
        findings: &mut Findings,
    ) -> Self {
        let published =
            published.iter().map(|run| SpentRun { run: run.clone(), ..SpentRun::default() });
        let mut ledger = Ledger::read(observed, ledger_key, published, findings);
        let existing = RUNS.observed(observed);
        let submitted = existing.iter().filter(|(_, seen)| seen.creation == Creation::Done);
        submitted.for_each(|(number, seen)| ledger.enter(SpentRun::of(*number, seen, &ledger)));
        let runs = Self { requested, ledger, existing, awaits_number: false };
        findings.set_all_submitted(!runs.is_editable());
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
        Some(match seen.creation {
            _ if has_ended(seen.job.state.as_deref()) => Stage::Ended,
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
    fn is_editable(&self) -> bool {
        let number = self.requested.number;
        number > self.highest() || self.stage(number) == Some(Stage::Refused)
    }

    /// Wants the requested run, if it is new or can still be mended.
    pub(super) fn request(
        &self,
        plan: &mut Plan,
        wanted: Submission,
        snapshot: &Snapshot<'_>,
        findings: &mut Findings,
    ) {
        let number = self.requested.number;
        let is_mendable = self.stage(number) == Some(Stage::Refused);
        if number == self.highest() && !findings.is_held() {
            self.report_edits(number, &wanted, is_mendable, findings);
        }
        if !self.requested.suspend && !self.awaits_number && self.is_editable() {
            if snapshot.lacks_job_provider && !is_mendable {
                let message = format_args!(
                    "run {number} cannot start, since provider-emr is not installed; ask the \
                     platform team to install it, as `install.yaml` does, or to set \
                     `providers.jobs: Contrib` to use provider-aws"
                );
                findings.add(Check::MISSING_PROVIDER, self.requested.field, message);
            }
            let is_its_turn = is_mendable || self.unended().next().is_none();
            let node = wanted.numbered(number).filter(|_| is_its_turn);
            plan.want(&RUNS.key(number), Kind::JobRun, &plan.keys(), node);
        }
    }

    fn report_edits(
        &self,
        number: u32,
        wanted: &Submission,
        mendable: bool,
        findings: &mut Findings,
    ) {
        let frozen = match self.existing.get(&number) {
            Some(seen) if wanted.is_same_as(&seen.node) => return,
            Some(seen) => Fingerprint::of(&seen.node),
            None => self.ledger.get(&number).and_then(|entry| entry.fingerprint.clone()),
        };
        let Some(frozen) = frozen else { return };
        for field in wanted.differences(&frozen, mendable) {
            let next = u64::from(number) + 1;
            let message = format_args!(
                "differs from what run {number} was given, and that run stays as it is; \
                 set `{}` to {next} to run the job with this",
                self.requested.field
            );
            findings.add(Check::JOB_EDITED, field, message);
        }
    }

    /// Moves each JobRun on, and writes the ledger. All of this happens on a held claim too.
    pub fn advance(&mut self, plan: &mut Plan, snapshot: &Snapshot<'_>, findings: &mut Findings) {
        self.report_lowered(findings);
        let held = findings.is_held();
        let retire = snapshot.finished_runs == Some(FinishedRuns::Retire);
        let deletion = snapshot.deletion(held);
        for (number, stage, seen) in self.stages().collect::<Vec<_>>() {
            let key = RUNS.key(number);
            match self.next_action(number, stage, seen, retire, held) {
                NextAction::Keep if stage == Stage::Ended => {}
                NextAction::Keep => deletion
                    .into_iter()
                    .for_each(|it| plan.force(&key, ForcedAction::SetDeletion(it))),
                NextAction::Withdraw(why) => {
                    self.spend(number, seen, Some(why));
                    let action = match seen.capabilities.cancels_in_place {
                        true => ForcedAction::Cancel,
                        false => ForcedAction::PrepareDeletion,
                    };
                    plan.force(&key, action);
                }
                NextAction::Delete => {
                    let cancels = seen.node.deletion == DeletionPolicy::Delete;
                    self.spend(number, seen, cancels.then_some("its JobRun was deleted"));
                    plan.force(&key, ForcedAction::OmitOnceListed);
                }
                NextAction::Retire => plan.force(&key, ForcedAction::OmitNow),
            }
            if stage == Stage::Ended && seen.capabilities.cancels_in_place {
                // Were this JobRun made anew after AWS has forgotten its job, it could not start.
                plan.force(&key, ForcedAction::Cancel);
            }
            if seen.creation == Creation::Unanswered {
                plan.force(&key, ForcedAction::Annotate(annotations::UNANSWERED, true.to_string()));
            }
            plan.force(&key, ForcedAction::SetReady(self.counts_as_ready(number)));
        }
        self.ledger.write(plan, |_| false);
        self.report_unanswered(findings);
    }

    /// What to do with the JobRun of run `number`. `retire` is the platform's `finishedRuns: Retire`.
    fn next_action(
        &self,
        number: u32,
        stage: Stage,
        seen: &Observation,
        retire: bool,
        held: bool,
    ) -> NextAction {
        let Capabilities { cancels_in_place, forgets_safely, .. } = seen.capabilities;
        let is_recorded = || match self.ledger.get(&number) {
            Some(entry) => self.ledger.is_safe(entry, held),
            None => self.ledger.is_safe(&SpentRun::of(number, seen, &self.ledger), held),
        };
        let deleting_cancels = !cancels_in_place && seen.node.deletion == DeletionPolicy::Delete;
        // A provider that cannot reach AWS, as under a misspelt provider config, never confirms that
        // there is no job. It has been told to start none, so the JobRun can go.
        let never_began = seen.creation == Creation::Refused
            && seen.node.job_run().is_some_and(|job| job.cancel)
            && self.ledger.get(&number).is_some_and(|entry| entry.run.id.is_none());
        let is_replaced = self.requested.number > number && !held;
        // A request stays frozen after a try that got no answer. A provider that cancels in place
        // also finds the job of such a try, so the run can be withdrawn.
        let is_refused_for_good = stage == Stage::Starting && seen.is_rejected && cancels_in_place;
        match stage {
            // A JobRun that is being deleted is left out, or Crossplane would create it again.
            Stage::Ended if seen.deleting => NextAction::Retire,
            _ if seen.deleting => NextAction::Delete,
            // The latest ended JobRun stays if its provider would never submit it again.
            Stage::Ended if forgets_safely && number == self.highest() => NextAction::Keep,
            Stage::Ended if retire && is_recorded() => NextAction::Retire,
            Stage::Ended => NextAction::Keep,
            Stage::Withdrawing if (deleting_cancels || never_began) && is_recorded() => {
                NextAction::Delete
            }
            Stage::Withdrawing => NextAction::Withdraw("it was withdrawn"),
            _ if self.requested.suspend => NextAction::Withdraw("`suspend` was set"),
            _ if is_replaced
                && (matches!(stage, Stage::Untried | Stage::Refused) || is_refused_for_good) =>
            {
                NextAction::Withdraw("a higher run replaced it before it was submitted")
            }
            Stage::Untried | Stage::Refused | Stage::Starting | Stage::Submitted => {
                NextAction::Keep
            }
        }
    }

    fn report_lowered(&self, findings: &mut Findings) {
        let (RequestedRun { field, number, .. }, highest) = (self.requested, self.highest());
        if number < highest {
            let message = format_args!(
                "`{number}` is below run {highest}, so nothing starts; set it back to {highest}, or \
                 to {} to run again",
                u64::from(highest) + 1
            );
            findings.add(Check::RUN_LOWERED, field, message);
        }
    }

    /// Warns of a job that may exist beside the latest run's, until there is a later run.
    fn report_unanswered(&self, findings: &mut Findings) {
        let number = self.highest();
        let seen = self.existing.get(&number).filter(|seen| is_unanswered(seen));
        let recorded = self.ledger.get(&number).and_then(|entry| entry.unanswered.as_ref());
        if let Some(name) = recorded.or(seen.map(|seen| &seen.node.name)) {
            let message = format_args!(
                "a try to submit run {number} got no answer, and may have started a job that nothing \
                 here can see or cancel; look in EMR for jobs named `{name}`"
            );
            findings.add(Check::UNANSWERED_RUN, self.requested.field, message);
        }
    }

    /// Enters a run in the ledger; as cancelled, if there is a reason and it has not ended.
    fn spend(&mut self, number: u32, seen: &Observation, cancelled_because: Option<&str>) {
        let mut entry = SpentRun::of(number, seen, &self.ledger);
        if let (Some(why), false) = (cancelled_because, has_ended(self.state(number))) {
            entry.run.state = Some(CANCELLED.into());
            entry.run.state_details = Some(why.into());
        }
        self.ledger.enter(entry);
    }

    /// Only the latest run decides whether the composite is Ready. An older failure does not.
    fn counts_as_ready(&self, number: u32) -> bool {
        let state = self.state(number);
        number < self.highest().max(self.requested.number)
            || matches!(state, Some(RUNNING | COMPLETED))
    }
}
