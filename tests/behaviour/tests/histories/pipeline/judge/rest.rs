//! What must have run once the faults have stopped.

use function_emr_behaviour::JobState;
use function_emr_preview::Timestamp;

use super::reconcile::KEPT;
use super::{Judge, Run};
use crate::pipeline::layout::{JOBS, Step};
use crate::pipeline::milestones::OWED;
use crate::promises::{Promise, Verdict, require};

impl Judge {
    /// Takes note that the faults have stopped for good.
    pub fn calm(&mut self) {
        let is_any_owed = self.layout.followers().any(|step| self.owed(step).is_some());
        self.reach_if(is_any_owed, OWED);
        self.is_calm = true;
    }

    /// Whether a step's latest job failed in the last so many seconds, so that a restart may be to come.
    pub fn has_failed_within(&self, seconds: i64, now: Timestamp) -> bool {
        let is_recent = |time: Timestamp| now.duration_since(time).as_secs() < seconds;
        let mut latest =
            JOBS.iter().filter_map(|step| self.runs_of(step).rfind(|it| it.job.is_some()));
        latest.any(|run| run.is(JobState::Failed) && run.finished_at().is_some_and(is_recent))
    }

    /// A success that a follower must use, and has not.
    fn owed(&self, step: Step) -> Option<&Run> {
        let counts = |run: &&Run| {
            let is_kept = self.runs_of(run.step).rev().take(KEPT).any(|it| it.key == run.key);
            let is_since = run.finished_at() > self.following_since.get(step).copied();
            is_kept && is_since && !run.waived_by.contains(step)
        };
        self.unused(step).find(|all| all.iter().all(counts)).map(|all| all[0])
    }

    pub fn all_owed_has_run(&self) -> Verdict {
        for step in self.layout.followers() {
            let owed = self.owed(step).map(|run| &run.key);
            require!(NothingLost, owed.is_none(), "`{step}` never runs after {owed:?}");
        }
        Ok(())
    }

    /// Each date must have had its JobRun in each step that is after no other.
    pub fn backfill_has_ended(&self, id: u64, ticks: &[i64]) -> Verdict {
        for step in self.layout.roots() {
            let has_run =
                |tick: &&i64| self.runs_of(step).any(|it| it.date() == Some((id, **tick)));
            let left = ticks.iter().find(|tick| !has_run(tick));
            require!(
                NothingLost,
                left.is_none(),
                "the backfill of `{step}` never gets to {left:?}"
            );
        }
        Ok(())
    }

    pub fn has_reached_every_job(&self, cause: &str) -> Verdict {
        let missed = JOBS.into_iter().find(|step| self.success(step, cause).is_none());
        require!(NothingLost, missed.is_none(), "the new cause `{cause}` never reaches {missed:?}");
        Ok(())
    }
}
