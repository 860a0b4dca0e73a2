//! What a cluster's claim shows: its status, its events and the condition `Applied`.

use super::SpecSummary;
use super::launches::{self, LAUNCH, Launches};
use super::roles::{INSTANCE, LEDGER_KEY, SERVICE};
use super::spent;
use super::steps::Steps;
use crate::api::{ClusterPhase, EmrClusterStatus, Ending, Launch, StepState, StepStatus};
use crate::blueprints::snapshot::BUCKET;
use crate::blueprints::{Condition, Event, Snapshot};
use crate::plan::{Kind, Plan, Want};
use crate::text::{quoted, shown};

/// Where the launch that the claim asks for has got to.
pub struct Report<'a> {
    pub status: EmrClusterStatus,
    snapshot: &'a Snapshot<'a>,
    launches: &'a Launches<'a>,
    summary: &'a SpecSummary,
    held: bool,
    phase: ClusterPhase,
    message: String,
}

impl<'a> Report<'a> {
    pub fn of(
        snapshot: &'a Snapshot<'a>,
        launches: &'a Launches<'a>,
        steps: &Steps<'_>,
        summary: &'a SpecSummary,
        plan: &Plan,
        held: bool,
    ) -> Self {
        let (phase, message) = describe(launches);
        let public = |launch| Launch { stack: None, ..launch };
        let has_logs = snapshot
            .ready(if snapshot.observed.contains_key(BUCKET) { BUCKET } else { LEDGER_KEY })
            .is_some();
        let policies = [INSTANCE, SERVICE].map(|role| role.policies.observed(snapshot.observed));
        let policies = policies.iter().flat_map(|series| series.values());
        let status = EmrClusterStatus {
            phase: Some(phase),
            cluster: serving(launches).map(public),
            launches: launches.ledger.entries().cloned().map(public).collect(),
            steps: steps.statuses(&summary.steps),
            termination_protection: Some(plan.outlives_claim),
            log_uri: log_uri(launches).or(summary.log_uri.clone().filter(|_| has_logs && !held)),
            policy_arns: policies.map(|seen| seen.arn.clone().filter(|_| seen.ready)).collect(),
        };
        Self { status, snapshot, launches, summary, held, phase, message }
    }

    /// Ready means launched.
    pub fn is_ready(&self) -> bool {
        self.phase == ClusterPhase::Launched && !self.launches.requested.suspend
    }

    /// What is not provisioned yet besides the roles and the bucket, as sentences.
    pub fn awaited(&self) -> Vec<String> {
        let is_settled = self.is_ready()
            || (self.phase == ClusterPhase::Suspended && self.launches.requested.suspend);
        let mut awaited = Vec::from_iter((!is_settled).then(|| self.message.clone()));
        awaited.extend(self.launches.protected().map(|(number, old)| match old.seen.rejection() {
            None => format!("Launch {number} is still protected from ending."),
            Some(_) => format!(
                "Launch {number} is still protected from ending, and AWS refuses its update. If \
                 its cluster has ended already, delete the Stack `{}`, and then its stack in AWS.",
                old.seen.node.name
            ),
        }));
        let silent = self.launches.current().filter(|it| it.is_up() && it.seen.is_rolled_back());
        awaited.extend(silent.map(|it| {
            format!("The Stack of launch {} does not report its cluster.", it.record.launch)
        }));
        let listed =
            self.status.steps.iter().take(self.summary.steps.len()).filter(|_| self.is_ready());
        let next = listed.filter(|step| step.state != StepState::Submitted).take(1);
        awaited.extend(next.map(describe_step));
        awaited
    }

    /// An event for the launch and for each step that has moved on since the status was published.
    pub fn events(&self, published: &EmrClusterStatus) -> Vec<Event> {
        let number = |status: &EmrClusterStatus| status.launches.last().map(|it| it.launch);
        let is_same_launch = number(published) == number(&self.status);
        let reason = match self.phase {
            ClusterPhase::Launched => Some("Launched"),
            ClusterPhase::Failed => Some("Failed"),
            ClusterPhase::Suspended if !self.status.launches.is_empty() => Some("Suspended"),
            _ => None,
        };
        let reason = reason.filter(|_| published.phase != Some(self.phase) || !is_same_launch);
        let is_warning = self.phase == ClusterPhase::Failed;
        let own = reason.map(|reason| Event { is_warning, reason, message: self.message.clone() });

        let is_known = |step: &StepStatus| {
            is_same_launch
                && published
                    .steps
                    .iter()
                    .any(|old| (&old.name, old.state) == (&step.name, step.state))
        };
        let own_steps = self.status.steps.iter().filter(|step| step.from_launch.is_none());
        let moved = own_steps.filter(|it| it.state != StepState::Waiting && !is_known(it));
        let steps = moved.map(|step| {
            let is_warning = step.state == StepState::Unknown;
            let reason = if is_warning { "StepUnknown" } else { "StepSubmitted" };
            Event { is_warning, reason, message: describe_step(step) }
        });
        own.into_iter().chain(steps).collect()
    }

