//! How a job is doing: its phase, its events and the condition `Succeeded`.

use super::logs;
use super::runs::Runs;
use super::spent::{
    CANCEL_PENDING, CANCELLED, COMPLETED, FAILED, LOST, RUNNING, TIMED_OUT, is_unanswered,
};
use super::stage::Stage;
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
        let subject = capitalized(&runs.series.label(number));
        let (phase, reason, message) = match (spent, ahead) {
            (Some(run), _) => describe(run, runs),
            (None, Some(run)) => {
                let message =
                    format!("{subject} starts when {} has ended.", runs.series.label(run.run));
                (describe(run, runs).0, "Queued", message)
            }
            (None, None) if number == 0 => {
                let message = format!(
                    "No run is asked for. Set {} to start one.",
                    runs.series.way_to_rerun(0)
                );
                (Phase::Suspended, "NotRequested", message)
            }
            (None, None) if runs.awaits_number => {
                let message = format!("{subject} starts when `{}` is set.", requested.field);
                (Phase::Suspended, "Stuck", message)
            }
            (None, None) if requested.suspend => {
                let message = format!("{subject} starts when `suspend` is lifted.");
                (Phase::Suspended, "Suspended", message)
            }
            (None, None) => {
                let (reason, message) = describe_unsubmitted(number, runs);
                (Phase::Provisioning, reason, message)
            }
        };
        Self { runs, phase, reason, message, is_spent: spent.is_some() }
    }

    /// Where the latest run that was submitted or cancelled has got to, whether or not another waits.
    pub fn of_latest(runs: &'a Runs<'a>) -> Option<Self> {
        let (phase, reason, message) = describe(runs.latest()?, runs);
        Some(Self { runs, phase, reason, message, is_spent: true })
    }

    /// Gives a better reason why the run asked for has not started, if it has not.
    pub fn if_unstarted(&mut self, reason: &'static str, message: String) {
        if !self.is_spent {
            (self.reason, self.message) = (reason, message);
        }
    }

    /// Whether the run asked for is running or has completed.
    pub fn is_ready(&self) -> bool {
        self.is_spent
            && !self.runs.requested.suspend
            && matches!(self.phase, Phase::Running | Phase::Succeeded)
    }

    /// Whether the run has moved on since `phase` and `latest` were published.
    pub fn is_news(&self, phase: Option<Phase>, latest: Option<&Run>) -> bool {
        let number = |run: Option<&Run>| run.map(|run| run.run);
        self.is_spent && (phase != Some(self.phase) || number(latest) != number(self.runs.latest()))
    }

    pub fn event(&self) -> Event {
        let is_warning = self.phase == Phase::Failed;
        Event { is_warning, reason: self.reason, message: self.message.clone() }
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
            "A try to submit {} got no answer, and the provider tries again. No edit or higher \
             run applies until it succeeds, or `suspend` withdraws it.",
            runs.series.label(run)
        );
        return ("Unanswered", message);
    }
    let (seen, subject) = (runs.existing.get(&number), capitalized(&runs.series.label(number)));
    let note = |seen: &Observation| seen.error.clone().or_else(|| seen.job.details.clone());
    match seen.and_then(|seen| Some((note(seen)?, seen.is_rejected))) {
        Some((error, true)) => ("Refused", format!("{subject} could not be submitted: {error}")),
        Some((error, false)) => {
            ("NotStarted", format!("{subject} has not been submitted yet: {error}"))
        }
        None => ("NotStarted", format!("{subject} has not been submitted yet.")),
    }
}

fn describe(run: &Run, runs: &Runs<'_>) -> (Phase, &'static str, String) {
    let mut subject = capitalized(&runs.series.label(run.run));
    subject.extend(run.id.iter().map(|id| format!(" (job {id})")));
    let timed_out = run.failure_reason.as_deref() == Some(TIMED_OUT);
    let details = [&run.failure_reason, &run.state_details].into_iter().flatten();
    let why: String = details.map(|text| format!(": {}", text.trim_end_matches('.'))).collect();
    let again = runs
        .series
        .sequel(run.run)
        .unwrap_or_else(|| format!("Set {} to run it again.", runs.series.way_to_rerun(run.run)));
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
        Some(CANCELLED) if timed_out && !is_stopping => {
            let limit = seen.and_then(|seen| seen.node.job_run()?.timeout.as_ref());
            let limit = limit.map(|limit| format!(" of {limit}")).unwrap_or_default();
            let message =
                format!("{subject} passed its timeout{limit}, and was cancelled.{logs} {again}");
            (Phase::Failed, TIMED_OUT, message)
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

fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(characters)
        .collect()
}
