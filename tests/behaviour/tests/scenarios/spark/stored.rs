//! What clusters hold of the three claims.
//!
//! A failure here means that an upgrade would rename, delete or rerun something. Fix the code: neither
//! these values nor the YAML files may change.

use std::sync::Arc;

use function_emr_preview::{Files, input};

use super::*;

const JOB: &str = include_str!("stored-job.yaml");
const ROLE: &str = include_str!("stored-role.yaml");
const SCHEDULE: &str = include_str!("stored-schedule.yaml");
const RUNS: [&str; 3] =
    ["Number/1 COMPLETED", "Request/2024-01-01T01:00:00Z CANCELLED", "Number/4 RUNNING"];

/// A saved cluster, once `edit` has seen each of its objects.
fn saved(text: &str, edit: impl Fn(&mut Value)) -> Rig {
    let mut observed = input::read("stored", text.as_bytes()).unwrap();
    observed.iter_mut().for_each(|document| edit(Arc::make_mut(&mut document.object)));
    let composite = Value::clone(&observed[0].object);
    let mut rig = Rig::of(&composite, Files { observed, ..Files::default() }).with_platform();
    rig.world.clock = Clock::at(time(4 * HOUR).parse().unwrap());
    rig
}

fn with_ledger(text: &str) -> Rig {
    saved(JOB, |object| {
        if object.key() == "run-4" {
            object.annotate(LEDGER, text);
        }
    })
}

fn annotation(name: &str) -> String {
    format!("emr.fn.crossplane.io/{name}")
}

fn names(rig: &Rig) -> Vec<String> {
    rig.keys().iter().map(|key| format!("{key} {}", rig.resource(key).name())).collect()
}

#[test]
fn each_opens_whole_and_nothing_is_written_or_called() {
    for text in [JOB, ROLE] {
        let before = saved(text, |_| {});
        let mut rig = before.clone();
        rig.settle();
        assert_eq!(Vec::from_iter(rig.world.resources()), Vec::from_iter(before.world.resources()));
        assert_eq!(rig.status(), before.status());
        assert_eq!((rig.is_ready(), rig.findings(), rig.world.aws.calls.len()), (true, vec![], 0));
    }
}

#[test]
fn either_copy_of_the_ledger_is_enough() {
    let before = saved(JOB, |_| {});
    let without_status = saved(JOB, |object| object.unset(&["status"]));
    let mut without_job_runs = before.clone();
    for key in ["run-1", &request_key(HOUR), "run-4"] {
        without_job_runs.edit_by_hand(key, json!({"metadata": {"finalizers": null}}));
        without_job_runs.world.delete_by_hand(key);
    }
    for mut job in [without_status, without_job_runs] {
        job.settle();
        for field in ["spent", "lastSuccessAt"] {
            assert_eq!(job.status()[field], before.status()[field], "{field}");
        }
        assert_eq!((&job.causes()[..2], job.starts()), (&before.causes()[..2], 0));
        assert_eq!(job.status()["job"]["id"], before.status()["job"]["id"]);
    }
}

#[test]
fn it_goes_on_from_where_it_was_with_the_same_request() {
    let mut job = saved(JOB, |_| {});
    assert_eq!(job.settle().causes(), RUNS);
    let request = job.for_provider("run-4").clone();
    let mut edited = job.clone();
    assert_eq!(edited.edit(json!({"args": ["b"]})).findings(), ["Warn job-edited spec.args"]);

    job.end(Completed).world.aws.forget_jobs();
    for run in 1..=5 {
        job.edit(json!({"run": run}));
    }
    assert_eq!((job.started(), job.for_provider("run-5")), (vec!["run-5"], &request));
    assert_eq!(job.status()["job"]["sequence"], 4);
}

