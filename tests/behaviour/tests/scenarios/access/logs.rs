//! A job's log settings: what they grant, what the allow-list says of them, and what status shows.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::claims::blueprint::old_layout;
use function_emr_behaviour::*;

const MONITORING: &str = "spec.jobParams.configurationOverrides.monitoringConfiguration";
const GROUP: &str = "arn:aws:logs:eu-west-1:111122223333:log-group:/emr/sales";

fn logging(settings: Value) -> Value {
    job(json!({"configurationOverrides": {"monitoringConfiguration": settings}}))
}

fn in_s3() -> Value {
    json!({"s3MonitoringConfiguration": {"logUri": "s3://logs/sales"}})
}

fn in_cloud_watch() -> Value {
    let section = json!({"logGroupName": "/emr/sales", "logStreamNamePrefix": "report"});
    json!({"cloudWatchMonitoringConfiguration": section})
}

fn in_both() -> Value {
    logging(and(in_s3(), in_cloud_watch()))
}

/// An allow-list that covers the job itself, and has one more entry with these fields.
fn allowing(fields: Value) -> Value {
    let own =
        json!({"mode": "ReadOnly", "s3": ["s3://sales-jobs"], "virtualClusterIds": [CLUSTER]});
    json!({"allow": ([own, fields].map(|it| and(json!({"namespaces": ["sales"]}), it)))})
}

fn allowing_both() -> Value {
    allowing(json!({"mode": "ReadWrite", "s3": ["s3://logs/sales/"], "logGroups": ["/emr/*"]}))
}

/// What the role of a running job has for these log settings alone, as `ACTION RESOURCE [PREFIX]`.
fn granted_for(settings: Value) -> Vec<String> {
    let [without, with] = [json!({}), logging(settings)]
        .map(|spec| Rig::governed_running(&spec, &json!({})).permissions());
    let line = |it: &Permission| {
        format!("{} {} {}", it.action, it.resource, it.prefix.as_deref().unwrap_or_default())
    };
    with.difference(&without).map(|it| line(it).trim().to_owned()).collect()
}

#[test]
fn a_folder_of_logs_may_be_written_read_and_listed_and_not_deleted_from() {
    let expected = [
        "s3:GetObject arn:aws:s3:::logs/sales/*",
        "s3:ListBucket arn:aws:s3:::logs sales/*",
        "s3:PutObject arn:aws:s3:::logs/sales/*",
    ];
    assert_eq!(granted_for(in_s3()), expected);
}

#[test]
fn a_log_group_may_be_written_only_under_the_prefix() {
    let expected = [
        "logs:CreateLogGroup #",
        "logs:CreateLogGroup #:*",
        "logs:CreateLogStream #",
        "logs:CreateLogStream #:*",
        "logs:DescribeLogGroups *",
        "logs:DescribeLogStreams #",
        "logs:DescribeLogStreams #:*",
        "logs:PutLogEvents #:log-stream:report/*",
    ];
    assert_eq!(granted_for(in_cloud_watch()), expected.map(|it| it.replace('#', GROUP)));
    let whole = json!({"cloudWatchMonitoringConfiguration": {"logGroupName": "/emr/sales"}});
    assert!(granted_for(whole).contains(&format!("logs:PutLogEvents {GROUP}:log-stream:*")));
}

#[test]
fn the_folders_key_is_granted_and_that_of_the_logs_that_aws_keeps_is_not() {
    let keyed = and(in_s3(), json!({"s3MonitoringConfiguration": {"encryptionKeyArn": KEY}}));
    assert!(granted_for(keyed).contains(&format!("kms:GenerateDataKey {KEY}")));
    assert_eq!(granted_for(json!({"managedLogs": {"encryptionKeyArn": KEY}})), NOTHING);
}

#[test]
fn each_place_and_key_needs_its_entry_in_the_allow_list() {
    let folder = |mode| json!({"mode": mode, "s3": ["s3://logs/sales/"]});
    let key = |mode| json!({"mode": mode, "kmsKeyArns": [KEY]});
    let keyed = and(in_s3(), json!({"s3MonitoringConfiguration": {"encryptionKeyArn": KEY}}));
    let group = |name| json!({"logGroups": [name]});
    let managed = json!({"managedLogs": {"encryptionKeyArn": KEY}});
    for (settings, field, too_little, enough) in [
        (in_s3(), "s3MonitoringConfiguration.logUri", folder("ReadOnly"), folder("ReadWrite")),
        (
            keyed,
            "s3MonitoringConfiguration.encryptionKeyArn",
            folder("ReadWrite"),
            and(folder("ReadWrite"), key("ReadWrite")),
        ),
        (
            in_cloud_watch(),
            "cloudWatchMonitoringConfiguration.logGroupName",
            group("/emr/sale"),
            group("/emr/sales"),
        ),
        (managed, "managedLogs.encryptionKeyArn", key("ReadOnly"), key("ReadWrite")),
    ] {
        let mut rig = Rig::governed_settled(&logging(settings), &allowing(too_little));
        assert_eq!(rig.explained_checks(), [format!("not-allowed {MONITORING}.{field}")]);
        assert_eq!(rig.keys(), NOTHING);
        assert!(!rig.fatal().unwrap().contains("listSiblings"), "no log is opened by Spark");
        rig.set_guardrails(allowing(enough)).start();
        assert_eq!(rig.findings(), NOTHING, "{field}");
    }
}

