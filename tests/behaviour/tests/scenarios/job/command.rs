//! From `jobParams` to what EMR is told to run.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

const OVERRIDES: &str = "spec.jobParams.configurationOverrides";

fn running(params: Value) -> Rig {
    Rig::running(json!({"jobParams": params}))
}

fn running_on_contrib(params: Value) -> Rig {
    contrib::running(json!({"jobParams": params}))
}

fn line(job: &Rig) -> &str {
    job.driver("job-run").text(&["sparkSubmitParameters"])
}

/// A claim that exists, and is then given `params`.
fn given(params: Value) -> Rig {
    given_to(Rig::job(json!({})), params)
}

fn given_to(mut job: Rig, params: Value) -> Rig {
    job.params(json!({"suspend": true, "passOutputUri": true})).params(params);
    job
}

#[test]
fn the_output_uri_goes_first_if_the_claim_says_so() {
    let output = format!("s3://{BASE}/job_output");
    let own = json!(["true", "true", " --day 1 ", "$HOME"]);
    for (pass, expected) in [
        (json!(true), json!([output, "true", "true", " --day 1 ", "$HOME"])),
        (json!(false), own.clone()),
    ] {
        let job = running(json!({"sparkEntryPointArgs": own, "passOutputUri": pass}));
        assert_eq!(job.driver("job-run")["entryPointArguments"], expected);
    }
}

#[test]
fn a_script_in_the_image_needs_no_grant() {
    let job = running(json!({"sparkEntryPoint": "local:///usr/lib/spark/pi.py"}));
    assert_eq!(job.driver("job-run")["entryPoint"], "local:///usr/lib/spark/pi.py");
    assert_eq!(job.findings(), NOTHING);
}

#[test]
fn submit_parameters_are_passed_as_written() {
    let text = "--verbose  --conf \"k=a b\" --conf l='%{a} $B *'\t--jars=local:///a.jar ";
    assert_eq!(line(&running(json!({"sparkSubmitParameters": text}))), text);
}

#[test]
fn spark_conf_takes_any_scalar_and_writes_no_exponent() {
    let conf =
        json!({"a": 10_000_000, "b": true, "c": 0.000_000_1, "d": "x y", "e": 1e21, "f": ""});
    assert_eq!(
        line(&running(json!({"sparkConf": conf}))),
        "--conf a=10000000 --conf b=true --conf c=0.0000001 --conf \"d=x y\" \
         --conf e=1000000000000000000000 --conf f="
    );
}

#[test]
fn under_provider_aws_spark_conf_comes_last_and_spark_defaults_first() {
    let job = running_on_contrib(json!({
        "sparkConf": {"k": 3},
        "sparkSubmitParameters": "--conf k=2",
        "configurationOverrides": [{"classification": "spark-defaults", "properties": {"k": 1}}],
    }));
    assert_eq!(line(&job), "--conf k=1 --conf k=2 --conf k=3");
}

#[test]
fn max_attempts_is_emrs_retry_policy() {
    let policy = |job: Rig| job.for_provider("job-run").get("retryPolicyConfiguration").cloned();
    assert_eq!(policy(running(json!({"maxAttempts": 3}))), Some(json!({"maxAttempts": 3})));
    assert_eq!(policy(running(json!({}))), None);
}

#[test]
fn under_provider_aws_spark_defaults_become_options_in_every_spelling() {
    let name = "spark-defaults";
    let properties = json!({"My.Flag": true, "my.size": 10_000_000, "my.text": "%{a}$B*"});
    let camel =
        json!({"applicationConfiguration": [{"classification": name, "properties": properties}]});
    let yaml = "Configurations:\r\n- Classification: spark-defaults # ours\r\n  Properties:\r\n    \
                My.Flag: true\r\n    my.size: 10000000\r\n    my.text: '%{a}$B*'\r\n";
    for overrides in [
        json!({"ApplicationConfiguration": [{"Classification": name, "Properties": properties}]}),
        json!({"Configurations": [{"Classification": name, "ConfigurationProperties": properties}]}),
        json!([{"Classification": name, "properties": properties, "configurations": []}]),
        json!([
            {"classification": name, "properties": {"My.Flag": "true"}},
            {"classification": "emrfs-site", "Properties": {}},
            {"Classification": name, "Properties": {"my.size": "10000000", "my.text": "%{a}$B*"}},
        ]),
        json!(format!("{camel:#}")),
        json!(format!("{camel:#}").replace("  ", "\t")),
        json!(format!("\u{feff}{camel}")),
        json!(yaml),
        camel,
    ] {
        let job = running_on_contrib(json!({"configurationOverrides": overrides}));
        let expected = "--conf My.Flag=true --conf my.size=10000000 --conf my.text=%{a}$B*";
        assert_eq!(line(&job), expected, "{overrides}");
        assert_eq!(job.for_provider("job-run").get("configurationOverrides"), None);
        assert_eq!(job.findings(), NOTHING);
    }
}

