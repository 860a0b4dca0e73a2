//! crossplane-runtime's loop around a managed resource.

use std::sync::Arc;

use serde_json::{Value, json};

use super::kinds::{EXTERNAL_NAME, Found, Kind, is_upjet};
use super::kubernetes::is_wrapper;
use super::upjet::end_call;
use super::{Aws, Tracker, is_stack};
use crate::crossplane::store::Id;
use crate::object::{EPOCH, condition, synced};
use crate::world::{MAX_ROUNDS, is_deleted};
use crate::{Object, World};

pub(super) const FINALIZER: &str = "finalizer.managedresource.crossplane.io";
pub(crate) const PAUSED: &str = "crossplane.io/paused";
pub(super) const PENDING: &str = "crossplane.io/external-create-pending";
pub(super) const SUCCEEDED: &str = "crossplane.io/external-create-succeeded";
pub(super) const FAILED: &str = "crossplane.io/external-create-failed";

/// How a pass over a managed resource ends, if without an error.
pub(super) enum Pass {
    Done,
    /// It is marked pending, and the create call comes next.
    Creating,
    /// Upjet has begun an update, and reports success before the call ends.
    Updating,
    /// AWS has deleted it, which the next pass will find.
    Deleted,
    /// The finalizer is off, so the object goes.
    Released,
    /// Nothing was done, not even a deletion.
    Paused,
}

impl World {
    /// Lets the provider reconcile one resource. Returns whether it changed.
    ///
    /// Creating takes two turns, so that Crossplane can come between the
    /// pending mark and AWS's answer. So does any call for a Stack.
    pub fn provide(&mut self, key: &str) -> bool {
        self.ids(key).iter().fold(false, |changed, id| self.provide_one(id) | changed)
    }

    /// Lets the provider reconcile every resource until it gets no further.
    /// Returns whether anything changed.
    pub fn provide_all(&mut self) -> bool {
        let mut changed = false;
        for _ in 0..MAX_ROUNDS {
            let ids: Vec<_> = self.objects.keys().cloned().collect();
            let mut moved = false;
            for id in &ids {
                // A refused create is tried again for ever, under new times: that is no progress.
                let refusal = |world: &Self| {
                    let object = &world.objects.get(id)?.object;
                    Some(object.condition("Synced").get("message")?.clone())
                };
                let before = refusal(self);
                let mut wrote = self.provide_one(id);
                if self.creating.contains_key(id)
                    || self.trackers.get(id).is_some_and(Tracker::is_running)
                {
                    wrote |= self.provide_one(id);
                }
                moved |= wrote && (before.is_none() || before != refusal(self));
            }
            if !moved {
                break;
            }
            changed = true;
        }
        changed
    }

    /// Restarts Upjet, which forgets the calls under way and the IDs that it has not written down.
    pub fn restart_provider(&mut self) {
        self.trackers.clear();
    }

    fn provide_one(&mut self, id: &Id) -> bool {
        if self.is_nested(id) {
            return false;
        }
        let Some(stored) = self.objects.get_mut(id) else { return false };
        let (aws, under_way) = (&mut self.aws, self.creating.remove(id));
        let is_callback = under_way.as_deref().is_some_and(is_upjet);
        let (mut result, mut has_ended) = (Ok(Pass::Done), false);
        let changed = stored.update(|object| {
            result = match (Kind::of(object), under_way) {
                (Some(kind), Some(read))
                    if is_upjet(&read) && kind.observe(aws, &read).is_some() =>
                {
                    end_call("Update", kind.update(aws, &read), object).map(|()| Pass::Done)
                }
                (Some(kind), Some(read)) => create(kind, aws, &read, object),
                _ if object.annotation(PAUSED) == "true" => Ok(Pass::Paused),
                (Some(kind), None) => reconcile(kind, aws, object),
                (None, _) if is_wrapper(object) => self.kubernetes.reconcile(object),
                (None, _) if is_stack(object) => {
                    let tracker = self.trackers.entry(id.clone()).or_default();
                    let was_running = tracker.is_running();
                    let pass = tracker.reconcile(aws, object);
                    // The object may not show that, and still has to be observed again.
                    has_ended = was_running && !tracker.is_running();
                    pass
                }
                (None, _) => Ok(stand_in(object)),
            };
        });
        has_ended |= matches!(result, Ok(Pass::Deleted | Pass::Updating));
        if matches!(result, Ok(Pass::Updating)) {
            self.creating.insert(id.clone(), Arc::clone(&stored.object));
        }
        let mut condition = match result {
            Ok(Pass::Released) => {
                self.trackers.remove(id);
                return self.objects.remove(id).is_some();
            }
            Ok(Pass::Creating) => {
                self.creating.insert(id.clone(), Arc::clone(&stored.object));
                return true;
            }
            Ok(Pass::Paused) => condition("Synced", "False", "ReconcilePaused", ""),
            result => synced(result.err().as_deref()),
        };
        // Upjet's report of a call that has ended names no generation.
        let generation = stored.object.at(&["metadata"]).get("generation").filter(|_| !is_callback);
        if let Some(generation) = generation {
            condition.set(&["observedGeneration"], generation.clone());
        }
        let is_new = *stored.object.condition("Synced") != condition;
        (is_new && stored.update(|object| object.set_condition(condition))) || changed || has_ended
    }
}

