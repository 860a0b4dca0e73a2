//! Upjet's controller for a Stack. Its calls run in the background, so the object is stamped as
//! created at once, and gets its external name only when it is next observed.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Aws;
use super::kinds::{EXTERNAL_NAME, parameter};
use super::managed::{FAILED, FINALIZER, PENDING, Pass, SUCCEEDED, second_after, set_ready};
use super::upjet::end_call;
use crate::Object;
use crate::world::is_deleted;

/// What the provider knows of one Stack and has not written down. A restart loses it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracker {
    id: Option<String>,
    /// The call under way, such as `Create`, and how it will end.
    running: Option<(&'static str, Result<(), String>)>,
    /// The last call's error, which the next call returns as it starts.
    error: Option<String>,
}

pub(crate) fn is_stack(object: &Value) -> bool {
    (object.group(), object.kind()) == ("cloudformation.aws.upbound.io", "Stack")
}

/// The ID that AWS gave a Stack.
pub(crate) fn stack_id(object: &Value) -> Option<&str> {
    let places = [object.annotation(EXTERNAL_NAME), object.text(&["status", "atProvider", "id"])];
    places.into_iter().find(|id| !id.is_empty() && *id != object.name() && is_stack(object))
}

fn may(object: &Value, action: &str) -> bool {
    object.list(&["spec", "managementPolicies"]).iter().any(|it| it == "*" || it == action)
}

impl Tracker {
    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn reconcile(&mut self, aws: &mut Aws, object: &mut Value) -> Result<Pass, String> {
        let is_orphaned = object.text(&["spec", "deletionPolicy"]) == "Orphan";
        if is_deleted(object) && (is_orphaned || !may(object, "Delete")) {
            return Ok(Pass::Released);
        }
        if self.is_running() && aws.slow.contains(object.key()) {
            // Meanwhile it is taken to exist, and to be up to date.
            return Ok(Pass::Done);
        }
        if let Some((call, result)) = self.running.take() {
            self.error = end_call(call, result, object).err();
            return self.error.clone().map_or(Ok(Pass::Done), Err);
        }

        aws.read(object.key()).map_err(|error| format!("observe failed: {error}"))?;
        let found = self.observe(aws, object);
        let read = Arc::new(object.clone());
        if is_deleted(object) {
            let Some((id, _)) = found else { return Ok(Pass::Released) };
            set_ready(object, "Deleting");
            return self.start("Delete", aws.delete_stack(&id, &read));
        }
        object.set(&["metadata", "finalizers"], vec![FINALIZER]);
        match found {
            Some((_, true)) => {
                self.error = None;
                end_call("Update", Ok(()), object).map(|()| Pass::Done)
            }
            Some((id, _)) if may(object, "Update") => {
                self.start("Update", aws.update_stack(&id, &read))
            }
            None if may(object, "Create") => {
                let now = second_after(object.annotation(SUCCEEDED).max(object.annotation(FAILED)));
                object.annotate(PENDING, &now);
                object.annotate(if self.error.is_none() { SUCCEEDED } else { FAILED }, &now);
                set_ready(object, "Creating");
                if object.at(&["status", "atProvider"]).is_null() {
                    object.set(&["status", "atProvider"], json!({}));
                }
                let (id, result) = aws.create_stack(&read);
                self.id = id;
                self.start("Create", result)
            }
            _ => Ok(Pass::Done),
        }
    }

    /// Returns the stack's ID, and whether it is up to date. Any stack that exists is Ready.
    fn observe(&self, aws: &Aws, object: &mut Value) -> Option<(String, bool)> {
        let id = self.id.as_deref().or(stack_id(object))?.to_owned();
        let stack = aws.stacks.get(&id)?;
        if parameter(&stack.object, "region") != parameter(object, "region") {
            return None;
        }
        let mut status =
            json!({"id": id, "templateBody": parameter(&stack.object, "templateBody")});
        for (name, value) in &stack.outputs {
            status.set(&["outputs", name], value.as_str());
        }
        object.set(&["status", "atProvider"], status);
        object.annotate(EXTERNAL_NAME, &id);
        set_ready(object, "Available");
        let parameters = ["spec", "forProvider"];
        Some((id, stack.object.at(&parameters) == object.at(&parameters)))
    }

    fn start(&mut self, call: &'static str, result: Result<(), String>) -> Result<Pass, String> {
        self.running = Some((call, result));
        self.error.clone().map_or(Ok(Pass::Done), Err)
    }
}
