//! What a cluster's claim shows: its status, its events and the condition `Applied`.

use super::events::{self, describe_step};
use super::launches::{self, LAUNCH, Launches};
use super::roles::{INSTANCE, LEDGER_KEY, SERVICE};
use super::steps::{self, Steps};
use super::{SpecSummary, causes, spent};
use crate::api::{ClusterPhase, EmrClusterStatus, Ending, Launch, StepState};
use crate::blueprints::snapshot::BUCKET;
use crate::blueprints::{Condition, Event, Snapshot};
use crate::plan::{Kind, Plan, SeenCluster, Want};
use crate::text::{quoted, shown};

/// What is added to the message of a launch that the provider has stopped waiting for.
const OVERDUE: &str = " It has taken over 30 minutes, so the provider has stopped waiting, but the \
    cluster may still be starting. Raise `spec.launch` only if the stack's events in CloudFormation \
    show a rollback.";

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
        let (phase, message) = describe(launches, snapshot.composite.status.get(&["phase"]));
        let public = |launch: Launch| {
            let primary_dns = launch.primary_dns.filter(|_| launch.terminated.is_none());
            Launch { stack: None, primary_dns, ..launch }
        };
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

    /// Ready means launched, and not known to have ended.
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
        let next = listed.filter(|step| step.state < StepState::Submitted).take(1);
        awaited.extend(next.map(|step| {
            let stack =
                self.snapshot.observed.get(&steps::key(self.launches.highest(), &step.name));
            match stack.is_some_and(|it| it.is_overdue) && step.state == StepState::Waiting {
                true => format!(
                    "The stack of step {} has taken over 30 minutes, so the step may be running or \
                     may have failed. Later steps wait until it has its ID, or is removed.",
                    shown(&step.name)
                ),
                false => describe_step(step),
            }
        }));
        awaited
    }

    /// An event for the launch and for each step that has moved on since the status was published.
    pub fn events(&self, published: &EmrClusterStatus) -> Vec<Event> {
        events::between(published, &self.status, &self.message)
    }

    /// Whether AWS has all that the claim says.
    pub fn applied(&self, plan: &Plan) -> Condition {
        let current = self.launches.current().filter(|current| current.is_up());
        let wanted = plan.wanted.iter().filter(|(_, want)| !want.kind.only_observes());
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
        let pending = quoted(wanted.filter(is_pending).map(|(key, _)| key).chain(&plan.unwanted));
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

/// The phase that follows the `published` one, and a message for it.
fn describe(launches: &Launches<'_>, published: Option<ClusterPhase>) -> (ClusterPhase, String) {
    use ClusterPhase::*;
    let (asked, highest) = (launches.requested.number, launches.highest());
    // While `suspend` is set, a higher number asks for nothing yet.
    let is_winding_down = launches.existing.values().any(|it| it.record.ended.is_none());
    let number =
        if launches.requested.suspend && is_winding_down { highest } else { asked.max(highest) };
    let again = format!("Set `{LAUNCH}` to {} to launch again.", u64::from(number) + 1);
    let stack = launches.existing.get(&number);
    let why = |launch| causes::explain(launch, stack);
    let overdue = match stack.is_some_and(|it| it.record.overdue.is_some()) {
        true => OVERDUE,
        false => "",
    };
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
        Some(launch @ Launch { error: Some(error), .. }) => {
            let (error, why) = (error.trim_end_matches('.'), why(launch));
            (Failed, format!("Launch {number} failed: {error}.{why} {again}"))
        }
        // EMR's refusal of a step can tell of the end before the watch does.
        Some(Launch { ended: None, state: None, .. })
            if published != Some(Terminated)
                && stack.and_then(|it| it.reading).is_some_and(SeenCluster::is_ending) =>
        {
            (Terminating, format!("EMR is ending the cluster of launch {number}. {again}"))
        }
        Some(launch) if launch.ended.is_some() || stack.is_none() => {
            (Failed, format!("Launch {number} lost its Stack. {again}"))
        }
        Some(launch @ Launch { terminated: Some(true), .. }) => {
            let why = why(launch);
            (Terminated, format!("The cluster of launch {number} has ended.{why} {again}"))
        }
        Some(Launch { id: Some(id), .. }) => {
            (Launched, format!("Launch {number} is cluster {id}."))
        }
        _ => match launches.up().map(|it| it.record.launch) {
            Some(old) => (
                Replacing,
                format!("Launch {old} stays until launch {number} has its cluster.{overdue}"),
            ),
            None => (Provisioning, format!("Launch {number} has no cluster yet.{overdue}")),
        },
    }
}

/// The cluster that is up, or else the latest launch, with the state that it has now.
fn serving(launches: &Launches<'_>) -> Option<Launch> {
    let latest = launches.ledger.entries().next_back()?;
    let mut launch = match launches.up() {
        Some(up) => Launch { error: latest.error.clone(), ..up.record.clone() },
        None => Launch { primary_dns: None, ..latest.clone() },
    };
    if let Some(stack) =
        launches.existing.get(&launch.launch).filter(|_| !spent::has_final_state(&launch))
    {
        let unknown = launch.id.as_ref().map(|_| "Unknown".into());
        launch.state = stack.reading.map(|it| it.state.clone()).or(unknown);
        launch.state_change_reason = stack.reading.and_then(|it| it.state_change_reason.clone());
    }
    Some(launch)
}

/// Where the cluster that is up logs, which an edit does not change.
fn log_uri(launches: &Launches<'_>) -> Option<String> {
    Some(launches.up()?.template.cluster().get("LogUri")?.as_str()?.to_owned())
}
