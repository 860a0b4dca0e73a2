//! What a claim needs that others have made, and that a plan takes to exist.

use std::collections::BTreeSet;

use function_emr_core::checks::Check;
use function_emr_core::step::split_key;
use serde_json::{Value, json};

use crate::crossplane::claim::{CLAIM_NAME, CLAIM_NAMESPACE};
use crate::object::{KEY, Object, condition};
use crate::platform::ResolvedClaim;
use crate::provider;
use crate::step::{Step, claim_name};
use crate::store::Id;
use crate::world::World;

/// The ID of the virtual cluster that is taken to exist already.
pub(super) const VIRTUAL_CLUSTER_ID: &str = "standin0presumed0cluster0";

/// What begins the name of a presumed SparkRole, where the settings give no prefix.
pub(super) const ROLE_PREFIX: &str = "standin0presumed0prefix";

/// The world that a plan starts in: the function explains itself, and what the claim takes for
/// granted exists.
pub fn world(resolved: &ResolvedClaim) -> World {
    let mut world = match spark_roles(resolved).next() {
        // Both checks go by the role's spec, which is not known.
        Some(_) => resolved.ignoring(&[Check::UNCOVERED_NEED, Check::NO_LOGS]).world(),
        None => resolved.world(),
    };
    world.crossplane.explain = true;
    world.crossplane.caller.answers_ahead = true;
    world.aws.jobs_are_punctual = true;
    world.add_others(presumed_objects(resolved));
    for role in resolved.steps().filter_map(role) {
        provider::import(&mut world.aws, &role);
    }
    let unseen =
        awaited_keys(resolved).into_iter().filter(|key| !resolved.observed.contains_key(*key));
    world.presumed.extend(unseen.enumerate().map(|(at, key)| foreign_resource(resolved, key, at)));
    // Other functions' resources stay as they are, and their jobs are not ours to end.
    let is_foreign = |object: &Value| resolved.composition().is_foreign(object.key(), object);
    let foreign = resolved.observed.values().map(|it| &**it).filter(|it| is_foreign(it));
    world.frozen.extend(foreign.chain(&world.presumed).map(Id::of));
    world.aws.jobs.retain(|_, job| !world.frozen.contains(&Id::of(&job.object)));
    world
}

/// Stand-ins for the objects that a claim looks up, and of whose kind none was given.
pub fn presumed_objects(resolved: &ResolvedClaim) -> Vec<Value> {
    virtual_clusters(resolved).into_iter().chain(spark_roles(resolved)).collect()
}

pub(super) const CLUSTER_NOTE: &str = "the namespace is taken to have one virtual cluster; to check \
                                       that, give the cluster's VirtualClusters with --observed";

/// A note on each thing that [`world`] takes for granted.
pub fn presumed_notes(resolved: &ResolvedClaim) -> Vec<String> {
    notes(resolved, true, !virtual_clusters(resolved).is_empty())
}

/// The same, with those on SparkRoles and the virtual cluster only if they are wanted.
pub(super) fn notes(resolved: &ResolvedClaim, on_roles: bool, on_cluster: bool) -> Vec<String> {
    let roles = spark_roles(resolved).filter(|_| on_roles).map(|role| {
        format!(
            "the SparkRole `{}` is taken to exist, and to cover what the job needs; to check that, \
             give it beside the job or with --observed",
            claim_name(&role)
        )
    });
    let cluster = on_cluster.then(|| CLUSTER_NOTE.to_owned());
    let keys = awaited_keys(resolved).into_iter().filter_map(|key| awaited_note(resolved, key));
    roles.chain(cluster).chain(keys).collect()
}

fn awaited_note(resolved: &ResolvedClaim, key: &str) -> Option<String> {
    match resolved.observed.get(key) {
        None => Some(format!(
            "`{key}` is taken to be made by another function's step, and to turn Ready; to check \
             that, give it with --observed"
        )),
        Some(object) if object.is("Ready") && !object.is_deleted() => None,
        Some(_) => Some(format!(
            "`{key}` of another function's step is not Ready as it is observed, so whatever waits \
             for it is left out"
        )),
    }
}

/// The keys in `waitFor` that are left to steps of other functions.
fn awaited_keys(resolved: &ResolvedClaim) -> BTreeSet<&str> {
    let keys = resolved.steps().flat_map(Step::wait_for);
    let object = |key: &str| resolved.observed.get(key).map_or(&Value::Null, |object| object);
    // `after` takes steps' names, so one here is more likely a slip than another function's key.
    let is_of_a_step = |key: &str| {
        let name = split_key(key).0.unwrap_or(key);
        object(key).is_null() && resolved.steps().any(|step| step.name == Some(name))
    };
    keys.filter(|key| resolved.composition().is_foreign(key, object(key)) && !is_of_a_step(key))
        .collect()
}

