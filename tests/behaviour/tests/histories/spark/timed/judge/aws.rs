//! What may happen in AWS, whatever the objects say.

use std::collections::BTreeSet;

use function_emr_behaviour::{Object, Value, json};
use function_emr_preview::World;

use super::Judge;
use super::run::{Cause, arguments};
use crate::promises::{Promise, Verdict, parameters, require};
use crate::spark::judge::aws::{active, timeout_of};
use crate::spark::timed::line::date;
use crate::spark::timed::milestones::*;

impl Judge {
    /// Judges what has happened in AWS since this was last called.
    pub fn aws(&mut self, world: &World, was_restored: bool) -> Verdict {
        let calls = &world.aws.calls[self.judged_calls..];
        self.judged_calls += calls.len();
        for call in calls {
            match (call.action, &call.error) {
                ("StartJobRun", None) => self.started(&call.object, was_restored)?,
                ("CancelJobRun", None) => self.cancelled(&call.object, world)?,
                _ => {}
            }
        }
        for job in world.aws.jobs.values() {
            self.run_mut(job.object.key()).unwrap().job = Some(job.clone());
        }
        let mut names = BTreeSet::new();
        let twin = world.aws.jobs.values().find(|job| !names.insert(job.object.name()));
        let twin = twin.map(|job| job.object.key());
        require!(AtMostOnce, twin.is_none(), "{twin:?} is started twice, and AWS has both jobs");

        let keys: Vec<_> = active(&world.aws).map(|(_, job)| job.object.key()).collect();
        // The provider keeps even a hidden run apart from the next, unless a restore has taken it away.
        let is_excused = was_restored && keys.iter().any(|key| self.run(key).unwrap().is_hidden);
        require!(AtMostOnce, keys.len() <= 1 || is_excused, "{keys:?} are active at once");
        Ok(())
    }

    fn started(&mut self, job_run: &Value, was_restored: bool) -> Verdict {
        let key = job_run.key();
        let run = self.run(key);
        let run = run.ok_or(Promise::AtMostOnce.broken(format!("`{key}` starts with no cause")))?;
        let mut earlier = self.runs.iter().filter(|it| it.job.is_some() && !it.is_unrecorded);
        let twin = earlier.find(|it| it.spends(&run.causes[0]) && !run.is_hidden).map(|it| &it.key);
        require!(AtMostOnce, twin.is_none(), "`{key}` is started twice, first as {twin:?}");

        let args = arguments(job_run);
        let time = run.times.iter().find(|time| *args == json!([date(time), time]));
        require!(NothingLost, time.is_some(), "`{key}` runs with {args}, not for {:?}", run.times);

        let is_tick = matches!(run.causes[0], Cause::Tick(_));
        let (time, is_merged) = (time.unwrap().clone(), run.causes.len() > 1);
        self.reach_if(is_tick && !time.ends_with('Z'), ZONED);
        self.reach_if(is_tick && was_restored, RESTORED);
        self.reach_if(is_merged, MERGED);
        Ok(())
    }

    fn cancelled(&mut self, job_run: &Value, world: &World) -> Verdict {
        let (key, timeout) = (job_run.key(), timeout_of(parameters(job_run)));
        let job = world.aws.jobs.values().find(|job| job.object.key() == key);
        let age = job.and_then(|job| job.created_at).map(|it| world.clock.now().duration_since(it));
        let run = self.run_mut(key).unwrap();
        run.is_overdue |= timeout.is_some_and(|timeout| age >= Some(timeout));
        let has_reason = run.is_withdrawn || run.is_harmed || run.is_overdue;
        require!(NothingLost, has_reason, "`{key}` is cancelled with no reason");
        Ok(())
    }
}
