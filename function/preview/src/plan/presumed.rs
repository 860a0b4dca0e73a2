//! What a claim needs that others have made, and that a plan takes to exist.

use function_emr_core::checks::Check;
use serde_json::{Value, json};

use crate::object::Object;
use crate::platform::{ResolvedClaim, SPARK_ROLE};
use crate::provider;
use crate::world::World;

/// The ID of the virtual cluster that is taken to exist already.
pub(super) const VIRTUAL_CLUSTER_ID: &str = "standin0presumed0cluster0";

/// What begins the name of a presumed SparkRole, where the settings give no prefix.
pub(super) const ROLE_PREFIX: &str = "standin0presumed0prefix";

/// The world that a plan starts in: the function explains itself, and what the claim takes for
/// granted exists.
pub fn world(resolved: &ResolvedClaim) -> World {
    let mut world = match spark_role(resolved) {
        // Both checks go by the role's spec, which is not known.
        Some(_) => resolved.ignoring(&[Check::UNCOVERED_NEED, Check::NO_LOGS]).world(),
        None => resolved.world(),
    };
    world.crossplane.explain = true;
    world.crossplane.caller.answers_ahead = true;
    world.aws.jobs_are_punctual = true;
    world.add_others(presumed_objects(resolved));
    if let Some(role) = role(resolved) {
        provider::import(&mut world.aws, &role);
    }
    world
}

/// Stand-ins for the objects that a claim looks up, and of whose kind none was given.
pub fn presumed_objects(resolved: &ResolvedClaim) -> Vec<Value> {
    virtual_cluster(resolved).into_iter().chain(spark_role(resolved)).collect()
}

/// The note on a SparkRole that is taken to exist.
pub(super) fn spark_role_note(resolved: &ResolvedClaim) -> Option<String> {
    let (_, name) = spark_role(resolved).and(resolved.role_ref())?;
    Some(format!(
        "the SparkRole `{name}` is taken to exist, and to cover what the job needs; to check that, \
         give it beside the job or with --observed"
    ))
}

/// A Ready composite for the SparkRole that a job names, unless real ones were given.
fn spark_role(resolved: &ResolvedClaim) -> Option<Value> {
    let (namespace, name) = resolved.role_ref().filter(|_| !resolved.knows_spark_roles)?;
    let prefix = resolved.default("rolePrefix").unwrap_or(ROLE_PREFIX);
    let role = format!("{prefix}_{namespace}_{name}");
    let arn = format!("arn:{}:iam::{}:role/{role}", resolved.partition(), resolved.account());
    Some(json!({
        "apiVersion": "emr.crossplane.io/v1alpha1",
        "kind": SPARK_ROLE,
        "metadata": {"name": "presumed"},
        "spec": {"claimRef": {"kind": "SparkRole", "namespace": namespace, "name": name}},
        "status": {
            "roleArn": arn,
            "roleName": role,
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    }))
}

/// A Ready VirtualCluster where a job that names none will look for one, unless real ones were given.
fn virtual_cluster(resolved: &ResolvedClaim) -> Option<Value> {
    if !resolved.seeks_virtual_cluster() || resolved.knows_virtual_clusters {
        return None;
    }
    Some(json!({
        "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1",
        "kind": "VirtualCluster",
        "metadata": {"name": "presumed"},
        "spec": {
            "providerConfigRef": {"name": resolved.provider_config().unwrap_or("default")},
            "forProvider": {
                "region": resolved.region()?,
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
