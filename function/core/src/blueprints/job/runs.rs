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
//! A run's number is spent once it is in the ledger, and never starts a job again. A JobRun is deleted
//! only after the ledger's second copy records that it has ended or was withdrawn, or at once if
//! someone else has deleted it. A withdrawn JobRun counts as active until EMR has ended its job.

use std::collections::BTreeMap;

use super::annotations;
use super::fingerprint::Fingerprint;
use super::series::{Keeper, Replaces, Series};
use super::spent::{CANCELLED, COMPLETED, SpentRun, has_ended, is_shelved, is_unanswered};
use super::submission::Submission;
use crate::api::{DeletionPolicy, FinishedRuns, Run};
use crate::blueprints::Snapshot;
use crate::blueprints::shared::ledger::{Entry, Ledger, RequestedRun};
use crate::checks::{Check, Findings};
use crate::plan::{Capabilities, Creation, ForcedAction, Kind, Observation, Plan};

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
    /// Stop it before it has a job, and spend nothing.
    Shelve,
    /// Delete one that was so stopped. Its run is asked for anew once it is gone.
    Forget,
    /// Delete it, and wait until it is gone.
    Delete,
    /// Delete it after its job has ended.
    Retire,
}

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
        mut ledger: Ledger<SpentRun>,
        existing: BTreeMap<u32, &'a Observation>,
        findings: &mut Findings,
    ) -> Self {
        let submitted = existing
            .iter()
            .filter(|(_, seen)| seen.creation == Creation::Done && !is_shelved(seen));
        submitted.for_each(|(number, seen)| ledger.enter(SpentRun::of(*number, seen, &ledger)));
        let runs = Self { series, requested, ledger, existing, awaits_number: false };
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
        Some(match seen.creation {
            _ if has_ended(seen.job.state.as_deref()) => Stage::Ended,
            _ if self.series.keeper() == Keeper::JobRuns && self.never_began(number, seen) => {
                Stage::Ended
            }
            _ if recorded == Some(CANCELLED) || is_shelved(seen) => Stage::Withdrawing,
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
            && self.ledger.get(&number).map_or(is_shelved(seen), |entry| entry.run.id.is_none())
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
        let number = self.requested.number;
        number > self.highest() || self.stage(number) == Some(Stage::Refused)
    }

    /// The latest run, if its JobRun is gone and has to hold the ledger.
    fn lost(&self) -> Option<u32> {
        let number = self.highest();
        let is_lost = number > 0 && !self.existing.contains_key(&number);
        (is_lost && self.series.keeper() == Keeper::JobRuns).then_some(number)
    }

    /// Wants the requested run, if it is new or can still be mended.
    pub(super) fn request(
        &self,
        plan: &mut Plan,
        wanted: Submission,
        snapshot: &Snapshot<'_>,
        findings: &mut Findings,
    ) {
        let RequestedRun { field, number, suspend, .. } = self.requested;
        let is_mendable = self.stage(number) == Some(Stage::Refused);
        if number == self.highest() && !findings.is_held() {
            self.report_edits(number, &wanted, is_mendable, findings);
        }
        // A lost JobRun comes back cancelled, so it starts nothing, and shows when its job has ended.
        let (number, is_lost) = match self.lost() {
            Some(lost) => (lost, true),
            None if !suspend && !self.awaits_number && self.is_editable() => (number, false),
            None => return,
        };
        if snapshot.lacks_job_provider && !is_mendable {
            let or_else = self.series.other_provider();
            let message = format_args!(
                "{} cannot start, since provider-emr is not installed; ask the platform team to \
                 install it, as `install.yaml` does{or_else}",
                self.series.label(number)
            );
            findings.add(Check::MISSING_PROVIDER, field, message);
        }
        let is_its_turn = is_lost || is_mendable || self.unended().next().is_none();
        let node = wanted.into_node(is_lost).filter(|_| is_its_turn);
        let node = node.map(|node| self.series.job_run(number, node));
        plan.want(&self.series.key(number), Kind::JobRun, &plan.keys(), node);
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
        wanted.differences(&frozen, mendable).iter().for_each(|it| self.report_edit(it, findings));
    }

    /// Warns that `field` has changed since the latest run was made.
    pub fn report_edit(&self, field: &str, findings: &mut Findings) {
        let message = format_args!(
            "differs from what {} was given, and that run stays as it is; set {} to run the job with this",
            self.series.label(self.highest()),
            self.series.way_to_rerun(self.highest()),
        );
        findings.add(Check::JOB_EDITED, field, message);
    }

    /// Moves each JobRun on, and writes the ledger. All of this happens on a held claim too.
    pub fn advance(
        &mut self,
        plan: &mut Plan,
        snapshot: &Snapshot<'_>,
        replaces: Replaces,
        findings: &mut Findings,
    ) {
        let held = findings.is_held();
        let retire = snapshot.finished_runs == Some(FinishedRuns::Retire);
        let deletion = snapshot.deletion(held);
        for (number, stage, seen) in self.stages().collect::<Vec<_>>() {
            let key = self.series.key(number);
            match self.next_action(number, stage, seen, replaces, retire, held) {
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
                NextAction::Shelve => {
                    plan.force(&key, ForcedAction::Cancel);
                    plan.force(
                        &key,
                        ForcedAction::Annotate(annotations::SHELVED, true.to_string()),
                    );
                }
                NextAction::Forget => plan.force(&key, ForcedAction::OmitOnceListed),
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
        replaces: Replaces,
        retire: bool,
        held: bool,
    ) -> NextAction {
        let Capabilities { cancels_in_place, forgets_safely, .. } = seen.capabilities;
        let is_recorded = || match self.ledger.get(&number) {
            Some(entry) => self.ledger.is_safe(entry, held),
            None => self.ledger.is_safe(&SpentRun::of(number, seen, &self.ledger), held),
        };
        let deleting_cancels = !cancels_in_place && seen.node.deletion == DeletionPolicy::Delete;
        let is_replaced = self.requested.number > number && !held;
        // A request stays frozen after a try that got no answer. A provider that cancels in place
        // also finds the job of such a try, so the run can be withdrawn.
        let is_refused_for_good = seen.is_rejected && cancels_in_place;
        let is_unspent = self.ledger.get(&number).is_none();
        match stage {
            Stage::Ended if is_unspent && is_shelved(seen) => NextAction::Forget,
            _ if is_unspent && is_shelved(seen) && seen.deleting => NextAction::Forget,
            _ if is_unspent && is_shelved(seen) => NextAction::Keep,
            // A JobRun that is being deleted is left out, or Crossplane would create it again.
            Stage::Ended if seen.deleting => NextAction::Retire,
            _ if seen.deleting => NextAction::Delete,
            // Each later JobRun records this one.
            Stage::Ended if self.series.keeper() == Keeper::JobRuns => {
                let is_among_the_last = ((self.highest() - number) as usize) < SpentRun::LENGTH;
                if is_among_the_last { NextAction::Keep } else { NextAction::Retire }
            }
            // The latest ended JobRun stays if its provider would never submit it again.
            Stage::Ended if forgets_safely && number == self.highest() => NextAction::Keep,
            Stage::Ended if retire && is_recorded() => NextAction::Retire,
            Stage::Ended => NextAction::Keep,
            Stage::Withdrawing
                if (deleting_cancels || self.never_began(number, seen)) && is_recorded() =>
            {
                NextAction::Delete
            }
            Stage::Withdrawing => NextAction::Withdraw("it was withdrawn"),
            _ if self.requested.suspend && is_unspent && self.may_shelve(number, seen) => {
                NextAction::Shelve
            }
            _ if self.requested.suspend => NextAction::Withdraw("`suspend` was set"),
            _ if !is_replaced => NextAction::Keep,
            // An older JobRun looks active only until its provider has read it after a restore.
            Stage::Submitted if replaces == Replaces::Active && number == self.highest() => {
                NextAction::Withdraw("a newer run replaced it")
            }
            Stage::Submitted => NextAction::Keep,
            Stage::Starting if replaces == Replaces::Refused && !is_refused_for_good => {
                NextAction::Keep
            }
            Stage::Untried | Stage::Refused | Stage::Starting => {
                NextAction::Withdraw("a higher run replaced it before it was submitted")
            }
        }
    }

    /// Whether `suspend` may leave the cause of a run that has no job unspent. That takes a provider which
    /// says for sure that none exists, and a JobRun that does not stand for an earlier run.
    fn may_shelve(&self, number: u32, seen: &Observation) -> bool {
        self.series.keeper() == Keeper::JobRuns
            && number == self.highest()
            && seen.node.job_run().is_some_and(|job| !job.cancel)
    }

    /// Warns of a job that may exist beside the latest run's, until there is a later run.
    fn report_unanswered(&self, findings: &mut Findings) {
        let number = self.highest();
        let seen = self.existing.get(&number).filter(|seen| is_unanswered(seen));
        let recorded = self.ledger.get(&number).and_then(|entry| entry.unanswered.as_ref());
        if let Some(name) = recorded.or(seen.map(|seen| &seen.node.name)) {
            let message = format_args!(
                "a try to submit {} got no answer, and may have started a job that nothing here can \
                 see or cancel; look in EMR for jobs named `{name}`",
                self.series.label(number)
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

    /// Only the latest run decides whether the composite is Ready. An older failure does not, and the
    /// blueprint may ask for more than that the latest was submitted.
    fn counts_as_ready(&self, number: u32) -> bool {
        number < self.highest().max(self.requested.number)
            || self.stage(number) == Some(Stage::Submitted)
            || self.state(number) == Some(COMPLETED)
    }
}
