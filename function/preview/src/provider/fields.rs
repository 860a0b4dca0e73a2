//! The annotations and fields that crossplane-runtime gives every managed resource.

use jiff::Timestamp;
use serde_json::Value;

use crate::clock::Clock;
use crate::object::{Object, condition};

pub(crate) const EXTERNAL_NAME: &str = "crossplane.io/external-name";
pub(crate) const PAUSED: &str = "crossplane.io/paused";
pub(super) const FINALIZER: &str = "finalizer.managedresource.crossplane.io";
pub(super) const PENDING: &str = "crossplane.io/external-create-pending";
pub(super) const SUCCEEDED: &str = "crossplane.io/external-create-succeeded";
pub(super) const FAILED: &str = "crossplane.io/external-create-failed";

pub(super) fn parameter<'a>(object: &'a Value, name: &str) -> &'a str {
    object.text(&["spec", "forProvider", name])
}

pub(super) fn external_name(object: &Value) -> &str {
    Some(object.annotation(EXTERNAL_NAME)).filter(|name| !name.is_empty()).unwrap_or(object.name())
}

/// The ID of the job that a JobRun has submitted.
pub(crate) fn job_id(object: &Value) -> Option<&str> {
    Some(external_name(object)).filter(|id| object.kind() == "JobRun" && *id != object.name())
}

/// The ID that AWS gave a VirtualCluster.
pub(crate) fn virtual_cluster_id(object: &Value) -> Option<&str> {
    let is_cluster = object.kind() == "VirtualCluster";
    Some(external_name(object)).filter(|id| is_cluster && *id != object.name())
}

pub(crate) fn is_stack(object: &Value) -> bool {
    (upjet_service(object), object.kind()) == (Some("cloudformation"), "Stack")
}

/// The service of one of Upjet's kinds, in either scope: `s3` for `s3.aws.m.upbound.io`.
pub(super) fn upjet_service(object: &Value) -> Option<&str> {
    let (service, family) = object.group().split_once('.')?;
    matches!(family, "aws.upbound.io" | "aws.m.upbound.io").then_some(service)
}

/// The ID that AWS gave a Stack, or only its end if the object has no status.
pub(crate) fn stack_id(object: &Value) -> Option<&str> {
    let places = [object.text(&["status", "atProvider", "id"]), object.annotation(EXTERNAL_NAME)];
    places.into_iter().find(|id| !id.is_empty() && *id != object.name() && is_stack(object))
}

/// Whether the object is being deleted, and its external resource is to stay.
pub(super) fn is_orphaned(object: &Value) -> bool {
    object.is_deleted() && outlives_object(object)
}

/// Whether deleting a managed resource leaves its external resource.
pub(crate) fn outlives_object(object: &Value) -> bool {
    match object.is_namespaced() {
        true => !may(object, "Delete"),
        false => object.text(&["spec", "deletionPolicy"]) == "Orphan",
    }
}

/// Whether the management policies allow an `action`.
pub(super) fn may(object: &Value, action: &str) -> bool {
    let policies = object.at(&["spec", "managementPolicies"]).as_array();
    policies.is_none_or(|all| all.iter().any(|it| it == "*" || it == action))
}

pub(super) fn set_ready(object: &mut Value, reason: &str) {
    if object.condition("Ready").text(&["reason"]) != reason {
        let status = if reason == "Available" { "True" } else { "False" };
        object.set_condition(condition("Ready", status, reason, ""));
    }
}

/// Whether a create call was begun and its result was never recorded.
pub(super) fn is_create_incomplete(object: &Value) -> bool {
    time(object, PENDING) > last_answer(object)
}

/// Records that a create call begins. A retry waits until a second after the last answer, since
/// only the order of these times tells the attempts apart.
pub(super) fn mark_create_pending(object: &mut Value, clock: &mut Clock) {
    if let Some(answered) = last_answer(object) {
        clock.advance_past(answered);
    }
    object.annotate(PENDING, &clock.stamp());
}

fn last_answer(object: &Value) -> Option<Timestamp> {
    time(object, SUCCEEDED).max(time(object, FAILED))
}

fn time(object: &Value, annotation: &str) -> Option<Timestamp> {
    object.at(&["metadata", "annotations", annotation]).as_str()?.parse().ok()
}
