//! What a blueprint answers.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Handover;
use crate::api::{BorrowedRole, ExplainedGrant};
use crate::plan::Plan;

/// A blueprint's answer.
#[derive(Debug, Default)]
pub struct Outcome {
    pub plan: Plan,
    /// Every status field that it owns. Null leaves a field as it was published, and empty removes it.
    pub status: Map<String, Value>,
    /// Whether the composite is not Ready even when all of its resources are.
    pub unfinished: bool,
    /// What it waits for besides its own resources, as sentences.
    pub awaited: Vec<String>,
    pub connection_details: Vec<(&'static str, String)>,
    pub conditions: Vec<Condition>,
    /// Only for what has changed since the status was published.
    pub events: Vec<Event>,
    pub grants: Vec<ExplainedGrant>,
    pub borrowed_role: Option<BorrowedRole>,
    pub handover: Handover,
    /// When it would answer otherwise, even if nothing else changes.
    pub wake_at: Option<Timestamp>,
}

impl Outcome {
    /// Removes the field `name` from the published status, unless it has a new value.
    pub fn forget(&mut self, name: &str) {
        if let Some(value @ Value::Null) = self.status.get_mut(name) {
            *value = "".into();
        }
    }
}

/// A condition for the composite and its claim.
#[derive(Debug)]
pub struct Condition {
    pub name: &'static str,
    /// Absent for Unknown.
    pub status: Option<bool>,
    pub reason: &'static str,
    pub message: String,
}

/// A Kubernetes Event for the composite and its claim.
#[derive(Clone, Debug)]
pub struct Event {
    pub is_warning: bool,
    pub reason: &'static str,
    pub message: String,
}

/// A status type as [`Outcome::status`].
pub fn fields(status: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(status) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}
