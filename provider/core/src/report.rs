//! A run's conditions. They follow from its record, so they stay the same while it does.

use jiff::{Timestamp, Unit};

use crate::api::{Condition, Job, State};
use crate::decision::Obstacle;
use crate::record::{Record, Setback};
use crate::run::Run;

/// What a condition says, without its times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The condition's type.
    pub kind: &'static str,
    /// Whether its status is True.
    pub holds: bool,
    /// Why, in one word.
    pub reason: &'static str,
    /// Why, as a sentence that may lack its capital and its full stop.
    pub message: Option<String>,
}

impl Verdict {
    /// The reason of `Ready` while a run waits for another of its serial group.
    pub const QUEUED: &'static str = "Queued";

    /// Its reason just after a job is found that this object has made no try to start.
    pub const ADOPTED: &'static str = "Adopted";

    /// The condition `Synced`, as far as an `obstacle` decides it.
    pub fn synced(obstacle: Option<&Obstacle>) -> Self {
        let (holds, reason, message) = match obstacle {
            Some(Obstacle::Problem(problem)) => (false, "ReconcileError", Some(problem.clone())),
            Some(Obstacle::Paused) => (false, "ReconcilePaused", None),
            Some(Obstacle::Queued(_)) | None => (true, "ReconcileSuccess", None),
        };
        Self { kind: "Synced", holds, reason, message }
    }

    /// The condition for an object of that `generation`, which has the conditions `before`.
    pub fn condition(self, generation: i64, before: &[Condition], now: Timestamp) -> Condition {
        let status = if self.holds { "True" } else { "False" };
        let same = before.iter().find(|old| old.r#type == self.kind && old.status == status);
        let now = now.round(Unit::Second).unwrap_or(now);
        Condition {
            r#type: self.kind.into(),
            status: status.into(),
            reason: self.reason.into(),
            message: self.message.as_deref().map(sentence),
            last_transition_time: same.map_or(now, |old| old.last_transition_time),
            observed_generation: generation,
        }
    }

    /// Puts its condition among `conditions`, in place of any of the same type.
    pub fn enter(self, generation: i64, conditions: &mut Vec<Condition>, now: Timestamp) {
        let condition = self.condition(generation, conditions, now);
        match conditions.iter_mut().find(|old| old.r#type == condition.r#type) {
            Some(old) => *old = condition,
            None => conditions.push(condition),
        }
    }
}

/// `Ready` and `Synced`, for a `run` that is to have this `record`.
pub fn conditions(run: &Run, record: &Record, obstacle: Option<&Obstacle>) -> [Verdict; 2] {
    // What AWS said of an earlier spec is not shown as if it were about this one.
    let attempt = record.attempt.as_ref().filter(|it| it.generation == run.generation);
    let setback = attempt.and_then(|it| it.setback.as_ref()).filter(|_| record.job.is_none());
    let (holds, reason, message) = match (&record.job, obstacle, setback) {
        (Some(Job { id: Some(id), state: None, .. }), ..) if record.attempt.is_none() => {
            let message = format!(
                "job {id} already had this name, so nothing was submitted and it is adopted as it \
                 was; to run this request, make a JobRun of another name"
            );
            (false, Verdict::ADOPTED, message)
        }
        (Some(job), ..) => of_job(job),
        (None, Some(Obstacle::Queued(other)), _) => {
            (false, Verdict::QUEUED, format!("the JobRun `{other}` of its serial group goes first"))
        }
        (None, _, Some(Setback::Refused(_))) => (false, "Refused", "AWS refuses the job".into()),
        (None, _, Some(Setback::Deferred(why))) => {
            (false, "Creating", format!("the job will be submitted again: {why}"))
        }
        (None, ..) => (false, "Creating", String::new()),
    };
    let message = Some(message).filter(|message| !message.is_empty());
    let ready = match run.is_deleting {
        true => Verdict { kind: "Ready", holds: false, reason: "Deleting", message },
        false => Verdict { kind: "Ready", holds, reason, message },
    };
    let problem = match setback {
        Some(Setback::Refused(why)) => Some(why.clone()),
        Some(Setback::Unanswered(why)) => {
            Some(format!("{why}; the provider looks for the job, and tries again if there is none"))
        }
        Some(Setback::Deferred(_)) | None => None,
    };
    let problem = problem.map(Obstacle::Problem);
    // Waiting for its group mends nothing.
    let obstacle = obstacle.filter(|it| !matches!(it, Obstacle::Queued(_)));
    [ready, Verdict::synced(obstacle.or(problem.as_ref()))]
}

/// Whether a run with this `job` is Ready, with the reason and the message.
fn of_job(job: &Job) -> (bool, &'static str, String) {
    let Some(id) = &job.id else {
        return (false, "Unavailable", "the run was cancelled before its job was started".into());
    };
    let message = match (job.state, &job.failure_reason) {
        (None, _) => format!("job {id} was submitted"),
        (Some(State::Lost), _) => format!("AWS no longer knows job {id}, whose end was not seen"),
        (Some(state), _) if job.timed_out => format!("job {id} passed its timeout, and is {state}"),
        (Some(state), Some(reason)) => format!("job {id} is {state}, with the reason {reason}"),
        (Some(state), None) => format!("job {id} is {state}"),
    };
    match job.state {
        Some(State::Running | State::Completed) => (true, "Available", message),
        None | Some(State::Pending | State::Submitted) => (false, "Creating", message),
        Some(_) => (false, "Unavailable", message),
    }
}

fn sentence(text: &str) -> String {
    let mut characters = text.trim_end_matches('.').chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).chain(['.']).collect()
}
