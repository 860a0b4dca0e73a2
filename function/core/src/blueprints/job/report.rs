//! How a job is doing: its phase, its events and the condition `Succeeded`.

use super::logs;
use super::runs::{Runs, Stage};
use super::spent::{CANCEL_PENDING, CANCELLED, COMPLETED, FAILED, LOST, RUNNING, is_unanswered};
use crate::api::{Phase, Run};
use crate::blueprints::{Condition, Event};
use crate::plan::Observation;

/// Where the run that the claim asks for has got to.
pub struct Report<'a> {
    runs: &'a Runs<'a>,
    pub phase: Phase,
    reason: &'static str,
    message: String,
    /// Whether the phase is that of the run asked for, and that run has been submitted or cancelled.
    is_spent: bool,
}

impl<'a> Report<'a> {
    pub fn of(runs: &'a Runs<'a>) -> Self {
        let requested = runs.requested;
        let number = requested.number.max(runs.highest());
        let latest = runs.latest();
        let spent = latest.filter(|run| run.run == number);
        let is_active =
            |run: &&Run| matches!(runs.stage(run.run), Some(Stage::Submitted | Stage::Withdrawing));
        let ahead = latest.filter(is_active);
        let (phase, reason, message) = match (spent, ahead) {
            (Some(run), _) => describe(run, runs),
            (None, Some(run)) => {
                let message = format!("Run {number} starts when run {} has ended.", run.run);
                (describe(run, runs).0, "Queued", message)
            }
            (None, None) if runs.awaits_number => {
                let message = format!("Run {number} starts when `{}` is set.", requested.field);
                (Phase::Suspended, "Stuck", message)
            }
            (None, None) if requested.suspend => {
                let message = format!("Run {number} starts when `suspend` is lifted.");
                (Phase::Suspended, "Suspended", message)
            }
            (None, None) => {
                let (reason, message) = describe_unsubmitted(number, runs);
                (Phase::Provisioning, reason, message)
            }
        };
        Self { runs, phase, reason, message, is_spent: spent.is_some() }
    }

    /// Ready means that the run asked for is running or has completed.
    pub fn is_ready(&self) -> bool {
        self.is_spent
            && !self.runs.requested.suspend
            && matches!(self.phase, Phase::Running | Phase::Succeeded)
    }

    /// An event, if the run has moved on since `phase` and `latest` were published.
    pub fn event(&self, phase: Option<Phase>, latest: Option<&Run>) -> Option<Event> {
        let number = |run: Option<&Run>| run.map(|run| run.run);
        let is_new = phase != Some(self.phase) || number(latest) != number(self.runs.latest());
        (self.is_spent && is_new).then(|| Event {
            is_warning: self.phase == Phase::Failed,
            reason: self.reason,
            message: self.message.clone(),
        })
    }

    pub fn into_condition(self) -> Condition {
        let status = match self.phase {
            Phase::Succeeded if self.is_spent => Some(true),
            Phase::Failed | Phase::Cancelled if self.is_spent => Some(false),
            _ => None,
        };
        Condition { name: "Succeeded", status, reason: self.reason, message: self.message }
    }
}

/// The reason and message for run `number`, which has no job that anyone knows of.
fn describe_unsubmitted(number: u32, runs: &Runs<'_>) -> (&'static str, String) {
    if let Some((run, ..)) = runs.unended().find(|(.., seen)| is_unanswered(seen)) {
        let message = format!(
            "A try to submit run {run} got no answer, and the provider tries again. No edit or \
             higher run applies until it succeeds, or `suspend` withdraws it."
        );
        return ("Unanswered", message);
    }
    let seen = runs.existing.get(&number);
    let note = |seen: &Observation| seen.error.clone().or_else(|| seen.job.details.clone());
    match seen.and_then(|seen| Some((note(seen)?, seen.is_rejected))) {
        Some((error, true)) => ("Refused", format!("Run {number} could not be submitted: {error}")),
        Some((error, false)) => {
            ("NotStarted", format!("Run {number} has not been submitted yet: {error}"))
        }
        None => ("NotStarted", format!("Run {number} has not been submitted yet.")),
    }
}

fn describe(run: &Run, runs: &Runs<'_>) -> (Phase, &'static str, String) {
    let subject = match &run.id {
        Some(id) => format!("Run {} (job {id})", run.run),
        None => format!("Run {}", run.run),
    };
    let details = [&run.failure_reason, &run.state_details].into_iter().flatten();
    let why: String = details.map(|text| format!(": {}", text.trim_end_matches('.'))).collect();
    let again =
        format!("Set `{}` to {} to run it again.", runs.requested.field, u64::from(run.run) + 1);
    let logs = run.logs.as_ref().map(logs::directions).unwrap_or_default();
    let seen = runs.existing.get(&run.run);
    let has_job_run = seen.is_some_and(|seen| !seen.deleting);
    let may_have_a_job = runs.ledger.get(&run.run).is_some_and(|entry| entry.unanswered.is_some());
    let is_stopping = match runs.stage(run.run) {
        Some(Stage::Submitted) => run.state.as_deref() == Some(CANCEL_PENDING),
        stage => stage == Some(Stage::Withdrawing),
    };
    match run.state.as_deref() {
        Some(COMPLETED) => (Phase::Succeeded, "Completed", format!("{subject} completed.")),
        Some(FAILED) => (Phase::Failed, "Failed", format!("{subject} failed{why}.{logs} {again}")),
        Some(LOST) => {
            let message =
                format!("{subject} is lost: AWS forgot it before its end was seen.{logs} {again}");
            (Phase::Failed, "Lost", message)
        }
        _ if is_stopping => {
            let blocker = seen.and_then(|seen| seen.blocker());
            let but = blocker.map(|it| format!(" Its JobRun {it}.")).unwrap_or_default();
            (Phase::Cancelling, "Cancelling", format!("{subject} is being cancelled{why}.{but}"))
        }
        Some(CANCELLED) if run.id.is_none() && may_have_a_job => {
            let message =
                format!("{subject} was withdrawn{why}. It may have a job that goes on. {again}");
            (Phase::Cancelled, "Unanswered", message)
        }
        Some(CANCELLED | CANCEL_PENDING) => {
            (Phase::Cancelled, "Cancelled", format!("{subject} was cancelled{why}. {again}"))
        }
        _ if !has_job_run => {
            let message =
                format!("{subject} lost its JobRun, so only EMR knows how it ended. {again}");
            (Phase::Cancelled, "JobRunDeleted", message)
        }
        Some(RUNNING) => (Phase::Running, "Running", format!("{subject} is running.")),
        _ => (Phase::Submitted, "Submitted", format!("{subject} was submitted.")),
    }
}
