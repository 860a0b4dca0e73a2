//! What a person does at the end of a history, so that all that is due can run.

use function_emr_behaviour::{Object, Target, Value, json, patch};
use function_emr_preview::World;

use super::event::{Identity, NONSENSE, SCRIPT};
use crate::promises::EXTERNAL_NAME;

const PENDING: &str = "crossplane.io/external-create-pending";

/// Puts right each mistake that an event can make in a spec, and lifts `suspend`.
pub fn correct(spec: &mut Value) {
    let identity = match Identity::of(spec) {
        Identity::Forbidden => Identity::Own,
        valid => valid,
    };
    patch(spec, &identity.patch());
    for (field, right) in
        [("entryPoint", json!(SCRIPT)), ("timeout", json!(null)), ("eksOIDC", json!(null))]
    {
        if spec[field] == NONSENSE {
            patch(spec, &json!({field: right}));
        }
    }
    spec.unset(&["suspend"]);
}

/// Does what an AWS provider's error asks for: it lets a create whose result was lost be tried again,
/// and detaches a role or policy that was deleted by hand. Returns whether there was any such error.
pub fn free_stuck(world: &mut World, is_deleted_by_hand: impl Fn(&str) -> bool) -> bool {
    let (before, mut was_stuck) = (world.clone(), false);
    for object in before.resources() {
        let (key, name) = (object.key(), object.annotation(EXTERNAL_NAME));
        let error = object.condition("Synced").text(&["message"]);
        if error.contains(PENDING) {
            let release = |it: &mut Value| it.unset(&["metadata", "annotations", PENDING]);
            world.edit_by_hand(&Target::Resource(key.into()), release);
        } else if error.contains("DeleteConflict") && is_deleted_by_hand(key) {
            world.aws.attachments.retain(|(role, policy)| role != name && !policy.ends_with(name));
        } else {
            continue;
        }
        was_stuck = true;
    }
    was_stuck
}
