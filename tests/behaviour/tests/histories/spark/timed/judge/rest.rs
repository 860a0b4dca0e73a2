//! What must have come about once nothing moves.

use function_emr_behaviour::Object;
use function_emr_preview::World;

use super::{Judge, Look, Run, restarts};
use crate::promises::{Promise, Verdict, is_submitted, require};
use crate::spark::causes::may_start;
use crate::spark::judge::aws::active;
use crate::spark::timed::milestones::*;

/// The last five JobRuns stay.
const KEPT: usize = 5;

impl Judge {
    /// Judges the last reconcile before nothing moves. AWS may be refusing a start, and there is no
    /// other fault.
    pub fn at_rest(&mut self, look: &Look, world: &World) -> Verdict {
        let running = active(&world.aws).map(|(_, job)| job.object.key()).next();
        let stays = running.filter(|key| look.job_run(key).is_some());
        require!(
            NothingLost,
            stays.is_none() || !look.is_suspended,
            "{stays:?} runs on, suspended"
        );
        if look.is_held || look.is_suspended || running.is_some() && stays.is_none() {
            return Ok(());
        }
        if running.is_none() || look.replaces() && world.aws.refusals.is_empty() {
            let owed = self.ticks.owed(look);
            require!(NothingLost, owed.is_none(), "the tick {owed:?} is due and does not run");
        }
        let is_pending = world.resources().any(|it| may_start(it) && !is_submitted(it));
        if running.is_some() || is_pending {
            return Ok(());
        }

        let mut by_hand = look.by_hand(self.had_schedule).into_iter();
        let due = by_hand.find(|cause| !self.runs.iter().any(|run| run.spends(cause)));
        require!(NothingLost, due.is_none(), "{due:?} is due and does not run");
        let newest = self.runs.last();
        if let Some(run) = newest.filter(|run| restarts::is_owed(run)) {
            let is_early = restarts::due_by(run).is_none_or(|time| look.now < time);
            require!(NothingLost, is_early, "`{}` is not restarted after its wait", run.key);
        }
        if self.may_restart(look).next().is_none() {
            let is_owed = self.backfill.as_ref().is_some_and(|it| it.owes_a_date(&self.runs));
            require!(NothingLost, !is_owed, "the backfill does not go on");
        }
        Ok(())
    }

    /// The runs that may still be restarted. The function may know nothing of those after the newest
    /// that is recorded.
    fn may_restart(&self, look: &Look) -> impl Iterator<Item = &Run> {
        let recorded = self.runs.iter().rposition(Run::is_recorded);
        self.runs[recorded.unwrap_or(0)..].iter().filter(|run| restarts::may_come(run, look))
    }

    /// When the wait for a restart that may come is over, unless it is over already.
    pub fn end_of_wait(&self, look: &Look) -> Option<i64> {
        self.may_restart(look).filter_map(restarts::due_by).filter(|time| *time > look.now).min()
    }

    /// Judges a valid claim with no fault, whose jobs have all ended and whose waits are over.
    pub fn in_calm(&mut self, look: &Look) -> Verdict {
        for run in &self.runs {
            let is_excused = run.is_withdrawn || run.is_harmed;
            require!(NothingLost, run.job.is_some() || is_excused, "`{}` never runs", run.key);
        }
        let kept = look.reconciled.observed.values().filter(|it| it.kind() == "JobRun").count();
        require!(NothingLost, kept <= KEPT, "{kept} JobRuns stay");
        self.reach_if(self.runs.len() > KEPT, PRUNED);
        self.reach_if(self.runs.iter().any(|run| run.is_lost), LOST);
        self.reach_if(self.runs.iter().any(|run| run.is_harmed && !run.is_hidden), DELETED);

        let Some(backfill) = &self.backfill else { return Ok(()) };
        require!(NothingLost, !backfill.owes_a_date(&self.runs), "the backfill does not go on");
        let (shown, is_removed) =
            (&look.reconciled.outcome.status["backfill"], backfill.is_removed);
        let [succeeded, failed] = backfill.counts_are_true(shown, &self.runs).map_err(|truth| {
            Promise::NothingLost.broken(format!("the backfill shows {shown}, but {truth}"))
        })?;
        self.reach_if(succeeded > 0 && failed > 0 && !is_removed, MIXED);
        self.reach_if(
            is_removed && shown["total"].as_u64() > Some((succeeded + failed) as u64),
            REMOVED,
        );
        Ok(())
    }
}
