//! What is known to go wrong before a job is submitted.

use function_emr_behaviour::claims::job::contrib;
use function_emr_behaviour::*;

fn findings(params: Value) -> Vec<String> {
    findings_of(Rig::job(json!({})), params)
}

fn findings_of(mut job: Rig, params: Value) -> Vec<String> {
    job.params(json!({"suspend": true})).params(params).params(json!({"suspend": false}));
    let is_held = job.findings().iter().any(|it| it.starts_with("Block"));
    assert_eq!(job.started().is_empty(), is_held);
    job.findings()
}

#[test]
fn retries_need_emr_6_9() {
    for (release, can) in [
        ("emr-5.36.0-latest", false),
        ("emr-6.8.1-20230624", false),
        ("emr-6.9.0-latest", true),
        ("emr-6.10.0-spark-rapids-latest", true),
        ("emr-7.0.0-latest", true),
        ("emr-spark-8.0.0-latest", true),
        ("a-label-to-come", true),
    ] {
        let expected = (!can).then_some("Block unsupported-release spec.jobParams.maxAttempts");
        let found = findings(json!({"release": release, "maxAttempts": 3}));
        assert_eq!(found, Vec::from_iter(expected), "{release}");
    }
    let expected = [
        "Block unsupported-release spec.jobParams.maxAttempts",
        "Warn fallback-release spec.jobParams.release",
    ];
    assert_eq!(findings(json!({"release": null, "maxAttempts": 3})), expected);
}

#[test]
fn a_label_of_emr_on_ec2_is_refused() {
    for release in ["emr-7.14.0", "emr-6.15.0", "emr-spark-8.0.0"] {
        let expected = ["Block unsupported-release spec.jobParams.release"];
        assert_eq!(findings(json!({"release": release})), expected, "{release}");
    }
    let mut job = Rig::job(json!({"jobParams": {"release": null}}));
    job.settings(json!({"defaults": {"release": "emr-7.14.0"}}));
    assert_says(job.fatal().unwrap(), "the platform's default");
}

#[test]
fn under_provider_aws_a_sql_file_is_refused_wherever_it_is() {
    let findings = |params| findings_of(contrib::job(json!({})), params);
    for entry_point in ["s3://acme-code/a.sql", "s3a://acme-code/A.SQL", "local:///opt/a.sql"] {
        let expected = ["Block unsupported-field spec.jobParams.sparkEntryPoint"];
        assert_eq!(findings(json!({"sparkEntryPoint": entry_point})), expected);
    }
    assert_eq!(findings(json!({"sparkEntryPoint": "s3://acme-code/a.sql/run_sql.py"})), NOTHING);
}

#[test]
fn an_option_may_not_give_a_spark_conf_property_another_value() {
    for (line, name, value, is_overridden) in [
        ("--executor-memory 4G", "spark.executor.memory", json!("8G"), true),
        ("--executor-memory=4G", "spark.executor.memory", json!("8G"), true),
        ("--num-executors 2", "spark.executor.instances", json!(3), true),
        ("--jars local:///a.jar", "spark.jars", json!("local:///b.jar"), true),
        ("--name Daily", "spark.app.name", json!("daily"), true),
        ("--driver-cores 2 --driver-cores 1", "spark.driver.cores", json!(2), true),
        ("--driver-cores 1 --driver-cores 2", "spark.driver.cores", json!(2), false),
        ("--executor-memory 4G", "spark.executor.memory", json!("4096m"), false),
        ("--executor-memory 4G", "spark.driver.memory", json!("8G"), false),
        ("--conf spark.executor.memory=4G", "spark.executor.memory", json!("8G"), false),
    ] {
        let found = findings(json!({"sparkSubmitParameters": line, "sparkConf": {name: value}}));
        let finding = format!("Block overridden-property spec.jobParams.sparkConf[{name}]");
        assert_eq!(found, Vec::from_iter(is_overridden.then_some(finding)), "{line}");
    }
}

#[test]
fn a_default_is_there_to_be_overridden() {
    let defaults =
        json!([{"classification": "spark-defaults", "properties": {"spark.driver.memory": "2G"}}]);
    let line = "--driver-memory 4G";
    assert_eq!(
        findings(json!({"sparkSubmitParameters": line, "configurationOverrides": defaults})),
        NOTHING
    );
}

#[test]
fn a_block_of_options_is_submitted_as_one_line() {
    let block = "--class a.B \\\n  --name 'a\nb'\r\n\n--verbose\n";
    let job = Rig::running(json!({"jobParams": {"sparkSubmitParameters": block}}));
    assert_eq!(
        job.driver("job-run")["sparkSubmitParameters"],
        "--class a.B --name 'a\nb' --verbose"
    );
}
