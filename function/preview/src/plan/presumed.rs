//! What a claim needs that others have made, and that a plan takes to exist.

use serde_json::{Value, json};

use crate::object::Object;
use crate::platform::ResolvedClaim;
use crate::provider;
use crate::world::World;

/// The ID of the virtual cluster that is taken to exist already.
pub(super) const VIRTUAL_CLUSTER_ID: &str = "standin0presumed0cluster0";

/// The world that a plan starts in: the function explains itself, and what the claim takes for
/// granted exists.
pub fn world(resolved: &ResolvedClaim) -> World {
    let mut world = resolved.world();
    world.crossplane.explain = true;
    world.crossplane.caller.answers_ahead = true;
    if let Some(cluster) = virtual_cluster(resolved) {
        world.set_others([cluster]);
    }
    if let Some(role) = role(resolved) {
        provider::import(&mut world.aws, &role);
    }
    world
}

/// A Ready VirtualCluster where a job that names none will look for one, unless real ones were given.
fn virtual_cluster(resolved: &ResolvedClaim) -> Option<Value> {
    let spec = resolved.composite.at(&["spec"]);
    let named = [spec.text(&["virtualClusterId"]), spec.text(&["jobParams", "virtualClusterId"])];
    if named.iter().any(|id| !id.trim().is_empty()) || resolved.knows_virtual_clusters {
        return None;
    }
    Some(json!({
        "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1",
        "kind": "VirtualCluster",
        "metadata": {"name": "presumed"},
        "spec": {
            "providerConfigRef": {"name": resolved.provider_config()},
            "forProvider": {
                "region": spec.text(&["resourceConfig", "region"]).trim(),
                "containerProvider": {"info": {"eksInfo": {"namespace": resolved.namespace()?}}},
            },
        },
        "status": {
            "atProvider": {"id": VIRTUAL_CLUSTER_ID},
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    }))
}

/// The role that a policy's composite names in `roleName`.
fn role(resolved: &ResolvedClaim) -> Option<Value> {
    let named = resolved.composite.text(&["spec", "roleName"]);
    let name = named.rsplit('/').next().filter(|name| !name.is_empty())?;
    Some(json!({
        "apiVersion": "iam.aws.crossplane.io/v1beta1",
        "kind": "Role",
        "metadata": {"name": name, "annotations": {"crossplane.io/external-name": name}},
        "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    }))
}
