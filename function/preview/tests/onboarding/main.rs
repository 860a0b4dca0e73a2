//! Virtual clusters, the objects that a job brings, and the RBAC for both.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod content;
#[expect(dead_code, reason = "the job tests use the rest")]
#[path = "../job/harness.rs"]
mod harness;
mod lifecycle;
mod lookup;
#[path = "../support/one_team.rs"]
mod one_team;
mod rbac;
mod refusals;
mod virtual_cluster;

use function_emr_preview::input::{self, Document};
use harness::*;

const KAFKA: &str = "kafka.strimzi.io/v1beta2";

fn documents(objects: &[Value]) -> Vec<Document> {
    let read = |object: &Value| input::read("file", object.to_string().as_bytes()).unwrap();
    objects.iter().flat_map(read).collect()
}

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
fn bringing(resources: Value) -> Job {
    let mut job = Job::new(json!({"resources": resources}));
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
fn made(job: &Job) -> Vec<&str> {
    job.world.kubernetes.objects.keys().map(String::as_str).collect()
}

/// Asserts that the status holds just this finding, as `LEVEL CHECK FIELD`, and that it says `words`.
#[track_caller]
fn assert_only_finding(job: &Job, finding: &str, words: &str) {
    assert_eq!(job.findings(), [finding], "{:#}", job.status());
    assert_says(job.status()["findings"][0].text(&["message"]), words);
}