    /// Whether AWS has all that the claim says.
    pub fn applied(&self, plan: &Plan) -> Condition {
        let current = self.launches.current().filter(|current| current.is_up());
        let is_pending =
            |(key, want): &(&String, &Want)| match (self.snapshot.observed.get(*key), &want.node) {
                (Some(seen), Some(node)) if want.kind == Kind::Stack => {
                    seen.node.resource != node.resource
                        || current.is_some_and(|it| !it.is_applied())
                }
                (Some(seen), Some(node)) => !seen.has_applied(&seen.changed_to(node.clone())),
                (Some(_), None) => false,
                (None, _) => true,
            };
        let pending =
            quoted(plan.wanted.iter().filter(is_pending).map(|(key, _)| key).chain(&plan.unwanted));
        let first_step = |state| {
            let mut listed = self.status.steps.iter().take(self.summary.steps.len());
            listed.find(|step| step.state == state).map(describe_step).unwrap_or_default()
        };
        let (unknown, waiting) = (first_step(StepState::Unknown), first_step(StepState::Waiting));
        let frozen_edits = quoted(&self.summary.frozen_edits);
        let (reason, message) = match current.and_then(|current| current.seen.rejection()) {
            _ if self.held => ("Held", "No edit is applied until `Valid` is True.".into()),
            _ if !frozen_edits.is_empty() => {
                ("Frozen", format!("The edits to {frozen_edits} cannot be applied in place."))
            }
            Some(error) => {
                let key = launches::key(self.launches.requested.number);
                (
                    "Refused",
                    format!(
                        "Stack `{key}` cannot be updated, so undo the edit or raise `{LAUNCH}`: {error}"
                    ),
                )
            }
            None if self.phase == ClusterPhase::Suspended && self.launches.requested.suspend => {
                ("Applied", String::new())
            }
            None if current.is_none() => ("Pending", self.message.clone()),
            None if !pending.is_empty() && !unknown.is_empty() => ("Pending", unknown),
            None if !pending.is_empty() => {
                ("Pending", format!("AWS has not applied {pending} yet."))
            }
            None if !waiting.is_empty() => ("Pending", waiting),
            None => ("Applied", String::new()),
        };
        Condition { name: "Applied", status: Some(reason == "Applied"), reason, message }
    }
}

fn describe(launches: &Launches<'_>) -> (ClusterPhase, String) {
    use ClusterPhase::*;
    let (asked, highest) = (launches.requested.number, launches.highest());
    // While `suspend` is set, a higher number asks for nothing yet.
    let is_winding_down = launches.existing.values().any(|it| it.record.ended.is_none());
    let number =
        if launches.requested.suspend && is_winding_down { highest } else { asked.max(highest) };
    let again = format!("Set `{LAUNCH}` to {} to launch again.", u64::from(number) + 1);
    let has_stack = launches.existing.contains_key(&number);
    let suspended = |message| match launches.terminating() {
        Some(launch) => (Terminating, format!("Launch {launch} is being ended.")),
        None => (Suspended, message),
    };
    match launches.ledger.get(&number) {
        None if launches.requested.suspend => {
            suspended(format!("Launch {number} starts when `suspend` is lifted."))
        }
        Some(Launch { ended: Some(Ending::Suspended), .. }) => {
            suspended(format!("Launch {number} was ended by `suspend`. {again}"))
        }
        Some(launch @ Launch { error: Some(error), .. }) if spent::is_lost(launch) => {
            (Failed, format!("Launch {number} failed: {error}."))
        }
        Some(Launch { error: Some(error), .. }) => {
            (Failed, format!("Launch {number} failed: {}. {again}", error.trim_end_matches('.')))
        }
        Some(launch) if launch.ended.is_some() || !has_stack => {
            (Failed, format!("Launch {number} lost its Stack. {again}"))
        }
        Some(Launch { terminated: Some(true), .. }) => {
            (Failed, format!("The cluster of launch {number} has ended. {again}"))
        }
        Some(Launch { id: Some(id), .. }) => {
            (Launched, format!("Launch {number} is cluster {id}."))
        }
        _ => match launches.up().map(|it| it.record.launch) {
            Some(old) => {
                (Replacing, format!("Launch {old} stays until launch {number} has its cluster."))
            }
            None => (Provisioning, format!("Launch {number} has no cluster yet.")),
        },
    }
}

fn describe_step(step: &StepStatus) -> String {
    let name = shown(&step.name);
    match (&step.id, step.state) {
        (Some(id), _) => format!("Step {name} was submitted as {id}."),
        (None, StepState::Unknown) => {
            let why = step.error.as_deref().unwrap_or("its Stack is gone").trim_end_matches('.');
            format!(
                "Step {name} may have run, and holds back later steps until it is removed: {why}."
            )
        }
        (None, _) => format!("Step {name} has not been submitted yet."),
    }
}

/// The cluster that is up, or else the latest launch.
fn serving(launches: &Launches<'_>) -> Option<Launch> {
    let latest = launches.ledger.entries().next_back()?;
    Some(match launches.up() {
        Some(up) => Launch { error: latest.error.clone(), ..up.record.clone() },
        None => Launch { primary_dns: None, ..latest.clone() },
    })
}

/// Where the cluster that is up logs, which an edit does not change.
fn log_uri(launches: &Launches<'_>) -> Option<String> {
    Some(launches.up()?.template.cluster().get("LogUri")?.as_str()?.to_owned())
}
