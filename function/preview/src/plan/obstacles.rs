//! Obstacles that the observed objects show, such as a pause. A plan assumes that they end.

use std::collections::BTreeMap;

use function_emr_core::checks::Check;
use serde_json::Value;

use crate::finding::Finding;
use crate::object::Object;
use crate::platform::ResolvedClaim;
use crate::provider::{PAUSED, Refusal, job_id, refusal};

/// A note on each obstacle, given the plan's `findings`.
pub(super) fn notes(resolved: &ResolvedClaim, findings: &[Finding]) -> Vec<String> {
    let mut notes = Vec::new();
    if resolved.composite.is_deleted() {
        notes.push("the composite is being deleted, so none of this will happen".into());
    } else if resolved.composite.annotation(PAUSED) == "true" {
        notes.push("the composite is paused, so none of this happens until it is resumed".into());
    }
    let going = resolved.observed.iter().filter(|(_, object)| object.is_deleted());
    notes.extend(going.map(|(key, _)| {
        format!("`{key}` is being deleted, and whatever waits for that is taken to go ahead")
    }));
    let has = |check: Check| findings.iter().any(|finding| finding.check == check.name);
    if has(Check::PROVIDER_ERROR) {
        notes.push("this is what happens once the provider's errors have ended".into());
    }
    if has(Check::OUTDATED_PROVIDER) {
        notes.push("this is what happens once the provider has been upgraded".into());
    }
    notes
}

/// The note on a resource that the plan ends without seeing Ready, because nothing models its kind.
pub(super) fn unmodelled(object: &Value) -> String {
    format!(
        "the preview has no model of `{}` in `{}`, so `{}` never turns Ready here, and the plan \
         lacks whatever waits for it",
        object.kind(),
        object.text(&["apiVersion"]),
        object.key()
    )
}

/// The errors with which AWS is refusing to start runs, by key. The model keeps refusing until
/// the claim has settled. Otherwise the plan would start a run before an edit has corrected it.
pub(super) fn refusals(resolved: &ResolvedClaim) -> BTreeMap<String, Refusal> {
    let unsubmitted =
        resolved.observed.iter().filter(|(_, it)| it.kind() == "JobRun" && job_id(it).is_none());
    let refusals = unsubmitted.filter_map(|(key, run)| {
        let message = run.condition("Synced").text(&["message"]);
        let error = refusal(run).or(message.strip_prefix("create failed: "))?;
        Some((key.clone(), Refusal::Writes(error.to_owned())))
    });
    refusals.collect()
}
