//! Where a SparkJob's logs go.

use super::*;

/// The folder and the log group of the last job that was started.
fn places(job: &Rig) -> [&str; 2] {
    let monitoring = &sent(job)["configurationOverrides"]["monitoringConfiguration"];
    [["s3MonitoringConfiguration", "logUri"], ["cloudWatchMonitoringConfiguration", "logGroupName"]]
        .map(|path| monitoring.text(&path))
}

fn monitoring(uri: &str) -> Value {
    let folder = json!({"s3MonitoringConfiguration": {"logUri": uri}});
    json!({"configurationOverrides": {"monitoringConfiguration": folder}})
}

#[test]
fn a_place_that_the_job_names_replaces_all_of_the_platforms() {
    let group = json!({"defaults": {"logs": {"cloudWatch": {"group": "/emr/$(namespace)"}}}});
    for (spec, expected) in [
        (json!({}), ["s3://acme-logs/sales/", "/emr/sales"]),
        (json!({"logs": {"s3": "s3://sales-logs/"}}), ["s3://sales-logs/", ""]),
        (json!({"logs": {"cloudWatch": {"group": "/sales/etl"}}}), ["", "/sales/etl"]),
        (monitoring("s3://sales-logs/"), ["s3://sales-logs/", ""]),
        (json!({"logs": {"enabled": false}}), ["", ""]),
    ] {
        let mut job = Rig::spark_job(spec);
        assert_eq!(places(job.configure(and(default_logs(), group.clone())).start()), expected);
        assert_eq!((job.world.aws.buckets.len(), job.findings()), (0, vec![]));
        let granted = job.granted();
        assert_eq!(granted.contains("acme-logs/sales/"), expected[0].contains("acme"));
        assert_eq!(granted.contains("logs:PutLogEvents"), !expected[1].is_empty());
    }
}

#[test]
fn a_place_may_be_named_only_once_and_not_beside_enabled_false() {
    let own = json!({"logs": {"s3": "s3://sales-logs/"}});
    for more in [monitoring("s3://sales-logs/"), json!({"logs": {"enabled": false}})] {
        assert_eq!(
            refusals(&mut Rig::spark_job(and(own.clone(), more))),
            ["invalid-field spec.logs.s3"]
        );
    }
}

#[test]
fn with_no_place_a_job_gets_a_bucket_that_outlives_it() {
    let mut job = Rig::spark_ended(json!({}), Completed);
    assert_eq!(places(&job), [&format!("s3://{BASE}/logs/"), ""]);
    assert_eq!(job.resource("s3-bucket")["spec"]["deletionPolicy"], "Orphan");
    job.configure(default_logs()).edit(json!({"run": 2}));
    assert_eq!((places(&job)[0], job.world.aws.buckets.len()), ("s3://acme-logs/sales/", 1));
}

#[test]
fn under_a_spark_role_a_job_logs_where_the_role_does() {
    let of_role = json!({"logs": {"s3": "s3://sales-logs/role/"}});
    let of_job = json!({"logs": {"s3": "s3://sales-logs/role/job/"}});
    for (role, job, expected) in [
        (&json!({}), &json!({}), "s3://acme-logs/sales/"),
        (&of_role, &json!({}), "s3://sales-logs/role/"),
        (&of_role, &of_job, "s3://sales-logs/role/job/"),
    ] {
        let mut job = Rig::spark_job(and(as_shared(), job.clone()));
        job.configure(default_logs()).beside(&shared_role(role.clone()));
        assert_eq!((places(&job)[0], job.findings()), (expected, vec![]));
    }
}

#[test]
fn a_borrowed_role_gets_no_bucket_and_a_warning_instead() {
    let mut job = Rig::spark_job(json!({"roleArn": EXISTING_ROLE, "run": 0}));
    assert_eq!(job.settle().findings(), ["Warn no-logs spec.logs"]);
    assert_eq!(job.clone().edit(json!({"logs": {"enabled": false}})).findings(), NOTHING);
    job.edit(json!({"run": 1}));
    assert_eq!((places(&job), job.keys()), (["", ""], vec!["run-1"]));
}

#[test]
fn a_spark_role_without_logs_gives_its_job_no_place() {
    let mut job = Rig::spark_job(as_shared());
    job.configure(default_logs()).beside(&shared_role(json!({"logs": {"enabled": false}})));
    assert_eq!((places(&job), job.findings()), (["", ""], vec!["Warn no-logs spec.logs".into()]));
}
