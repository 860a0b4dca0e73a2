//! A step's part of the composite's status, which any other step may also write.

use serde_json::{Map, Value};

use super::optional::NO_SPEC;
use crate::api::Finding;
use crate::blueprints::Outcome;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, PublishedCondition};
use crate::wire;

/// A blueprint's status, with the published value in each field that it left null. Crossplane would
/// remove a field that is not sent again.
pub fn complete(
    composite: &Composite<'_>,
    mut status: Map<String, Value>,
    findings: &[Finding],
) -> Map<String, Value> {
    for (name, value) in status.iter_mut().filter(|(_, value)| value.is_null()) {
        *value = composite.status.get(&[name]).unwrap_or_default();
    }
    status.insert("findings".into(), serde_json::to_value(findings).unwrap_or_default());
    wire::omit_empty(&mut status);
    status
}

/// Stops the pipeline if the field of the step `name` is someone else's. It is if it holds no map, or if
/// what `earlier` steps want there is not just a copy of it.
pub fn refuse_if_shared(
    composite: &Composite<'_>,
    name: &str,
    earlier: Option<Value>,
    findings: &mut Findings,
) {
    let path = ["status", name];
    let is_written = earlier.is_some_and(|it| Some(it) != composite.object.get(&path));
    if is_written || composite.object.at(&path).is_err() {
        let message = "is written by another step, and this one would overwrite it; give each step a \
                       `name` that nothing else in status has";
        findings.add_fatal(Check::KEY_CLASH, path.join("."), message);
    }
}

/// Warns if the status that the step wrote has not been published. The ledger's second copy still holds.
///
/// A reconcile that goes through writes both the step's conditions and its status. Only a blueprint with
/// a ledger has a `phase`, and it always has one.
pub fn warn_if_erased(composite: &Composite<'_>, outcome: &Outcome, findings: &mut Findings) {
    if outcome.status.contains_key("phase")
        && composite.status.get::<&str>(&["phase"]).is_none()
        && composite.condition("Provisioned").is_some_and(|it| it.reason != Some(NO_SPEC))
        && PublishedCondition::of(composite.object, "Synced").is_some_and(|it| it.is_true())
    {
        let message = "was written and is gone, so no schedule or `after` starts a run; if a later \
                       step of the pipeline replaces the status, have it add to it instead";
        findings.add_warning(Check::LEDGER_LOST, "status", message);
    }
}