/// Kinds that are not modelled turn Ready, and gain no other status.
fn stand_in(object: &mut Value) -> Pass {
    if is_deleted(object) {
        return Pass::Released;
    }
    if !object.is("Ready") {
        set_ready(object, "Available");
    }
    Pass::Done
}

fn reconcile(kind: Kind, aws: &mut Aws, object: &mut Value) -> Result<Pass, String> {
    if is_deleted(object) && object.text(&["spec", "deletionPolicy"]) == "Orphan" {
        return Ok(Pass::Released);
    }
    if object.annotation(EXTERNAL_NAME).is_empty() {
        object.annotate(EXTERNAL_NAME, &kind.initial_name(aws, object));
    }
    let answered = object.annotation(SUCCEEDED).max(object.annotation(FAILED));
    if object.annotation(PENDING) > answered {
        set_ready(object, "Creating");
        return Err(format!(
            "cannot determine creation result - remove the {PENDING} annotation if it is safe to proceed"
        ));
    }
    let next_attempt = second_after(answered);

    aws.read(object.key()).map_err(|error| format!("observe failed: {error}"))?;
    let found = kind.observe(aws, object);
    if let Some(found) = &found {
        object.set(&["status", "atProvider"], found.at_provider.clone());
        set_ready(object, found.readiness);
    }
    if is_deleted(object) {
        if found.is_none() {
            return Ok(Pass::Released);
        }
        set_ready(object, "Deleting");
        if aws.slow.contains(object.key()) {
            return Ok(Pass::Done);
        }
        let deleted = kind.delete(aws, &Arc::new(object.clone()));
        deleted.map_err(|error| format!("delete failed: {error}"))?;
        return Ok(if kind.observe(aws, object).is_none() { Pass::Deleted } else { Pass::Done });
    }
    object.set(&["metadata", "finalizers"], vec![FINALIZER]);
    match found {
        Some(found) => update(kind, aws, &found, object),
        None => {
            object.annotate(PENDING, &next_attempt);
            Ok(Pass::Creating)
        }
    }
}

/// AWS answers within the second, so the outcome's time ties with the pending one.
fn create(
    kind: Kind,
    aws: &mut Aws,
    read: &Arc<Value>,
    object: &mut Value,
) -> Result<Pass, String> {
    let lost = aws.lost_replies.get(read.key()).cloned();
    let created = kind.create(aws, read).and_then(|name| lost.map_or(Ok(name), Err));
    // Upjet only begins the call, which never fails.
    let stamp = if created.is_ok() || is_upjet(read) { SUCCEEDED } else { FAILED };
    object.annotate(stamp, read.annotation(PENDING));
    set_ready(object, "Creating");
    if object.at(&["status", "atProvider"]).is_null() {
        // Go's zero value: a bucket's ARN is blank here, not absent.
        let zero = if kind == Kind::Bucket { json!({"arn": ""}) } else { json!({}) };
        object.set(&["status", "atProvider"], zero);
    }
    if is_upjet(read) {
        end_call("Create", created.map(drop), object)?;
    } else if let Some(name) = created.map_err(|error| format!("create failed: {error}"))? {
        object.annotate(EXTERNAL_NAME, &name);
    }
    Ok(Pass::Done)
}

fn update(kind: Kind, aws: &mut Aws, found: &Found, object: &mut Value) -> Result<Pass, String> {
    let Some(parameters) = &found.parameters else { return Ok(Pass::Done) };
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
    if *object.at(&["spec", "forProvider"]) != actual {
        if is_upjet(object) {
            return Ok(Pass::Updating);
        }
        let updated = kind.update(aws, &Arc::new(object.clone()));
        updated.map_err(|error| format!("update failed: {error}"))?;
    } else if is_upjet(object) {
        end_call("Update", Ok(()), object)?;
    }
    Ok(Pass::Done)
}

pub(super) fn set_ready(object: &mut Value, reason: &str) {
    if object.condition("Ready").text(&["reason"]) != reason {
        let status = if reason == "Available" { "True" } else { "False" };
        object.set_condition(condition("Ready", status, reason, ""));
    }
}

/// Each object keeps its own time, which stops at the end of its day. Only the
/// order of its create annotations matters.
pub(super) fn second_after(time: &str) -> String {
    let next = time.split_once('T').and_then(|(day, clock)| {
        let mut parts = clock.trim_end_matches('Z').split(':');
        let seconds = parts
            .try_fold(0_u32, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))?;
        let next = seconds.min(86_398) + 1;
        Some(format!("{day}T{:02}:{:02}:{:02}Z", next / 3600, next / 60 % 60, next % 60))
    });
    next.unwrap_or_else(|| EPOCH.to_owned())
}
