//! crossplane-runtime's loop around a managed resource.

use std::sync::Arc;

use super::controller::{Context, Controller, Pass};
use super::fields::PAUSED;
use crate::object::{Object, condition, synced};
use crate::store::Stored;

/// Lets a controller make one pass over an object, and reports the result in `Synced`. Returns
/// whether it got any further, or `None` once the object is free to go.
pub(crate) fn reconcile(
    controller: &dyn Controller,
    context: &mut Context<'_>,
    stored: &mut Stored,
) -> Option<bool> {
    let is_calling = context.memory.pending_call.is_some();
    let was_running = context.memory.running.is_some();
    let mut result = Ok(Pass::Paused);
    // A call that has begun still ends if the object is paused meanwhile.
    let changed = (is_calling || stored.object.annotation(PAUSED) != "true")
        && stored.update(|object| result = controller.reconcile(context, object));
    if matches!(result, Ok(Pass::Creating | Pass::Updating)) {
        context.memory.pending_call = Some(Arc::clone(&stored.object));
    }
    // The object may not show these changes yet, so it has to be observed again.
    let needs_another_pass = matches!(result, Ok(Pass::Deleted | Pass::Updating))
        || (was_running && context.memory.running.is_none());
    let mut report = match result {
        Ok(Pass::Released) => return None,
        Ok(Pass::Creating) => return Some(true),
        Ok(Pass::Paused) => condition("Synced", "False", "ReconcilePaused", ""),
        result => synced(result.err().as_deref()),
    };
    if !(is_calling && controller.is_asynchronous())
        && let Some(generation) = stored.object.at(&["metadata"]).get("generation")
    {
        report.set(&["observedGeneration"], generation.clone());
    }
    let is_new = *stored.object.condition("Synced") != report;
    let reported = is_new && stored.update(|object| object.set_condition(report));
    Some(reported || changed || needs_another_pass)
}
