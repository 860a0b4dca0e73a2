//! An edit is no cause of a run.

use super::*;

#[test]
fn a_refused_run_takes_edits() {
    let mut job = Rig::spark_job(json!({}));
    job.refuse("run-1", "ValidationException: no such release");
    assert_says(&job.shown(), "no such release");
    job.edit(json!({"release": "emr-7.6.0-latest"})).stop_refusing().start();
    assert_eq!((sent(&job).text(&["releaseLabel"]), job.findings()), ("emr-7.6.0-latest", vec![]));
}

#[test]
fn an_edit_after_the_start_is_a_warning_until_a_run_takes_it() {
    let running = Rig::spark_running(json!({}));
    for (field, value) in [
        ("entryPoint", json!("s3://sales-jobs/b.py")),
        ("args", json!(["a"])),
        ("submitParameters", json!("--verbose")),
        ("sparkConf", json!({"spark.executor.cores": 2})),
        ("release", json!("emr-7.6.0-latest")),
        ("maxAttempts", json!(2)),
        ("logs", json!({"s3": "s3://sales-logs/"})),
        ("virtualClusterId", json!("vc2")),
    ] {
        let mut job = running.clone();
        assert_eq!(
            job.edit(json!({field: value})).findings(),
            [format!("Warn job-edited spec.{field}")]
        );
        assert_eq!(job.for_provider("run-1"), running.for_provider("run-1"));
        assert_eq!(job.end(Completed).starts(), 1);
        assert_eq!(job.edit(json!({"run": 2})).findings(), NOTHING);
        assert_ne!(sent(&job), sent(&running), "{field}");
    }
}

#[test]
fn a_changed_default_is_no_edit() {
    let mut job = Rig::spark_running(json!({}));
    let before = job.for_provider("run-1").clone();
    let defaults = json!({"release": "emr-7.6.0-latest", "sparkConf": {"spark.executor.cores": 2}});
    job.configure(and(default_logs(), json!({"defaults": defaults}))).settle();
    assert_eq!((job.for_provider("run-1"), job.findings()), (&before, vec![]));
    assert_eq!((job.end(Completed).findings(), job.starts()), (vec![], 1));
}

#[test]
fn a_running_job_keeps_its_script_and_its_logs_until_it_ends() {
    let mut job = Rig::spark_running(json!({"logs": {"s3": "s3://sales-old/"}}));
    job.edit(json!({"entryPoint": "s3://sales-new/b.py", "logs": {"s3": "s3://sales-logs/"}}));
    let has =
        |job: &Rig| ["sales-jobs/orders.py", "sales-old"].map(|it| job.granted().contains(it));
    assert_eq!(has(&job), [true; 2]);
    assert_eq!(has(job.end(Completed)), [false; 2]);
}
