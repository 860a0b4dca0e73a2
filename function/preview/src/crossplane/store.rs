//! What the API server does to an object that is written.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::Object;

/// An object's identity. The name comes first because it differs sooner.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id {
    name: String,
    kind: String,
}

impl Id {
    pub(crate) fn new(kind: &str, name: &str) -> Self {
        Self { name: name.to_owned(), kind: kind.to_owned() }
    }

    pub(crate) fn of(object: &Value) -> Self {
        Self::new(object.kind(), object.name())
    }

    pub(crate) fn referred_to(reference: &Value) -> Self {
        Self::new(reference.kind(), reference.text(&["name"]))
    }
}

pub(crate) fn reference(object: &Value) -> Value {
    json!({"apiVersion": object.at(&["apiVersion"]), "kind": object.kind(), "name": object.name()})
}

/// An object in the API server. Copies share their content until one is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    pub(crate) object: Arc<Value>,
    /// What Crossplane last applied, which stands for its managed fields.
    pub(crate) applied: Arc<Value>,
    /// For a nested composite, the status that its own pipeline last applied.
    pub(crate) published: Arc<Value>,
    /// The key of the nested composite that composed it, if one did.
    pub(crate) within: Arc<str>,
}

impl Stored {
    /// Its key, after that of the nested composite that composed it.
    pub(crate) fn path(&self) -> String {
        match &*self.within {
            "" => self.object.key().to_owned(),
            within => format!("{within}/{}", self.object.key()),
        }
    }

    pub(crate) fn is_at(&self, path: &str) -> bool {
        let (within, key) = path.split_once('/').unwrap_or(("", path));
        *self.within == *within && self.object.key() == key
    }

    /// Returns whether the object changed.
    pub(crate) fn update(&mut self, edit: impl FnOnce(&mut Value)) -> bool {
        let mut object = Value::clone(&self.object);
        edit(&mut object);
        if object == *self.object {
            return false;
        }
        if object.at(&["spec"]) != self.object.at(&["spec"]) {
            let generation = object.at(&["metadata", "generation"]).as_u64().unwrap_or(0);
            object.set(&["metadata", "generation"], generation.saturating_add(1));
        }
        self.object = Arc::new(object);
        true
    }

    /// A forced server-side apply. Returns whether the object changed.
    pub(crate) fn apply(&mut self, intent: Value) -> bool {
        if *self.applied == intent && holds(&self.object, &intent) {
            return false;
        }
        let (previous, intent) = (Arc::clone(&self.applied), Arc::new(intent));
        self.applied = Arc::clone(&intent);
        self.update(|object| {
            withdraw(object, &previous, &intent);
            merge(object, &intent);
            crate::provider::apply_defaults(object);
        })
    }
}

fn holds(object: &Value, intent: &Value) -> bool {
    match intent {
        Value::Object(map) => map.iter().all(|(key, value)| holds(object.at(&[key]), value)),
        _ => object == intent,
    }
}

/// Maps merge by key. Lists are atomic, as all of provider-aws's are.
fn merge(object: &mut Value, intent: &Value) {
    match intent {
        Value::Object(map) if object.is_object() => {
            for (key, value) in map {
                merge(object.at_mut(&[key]), value);
            }
        }
        _ => object.clone_from(intent),
    }
}

/// Removes the fields that were applied before and are left out now. One that
/// somebody else has changed since is theirs, and stays.
fn withdraw(object: &mut Value, previous: &Value, intent: &Value) {
    let Value::Object(map) = object else { return };
    for (key, was) in previous.entries(&[]) {
        let Some(value) = map.get_mut(key) else { continue };
        if value == was && intent.get(key).is_none() {
            map.remove(key);
        } else {
            withdraw(value, was, intent.at(&[key]));
        }
    }
}
