//! The claim, as `kubectl describe` would show it.

use function_emr_core::yaml;
use function_emr_preview::{Object, Plan, World, plan};
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Claim {
    kind: String,
    /// With its namespace.
    name: String,
    /// `status.phase`, or a word in its place for a kind that has none.
    phase: String,
    /// The one message that is shown under the phase.
    headline: String,
    conditions: Vec<Condition>,
    /// The rest of its status, as YAML.
    status: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Condition {
    name: String,
    status: String,
    reason: String,
    message: String,
}

impl Claim {
    pub fn of(plan: &Plan, world: &World, creates_nothing: bool) -> Self {
        // The model goes on with a claim that the API server would refuse. Its status is not shown.
        let composite =
            if creates_nothing { Value::Null } else { plan::marked(world.composite(), &world.aws) };
        let conditions: Vec<_> =
            composite.list(&["status", "conditions"]).iter().map(Condition::of).collect();
        let phase = match composite.text(&["status", "phase"]) {
            _ if creates_nothing => "Blocked",
            "" if composite.is("Ready") => "Ready",
            "" => "Provisioning",
            phase => phase,
        };
        // The function's own conditions come first, and in the order in which they are met.
        let mut telling = conditions.iter().filter(|it| !it.message.is_empty());
        let telling = telling.clone().find(|it| it.status != "True").or(telling.next_back());
        let headline = match telling {
            _ if creates_nothing => "Nothing is created until the errors are mended.",
            Some(condition) => &condition.message,
            None if composite.is("Ready") => "Every resource is Ready.",
            None => "",
        };
        let mut status = composite.at(&["status"]).clone();
        status.unset(&["conditions"]);
        let has_status = status.entries(&[]).next().is_some();
        let slash = if plan.namespace.is_empty() { "" } else { "/" };
        Self {
            kind: plan.kind.clone(),
            name: format!("{}{slash}{}", plan.namespace, plan.name),
            phase: phase.to_owned(),
            headline: headline.to_owned(),
            conditions,
            status: if has_status { yaml::to_string(&status) } else { String::new() },
        }
    }
}

impl Condition {
    fn of(condition: &Value) -> Self {
        let [name, status, reason, message] =
            ["type", "status", "reason", "message"].map(|field| condition.text(&[field]).into());
        Self { name, status, reason, message }
    }
}
