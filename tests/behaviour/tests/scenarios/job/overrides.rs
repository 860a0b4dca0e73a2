//! `configurationOverrides`, as provider-emr is given them.

use function_emr_behaviour::*;

const OVERRIDES: &str = "spec.jobParams.configurationOverrides";

/// The overrides and the submit line of a job that runs without a finding.
#[track_caller]
fn sent(params: Value) -> (Value, String) {
    let job = Rig::running(json!({"jobParams": params}));
    assert_eq!(job.findings(), NOTHING);
    let line = job.driver("job-run").text(&["sparkSubmitParameters"]);
    (job.for_provider("job-run")["configurationOverrides"].clone(), line.to_owned())
}

fn classified(name: &str, properties: Value) -> Value {
    json!({"classification": name, "properties": properties})
}

fn applications(list: Value) -> Value {
    json!({"applicationConfiguration": list})
}

#[test]
fn every_spelling_is_sent_as_the_api_has_it() {
    let (own, export) = (json!({"My.Flag": true, "my.size": 10_000_000}), json!({"A": 1}));
    let spelt = |[name, properties, nested]: [&str; 3]| {
        json!([
            {name: "spark-defaults", properties: own},
            {name: "spark-env", nested: [{name: "export", properties: export}]},
            {name: "emrfs-site", properties: {}, nested: []},
        ])
    };
    let camel = spelt(["classification", "properties", "configurations"]);
    let pascal = spelt(["Classification", "Properties", "Configurations"]);
    let cloud_formation = spelt(["Classification", "ConfigurationProperties", "Configurations"]);
    let yaml = "Configurations:\r\n- Classification: spark-defaults # ours\r\n  Properties:\r\n    \
                My.Flag: true\r\n    my.size: 10000000\r\n---\r\n- classification: spark-env\r\n  \
                configurations: [{classification: export, properties: {A: 1}}]\r\n";
    let expected = applications(json!([
        classified("spark-defaults", json!({"My.Flag": "true", "my.size": "10000000"})),
        {"classification": "spark-env", "configurations": [classified("export", json!({"A": "1"}))]},
    ]));
    for overrides in [
        applications(camel.clone()),
        json!({"ApplicationConfiguration": pascal}),
        json!({"Configurations": cloud_formation}),
        json!(format!("{:#}", applications(camel.clone())).replace("  ", "\t")),
        json!(format!("\u{feff}{pascal}")),
        json!(yaml),
        expected.clone(),
        camel,
    ] {
        let params = json!({"configurationOverrides": overrides});
        assert_eq!(sent(params), (expected.clone(), String::new()), "{overrides}");
    }
}

#[test]
fn spark_defaults_are_merged_and_the_last_value_wins() {
    let overrides = json!([
        classified("spark-defaults", json!({"a": 1, "b": 1})),
        classified("hive-site", json!({"c": 1})),
        classified("spark-defaults", json!({"b": 2, "d": "$${kept}"})),
    ]);
    let expected = applications(json!([
        classified("spark-defaults", json!({"a": "1", "b": "2", "d": "${kept}"})),
        classified("hive-site", json!({"c": "1"})),
    ]));
    let params = json!({"configurationOverrides": overrides, "sparkConf": {"a": 3}});
    assert_eq!(sent(params), (expected, "--conf a=3".into()));
}

fn numbered(count: usize) -> Value {
    (0..count).map(|n| (format!("p{n:03}"), "1")).collect()
}

#[test]
fn a_default_that_emr_would_refuse_there_goes_first_among_the_options() {
    let (fits, long) = ("é".repeat(1024), "é".repeat(1025));
    for (written, kept, option) in [
        (json!({"a": "1", "b": ""}), json!({"a": "1"}), "b=".to_owned()),
        (json!({"a": fits, "b": long}), json!({"a": fits}), format!("b={long}")),
        (numbered(101), numbered(100), "p100=1".to_owned()),
    ] {
        let overrides = [classified("spark-defaults", written)];
        let params =
            json!({"configurationOverrides": overrides, "sparkSubmitParameters": "--verbose"});
        let expected = applications(json!([classified("spark-defaults", kept)]));
        assert_eq!(sent(params), (expected, format!("--conf {option} --verbose")));
    }
}

