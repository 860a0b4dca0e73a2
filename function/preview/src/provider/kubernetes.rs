//! provider-kubernetes, whose `Object` wraps the manifest of any Kubernetes object.

use serde_json::Value;

use super::controller::{Context, Controller, Pass};
use super::fields::{FINALIZER, is_orphaned, set_ready};
use crate::object::Object;

pub(super) struct ProviderKubernetes;

impl Controller for ProviderKubernetes {
    fn serves(&self, group: &str) -> bool {
        group == "kubernetes.crossplane.io"
    }

    fn models(&self, object: &Value) -> bool {
        object.kind() == "Object"
    }

    /// Like the real provider, this takes over whatever has the manifest's name.
    fn reconcile(&self, context: &mut Context<'_>, wrapper: &mut Value) -> Result<Pass, String> {
        let cluster = &mut *context.kubernetes;
        if is_orphaned(wrapper) {
            return Ok(Pass::Released);
        }
        if let Some(error) = cluster.refusals.get(wrapper.key()) {
            return Err(format!("observe failed: cannot get object: {error}"));
        }
        let manifest = wrapper.at(&["spec", "forProvider", "manifest"]).clone();
        let namespace = manifest.text(&["metadata", "namespace"]);
        let id = format!("{} {namespace}/{}", manifest.kind(), manifest.name());
        if wrapper.is_deleted() {
            cluster.objects.remove(&id);
            return Ok(Pass::Released);
        }
        let policy = wrapper.text(&["spec", "readiness", "policy"]);
        let waits = !matches!(policy, "" | "SuccessfulCreate");
        let is_ready = !(waits && cluster.unready.contains(wrapper.key()));
        set_ready(wrapper, if is_ready { "Available" } else { "Unavailable" });
        wrapper.set(&["metadata", "finalizers"], vec![FINALIZER]);
        wrapper.set(&["status", "atProvider", "manifest"], manifest.clone());
        cluster.objects.insert(id, manifest);
        Ok(Pass::Done)
    }
}
