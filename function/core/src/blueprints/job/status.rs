//! What a job claim shows: its status, its phase and the condition `Succeeded`.

use super::runs::{Life, RUN, Runs};
use super::spent::{CANCEL_PENDING, CANCELLED, COMPLETED, FAILED, RUNNING, is_unanswered};
use super::{BUCKET, JOB, Layout, nested};
use crate::api::{EmrContainerStatus, Phase, Run};
use crate::aws::Arn;
use crate::blueprints::ledger::Order;
use crate::blueprints::{Condition, Event, Scene};
use crate::plan::Observation;

/// Where the run that the claim asks for has got to.
pub struct Report<'a> {
    runs: &'a Runs<'a>,
    phase: Phase,
    reason: &'static str,
    message: String,
    /// Whether the phase is that of the run asked for, and that run has been submitted or cancelled.
    is_spent: bool,
    suspended: bool,
}

impl<'a> Report<'a> {
    pub fn of(runs: &'a Runs<'a>, order: Order) -> Self {
        let number = order.number.max(runs.highest());
        let latest = runs.latest();
        let spent = latest.filter(|run| run.run == number);
        let is_active =
            |run: &&Run| matches!(runs.life(run.run), Some(Life::Submitted | Life::Withdrawing));
        let ahead = latest.filter(is_active);
        let (phase, reason, message) = match (spent, ahead) {
            (Some(run), _) => describe(run, runs),
            (None, Some(run)) => {
                let message = format!("Run {number} starts when run {} has ended.", run.run);
                (describe(run, runs).0, "Queued", message)
            }
            (None, None) if runs.is_stuck => {
                let message = format!("Run {number} starts when `{RUN}` is set.");
                (Phase::Suspended, "Stuck", message)
            }
            (None, None) if order.suspend => {
                let message = format!("Run {number} starts when `suspend` is lifted.");
                (Phase::Suspended, "Suspended", message)
            }
            (None, None) => {
                let (reason, message) = describe_unsubmitted(number, runs);
                (Phase::Provisioning, reason, message)
            }
        };
        Self { runs, phase, reason, message, is_spent: spent.is_some(), suspended: order.suspend }
    }

    /// Ready means that the run asked for is running or has completed.
    pub fn is_ready(&self) -> bool {
        self.is_spent && !self.suspended && matches!(self.phase, Phase::Running | Phase::Succeeded)
    }

    pub fn status(
        &self,
        scene: &Scene<'_>,
        layout: Layout,
        asked_output: Option<String>,
        published: &EmrContainerStatus,
    ) -> EmrContainerStatus {
        let arn = |key: &str| scene.ready(key)?.arn.clone();
        let (read_policy_arn, write_policy_arn) = match layout {
            Layout::Flat => {
                let first = JOB.policies.observed(scene.observed).into_keys().next().unwrap_or(1);
                (arn(&JOB.policies.key(first)), arn(&JOB.policies.key(first)))
            }
            Layout::Nested => (arn(nested::READ_POLICY), arn(nested::WRITE_POLICY)),
        };
        let role_arn = arn(layout.role());
        let account = role_arn.iter().chain(&read_policy_arn).find_map(|arn| Arn::account_of(arn));
        let submitted = self.runs.existing.values().rev().find(|seen| seen.id.is_some());
        let bucket = scene.ready(BUCKET);
        let output_is_ready = if scene.observed.contains_key(BUCKET) {
            bucket.is_some()
        } else {
            write_policy_arn.is_some()
        };
        let asked_output = asked_output.filter(|_| output_is_ready);
        let output_uri = match self.runs.ledger.entries().rev().find(|it| it.run.id.is_some()) {
            // Not every release has recorded a run's output.
            Some(entry) => {
                entry.output_uri.clone().or(published.output_uri.clone()).or(asked_output)
            }
            None => asked_output,
        };
        let mut job = self.runs.latest().cloned();
        if let Some(job) = job.as_mut().filter(|_| self.phase == Phase::Cancelling) {
            job.state = Some(CANCEL_PENDING.into());
        }
        EmrContainerStatus {
            phase: Some(self.phase),
            job,
            runs: self.runs.ledger.entries().map(|entry| entry.run.clone()).collect(),
            output_uri,
            virtual_cluster_id: submitted
                .and_then(|s| Some(s.node.job_run()?.virtual_cluster.clone())),
            role_name: scene.ready(layout.role()).and_then(Observation::role_name),
            role_arn,
            bucket_name: bucket.map(|bucket| bucket.node.aws_name().to_owned()),
            bucket_arn: arn(BUCKET),
            account_id: account.map(|account| account.to_string()),
            read_policy_arn,
            write_policy_arn,
        }
    }

    /// An event, if the run has moved on since the status was published.
    pub fn event(&self, published: &EmrContainerStatus) -> Option<Event> {
        let number = |run: Option<&Run>| run.map(|run| run.run);
        let is_new = published.phase != Some(self.phase)
            || number(published.job.as_ref()) != number(self.runs.latest());
        (self.is_spent && is_new).then(|| Event {
            is_warning: self.phase == Phase::Failed,
            reason: self.reason,
            message: self.message.clone(),
        })
    }

    pub fn into_condition(self) -> Condition {
        let holds = match self.phase {
            Phase::Succeeded if self.is_spent => Some(true),
            Phase::Failed | Phase::Cancelled if self.is_spent => Some(false),
            _ => None,
        };
        Condition { name: "Succeeded", holds, reason: self.reason, message: self.message }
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
    match runs.existing.get(&number).and_then(|seen| Some((seen.error.as_ref()?, seen.is_rejected)))
    {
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
    let again = format!("Set `spec.jobParams.run` to {} to run it again.", u64::from(run.run) + 1);
    let seen = runs.existing.get(&run.run);
    let is_watched = seen.is_some_and(|seen| !seen.deleting);
    let may_have_a_job = runs.ledger.get(&run.run).is_some_and(|entry| entry.unanswered.is_some());
    let is_stopping = match runs.life(run.run) {
        Some(Life::Submitted) => run.state.as_deref() == Some(CANCEL_PENDING),
        life => life == Some(Life::Withdrawing),
    };
    match run.state.as_deref() {
        Some(COMPLETED) => (Phase::Succeeded, "Completed", format!("{subject} completed.")),
        Some(FAILED) => (Phase::Failed, "Failed", format!("{subject} failed{why}. {again}")),
        _ if is_stopping => {
            let hindrance = seen.and_then(|seen| seen.hindrance());
            let but = hindrance.map(|it| format!(" Its JobRun {it}.")).unwrap_or_default();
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
        _ if !is_watched => {
            let message =
                format!("{subject} lost its JobRun, so only EMR knows how it ended. {again}");
            (Phase::Cancelled, "JobRunDeleted", message)
        }
        Some(RUNNING) => (Phase::Running, "Running", format!("{subject} is running.")),
        _ => (Phase::Submitted, "Submitted", format!("{subject} was submitted.")),
    }
}
