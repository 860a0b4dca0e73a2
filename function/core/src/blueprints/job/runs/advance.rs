//! Moving on the JobRuns that exist: cancelling, deleting, and entering them in the ledger.

use super::Runs;
use crate::api::{DeletionPolicy, FinishedRuns};
use crate::blueprints::Snapshot;
use crate::blueprints::job::annotations;
use crate::blueprints::job::series::{Keeper, Replaces};
use crate::blueprints::job::spent::{
    CANCELLED, COMPLETED, REPLACED, SpentRun, has_ended, is_unanswered,
};
use crate::blueprints::job::stage::Stage;
use crate::blueprints::shared::ledger::Entry;
use crate::checks::{Check, Findings};
use crate::plan::{Capabilities, Creation, ForcedAction, Observation, Plan};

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

impl Runs<'_> {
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
        let is_told_to_stop = seen.node.job_run().is_some_and(|job| job.cancel);
        let has_stopped = has_ended(seen.job.state.as_deref()) || self.never_began(number, seen);
        match stage {
            Stage::Shelved if has_stopped || seen.deleting => NextAction::Forget,
            Stage::Shelved => NextAction::Keep,
            // A JobRun that is being deleted is left out, or Crossplane would create it again.
            Stage::Ended if seen.deleting => NextAction::Retire,
            _ if seen.deleting => NextAction::Delete,
            Stage::Ended if forgets_safely && !self.requested.has_spec => NextAction::Keep,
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
            _ if self.requested.suspend && !is_told_to_stop && self.may_shelve(number, seen) => {
                NextAction::Shelve
            }
            _ if self.requested.suspend => NextAction::Withdraw("`suspend` was set"),
            _ if let Some(why) = self.series.lapse(number, stage) => NextAction::Withdraw(why),
            _ if !is_replaced => NextAction::Keep,
            // An older JobRun looks active only until its provider has read it after a restore.
            Stage::Submitted if replaces == Replaces::Active && number == self.highest() => {
                NextAction::Withdraw(REPLACED)
            }
            Stage::Submitted => NextAction::Keep,
            Stage::Untried if replaces == Replaces::OnlyRefused => NextAction::Keep,
            Stage::Starting if replaces < Replaces::Unsubmitted && !is_refused_for_good => {
                NextAction::Keep
            }
            Stage::Untried | Stage::Refused | Stage::Starting => {
                NextAction::Withdraw("a higher run replaced it before it was submitted")
            }
        }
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
