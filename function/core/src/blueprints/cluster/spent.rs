//! Launches and steps as the ledger has them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::template::{CLUSTER_ID, PRIMARY_DNS, STEP_ID, Template, at};
use crate::api::{Launch, StepState, StepStatus};
use crate::blueprints::shared::ledger::Entry;
use crate::plan::{CLUSTER_ENDED, Observation};
use crate::text::digest;

/// The provider forgets its error once it finds that the stack exists.
const ROLLED_BACK: &str = "CloudFormation rolled the stack back; its events say why";

/// What the Stack of launch `number` shows. An error counts only while there is no cluster.
pub fn launch(number: u32, seen: &Observation, template: &Template) -> Launch {
    let id = seen.output(CLUSTER_ID);
    let error = seen.rejection().filter(|_| id.is_none()).map(|error| with_hint(error, template));
    let stack = id.as_ref().and_then(|_| stack_of(seen)).map(str::to_owned);
    let terminated = seen.rejection().is_some_and(|it| says_terminated(it)).then_some(true);
    let primary_dns = seen.output(PRIMARY_DNS);
    Launch { launch: number, id, primary_dns, error, terminated, ended: None, stack }
}

/// Whether the Stack now has another stack ID than the ledger recorded. The provider creates a stack
/// again if it is deleted in AWS.
pub fn is_made_again(launch: &Launch, seen: &Observation) -> bool {
    launch.stack.as_deref().zip(stack_of(seen)).is_some_and(|(old, new)| old != new)
}

/// The provider gives a stack's ID whole in one place, and only its end in another.
fn stack_of(seen: &Observation) -> Option<&str> {
    seen.id.as_deref()?.rsplit('/').next()
}

/// Whether the provider has lost track of a launch's stack. Its cluster may well be up, and deleting
/// the Stack would not end it.
pub fn is_lost(launch: &Launch) -> bool {
    launch.error.as_ref().is_some_and(|error| error.contains("AlreadyExists"))
}

/// Whether an error is EMR's refusal to touch a cluster that has ended. Nothing else tells that it has.
fn says_terminated(error: &str) -> bool {
    error.contains(CLUSTER_ENDED)
}

/// Gives a stack that was rolled back an error, if none was seen.
pub fn explain_rollback(error: &mut Option<String>) {
    error.get_or_insert_with(|| ROLLED_BACK.into());
}

/// EMR applies configurations in a bootstrap action of its own, after the claim's.
fn with_hint(error: &str, template: &Template) -> String {
    let own = at(template.cluster(), "/BootstrapActions").as_array().map_or(0, Vec::len);
    let rest = error.split_once("bootstrap action ").map(|(_, rest)| rest);
    let blamed = rest
        .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok());
    match blamed.filter(|number| *number > own) {
        Some(number) => format!(
            "{}; the claim has no bootstrap action {number}, so that is likely EMR's own, and the \
             mistake is in `spec.configurations`",
            error.trim_end_matches('.')
        ),
        None => error.to_owned(),
    }
}

impl Entry for Launch {
    type Key = u32;
    const NAME: &'static str = "launches";
    const LENGTH: usize = 5;

    fn key(&self) -> Option<u32> {
        Some(self.launch).filter(|number| *number > 0)
    }

    /// A cluster ID that arrives late clears the error.
    fn merged(self, other: Self) -> Self {
        // A stack that is made again has another cluster.
        let is_same_cluster = other.id.is_none() || other.id == self.id;
        let id = other.id.or(self.id);
        Self {
            launch: self.launch,
            error: other.error.or(self.error).filter(|_| id.is_none()),
            id,
            primary_dns: other.primary_dns.or(self.primary_dns),
            terminated: other.terminated.or(self.terminated.filter(|_| is_same_cluster)),
            ended: self.ended.or(other.ended),
            stack: other.stack.or(self.stack),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        self.ended.is_some() == other.ended.is_some()
    }
}

/// A step that has had a Stack. It was submitted on `launch`, or on the earlier launch that
/// `status.from_launch` names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpentStep {
    pub launch: u32,
    #[serde(flatten)]
    pub status: StepStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

impl SpentStep {
    /// What a step's Stack shows.
    pub fn of(launch: u32, name: &str, seen: &Observation, template: &Template) -> Self {
        let (id, error) = (seen.output(STEP_ID), seen.rejection().cloned());
        let state = match id {
            Some(_) => StepState::Submitted,
            None if error.is_some() || seen.is_rolled_back() || seen.deleting => StepState::Unknown,
            None => StepState::Waiting,
        };
        let error = error.filter(|_| id.is_none());
        let status = StepStatus { name: name.to_owned(), id, state, from_launch: None, error };
        Self { launch, status, fingerprint: Some(fingerprint(template.step())) }
    }

    /// The launch that it was submitted on.
    pub fn submitted_on(&self) -> u32 {
        self.status.from_launch.unwrap_or(self.launch)
    }

    /// The same, as the later `launch` remembers it.
    pub fn carried_to(mut self, launch: u32) -> Self {
        self.status.from_launch = Some(self.submitted_on());
        Self { launch, ..self }
    }

    /// Whether EMR refused it because its cluster had ended, so that it has not run.
    pub fn came_too_late(&self) -> bool {
        self.status.error.as_deref().is_some_and(says_terminated)
    }
}

/// A short record of what a step with these properties runs. Four digits are too few to help anyone
/// guess a password in its arguments, and a collision only costs a warning.
pub fn fingerprint(properties: &Value) -> String {
    let parts = ["/HadoopJarStep", "/ActionOnFailure"].map(|part| at(properties, part).to_string());
    digest(parts.iter().map(String::as_str), 4)
}

impl Entry for SpentStep {
    type Key = (u32, String);
    const NAME: &'static str = "steps";
    /// Every step of the latest launch is kept.
    const LENGTH: usize = usize::MAX;

    fn key(&self) -> Option<Self::Key> {
        (self.launch > 0).then(|| (self.launch, self.status.name.clone()))
    }

    fn merged(self, other: Self) -> Self {
        if self.submitted_on() != other.submitted_on() {
            return std::cmp::max_by_key(self, other, Self::submitted_on);
        }
        let id = other.status.id.or(self.status.id);
        let status = StepStatus {
            from_launch: self.status.from_launch,
            name: self.status.name,
            state: self.status.state.max(other.status.state),
            error: other.status.error.or(self.status.error).filter(|_| id.is_none()),
            id,
        };
        Self { launch: self.launch, status, fingerprint: other.fingerprint.or(self.fingerprint) }
    }

    fn covers(&self, other: &Self) -> bool {
        (self.submitted_on(), self.status.state) >= (other.submitted_on(), other.status.state)
    }
}
