//! Virtual clusters, the objects that a job brings, and the RBAC for both.

mod content;
mod lifecycle;
mod lookup;
mod rbac;
mod refusals;
mod virtual_cluster;

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

const KAFKA: &str = "kafka.strimzi.io/v1beta2";

/// Settings under which `sales` may run [`composite`], and bring `kinds`.
fn allowing(kinds: Value) -> Value {
    json!({"guardrails": {"allow": [{
        "namespaces": ["sales"],
        "mode": "ReadWrite", "s3": ["s3://acme-code/"],
        "awsAccountIDs": [ACCOUNT],
        "eksOIDCs": ["*"],
        "virtualClusterIds": ["vc1"],
        "kinds": kinds,
    }]}})
}

/// A job that may bring ConfigMaps and KafkaTopics. Nothing has happened yet.
fn bringing(resources: Value) -> Rig {
    let mut job = Rig::job(json!({"resources": resources}));
    job.world.set_settings(Some(&allowing(json!([
        {"apiVersion": "v1", "kind": "ConfigMap"},
        {"apiVersion": KAFKA, "kind": "KafkaTopic", "ready": "Ready"},
    ]))));
    job
}

fn config_map(name: &str) -> Value {
    json!({"name": name, "manifest": {"apiVersion": "v1", "kind": "ConfigMap"}})
}

fn topic(name: &str) -> Value {
    json!({"name": name, "manifest": {"apiVersion": KAFKA, "kind": "KafkaTopic"}})
}

fn with(mut value: Value, change: Value) -> Value {
    patch(&mut value, &change);
    value
}

/// What provider-kubernetes has made, as `KIND NAMESPACE/NAME`.
fn made(job: &Rig) -> Vec<&str> {
    job.world.kubernetes.objects.keys().map(String::as_str).collect()
}

/// Asserts that the status holds just this finding, as `LEVEL CHECK FIELD`, and that it says `words`.
#[track_caller]
fn assert_only_finding(job: &Rig, finding: &str, words: &str) {
    assert_eq!(job.findings(), [finding], "{:#}", job.status());
    assert_says(job.status()["findings"][0].text(&["message"]), words);
}
