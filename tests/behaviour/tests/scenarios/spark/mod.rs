//! What a SparkJob, a SparkRole and an EMRVirtualCluster do, one example at a time.

mod borrowed;
mod causes;
mod claim;
mod concurrency;
mod defaults;
mod edits;
mod isolation;
mod logs;
mod restore;
mod role;
mod stored;
mod timeout;
mod virtual_cluster;

use function_emr_behaviour::JobState::{Completed, Failed};
use function_emr_behaviour::claims::spark::*;
use function_emr_behaviour::*;

fn as_shared() -> Value {
    json!({"roleRef": {"name": "shared"}})
}

/// A spec that runs as the existing role, with a place for its logs.
fn as_existing() -> Value {
    json!({"roleArn": EXISTING_ROLE, "logs": {"s3": "s3://sales-logs/"}})
}

fn default_logs() -> Value {
    json!({"defaults": {"logs": {"s3": "s3://acme-logs/$(namespace)/"}}})
}

/// The SparkRole `shared` of `sales`, with a patch to its spec.
fn shared_role(spec: Value) -> Value {
    and(role_composite("sales", "shared"), json!({"spec": spec}))
}

/// Settings whose only entry is for `sales`, and has these lists beside its buckets.
fn allowing(lists: Value) -> Value {
    let entry = json!({"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://sales-*"]});
    json!({"guardrails": {"allow": [and(entry, lists)]}})
}

/// The request of the last job that AWS has started.
#[track_caller]
fn sent(job: &Rig) -> &Value {
    job.world.aws.accepted("StartJobRun").last().unwrap().object.at(FOR_PROVIDER)
}

/// The findings that hold a claim, as `CHECK FIELD`. Asserts that it has made nothing.
#[track_caller]
fn refusals(rig: &mut Rig) -> Vec<String> {
    rig.pipeline.explain = true;
    assert_eq!(rig.settle().keys(), NOTHING);
    rig.blocking().map(|it| format!("{} {}", it.check, it.field)).collect()
}
