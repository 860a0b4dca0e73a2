//! A step in the ledger.
//!
//! ```json
//! {"version": 1, "steps": [{"launch": 2, "name": "load", "id": "s-1H8KW4N2C6P0D",
//!                           "state": "Submitted", "outcome": "Completed", "fingerprint": "5e1c"}]}
//! ```
//!
//! The list has every step of the latest launch. A new launch takes over the steps whose names are
//! still in the claim. Each then gets the new `launch`, and `fromLaunch` has the number of the
//! launch that it was submitted on.
//!
//! In the annotation, `state` goes no further than `Submitted`. A step that has ended also has an
//! `outcome`, which is `Completed`, `Failed` or `Cancelled`.
//!
//! `fingerprint` is four digits of the digest of two parts: the step's `HadoopJarStep` and its
//! `ActionOnFailure`. Each is written as compact JSON with sorted keys.
//!
//! Of two copies, the one that was submitted on the later launch counts. On the same launch, the
//! state that is further on counts.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::says_terminated;
use crate::api::{StepState, StepStatus};
use crate::blueprints::cluster::template::{STEP_ID, Template, at};
use crate::blueprints::shared::ledger::Entry;
use crate::plan::{Observation, SeenStep};
use crate::text::digest;

/// A step that has had a Stack. It was submitted on `launch`, or on the earlier launch that
/// `status.from_launch` names.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "StoredStep", into = "StoredStep")]
pub struct SpentStep {
    pub launch: u32,
    pub status: StepStatus,
    pub fingerprint: Option<String>,
}

/// A step in the annotation. Its `state` goes no further than `Submitted`, which every release can
/// read. It has no reason or log file, since those of all steps might not fit.
#[derive(Serialize, Deserialize)]
struct StoredStep {
    launch: u32,
    #[serde(flatten)]
    status: StepStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<StepState>,
}

impl From<SpentStep> for StoredStep {
    fn from(SpentStep { launch, status, fingerprint }: SpentStep) -> Self {
        let outcome = Some(status.state).filter(|state| *state > StepState::Running);
        let state = status.state.min(StepState::Submitted);
        let status = StepStatus { state, reason: None, log_file: None, ..status };
        Self { launch, status, fingerprint, outcome }
    }
}

impl From<StoredStep> for SpentStep {
    fn from(StoredStep { launch, status, fingerprint, outcome }: StoredStep) -> Self {
        let status = StepStatus { state: outcome.unwrap_or(status.state), ..status };
        Self { launch, status, fingerprint }
    }
}

/// A state as far as it stays true. `Running` holds only for as long as a watch says so.
fn lasting(state: StepState) -> StepState {
    if state == StepState::Running { StepState::Submitted } else { state }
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
        let status = StepStatus { name: name.to_owned(), id, state, error, ..<_>::default() };
        Self { launch, status, fingerprint: Some(fingerprint(template.step())) }
    }

    /// What the status that was published for `launch` says of a step.
    pub fn published(launch: u32, status: &StepStatus) -> Self {
        let status = StepStatus { state: lasting(status.state), ..status.clone() };
        Self { launch, status, fingerprint: None }
    }

    /// Takes in what EMR says of it.
    pub fn note(&mut self, seen: &SeenStep) {
        let (reason, log_file) = (seen.reason.as_deref(), seen.log_file.clone());
        let (state, reason) = match seen.state.as_str() {
            "RUNNING" => (StepState::Running, None),
            "COMPLETED" => (StepState::Completed, None),
            "FAILED" => (StepState::Failed, reason),
            "INTERRUPTED" => (StepState::Failed, reason.or(Some("It was interrupted"))),
            "CANCELLED" => (StepState::Cancelled, reason),
            "LOST" => (StepState::Submitted, Some("EMR does not say how it ended")),
            _ => return,
        };
        if state >= self.status.state {
            let status = &mut self.status;
            (status.state, status.reason, status.log_file) =
                (state, reason.map(Into::into), log_file);
        }
    }

    /// Whether EMR has no more to say of it.
    pub fn is_settled(&self) -> bool {
        match self.status.state {
            StepState::Waiting | StepState::Running => false,
            StepState::Submitted => self.status.is_lost(),
            _ => true,
        }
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
            reason: other.status.reason.or(self.status.reason),
            log_file: other.status.log_file.or(self.status.log_file),
        };
        Self { launch: self.launch, status, fingerprint: other.fingerprint.or(self.fingerprint) }
    }

    fn covers(&self, other: &Self) -> bool {
        let progress = |step: &Self| (step.submitted_on(), lasting(step.status.state));
        progress(self) >= progress(other)
    }
}