/// A Ready resource under another function's key. It has the real kind where that function's input
/// has a `base` for the key, as function-patch-and-transform's does.
fn foreign_resource(resolved: &ResolvedClaim, key: &str, index: usize) -> Value {
    let mut templates = resolved.composition().steps().flat_map(|it| it.input.list(&["resources"]));
    let template = templates.find(|it| it.text(&["name"]) == key).unwrap_or(&Value::Null);
    let base = |field, other| template.at(&["base", field]).as_str().unwrap_or(other);
    json!({
        "apiVersion": base("apiVersion", "preview.emr.fn.crossplane.io/v1"),
        "kind": base("kind", "Presumed"),
        "metadata": {"name": name(index), "annotations": {KEY: key}},
        "status": {"conditions": [condition("Ready", "True", "Available", "")]},
    })
}

/// The name of the stand-in with this index among those of its kind.
fn name(index: usize) -> String {
    if index == 0 { "presumed".to_owned() } else { format!("presumed-{}", index + 1) }
}

/// A Ready composite for each SparkRole that a job names, unless real ones were given.
fn spark_roles(resolved: &ResolvedClaim) -> impl Iterator<Item = Value> {
    let named = resolved.role_refs().into_iter().filter(|_| !resolved.knows_spark_roles);
    named.enumerate().map(|(index, (namespace, claim))| {
        let prefix = resolved.steps().find_map(|step| resolved.default(step, "rolePrefix"));
        let is_namespaced = resolved.composite.is_namespaced();
        let ending = if is_namespaced { "_m" } else { "" };
        let role = format!("{}_{namespace}_{claim}{ending}", prefix.unwrap_or(ROLE_PREFIX));
        let arn = format!("arn:{}:iam::{}:role/{role}", resolved.partition(), resolved.account());
        let mut composite = match is_namespaced {
            true => json!({
                "apiVersion": "emr.m.crossplane.io/v1alpha1",
                "kind": "SparkRole",
                "metadata": {"name": claim, "namespace": namespace},
            }),
            false => json!({
                "apiVersion": "emr.crossplane.io/v1alpha1",
                "kind": "XSparkRole",
                "metadata": {
                    "name": name(index),
                    "labels": {CLAIM_NAMESPACE: namespace, CLAIM_NAME: claim},
                },
                "spec": {"claimRef": {"kind": "SparkRole", "namespace": namespace, "name": claim}},
            }),
        };
        let conditions = json!([{"type": "Ready", "status": "True"}]);
        composite
            .set(&["status"], json!({"roleArn": arn, "roleName": role, "conditions": conditions}));
        composite
    })
}

/// A Ready VirtualCluster wherever a step that names none will look for one, unless real ones were given.
fn virtual_clusters(resolved: &ResolvedClaim) -> Vec<Value> {
    let seekers =
        resolved.seekers_of_virtual_cluster().filter(|_| !resolved.knows_virtual_clusters);
    let places = seekers.filter_map(|step| {
        let config = resolved.provider_config_of(step).unwrap_or("default");
        Some([step.namespace()?, resolved.region_of(step)?, config])
    });
    let cluster = |(index, [namespace, region, config]): (usize, [&str; 3])| {
        let mut cluster = json!({
            "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1",
            "kind": "VirtualCluster",
            "metadata": {"name": name(index)},
            "spec": {
                "providerConfigRef": {"name": config},
                "forProvider": {
                    "region": region,
                    "containerProvider": {"info": {"eksInfo": {"namespace": namespace}}},
                },
            },
            "status": {
                "atProvider": {"id": VIRTUAL_CLUSTER_ID},
                "conditions": [{"type": "Ready", "status": "True"}],
            },
        });
        if resolved.composite.is_namespaced() {
            cluster.set(&["apiVersion"], "emrcontainers.aws.m.upbound.io/v1beta1");
            cluster.set(&["metadata", "namespace"], namespace);
            cluster.set(&["spec", "providerConfigRef", "kind"], "ClusterProviderConfig");
        }
        cluster
    };
    BTreeSet::from_iter(places).into_iter().enumerate().map(cluster).collect()
}

/// The role that a policy's spec names in `roleName`.
fn role(step: Step<'_>) -> Option<Value> {
    let named = step.spec.text(&["roleName"]);
    let name = named.rsplit('/').next().filter(|name| !name.is_empty())?;
    Some(json!({
        "apiVersion": "iam.aws.crossplane.io/v1beta1",
        "kind": "Role",
        "metadata": {"name": name, "annotations": {"crossplane.io/external-name": name}},
        "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    }))
}
