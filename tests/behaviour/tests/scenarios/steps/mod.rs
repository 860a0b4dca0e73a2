//! The function as steps of somebody else's Composition, one example at a time.

mod after;
mod after_backfill;
mod after_faults;
mod foreign_keys;
mod foreign_resources;
mod input;
mod ledger_lost;
mod names;
mod namespace;
mod optional;
mod readiness;
mod role_ref;
mod same_guardrails;
mod shared_bucket;
mod source;
mod source_lost;
mod stored;

use function_emr_behaviour::JobState::{Cancelled, Completed, Failed};
use function_emr_behaviour::claims::pipeline::*;
use function_emr_behaviour::claims::spark::{EXISTING_ROLE, HOUR, request_key, time};
use function_emr_behaviour::*;
use function_emr_preview::crossplane::Major;
use function_emr_preview::{Backup, Clock, World};

const MINUTE: i64 = 60;
const MAJORS: [Major; 2] = [Major::One, Major::Two];
const BACKUPS: [fn(&World) -> Backup; 2] = [World::back_up, World::back_up_with_status];
/// The key of the context under which a test's spec stands.
const SOURCE: &str = "acme.io/load";
const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";

/// A SparkJob's spec with a patch. Its argument is `$(time)`.
fn job(change: Value) -> Value {
    and(and(spec_of("SparkJob"), json!({"args": ["$(time)"]})), change)
}

/// The same with a tick every hour.
fn hourly(change: Value) -> Value {
    job(and(json!({"schedule": {"cron": "0 * * * *"}}), change))
}

/// A pipeline whose only step is `load`, with this blueprint and a patch to its spec.
fn only(compose: &str, change: Value) -> Rig {
    Rig::with_steps(json!({"load": and(spec_of(compose), change)}), [Step::named("load", compose)])
}

/// The job `extract`, and `load` after it, settled.
fn chain(extract: Value, load: Value) -> Rig {
    let steps = [Step::job("extract"), Step::job("load").after(&["extract"])];
    Rig::with_steps(json!({"extract": extract, "load": load}), steps).settle_running().clone()
}

/// The key of the run for the tick at this hour.
fn tick(hour: i64) -> String {
    request_key(hour * HOUR).replace("request", "tick")
}

fn ticks<const N: usize>(hours: [i64; N]) -> [String; N] {
    hours.map(tick)
}

/// Lets the hourly job `extract` run at this hour, and ends that run.
#[track_caller]
fn extract_at(rig: &mut Rig, hour: i64, outcome: JobState) -> &mut Rig {
    rig.at_time(hour * HOUR).finish("extract", outcome)
}

/// Another function's bucket, which the provider makes Ready.
fn bucket() -> Value {
    json!({
        "apiVersion": "s3.aws.crossplane.io/v1beta1",
        "kind": "Bucket",
        "metadata": {"name": "sales-landing"},
        "spec": {"forProvider": {"locationConstraint": "eu-west-1"}},
    })
}

/// Another function's resource, which no controller makes Ready.
fn topic() -> Value {
    json!({"apiVersion": "example.org/v1", "kind": "Topic", "metadata": {"name": "orders"}})
}

/// Gives the resource under `key` the condition Ready. Does not settle.
fn set_ready<'a>(rig: &'a mut Rig, key: &str, status: &str) -> &'a mut Rig {
    rig.edit_by_hand(key, json!({"status": {"conditions": [{"type": "Ready", "status": status}]}}))
}

fn condition_types(rig: &Rig) -> Vec<&str> {
    let mut types: Vec<_> =
        rig.status().list(&["conditions"]).iter().map(|it| it.text(&["type"])).collect();
    types.sort_unstable();
    types
}

/// The fields of the composite's status.
fn status_fields(rig: &Rig) -> Vec<&str> {
    rig.status().entries(&[]).map(|(name, _)| name.as_str()).collect()
}

/// The keys that any reconcile so far has deleted.
fn deleted(rig: &Rig) -> Vec<&str> {
    let writes = rig.history.iter().flat_map(|it| &it.writes);
    writes.filter(|write| write.after.is_none()).map(|write| write.key.as_str()).collect()
}

/// Asserts that the pipeline stops with this finding, and that it writes no resource.
#[track_caller]
fn assert_fatal(rig: &mut Rig, check: &str, field: &str) {
    let reconciled = rig.reconcile();
    let fatal = reconciled.outcome.fatal.unwrap_or_default();
    assert!(fatal.contains(check) && fatal.contains(field), "{check} {field}: {fatal:?}");
    assert!(reconciled.writes.is_empty());
}

/// Loses the cluster, and restores all of a backup of it at that time.
fn restored(rig: &Rig, back_up: fn(&World) -> Backup, seconds: i64) -> Rig {
    let (mut backup, mut copy) = (back_up(&rig.world), rig.clone());
    copy.world.clock = Clock::at(time(seconds).parse().unwrap());
    copy.world.restore_composite(&backup);
    rig.keys().iter().for_each(|key| copy.world.restore_resource(&mut backup, key));
    copy.settle_running().clone()
}
