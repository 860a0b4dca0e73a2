//! One reconcile of the composite: observe, run the pipeline, name, delete,
//! record references, apply, and write status.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::store::{Id, reference};
use super::{Error, Outcome, claim};
use crate::object::{condition, synced};
use crate::{Function, Object, World};

/// What one reconcile saw and did.
#[derive(Clone, Debug)]
pub struct Reconciled {
    /// The composite as the function saw it.
    pub composite: Arc<Value>,
    /// The composed resources as the function saw them, by key.
    pub observed: BTreeMap<String, Arc<Value>>,
    /// What the pipeline asked for.
    pub outcome: Outcome,
    /// The composed resources that changed.
    pub writes: Vec<Write>,
    /// Whether the composite changed.
    pub wrote_composite: bool,
}

impl Reconciled {
    /// Whether nothing at all was written.
    pub fn is_quiet(&self) -> bool {
        self.writes.is_empty() && !self.wrote_composite
    }
}

/// A change to a composed resource.
#[derive(Clone, Debug)]
pub struct Write {
    /// The resource's key.
    pub key: String,
    /// `None` if it was created.
    pub before: Option<Arc<Value>>,
    /// `None` if it was deleted.
    pub after: Option<Arc<Value>>,
}

/// Crossplane copies a desired uid into the references, whose schema has no such field.
const UID_REFUSED: &str = "cannot update composite resource spec.resourceRefs: field not declared";

/// Whether a condition type is Crossplane's own, which no function can set.
pub(super) fn is_reserved(kind: &str) -> bool {
    matches!(kind, "Ready" | "Synced" | "Healthy")
}

impl World {
    /// Lets Crossplane reconcile the composite once.
    pub fn reconcile(&mut self, function: &mut Function) -> Result<Reconciled, Error> {
        let before = Arc::clone(&self.composite.object);
        let composite = Arc::clone(self.cache.composite.as_ref().unwrap_or(&before));
        let observed = self.observe(&composite);
        let composed = |kind: &str, name: &str| self.read(&Id::new(kind, name)).cloned();
        let outcome = self.pipeline.run(function, &composite, &observed, &composed)?;
        let mut writes = Vec::new();
        if let Some(message) = &outcome.fatal {
            self.record_failure(message, &outcome);
        } else if outcome.resources.values().any(|it| !it.at(&["metadata", "uid"]).is_null()) {
            self.record_failure(UID_REFUSED, &outcome);
        } else {
            writes = self.write_resources(&composite, &observed, &outcome);
            self.record_success(&outcome);
        }
        Ok(Reconciled {
            composite,
            observed,
            outcome,
            writes,
            wrote_composite: before != self.composite.object,
        })
    }

    /// What is missing from the cache is read from the API server.
    fn read(&self, id: &Id) -> Option<&Arc<Value>> {
        let fresh = || self.objects.get(id).map(|stored| &stored.object);
        self.cache.objects.get(id).or_else(fresh)
    }

    fn observe(&self, composite: &Value) -> BTreeMap<String, Arc<Value>> {
        let uid = composite.text(&["metadata", "uid"]);
        (composite.list(&["spec", "resourceRefs"]).iter().map(Id::referred_to))
            .filter_map(|id| self.read(&id))
            .filter(|object| object.controller().is_none_or(|owner| owner.text(&["uid"]) == uid))
            .map(|object| (object.key().to_owned(), Arc::clone(object)))
            .collect()
    }

    /// Writes the resources that `outcome` desires, with no call of the function.
    pub(crate) fn write(&mut self, outcome: &Outcome) -> Vec<Write> {
        let composite = Arc::clone(&self.composite.object);
        self.write_resources(&composite, &self.observe(&composite), outcome)
    }

    fn write_resources(
        &mut self,
        composite: &Value,
        observed: &BTreeMap<String, Arc<Value>>,
        outcome: &Outcome,
    ) -> Vec<Write> {
        let mut writes = Vec::new();
        for (key, object) in observed {
            if !outcome.resources.contains_key(key) {
                writes.extend(self.delete(&Id::of(object)).map(|before| Write {
                    key: key.clone(),
                    before: Some(before),
                    after: None,
                }));
            }
        }
        let mut manifests = Vec::new();
        for (key, manifest) in &outcome.resources {
            let mut manifest = manifest.clone();
            claim::adopt(composite, key, &mut manifest);
            if let Some(observed) = observed.get(key) {
                manifest.set(&["metadata", "name"], observed.name());
            } else if manifest.name().is_empty() {
                let name = format!("{}-{:05}", composite.name(), self.next_serial());
                manifest.set(&["metadata", "name"], name);
            }
            manifests.push((key, manifest));
        }
        let references: Vec<_> =
            manifests.iter().map(|(_, manifest)| reference(manifest)).collect();
        if self.composite.object.list(&["spec", "resourceRefs"]) != references {
            self.composite.update(|object| object.set(&["spec", "resourceRefs"], references));
        }
        for (key, manifest) in manifests {
            writes.extend(self.apply(key, manifest));
        }
        writes
    }

    fn apply(&mut self, key: &str, manifest: Value) -> Option<Write> {
        let id = Id::of(&manifest);
        let before = self.objects.get(&id).map(|stored| Arc::clone(&stored.object));
        let uid = before.is_none().then(|| self.next_uid());
        let stored = self.objects.entry(id).or_default();
        let changed = stored.apply(manifest);
        if let Some(uid) = uid {
            stored.update(|object| object.set(&["metadata", "uid"], uid));
        }
        let after = Some(Arc::clone(&stored.object));
        changed.then(|| Write { key: key.to_owned(), before, after })
    }

    fn record_success(&mut self, outcome: &Outcome) {
        self.composite.apply(match &outcome.status {
            Value::Null => json!({}),
            status => json!({"status": status}),
        });
        let ready = match outcome.ready {
            Some(true) => condition("Ready", "True", "Available", ""),
            Some(false) => condition("Ready", "False", "Creating", ""),
            None => outcome.readiness(),
        };
        self.set_conditions(outcome.conditions.iter().cloned().chain([synced(None), ready]));
    }

    fn record_failure(&mut self, message: &str, outcome: &Outcome) {
        const UNKNOWN: &str =
            "A fatal error occurred before the status of this condition could be determined.";
        let mut conditions = outcome.conditions.clone();
        for old in self.composite.object.list(&["status", "conditions"]) {
            let kind = old.text(&["type"]);
            if !is_reserved(kind) && !conditions.iter().any(|new| new.text(&["type"]) == kind) {
                conditions.push(condition(kind, "Unknown", "FatalError", UNKNOWN));
            }
        }
        conditions.push(synced(Some(&format!("cannot compose resources: {message}"))));
        self.set_conditions(conditions.into_iter());
    }

    fn set_conditions(&mut self, conditions: impl Iterator<Item = Value>) {
        let old = self.composite.object.list(&["status", "conditions"]);
        let new: Vec<_> = conditions.filter(|condition| !old.contains(condition)).collect();
        if !new.is_empty() {
            self.composite.update(|object| new.into_iter().for_each(|it| object.set_condition(it)));
        }
    }
}