#[test]
fn what_emr_would_refuse_or_misread_blocks_at_its_own_place() {
    let site = |properties| json!([classified("hive-site", properties)]);
    let twice = json!([{"classification": "a", "properties": {"b": 1}, "configurationProperties": {"b": 2}}]);
    for (overrides, finding) in [
        (site(json!({"a": " "})), "invalid-field #[0].properties[a]"),
        (site(json!({"a": "x".repeat(1025)})), "invalid-field #[0].properties[a]"),
        (site(numbered(101)), "invalid-field #[0]"),
        (json!(vec![classified("a", numbered(1)); 101]), "invalid-field #[100]"),
        (twice, "invalid-field #[0].configurationProperties[b]"),
        (site(json!({"a": "s3://lake/${DAY}/"})), "unfilled-variable #[0].properties[a]"),
        (site(json!({"a": "${DAY}"})), "unfilled-variable #[0].properties[a]"),
        (json!([classified("spark-default", numbered(1))]), "configuration-syntax #[0]"),
        (json!("- classification: a\n  properties: {umask: 022}"), "configuration-syntax #"),
        (site(json!({"a:b": null})), "configuration-syntax #[0].properties"),
        (site(json!({"a": "b\u{200b}"})), "hidden-character #[0].properties[a]"),
    ] {
        let mut job = Rig::job(json!({"jobParams": {"suspend": true}}));
        job.settle().params(json!({"configurationOverrides": overrides, "suspend": false}));
        let mut blocking = job.findings();
        blocking.retain(|it| it.starts_with("Block"));
        assert_eq!(
            (blocking, job.starts()),
            (vec![format!("Block {}", finding.replace('#', OVERRIDES))], 0)
        );
    }
}

#[test]
fn log4j_keeps_its_own_variables() {
    let overrides = json!([classified("spark-log4j2", json!({"appender.a.fileName": "${dir}/a"}))]);
    assert_eq!(sent(json!({"configurationOverrides": overrides})).0, applications(overrides));
}

#[test]
fn an_edit_to_the_overrides_is_reported_and_a_respelling_is_not() {
    let site =
        |value| json!({"configurationOverrides": [classified("hive-site", json!({"a": value}))]});
    let mut job = Rig::running(json!({"jobParams": site(1)}));
    let respelt = r#"[{"Classification": "hive-site", "Properties": {"a": "1"}}]"#;
    assert_eq!(job.params(json!({"configurationOverrides": respelt})).findings(), NOTHING);
    assert_eq!(job.params(site(2)).findings(), [format!("Warn job-edited {OVERRIDES}")]);
}

#[test]
fn a_password_in_any_classification_is_warned_of_and_hidden_in_aws_errors() {
    let properties =
        json!({"javax.jdo.option.ConnectionPassword": "hunter2", "other": "s3cr3t-one"});
    let nested = json!([{"classification": "a", "configurations": [classified("b", properties)]}]);
    let spec = json!({"jobParams": {"configurationOverrides": nested}});
    let job = Rig::refused(spec, "ValidationException: hunter2 and s3cr3t-one are too odd");
    let field = "[0].configurations[0].properties[javax.jdo.option.ConnectionPassword]";
    assert!(job.findings().contains(&format!("Warn plain-password {OVERRIDES}{field}")));
    assert_says(job.message("Succeeded"), "[hidden] and [hidden] are too odd");
    assert!(!job.shown().contains("hunter2"));
}

#[test]
fn a_running_job_keeps_the_grants_of_its_defaults() {
    let defaults = classified("spark-defaults", json!({"spark.jars": "s3://libs/a.jar"}));
    let mut job = Rig::running(json!({"jobParams": {"configurationOverrides": [defaults]}}));
    assert_says(&job.params(json!({"configurationOverrides": null})).granted(), "libs/a.jar");
    assert!(!job.end(JobState::Completed).granted().contains("libs/a.jar"));
}
