//! A SparkJob from its claim to its end: what it makes and sends, and what its status says.

use super::*;

#[test]
fn an_entry_point_is_enough() {
    let mut job = Rig::spark_job(json!({}));
    assert_eq!(job.waves(), ["policy role s3-bucket", "attachment-policy", "run-1"]);
    let role = format!("arn:aws:iam::{ACCOUNT}:role/{BASE}");
    let logs = json!({"s3MonitoringConfiguration": {"logUri": format!("s3://{BASE}/logs/")}});
    let expected = json!({
        "region": "eu-west-1",
        "virtualClusterId": "vc1",
        "executionRoleArn": role,
        "releaseLabel": "emr-7.5.0-latest",
        "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "s3://sales-jobs/orders.py"}},
        "configurationOverrides": {"monitoringConfiguration": logs},
        "serialGroup": BASE,
    });
    assert_eq!(*sent(job.start()), expected);
    assert_eq!((job.status_text("roleArn"), job.status_text("virtualClusterId")), (&*role, "vc1"));
    assert_eq!(
        (job.findings(), job.is_ready(), job.condition("Succeeded")),
        (vec![], true, "Unknown")
    );
}

#[test]
fn its_own_role_reads_only_the_files_that_it_names() {
    let job = Rig::spark_running(json!({"submitParameters": "--jars s3://sales-libs/a.jar"}));
    let mut read = job.granted_arns("s3:GetObject");
    read.retain(|arn| !arn.contains(BASE));
    assert_eq!(read, ["arn:aws:s3:::sales-jobs/orders.py", "arn:aws:s3:::sales-libs/a.jar"]);
}

#[test]
fn a_sql_file_goes_to_the_sql_driver_and_takes_no_arguments() {
    let sql = json!({"entryPoint": "s3://sales-jobs/a.sql"});
    let job = Rig::spark_running(sql.clone());
    assert_eq!(sent(&job)["jobDriver"], json!({"sparkSqlJobDriver": sql}));
    assert_eq!(
        refusals(&mut Rig::spark_job(and(sql, json!({"args": ["a"]})))),
        ["invalid-field spec.args"]
    );
}

#[test]
fn a_success_has_its_times() {
    let mut job = Rig::spark_job(json!({"run": 0}));
    job.settle().at_time(HOUR).edit(json!({"run": 1})).start().at_time(2 * HOUR).end(Completed);
    let run = &job.status()["job"];
    assert_eq!(
        (run.text(&["startedAt"]), run.text(&["finishedAt"])),
        (&*time(HOUR), &*time(2 * HOUR))
    );
    assert_eq!(
        (job.status_text("lastSuccessAt"), &job.status()["runs"][0]),
        (&*time(2 * HOUR), run)
    );
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.is_ready()),
        ("Succeeded", "True", true)
    );
}

#[test]
fn a_failure_says_why_and_where_the_log_is() {
    let job = Rig::spark_ended(json!({}), Failed);
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.is_ready()),
        ("Failed", "False", false)
    );
    let (run, events) = (&job.status()["job"], job.events(Severity::Warning));
    assert_eq!((run.text(&["failureReason"]), events.len()), ("USER_ERROR", 1));
    let log = run.text(&["logs", "driverStderr"]);
    assert!(log.starts_with(&format!("s3://{BASE}/logs/vc1/jobs/")), "{log}");
    ["The driver failed", log].iter().for_each(|words| assert_says(events[0], words));
}

#[test]
fn a_held_claim_writes_its_status_even_if_nothing_exists() {
    let mut job = Rig::spark_job(json!({"entryPoint": "s3://hr-jobs/a.py"}));
    assert_eq!(refusals(&mut job), ["not-allowed spec.entryPoint"]);
    assert_eq!((job.fatal(), job.phase(), job.is_ready()), (None, "Blocked", false));
    assert_eq!(job.findings(), ["Block not-allowed spec.entryPoint"]);
}

