//! What a job claim shows: its status, its phase and the condition `Succeeded`.

use super::BUCKET;
use super::ledger::{CANCEL_PENDING, CANCELLED, COMPLETED, FAILED, RUNNING};
use super::runs::{Life, Order, Runs};
use crate::api::{EmrContainerStatus, Phase, Run};
use crate::aws::Arn;
use crate::blueprints::iam::{POLICIES, ROLE};
use crate::blueprints::{Condition, Event};
use crate::plan::{Observation, Observations};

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
        let number = order.run.max(runs.highest());
        let latest = runs.ledger.latest();
        let spent = latest.filter(|run| run.run == number);
        let ahead = latest.filter(|run| runs.life(run.run) == Some(Life::Submitted));
        let (phase, reason, message) = match (spent, ahead) {
            (Some(run), _) => describe(run, runs),
            (None, Some(run)) => {
                let message = format!("Run {number} starts when run {} has ended.", run.run);
                (describe(run, runs).0, "Queued", message)
            }
            (None, None) if order.suspend => {
                let message = format!("Run {number} starts when `suspend` is lifted.");
                (Phase::Suspended, "Suspended", message)
            }
            (None, None) => match runs.existing.get(&number).and_then(|seen| seen.error.as_ref()) {
                Some(error) => (
                    Phase::Provisioning,
                    "Refused",
                    format!("Run {number} could not be submitted: {error}"),
                ),
                None => (
                    Phase::Provisioning,
                    "NotStarted",
                    format!("Run {number} has not been submitted yet."),
                ),
            },
        };
        Self { runs, phase, reason, message, is_spent: spent.is_some(), suspended: order.suspend }
    }

    /// Ready means that the run asked for is running or has completed.
    pub fn is_ready(&self) -> bool {
        self.is_spent && !self.suspended && matches!(self.phase, Phase::Running | Phase::Succeeded)
    }

    pub fn status(
        &self,
        observed: &Observations,
        output_uri: Option<String>,
    ) -> EmrContainerStatus {
        let ready = |key: &str| observed.get(key).filter(|seen| seen.ready);
        let name = |seen: &Observation| seen.node.aws_name().to_owned();
        let arn = |seen: &Observation| seen.ready_arn().map(str::to_owned);
        let (role, bucket) = (ready(ROLE), ready(BUCKET));
        let policy_arn = POLICIES.observed(observed).into_values().next().and_then(arn);
        let role_arn = role.and_then(arn);
        let account = role_arn.iter().chain(&policy_arn).find_map(|arn| Arn::account_of(arn));
        let submitted = self.runs.existing.values().rev().find(|seen| seen.id.is_some());
        let output_is_ready =
            if observed.contains_key(BUCKET) { bucket.is_some() } else { policy_arn.is_some() };
        EmrContainerStatus {
            phase: Some(self.phase),
            job: self.runs.ledger.latest().cloned(),
            runs: self.runs.ledger.entries().map(|entry| entry.run.clone()).collect(),
            output_uri: output_uri.filter(|_| output_is_ready),
            virtual_cluster_id: submitted
                .and_then(|s| Some(s.node.job_run()?.virtual_cluster.clone())),
            role_name: role.map(name),
            role_arn,
            bucket_name: bucket.map(name),
            bucket_arn: bucket.and_then(arn),
            account_id: account.map(|account| account.to_string()),
            read_policy_arn: policy_arn.clone(),
            write_policy_arn: policy_arn,
        }
    }

    /// An event, if the run has moved on since the status was published.
    pub fn event(&self, published: &EmrContainerStatus) -> Option<Event> {
        let number = |run: Option<&Run>| run.map(|run| run.run);
        let is_new = published.phase != Some(self.phase)
            || number(published.job.as_ref()) != number(self.runs.ledger.latest());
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

fn describe(run: &Run, runs: &Runs<'_>) -> (Phase, &'static str, String) {
    let subject = match &run.id {
        Some(id) => format!("Run {} (job {id})", run.run),
        None => format!("Run {}", run.run),
    };
    let details = [&run.failure_reason, &run.state_details].into_iter().flatten();
    let why: String = details.map(|text| format!(": {}", text.trim_end_matches('.'))).collect();
    let again = format!("Set `spec.jobParams.run` to {} to run it again.", u64::from(run.run) + 1);
    let is_watched = runs.existing.get(&run.run).is_some_and(|seen| !seen.deleting);
    match run.state.as_deref() {
        Some(COMPLETED) => (Phase::Succeeded, "Completed", format!("{subject} completed.")),
        Some(FAILED) => (Phase::Failed, "Failed", format!("{subject} failed{why}. {again}")),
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
