//! `optional`: a step that does nothing and says nothing until it has a spec.

use serde::de::IgnoredAny;

use crate::blueprints::{Condition, Outcome, Snapshot};
use crate::checks::{Check, Findings};
use crate::plan::Composite;

/// The reason of each condition that a step had before it became idle.
pub const NO_SPEC: &str = "NoSpec";

/// Whether the step has neither a spec nor anything to keep. An incomplete restore is fatal.
pub fn is_idle(snapshot: &Snapshot<'_>, findings: &Findings) -> bool {
    let has_record = |list| snapshot.composite.status.get::<IgnoredAny>(&[list]).is_some();
    findings.has(Check::MISSING_SPEC)
        && !findings.is_fatal()
        && snapshot.observed.is_empty()
        && !["runs", "launches", "deleting"].into_iter().any(has_record)
}

/// Crossplane never removes a condition, so those that the step once had must stop saying what they did.
pub fn withdrawn_conditions(composite: &Composite<'_>, outcome: &Outcome) -> Vec<Condition> {
    let names = outcome.conditions.iter().map(|it| it.name).chain(["Valid", "Provisioned"]);
    let withdrawn = |name| {
        let message = "The step is optional, and has no spec.".into();
        Condition { name, status: None, reason: NO_SPEC, message }
    };
    names.filter(|name| composite.condition(name).is_some()).map(withdrawn).collect()
}
