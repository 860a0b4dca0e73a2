//! What a SparkJob, a SparkRole and an EMRVirtualCluster do, one example at a time.

mod backfill;
mod borrowed;
mod causes;
mod claim;
mod concurrency;
mod cron;
mod defaults;
mod edits;
mod isolation;
mod logs;
mod long_life;
mod plane_cost;
mod restarts;
mod restore;
mod role;
mod schedule;
mod stored;
mod timeout;
mod variables;
mod virtual_cluster;

use function_emr_behaviour::JobState::{Cancelled, Completed, Failed};
use function_emr_behaviour::claims::spark::*;
use function_emr_behaviour::*;
use function_emr_preview::crossplane::Major;
use function_emr_preview::{Backup, Clock, Timestamp, World};

const MINUTE: i64 = 60;
const DAY: i64 = 24 * HOUR;
const BACKUPS: [fn(&World) -> Backup; 2] = [World::back_up, World::back_up_with_status];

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

/// A settled job with this cron line and a patch to its spec. Its argument is `$(time)`.
fn scheduled(cron: &str, spec: Value) -> Rig {
    let own = json!({"schedule": {"cron": cron}, "args": ["$(time)"]});
    Rig::spark_job(and(own, spec)).settle().clone()
}

fn hourly(spec: Value) -> Rig {
    scheduled("0 * * * *", spec)
}

/// The key of the run for a tick at [`time`] of these seconds.
fn tick_key(seconds: i64) -> String {
    request_key(seconds).replace("request", "tick")
}

/// The first argument of each job that AWS has started.
fn arguments(job: &Rig) -> Vec<&str> {
    let path = ["jobDriver", "sparkSubmitJobDriver", "entryPointArguments"];
    let starts = job.world.aws.accepted("StartJobRun");
    starts.map(|call| call.object.at(FOR_PROVIDER).at(&path)[0].as_str().unwrap()).collect()
}

/// The seconds that [`time`] takes to give this time.
fn seconds_of(text: &str) -> i64 {
    text.parse::<Timestamp>().unwrap().duration_since(Clock::default().now()).as_secs()
}

/// Those of `status.nextRunAt`.
fn next_run(job: &Rig) -> Option<i64> {
    job.status().get("nextRunAt").map(|it| seconds_of(it.as_str().unwrap()))
}

/// The seconds after which Crossplane would be asked to call again.
fn ttl(job: &Rig) -> i64 {
    respond(&job.request()).meta.unwrap().ttl.unwrap().seconds
}

/// Settles, and returns the severity and message of each event with this reason on the way.
fn events_while_settling(job: &mut Rig, reason: &str) -> Vec<(Severity, String)> {
    let mut events = Vec::new();
    for _ in 0..10 {
        let results =
            respond(&job.request()).results.into_iter().filter(|it| it.reason() == reason);
        events.extend(results.map(|it| (it.severity(), it.message)));
        job.reconcile();
        job.world.provide_all();
    }
    assert!(job.last_reconcile().is_quiet());
    events
}

/// Sets the clock to [`time`] of these seconds. Does not settle.
fn set_clock(job: &mut Rig, seconds: i64) -> &mut Rig {
    job.world.clock = Clock::at(time(seconds).parse().unwrap());
    job
}

/// Loses the cluster, and restores all of a backup of it at that time.
fn restored(job: &Rig, back_up: fn(&World) -> Backup, seconds: i64) -> Rig {
    let (mut backup, mut rig) = (back_up(&job.world), job.clone());
    set_clock(&mut rig, seconds).world.restore_composite(&backup);
    job.keys().iter().for_each(|key| rig.world.restore_resource(&mut backup, key));
    rig.settle().clone()
}
