//! Upjet's controller for a Stack. Its calls run in the background, so the object is stamped as
//! created at once, and gets its external name only when it is next observed.

use std::sync::Arc;

use serde_json::{Value, json};

use super::async_call::end_call;
use super::aws::Aws;
use super::controller::{Context, Memory, Pass};
use super::fields::{
    EXTERNAL_NAME, FAILED, FINALIZER, SUCCEEDED, is_orphaned, mark_create_pending, may, parameter,
    set_ready,
};
use crate::object::Object;

pub(super) fn reconcile(
    Context { aws, clock, memory, .. }: &mut Context<'_>,
    object: &mut Value,
) -> Result<Pass, String> {
    if is_orphaned(object) || (object.is_deleted() && !may(object, "Delete")) {
        return Ok(Pass::Released);
    }
    if memory.running.is_some() && aws.slow.contains(object.key()) {
        // Meanwhile it is taken to exist, and to be up to date.
        return Ok(Pass::Done);
    }
    if let Some((call, result)) = memory.running.take() {
        memory.error = end_call(call, result, object).err();
        return memory.error.clone().map_or(Ok(Pass::Done), Err);
    }

    aws.read(object.key()).map_err(|error| format!("observe failed: {error}"))?;
    let found = observe(memory, aws, object);
    let read = Arc::new(object.clone());
    if object.is_deleted() {
        let Some((id, _)) = found else { return Ok(Pass::Released) };
        set_ready(object, "Deleting");
        return start(memory, "Delete", aws.delete_stack(&id, &read));
    }
    object.set(&["metadata", "finalizers"], vec![FINALIZER]);
    match found {
        Some((_, true)) => {
            memory.error = None;
            end_call("Update", Ok(()), object).map(|()| Pass::Done)
        }
        Some((id, _)) if may(object, "Update") => {
            start(memory, "Update", aws.update_stack(&id, &read))
        }
        None if may(object, "Create") => {
            mark_create_pending(object, clock);
            object
                .annotate(if memory.error.is_none() { SUCCEEDED } else { FAILED }, &clock.stamp());
            set_ready(object, "Creating");
            if object.at(&["status", "atProvider"]).is_null() {
                object.set(&["status", "atProvider"], json!({}));
            }
            let (id, result) = aws.create_stack(&read);
            memory.id = id;
            start(memory, "Create", result)
        }
        _ => Ok(Pass::Done),
    }
}

/// Returns the stack's ID, and whether it is up to date. Any stack that exists is Ready.
fn observe(memory: &Memory, aws: &Aws, object: &mut Value) -> Option<(String, bool)> {
    let known = memory.id.as_deref().or(object.at(&["status", "atProvider", "id"]).as_str());
    // The provider puts the external name at the end of an ARN, so a whole ID there finds nothing.
    let end = format!(":stack/{}/{}", parameter(object, "name"), object.annotation(EXTERNAL_NAME));
    let (id, stack) = match known {
        Some(id) => aws.stacks.get_key_value(id)?,
        None => aws.stacks.iter().find(|(id, _)| id.ends_with(&end))?,
    };
    if parameter(&stack.object, "region") != parameter(object, "region") {
        return None;
    }
    let mut status = json!({"id": id, "templateBody": parameter(&stack.object, "templateBody")});
    for (name, value) in &stack.outputs {
        status.set(&["outputs", name], value.as_str());
    }
    object.set(&["status", "atProvider"], status);
    object.annotate(EXTERNAL_NAME, id.rsplit('/').next().unwrap_or(id));
    set_ready(object, "Available");
    let parameters = ["spec", "forProvider"];
    Some((id.clone(), stack.object.at(&parameters) == object.at(&parameters)))
}

fn start(
    memory: &mut Memory,
    call: &'static str,
    result: Result<(), String>,
) -> Result<Pass, String> {
    memory.running = Some((call, result));
    memory.error.clone().map_or(Ok(Pass::Done), Err)
}