#[test]
fn overrides_that_say_nothing_are_no_finding() {
    for overrides in [
        json!(""),
        json!(" \n"),
        json!({}),
        json!([]),
        json!(r#"{"applicationConfiguration": null}"#),
        json!({"applicationConfiguration": [], "monitoringConfiguration": {}}),
    ] {
        let job = running(json!({"configurationOverrides": overrides}));
        assert_eq!((line(&job), job.findings().len()), ("", 0), "{overrides}");
    }
}

#[test]
fn what_provider_aws_would_drop_blocks_at_its_own_place() {
    let leaf = json!([{"classification": "export", "properties": {"A": "b"}}]);
    let wrap = |inner| json!([{"classification": "spark-env", "configurations": inner}]);
    let five_deep = (0..4).fold(leaf, |inner, _| wrap(inner));
    let nested_defaults =
        wrap(json!([{"classification": "spark-defaults", "properties": {"a": 1}}]));
    for (overrides, place) in [
        (json!([{"classification": "emrfs-site", "properties": {"a": 1}}]), "[0]".into()),
        (json!({"MonitoringConfiguration": {"a": 1}}), ".MonitoringConfiguration".into()),
        (nested_defaults, "[0].configurations[0]".into()),
        (five_deep, format!("[0]{}", ".configurations[0]".repeat(4))),
    ] {
        let job = given_to(contrib::job(json!({})), json!({"configurationOverrides": overrides}));
        assert_eq!(job.findings(), [format!("Block unsupported-field {OVERRIDES}{place}")]);
    }
}

#[test]
fn broken_overrides_never_pass_as_empty_ones() {
    for (overrides, place) in [
        (json!(r#"[{"classification": "spark-defaults", "properties": {"a": "hunter2"}"#), ""),
        (json!(r#"[{"classification": "a", "classification": "spark-defaults"}]"#), ""),
        (json!("hunter2"), ""),
        (json!(7), ""),
        (json!([{"Classification": "a", "classification": "b"}]), "[0].classification"),
        (json!([{"properties": {"a": "hunter2"}}]), "[0]"),
        (json!([{"classification": "spark-defaults", "propertes": {"a": 1}}]), "[0].propertes"),
        (
            json!([{"classification": "spark-defaults", "properties": ["hunter2"]}]),
            "[0].properties",
        ),
        (
            json!([{"classification": "spark-defaults", "properties": {"a": []}}]),
            "[0].properties[a]",
        ),
    ] {
        let job = given(json!({"configurationOverrides": overrides}));
        assert_eq!(job.findings(), [format!("Block invalid-field {OVERRIDES}{place}")]);
        assert!(!job.shown().contains("hunter2"), "{}", job.message("Valid"));
    }
}

#[test]
fn a_value_at_its_limit_passes_and_one_past_it_blocks() {
    type Make = fn(usize) -> Value;
    let limits: [(&str, &str, usize, Make); 6] = [
        ("sparkEntryPoint", "", 256, |n| json!(format!("local:///{}", "é".repeat(n - 9)))),
        ("sparkEntryPointArgs", "[0]", 10_280, |n| json!(["é".repeat(n)])),
        ("sparkEntryPointArgs", "", 1000, |n| json!(vec!["a"; n])),
        ("sparkSubmitParameters", "", 102_400, |n| json!(format!("--name {}", "a".repeat(n - 7)))),
        ("maxAttempts", "", 2_147_483_647, |n| json!(n)),
        ("run", "", 2_147_483_647, |n| json!(n)),
    ];
    for (field, index, limit, make) in limits {
        assert_eq!(given(json!({field: make(limit)})).findings(), NOTHING, "{field}");
        let past = given(json!({field: make(limit + 1)}));
        assert_eq!(past.findings(), [format!("Block invalid-field spec.jobParams.{field}{index}")]);
        assert!(past.message("Valid").len() < 300, "{}", past.message("Valid"));
    }
}

#[test]
fn nesting_past_thirty_levels_is_a_finding_as_a_structure_and_as_text() {
    let wrap = |inner| json!([{"classification": "a", "configurations": inner}]);
    let deep = (0..20).fold(json!([]), |inner, _| wrap(inner));
    for overrides in [json!(deep.to_string()), deep] {
        let job = given(json!({"configurationOverrides": overrides}));
        assert_says(&job.findings()[0], &format!("Block invalid-field {OVERRIDES}"));
        assert_says(job.message("Valid"), "30 levels");
        assert_eq!(job.keys(), PREPARED);
    }
}
