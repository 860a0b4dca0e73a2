//! When `startingDeadline` has passed. The time that `Replace` takes to cancel a run does not count.

use function_emr_behaviour::{Object, Value};
use function_emr_preview::{SignedDuration, Timestamp};

use super::look::Look;
use super::run::{Cause, is_refused};
use crate::promises::{is_submitted, parameters};

#[derive(Clone, Default)]
pub struct Deadline {
    /// The tick for which the function has cancelled a job, and the key of that job's run.
    replaced: Option<(i64, String)>,
}

impl Deadline {
    /// Takes note of a job that this reconcile cancels for the tick that is `due`.
    pub fn note(&mut self, look: &Look, due: Option<i64>) {
        // Only status says why a run was cancelled.
        let has_status = look.is_fresh && !look.reconciled.composite["status"]["phase"].is_null();
        self.replaced.take_if(|_| !has_status);
        let Some(tick) = due.filter(|_| has_status && look.replaces()) else { return };
        let cancels = |job_run: &Value| parameters(job_run)["cancel"] == true;
        let is_running = |job_run: &Value| {
            let has_ended = !job_run["status"]["atProvider"]["finishedAt"].is_null();
            is_submitted(job_run) && !has_ended && !cancels(job_run)
        };
        for (key, manifest) in &look.reconciled.outcome.resources {
            if look.job_run(key).is_some_and(is_running) && cancels(manifest) {
                self.replaced = Some((tick, key.clone()));
            }
        }
    }

    /// When the job that was cancelled for a tick ended, if the function must know that.
    pub fn room_made_at(&self, look: &Look, tick: i64) -> Option<i64> {
        let (_, key) = self.replaced.as_ref().filter(|(time, _)| *time == tick)?;
        let job = &look.job_run(key)?["status"]["atProvider"];
        let end = job.text(&["finishedAt"]).parse::<Timestamp>().ok()?;
        (job["state"] == "CANCELLED").then_some(end.as_second())
    }

    pub fn has_passed(&self, look: &Look, tick: i64) -> bool {
        let since = self.room_made_at(look, tick).map_or(tick, |time| time.max(tick));
        let deadline = look.spec.text(&["schedule", "startingDeadline"]).parse::<SignedDuration>();
        deadline.is_ok_and(|deadline| look.now - since > deadline.as_secs())
    }

    /// Whether a tick's JobRun, which is untried or refused, has lost its reason: the deadline has passed,
    /// or AWS is refusing it and the schedule is paused or gone. One that is starting may have a job.
    pub fn lapses(&self, look: &Look, cause: &Cause, job_run: &Value) -> bool {
        let schedule = &look.spec["schedule"];
        let is_off = schedule.is_null() || schedule["paused"] == true;
        let is_over = |tick| self.has_passed(look, tick) || is_off && is_refused(job_run);
        let may_have_job = is_submitted(job_run) || job_run["status"]["requestFrozen"] == true;
        !may_have_job && matches!(cause, Cause::Tick(tick) if is_over(*tick))
    }
}
