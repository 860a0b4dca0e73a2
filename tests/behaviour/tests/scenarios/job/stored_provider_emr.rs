//! What clusters hold of runs under provider-emr: its JobRuns, and a ledger with `logs` and `LOST`.
//!
//! A failure here means that an upgrade would rerun something, or send an edit that the API server
//! refuses. Fix the code: `stored-provider-emr.yaml` may not change.

use function_emr_preview::{Files, input};

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

const SAMPLE: &str = include_str!("stored-provider-emr.yaml");
const RUNS: [&str; 4] = ["1 FAILED", "2 LOST", "3 COMPLETED", "4 RUNNING"];

/// The saved cluster, once `edit` has seen each of its objects.
fn saved(edit: impl Fn(&mut Value)) -> Rig {
    let mut observed = input::read("stored-provider-emr.yaml", SAMPLE.as_bytes()).unwrap();
    observed.iter_mut().for_each(|document| edit(std::sync::Arc::make_mut(&mut document.object)));
    let composite = Value::clone(&observed[0].object);
    Rig::of(&composite, Files { observed, ..Files::default() })
        .under(&json!({"finishedRuns": "Keep"}))
}

#[test]
fn it_opens_whole_and_nothing_is_written_or_called() {
    let before = saved(|_| {});
    let mut job = before.clone();
    assert_eq!(job.settle().job_runs(), ["job-run-3", "job-run-4"]);
    assert!(job.world.resources().eq(before.world.resources()));
    assert_eq!((job.status(), job.runs()), (before.status(), RUNS.map(String::from).into()));
    assert_eq!((job.findings(), job.world.aws.calls.len()), (vec![], 0));
}

#[test]
fn either_copy_of_the_ledger_is_enough() {
    let without_status = saved(|object| object.unset(&["status"]));
    let without_annotation = saved(|object| object.unset(&["metadata", "annotations", LEDGER]));
    for mut job in [without_status, without_annotation] {
        job.reconcile();
        assert_eq!(job.status()["runs"], saved(|_| {}).status()["runs"]);
    }
}

#[test]
fn its_fingerprint_still_fits_once_the_job_run_is_gone() {
    let mut job = saved(|_| {});
    job.end(JobState::Completed).world.delete_by_hand("job-run-4");
    job.settle();
    assert_eq!((job.job_runs(), job.findings()), (vec!["job-run-3"], vec![]));
    job.params(json!({"configurationOverrides": {"monitoringConfiguration": null}}));
    assert_eq!(job.findings(), ["Warn job-edited spec.jobParams"]);
}

#[test]
fn it_goes_on_in_the_same_serial_group_with_the_same_request() {
    let mut job = saved(|_| {});
    let request = job.for_provider("job-run-4").clone();
    job.settings(json!({})).end(JobState::Completed).world.aws.forget_jobs();
    for run in 1..=5 {
        job.params(json!({"run": run}));
    }
    assert_eq!((job.started(), job.job_runs()), (vec!["job-run-5"], vec!["job-run-5"]));
    assert_eq!(*job.for_provider("job-run-5"), request);
}
