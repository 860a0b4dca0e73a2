//! provider-kubernetes, and the cluster that it makes objects in.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::managed::{FINALIZER, Pass, set_ready};
use crate::Object;
use crate::world::is_deleted;

/// The namespaced objects of a cluster. Every kind is served, and its operator works at once.
#[derive(Clone, Debug, Default)]
pub struct Kubernetes {
    /// The objects, by `KIND NAMESPACE/NAME`.
    pub objects: BTreeMap<String, Value>,
    /// What the API server answers to every call, by the key of the `Object` that it is made for.
    pub refusals: BTreeMap<String, String>,
    /// The keys of the `Object`s whose object has no true condition yet.
    pub unready: BTreeSet<String>,
}

pub(super) fn is_wrapper(object: &Value) -> bool {
    (object.group(), object.kind()) == ("kubernetes.crossplane.io", "Object")
}

impl Kubernetes {
    /// Like the real provider, this takes over whatever has the manifest's name.
    pub(super) fn reconcile(&mut self, wrapper: &mut Value) -> Result<Pass, String> {
        if is_deleted(wrapper) && wrapper.text(&["spec", "deletionPolicy"]) == "Orphan" {
            return Ok(Pass::Released);
        }
        if let Some(error) = self.refusals.get(wrapper.key()) {
            return Err(format!("observe failed: cannot get object: {error}"));
        }
        let manifest = wrapper.at(&["spec", "forProvider", "manifest"]).clone();
        let namespace = manifest.text(&["metadata", "namespace"]);
        let id = format!("{} {namespace}/{}", manifest.kind(), manifest.name());
        if is_deleted(wrapper) {
            self.objects.remove(&id);
            return Ok(Pass::Released);
        }
        let policy = wrapper.text(&["spec", "readiness", "policy"]);
        let waits = !matches!(policy, "" | "SuccessfulCreate");
        let is_ready = !(waits && self.unready.contains(wrapper.key()));
        set_ready(wrapper, if is_ready { "Available" } else { "Unavailable" });
        wrapper.set(&["metadata", "finalizers"], vec![FINALIZER]);
        wrapper.set(&["status", "atProvider", "manifest"], manifest.clone());
        self.objects.insert(id, manifest);
        Ok(Pass::Done)
    }
}