#[test]
fn the_ledger_is_written_in_this_form() {
    let mut job = Rig::spark_ended(json!({}), Completed);
    assert_eq!(
        job.resource("run-1").annotation(LEDGER),
        r#"{"version":1,"sequence":1,"number":1,"time":"2024-01-01T00:00:00Z"}"#
    );
    job.at_time(HOUR).request_run(Some(&time(HOUR)));
    let expected = json!({
        "version": 1,
        "sequence": 2,
        "number": 1,
        "request": "2024-01-01T01:00:00Z",
        "time": "2024-01-01T01:00:00Z",
        "earlier": ["orders-x7k2p-b77a064776aa-run1"],
        "lastSuccessAt": "2024-01-01T00:00:00Z",
    });
    assert_eq!(
        job.resource("request-1704070800").annotation(LEDGER).parse::<Value>().unwrap(),
        expected
    );
}

#[test]
fn a_damaged_or_newer_ledger_holds_the_claim_and_is_left_as_it_is() {
    for text in [r#"{"version":2,"sequence":3}"#, r#"{"version":1,"seq"#, "[]", r#"{"version":1}"#]
    {
        let mut job = with_ledger(text);
        job.settle().end(Completed).edit(json!({"run": 9}));
        let field = format!("resources[run-4].metadata.annotations[{LEDGER}]");
        assert_eq!(job.findings(), [format!("Block invalid-field {field}")], "{text}");
        assert_eq!((job.resource("run-4").annotation(LEDGER), job.starts()), (text, 0));
    }
}

#[test]
fn a_later_releases_fields_are_kept_and_its_causes_stop_the_claim() {
    let text =
        r#"{"version":1,"sequence":3,"number":4,"request":"2024-01-01T02:00:00Z","tick":"x"}"#;
    let mut job = with_ledger(text);
    job.settle();
    assert_eq!((job.resource("run-4").annotation(LEDGER), job.findings()), (text, vec![]));

    let mut job = saved(&JOB.replace("cause: Number/1", "cause: NotYetInvented/1"), |_| {});
    assert_says(job.settle().fatal().unwrap(), "status.runs[0].cause");
    assert_eq!(job.job_runs().len(), 3);
}

#[test]
fn keys_and_names_are_these() {
    let mut job = Rig::spark_ended(json!({"run": i32::MAX}), Completed);
    let expected = [
        "attachment-policy orders-x7k2p-b77a064776aa-policy",
        "policy orders-x7k2p-b77a064776aa",
        "request-1704067200 orders-x7k2p-b77a064776aa-req1704067200",
        "role orders-x7k2p-b77a064776aa",
        "run-2147483647 orders-x7k2p-b77a064776aa-run2147483647",
        "s3-bucket orders-x7k2p-b77a064776aa",
    ];
    assert_eq!(names(job.request_run(Some(&time(0)))), expected);

    let as_job = json!({"metadata": job_composite()["metadata"]});
    let mut role = Rig::on_platform(&and(role_composite("sales", "shared"), as_job.clone()));
    assert_eq!(names(role.settle()), [expected[0], expected[1], expected[3]]);
    assert_eq!(
        role.resource("role").annotation("crossplane.io/external-name"),
        "prod_sales_shared"
    );

    let cluster =
        composite("EMRVirtualCluster", ("sales", "emr"), json!({"eksClusterName": "data"}));
    let expected = [
        "role orders-x7k2p-b77a064776aa-role",
        "role-binding orders-x7k2p-b77a064776aa-role-binding",
        "virtual-cluster orders-x7k2p-b77a064776aa",
    ];
    assert_eq!(names(Rig::on_platform(&and(cluster, as_job)).settle()), expected);
}

#[test]
fn the_longest_name_fits_in_63_characters() {
    let name = json!({"metadata": {"name": "n".repeat(63)}});
    let mut job = Rig::on_platform(&and(job_composite(), name)).patched(json!({"run": 0}));
    job.settle().request_run(Some(&time(0)));
    assert_eq!(job.resource(&request_key(0)).name().len(), 63);
}

/// The key of the newest JobRun in [`SCHEDULE`], and the time of its restart.
const LAST_DATE: &str = "backfill-2-1701478800";
const RESTART: i64 = 4 * HOUR + 30;

#[test]
fn a_saved_schedule_opens_whole_and_nothing_is_written_or_called() {
    let before = saved(SCHEDULE, |_| {});
    let mut job = before.clone();
    job.settle();
    assert_eq!(Vec::from_iter(job.world.resources()), Vec::from_iter(before.world.resources()));
    assert_eq!((job.status(), job.world.aws.calls.len()), (before.status(), 0));
}

#[test]
fn it_goes_on_from_either_copy_with_its_restart_its_last_date_and_its_next_tick() {
    let without_status = saved(SCHEDULE, |object| object.unset(&["status"]));
    let mut without_job_runs = saved(SCHEDULE, |_| {});
    for key in without_status.job_runs() {
        without_job_runs.edit_by_hand(key, json!({"metadata": {"finalizers": null}}));
        without_job_runs.world.delete_by_hand(key);
    }
    for mut job in [saved(SCHEDULE, |_| {}), without_status, without_job_runs] {
        job.settle().at_time(RESTART).end(Completed).end(Completed).at_time(DAY + HOUR);
        let expected =
            [&format!("restart-1-{LAST_DATE}"), "backfill-2-1701565200", "tick-1704157200"];
        assert_eq!(job.started(), expected);
        assert_eq!(arguments(&job), ["2023-12-02", "2023-12-03", "2024-01-02"]);
        let backfill = &job.status()["backfill"];
        assert_eq!(
            (&backfill["succeeded"], &backfill["failed"]),
            (&json!(2), &json!(["2023-12-01"]))
        );
    }
}

#[test]
fn the_same_history_is_still_written_in_that_form() {
    let before = saved(SCHEDULE, |_| {});
    let mut spec = before.world.composite()["spec"].clone();
    spec.unset(&["resourceRefs"]);
    let mut job = Rig::spark_job(spec);
    job.settle().end(Failed).at_time(10 * MINUTE).start().at_time(HOUR).end(Failed).start();
    job.at_time(2 * HOUR).end(Completed).start().at_time(RESTART - MINUTE).end(Failed);

    assert_eq!(names(&job), names(&before));
    for field in ["announced", "backfill", "hadSchedule", "spent", "runs"] {
        assert_eq!(job.status()[field], before.status()[field], "{field}");
    }
    for name in ["ledger", "backfill", "restart", "scheduled"] {
        let text = |rig: &Rig| rig.resource(LAST_DATE).annotation(&annotation(name)).to_owned();
        assert_eq!((text(&job), text(&job).is_empty()), (text(&before), false));
    }
}

#[test]
fn a_damaged_or_newer_note_of_a_backfill_or_restart_holds_the_claim_and_is_left_as_it_is() {
    for name in ["backfill", "restart"].map(annotation) {
        let whole = saved(SCHEDULE, |_| {}).resource(LAST_DATE).annotation(&name).to_owned();
        for text in [&whole.replace(r#""version":1"#, r#""version":2"#), whole.split_at(20).0, "[]"]
        {
            let mut job = saved(SCHEDULE, |object| {
                if object.key() == LAST_DATE {
                    object.annotate(&name, text);
                }
            });
            let field = format!("resources[{LAST_DATE}].metadata.annotations[{name}]");
            assert_eq!(job.at_time(2 * DAY).findings(), [format!("Block invalid-field {field}")]);
            assert_eq!((job.resource(LAST_DATE).annotation(&name), job.starts()), (text, 0));
        }
    }
}

#[test]
fn the_names_of_ticks_dates_and_restarts_fit_too() {
    let name = json!({"metadata": {"name": "n".repeat(63)}});
    let mut job = Rig::on_platform(&and(job_composite(), name)).patched(json!({
        "schedule": {"cron": "@daily"},
        "backfill": {"id": i32::MAX, "from": "2023-12-01", "to": "2023-12-01"},
        "restartPolicy": "OnFailure",
    }));
    job.settle().end(Failed).at_time(HOUR).end(Completed).at_time(DAY);
    let lengths = job.started().into_iter().map(|key| job.resource(key).name().len());
    assert_eq!(Vec::from_iter(lengths), [63, 63, 61]);
}