#[test]
fn the_settings_are_sent_as_the_api_spells_them() {
    let written = json!({"MonitoringConfiguration": {
        "PersistentAppUI": "DISABLED",
        "S3MonitoringConfiguration": {"LogUri": " s3://logs/sales ", "EncryptionKeyArn": ""},
        "CloudWatchMonitoringConfiguration": {"LogGroupName": "/emr/sales", "LogStreamNamePrefix": null},
        "ContainerLogRotationConfiguration": {"RotationSize": "1.5GB", "MaxFilesToKeep": "50"},
        "ManagedLogs": {"AllowAWSToRetainLogs": "ENABLED"},
    }});
    let expected = json!({"monitoringConfiguration": {
        "persistentAppUI": "DISABLED",
        "s3MonitoringConfiguration": {"logUri": "s3://logs/sales"},
        "cloudWatchMonitoringConfiguration": {"logGroupName": "/emr/sales"},
        "containerLogRotationConfiguration": {"rotationSize": "1.5GB", "maxFilesToKeep": 50},
        "managedLogs": {"allowAWSToRetainLogs": "ENABLED"},
    }});
    for overrides in [json!(written.to_string()), written, expected.clone()] {
        let rig =
            Rig::governed_running(&job(json!({"configurationOverrides": overrides})), &json!({}));
        assert_eq!(rig.for_provider("job-run")["configurationOverrides"], expected);
        assert_eq!(rig.findings(), NOTHING);
    }
}

#[test]
#[rustfmt::skip]
fn a_bad_setting_is_refused_at_its_own_field_with_the_fix() {
    let (s3, watch) = ("s3MonitoringConfiguration", "cloudWatchMonitoringConfiguration");
    let rotation = "containerLogRotationConfiguration";
    for (section, value, check, field, words) in [
        ("s3Monitoring", json!({}), "invalid-field", "", "unknown field"),
        ("persistentAppUI", json!("on"), "invalid-field", "", "`ENABLED` or `DISABLED`"),
        (s3, json!("s3://logs/"), "invalid-field", "", "must be a map"),
        (s3, json!({"logUri": " "}), "invalid-field", ".logUri", "is required"),
        (s3, json!({"LogUri": "logs/sales"}), "invalid-field", ".LogUri", "s3://BUCKET/"),
        (s3, json!({"logUri": ["s3://logs/"]}), "invalid-field", ".logUri", "must be a string"),
        (s3, json!({"logUri": "s3://logs/${DAY}/"}), "unfilled-variable", ".logUri", "`${DAY}`"),
        (s3, json!({"LogUri": "s3://logs/a", "logUri": "s3://logs/b"}), "invalid-field", ".logUri", "repeats"),
        (s3, json!({"logUri": "s3://logs/", "encryptionKeyArn": "alias/a"}), "invalid-field", ".encryptionKeyArn", "key/ID"),
        (watch, json!({"logStreamNamePrefix": "a"}), "invalid-field", ".logGroupName", "is required"),
        (watch, json!({"logGroupName": "/emr/*"}), "invalid-field", ".logGroupName", "log group's name"),
        (watch, json!({"logGroupName": "a", "logStreamNamePrefix": "b*"}), "invalid-field", ".logStreamNamePrefix", "without `:` or `*`"),
        (watch, json!({"logGroupName": "a", "logStreamPrefix": "b"}), "invalid-field", ".logStreamPrefix", "`logStreamNamePrefix`"),
        (rotation, json!({"rotationSize": "1KB", "maxFilesToKeep": 1}), "invalid-field", ".rotationSize", "`2KB` to `2GB`"),
        (rotation, json!({"rotationSize": "2GB", "maxFilesToKeep": 51}), "invalid-field", ".maxFilesToKeep", "1 to 50"),
        (rotation, json!({"rotationSize": "2KB"}), "invalid-field", ".maxFilesToKeep", "is required"),
        ("managedLogs", json!({"allowAWSToRetainLogs": true}), "invalid-field", ".allowAWSToRetainLogs", "`ENABLED`"),
    ] {
        let rig = Rig::governed_settled(&logging(json!({section: value})), &json!({}));
        let blocking: Vec<_> = rig.blocking().map(|it| format!("{} {}", it.check, it.field)).collect();
        assert_eq!(blocking, [format!("{check} {MONITORING}.{section}{field}")], "{value}");
        assert_says(rig.fatal().unwrap(), words);
    }
}

