//! Which calls AWS may get.

use std::sync::Arc;

use function_emr_behaviour::{JobState, Object, Value};
use function_emr_preview::provider::{Aws, Job};

use super::{Judge, Run};
use crate::pipeline::layout::LOAD;
use crate::pipeline::milestones::*;
use crate::promises::{Promise, Verdict, require};

impl Judge {
    /// Judges the calls since the last time. No job may have both ended and been followed since then.
    pub fn aws(&mut self, aws: &Aws) -> Verdict {
        for job in aws.jobs.values() {
            if let Some(run) = self.run_mut(job.object.key()).filter(|run| run.job.is_some()) {
                run.job = Some(job.clone());
            }
        }
        for (place, call) in aws.calls.iter().enumerate().skip(self.judged_calls) {
            let (action, key) = (call.action, call.object.key());
            let removes = ["Delete", "Detach"].iter().any(|verb| action.starts_with(verb));
            require!(NothingLost, !removes, "AWS gets {action} for `{key}`");
            match (action, &call.error) {
                ("StartJobRun", None) => self.started(&call.object, place)?,
                ("StartJobRun", Some(_)) => self.run_mut(key).unwrap().is_refused = true,
                ("CancelJobRun", None) => self.cancelled(key)?,
                _ => {}
            }
        }
        self.judged_calls = aws.calls.len();
        Ok(())
    }

    fn started(&mut self, job_run: &Arc<Value>, place: usize) -> Verdict {
        let key = job_run.key();
        let run = self.run_mut(key).unwrap();
        require!(AtMostOnce, run.job.is_none(), "`{key}` is started twice");
        let (object, state) = (Arc::clone(job_run), JobState::Pending);
        run.job = Some(Job { object, state, created_at: None, finished_at: None });
        run.started = Some(place);
        let run = run.clone();

        if let Some(objection) = run.objection {
            return Err(Promise::NothingEarly.broken(format!("`{key}` starts {objection}")));
        }
        let is_retried = |it: &Run| {
            it.cause == run.cause && it.restart + 1 == run.restart && it.is(JobState::Failed)
        };
        let has_reason = run.restart == 0 || self.runs_of(run.step).any(is_retried);
        require!(AtMostOnce, has_reason, "`{key}` restarts a job that has not failed");
        match self.layout.leaders(run.step) {
            [] => self.led(&run)?,
            _ => {
                self.followed(&run)?;
                self.reach_by_follower(&run);
            }
        }
        let pending: Vec<_> = self.pending.extract_if(.., |it| it.0 == run.step).collect();
        pending.into_iter().for_each(|(_, milestone)| self.reach_if(true, milestone));
        Ok(())
    }

    /// Judges the job of a step that is after no other.
    fn led(&mut self, run: &Run) -> Verdict {
        let followers = self.layout.followers().flat_map(|step| self.runs_of(step));
        let earlier: Vec<_> = followers.filter(|it| run.must_wait_for(it)).collect();
        let active = earlier.iter().find(|it| it.is_active()).map(|it| &it.key);
        require!(NothingEarly, active.is_none(), "`{}` does not wait for {active:?}", run.key);
        self.reach_if(earlier.iter().any(|it| it.job.is_some()), NEXT_DATE);
        Ok(())
    }

    fn followed(&self, run: &Run) -> Verdict {
        let Run { key, step, cause, .. } = run;
        let Some(successes) = self.successes(step, cause) else {
            let message = format!("`{key}` starts before each of its leaders has completed");
            return Err(Promise::NothingEarly.broken(message));
        };
        let is_early = successes.iter().any(|it| it.too_early_for.contains(step));
        require!(NothingEarly, !is_early, "`{key}` is for a success from before its first spec");
        let (own, leaders) = (run.arguments(), successes[0].arguments());
        require!(
            NothingLost,
            own == leaders,
            "`{key}` runs with {own}, and its leader with {leaders}"
        );

        let is_newer = |other: Vec<&Run>| is_newer(&other, &successes) && !is_hidden(&successes);
        let mut jobs = self.runs_of(step).filter(|it| it.job.is_some());
        let newer = jobs.find(|it| self.successes(step, &it.cause).is_some_and(is_newer));
        let newer = newer.map(|it| &it.key);
        require!(NothingEarly, newer.is_none(), "`{key}` is out of order, after {newer:?}");

        let mut roots = self.layout.roots().flat_map(|step| self.runs_of(step));
        let ahead = roots.find(|it| it.job.is_some() && it.must_wait_for(run)).map(|it| &it.key);
        require!(NothingEarly, ahead.is_none(), "{ahead:?} does not wait for `{key}`");
        Ok(())
    }

    fn reach_by_follower(&mut self, run: &Run) {
        let Run { step, cause, .. } = run;
        let successes = self.successes(step, cause).unwrap();
        let is_queued = self.unused(step).any(|it| is_newer(&it, &successes));
        let is_after_restart = successes.iter().any(|it| it.restart > 0);
        self.reach_if(successes.len() > 1, JOINED);
        self.reach_if(is_queued, QUEUED);
        self.reach_if(is_after_restart, AFTER_RESTART);
        self.reach_if(run.restart > 0, RETRIED);
        let sorts = [("tick", TICK), ("run", NUMBER), ("request", REQUEST), ("backfill", DATE)];
        for (sort, milestone) in sorts {
            self.reach_if(*step == LOAD && cause.starts_with(sort), milestone);
        }
    }

    fn cancelled(&mut self, key: &str) -> Verdict {
        let run = self.run(key).unwrap();
        require!(NothingLost, run.may_be_cancelled, "`{key}` is cancelled with no reason");
        self.reach_if(!self.layout.leaders(run.step).is_empty(), CANCELLED);
        Ok(())
    }
}

/// Whether every leader had one success after the other. Where two leaders differ, either order is right.
fn is_newer(successes: &[&Run], others: &[&Run]) -> bool {
    successes.iter().zip(others).all(|(one, other)| one.started > other.started)
}

fn is_hidden(runs: &[&Run]) -> bool {
    runs.iter().any(|run| run.is_hidden)
}