#[test]
fn a_held_claim_is_blocked_only_once_its_run_has_ended() {
    let mut job = Rig::spark_running(json!({}));
    assert_eq!(job.edit(json!({"entryPoint": "s3://"})).phase(), "Running");
    assert_eq!(job.end(Completed).phase(), "Blocked");
    assert_eq!(job.causes(), ["Number/1 COMPLETED"]);
}

#[test]
fn a_job_that_is_not_to_run_yet_is_ready() {
    for spec in [json!({"run": 0}), json!({"suspend": true})] {
        let mut job = Rig::spark_job(spec.clone());
        job.settle();
        assert_eq!((job.phase(), job.is_ready(), job.job_runs()), ("Suspended", true, vec![]));
        assert_eq!(job.reason("Succeeded") == "NotRequested", spec["run"] == 0);
        assert_eq!(job.edit(json!({"run": 1, "suspend": null})).started(), ["run-1"]);
    }
}

#[test]
fn there_is_no_fallback_release() {
    let mut job = Rig::spark_job(json!({}));
    assert_eq!(
        refusals(job.configure(json!({"defaults": {"release": null}}))),
        ["invalid-field spec.release"]
    );
}

#[test]
fn it_always_uses_provider_emr() {
    for jobs in [json!("Contrib"), json!(null)] {
        let mut job = Rig::spark_job(json!({}));
        job.configure(json!({"providers": {"jobs": jobs}})).world.set_provider_emr_installed(false);
        assert_eq!(refusals(&mut job), ["missing-provider spec.run"]);
        job.world.set_provider_emr_installed(true);
        assert_eq!(job.start().resource("run-1").group(), "containers.emr.crossplane.io");
    }
}

#[test]
fn its_tags_are_a_map_under_the_platforms() {
    let mut job = Rig::spark_job(json!({"tags": {"Team": "sales", "ManagedBy": "me"}}));
    job.set_guardrails(json!({"tags": {"ManagedBy": "platform"}})).start();
    for key in ["role", "policy", "s3-bucket", "run-1"] {
        assert_eq!(
            tags(job.for_provider(key)),
            json!({"ManagedBy": "platform", "Team": "sales"}),
            "{key}"
        );
    }
}

#[test]
fn opening_glue_with_no_database_is_a_warning() {
    let mut job =
        Rig::spark_job(json!({"run": 0, "sparkConf": {"spark.sql.catalog.a.type": "glue"}}));
    assert_eq!(
        job.settle().findings(),
        ["Warn ungranted-service spec.sparkConf[spark.sql.catalog.a.type]"]
    );
    assert_eq!(job.edit(json!({"access": {"glue": {"read": ["sales"]}}})).findings(), NOTHING);
}

#[test]
fn a_field_that_is_indented_into_spark_conf_is_refused() {
    let mut job = Rig::spark_job(json!({"sparkConf": {"suspend": true}}));
    assert_eq!(refusals(&mut job), ["invalid-field spec.sparkConf[suspend]"]);
    assert_says(job.message("Valid"), "`spec.suspend`");
}

#[test]
fn a_secret_is_passed_as_its_name_and_key_and_never_as_an_argument() {
    let property = "spark.kubernetes.driver.secretKeyRef.DB";
    for (spec, finding) in [
        (json!({"sparkConf": {property: "db:password"}}), None),
        (
            json!({"sparkConf": {property: "db"}}),
            Some(format!("spark-conf spec.sparkConf[{property}]")),
        ),
        (json!({"args": ["--db-pw", "hunter2"]}), Some("plain-password spec.args".into())),
        (json!({"args": ["--creds", "hunter2"]}), Some("plain-password spec.args".into())),
    ] {
        let mut job = Rig::spark_job(spec);
        assert_eq!(job.settle().problems(), Vec::from_iter(finding));
        assert!(!job.shown().contains("hunter2"));
    }
}