#[test]
fn rotation_needs_emr_6_11() {
    let section = "containerLogRotationConfiguration";
    let spec = logging(json!({section: {"rotationSize": "2MB", "maxFilesToKeep": 3}}));
    for (release, is_too_old) in [("emr-6.10.0-latest", true), ("emr-6.11.0-latest", false)] {
        let rig =
            Rig::governed_settled(&and(spec.clone(), job(json!({"release": release}))), &json!({}));
        let expected = is_too_old.then(|| format!("unsupported-release {MONITORING}.{section}"));
        assert_eq!(rig.explained_checks(), Vec::from_iter(expected));
    }
}

fn reaches_logs(rig: &Rig) -> [bool; 2] {
    [":::logs", "logs:"].map(|part| rig.granted().contains(part))
}

#[test]
fn an_active_run_keeps_its_log_grants_through_an_edit() {
    let mut rig = Rig::governed_running(&in_both(), &allowing_both());
    assert_eq!(reaches_logs(rig.params(json!({"configurationOverrides": null}))), [true; 2]);
    assert_eq!(reaches_logs(rig.end(JobState::Completed)), [false; 2]);
}

#[test]
fn revocation_takes_them_from_an_active_run_one_by_one() {
    let before = Rig::governed_running(&in_both(), &allowing_both());
    for (left, expected) in [
        (json!({"logGroups": ["/emr/*"]}), [false, true]),
        (json!({"mode": "ReadWrite", "s3": ["s3://logs/sales/"]}), [true, false]),
    ] {
        let mut rig = before.clone();
        rig.set_guardrails(allowing(left)).settle();
        assert_eq!((reaches_logs(&rig), rig.phase()), (expected, "Running"), "{}", rig.granted());
        assert_eq!(reaches_logs(rig.set_guardrails(allowing_both()).settle()), [true; 2]);
    }
}

#[test]
fn status_and_a_failures_message_say_where_the_logs_are() {
    let folder = "salescluster/jobs/00000003standin0001/";
    let driver =
        format!("{folder}containers/spark-00000003standin0001/spark-00000003standin0001-driver");
    let expected = json!({
        "s3": format!("s3://logs/sales/{folder}"),
        "driverStdout": format!("s3://logs/sales/{driver}/stdout.gz"),
        "driverStderr": format!("s3://logs/sales/{driver}/stderr.gz"),
        "cloudWatchGroup": "/emr/sales",
        "cloudWatchStream": format!("report/{driver}/stdout"),
    });
    let mut rig = Rig::governed_running(&in_both(), &json!({}));
    assert_eq!(rig.status()["job"]["logs"], expected);

    rig.end(JobState::Failed);
    for field in ["driverStderr", "s3", "cloudWatchGroup", "cloudWatchStream"] {
        assert_says(rig.message("Succeeded"), &format!("`{}`", expected.text(&[field])));
    }
    assert_eq!(rig.events(Severity::Warning), [rig.message("Succeeded")]);

    // The ledger remembers them once the JobRun and the claim's own settings are gone.
    rig.params(json!({"run": 2, "configurationOverrides": null})).start();
    rig.world.drop_status(&Target::Composite);
    assert_eq!(rig.settle().job_runs(), ["job-run-2"]);
    assert_eq!(
        (&rig.status()["runs"][0]["logs"], rig.status()["job"].get("logs")),
        (&expected, None)
    );
}

#[test]
fn status_names_only_the_places_that_the_run_has() {
    for (settings, fields) in [
        (in_s3(), &["driverStderr", "driverStdout", "s3"][..]),
        (in_cloud_watch(), &["cloudWatchGroup", "cloudWatchStream"]),
        (json!({"persistentAppUI": "ENABLED"}), &[]),
    ] {
        let rig = Rig::governed_running(&logging(settings), &json!({}));
        let shown: Vec<_> = rig.status().entries(&["job", "logs"]).map(|(name, _)| name).collect();
        assert_eq!(shown, fields);
    }
}

#[test]
fn a_job_in_the_old_layout_can_log_only_to_its_own_bucket() {
    let mut before = Rig::holding(&old_layout());
    before.settle().end(JobState::Completed);
    let own = format!("s3://{}/logs/", before.status_text("bucketName"));
    for (settings, field) in [
        (json!({"s3MonitoringConfiguration": {"logUri": own}}), None),
        (in_s3(), Some("s3MonitoringConfiguration.logUri")),
        (in_cloud_watch(), Some("cloudWatchMonitoringConfiguration.logGroupName")),
    ] {
        let mut rig = before.clone();
        rig.edit(and(logging(settings), job(json!({"run": 2}))));
        let mut blocking = rig.findings();
        blocking.retain(|it| it.starts_with("Block"));
        let expected = field.map(|field| format!("Block unsupported-field {MONITORING}.{field}"));
        assert_eq!(
            (blocking, rig.starts()),
            (Vec::from_iter(expected), usize::from(field.is_none()))
        );
    }
}
