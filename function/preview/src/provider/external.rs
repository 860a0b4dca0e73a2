//! The part of a pass over an AWS resource that provider-aws and Upjet share.

use std::sync::Arc;

use serde_json::{Value, json};

use super::aws::Aws;
use super::aws_resource::{AwsResource, Found};
use super::controller::{Context, Pass};
use super::fields::{
    EXTERNAL_NAME, FINALIZER, PENDING, is_create_incomplete, is_orphaned, mark_create_pending,
    set_ready,
};
use crate::object::Object;

/// What is left to do once a resource has been observed.
pub(super) enum Observation {
    /// Nothing, as the pass has ended.
    Ended(Pass),
    /// AWS has what the spec says.
    UpToDate,
    /// AWS has other parameters than the spec.
    Outdated,
}

/// Observes a resource in AWS. Deletes it, or begins to create it, if that is due.
pub(super) fn observe(
    kind: AwsResource,
    Context { aws, clock, .. }: &mut Context<'_>,
    object: &mut Value,
) -> Result<Observation, String> {
    if is_orphaned(object) {
        return Ok(Observation::Ended(Pass::Released));
    }
    if object.annotation(EXTERNAL_NAME).is_empty() {
        object.annotate(EXTERNAL_NAME, &kind.initial_name(aws, object));
    }
    if is_create_incomplete(object) {
        set_ready(object, "Creating");
        return Err(format!(
            "cannot determine creation result - remove the {PENDING} annotation if it is safe to proceed"
        ));
    }

    aws.read(object.key()).map_err(|error| format!("observe failed: {error}"))?;
    let found = kind.observe(aws, object);
    if let Some(found) = &found {
        object.set(&["status", "atProvider"], found.at_provider.clone());
        set_ready(object, found.readiness);
    }
    if object.is_deleted() {
        let pass = if found.is_some() { delete(kind, aws, object)? } else { Pass::Released };
        return Ok(Observation::Ended(pass));
    }
    object.set(&["metadata", "finalizers"], vec![FINALIZER]);
    Ok(match found {
        Some(found) => compare(kind, &found, object),
        None => {
            mark_create_pending(object, clock);
            Observation::Ended(Pass::Creating)
        }
    })
}

/// Makes the create call for the object as it was `read`. Returns the external name, if AWS chose it.
pub(super) fn create(
    kind: AwsResource,
    aws: &mut Aws,
    read: &Arc<Value>,
    object: &mut Value,
) -> Result<Option<String>, String> {
    set_ready(object, "Creating");
    if object.at(&["status", "atProvider"]).is_null() {
        // The provider writes Go's zero value, in which a bucket's ARN is blank and not absent.
        let zero = if kind == AwsResource::Bucket { json!({"arn": ""}) } else { json!({}) };
        object.set(&["status", "atProvider"], zero);
    }
    let lost_reply = aws.lost_replies.get(read.key()).cloned();
    kind.create(aws, read).and_then(|name| lost_reply.map_or(Ok(name), Err))
}

fn delete(kind: AwsResource, aws: &mut Aws, object: &mut Value) -> Result<Pass, String> {
    set_ready(object, "Deleting");
    if aws.slow.contains(object.key()) {
        return Ok(Pass::Done);
    }
    let deleted = kind.delete(aws, &Arc::new(object.clone()));
    deleted.map_err(|error| format!("delete failed: {error}"))?;
    Ok(if kind.observe(aws, object).is_none() { Pass::Deleted } else { Pass::Done })
}

/// Late-initialises the spec, and compares it with what AWS has.
fn compare(kind: AwsResource, found: &Found, object: &mut Value) -> Observation {
    let Some(parameters) = &found.parameters else { return Observation::Ended(Pass::Done) };
    let mut actual = Value::clone(parameters);
    for (field, default) in kind.late_initialised(object) {
        let value = actual.get(field).cloned().unwrap_or(default);
        if !value.is_null() {
            if object.at(&["spec", "forProvider", field]).is_null() {
                object.set(&["spec", "forProvider", field], value.clone());
            }
            actual.set(&[field], value);
        }
    }
    match *object.at(&["spec", "forProvider"]) == actual {
        true => Observation::UpToDate,
        false => Observation::Outdated,
    }
}
