//! A job runs as it is written, or not at all.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

fn arguments(rig: &Rig) -> &Value {
    rig.for_provider("job-run").at(&["jobDriver", "sparkSubmitJobDriver", "entryPointArguments"])
}

fn passing(argument: &str) -> Value {
    job(json!({"passOutputUri": false, "sparkEntryPointArgs": [argument]}))
}

fn line(text: &str) -> Value {
    job(json!({"sparkSubmitParameters": text}))
}

/// Each mistake, with its finding and words from the message.
#[rustfmt::skip]
fn mistakes() -> Vec<(Value, &'static str, &'static str)> {
    let conf = |name: &str, value: &str| job(json!({"sparkConf": {name: value}}));
    vec![
        (job(json!({"sparkEntryPointArgs": ["in/", "out/"]})), "output-argument spec.jobParams.passOutputUri", "false"),
        (line("--conf a.b='c --conf d.e=f"), "submit-syntax spec.jobParams.sparkSubmitParameters", "never closed"),
        (line("--conf a.b=c d.e=f --class A"), "submit-syntax spec.jobParams.sparkSubmitParameters", "word 3"),
        (line("--class\u{a0}A"), "hidden-character spec.jobParams.sparkSubmitParameters", "a no-break space (U+00A0) at character 8"),
        (line("–class A"), "hidden-character spec.jobParams.sparkSubmitParameters", "a dash (U+2013)"),
        (json!({"access": {"read": ["s3://lake/a\u{200b}/"]}}), "hidden-character spec.access.read[0]", "a zero-width space (U+200B)"),
        (job(json!({"sparkEntryPoint": "s3://sales-jobs/\u{202e}a.py"})), "hidden-character spec.jobParams.sparkEntryPoint", "a direction override"),
        (conf("a.b", "“c”"), "hidden-character spec.jobParams.sparkConf[a.b]", "a curly quote (U+201C)"),
        (conf("a.b\u{200b}", "c"), r"hidden-character spec.jobParams.sparkConf[a.b\u200b]", "its name"),
        (passing("‘a’"), "hidden-character spec.jobParams.sparkEntryPointArgs[0]", "write `'`"),
        (json!({"outputUri": "s3://marts/${DATE}/"}), "unfilled-variable spec.outputUri", "`${DATE}`"),
        (passing("--day={{ ds }}"), "unfilled-variable spec.jobParams.sparkEntryPointArgs[0]", "`{{ ds }}`"),
        (conf("spark.eventLog.dir", "s3://logs/${ENV}/"), "unfilled-variable spec.jobParams.sparkConf[spark.eventLog.dir]", "`${ENV}`"),
        (line("--class ${MAIN}"), "unfilled-variable spec.jobParams.sparkSubmitParameters", "`${MAIN}`"),
        (conf("spark.kubernetes.container.image", "a:${TAG}"), "unfilled-variable spec.jobParams.sparkConf[spark.kubernetes.container.image]", "`${TAG}`"),
        (conf("a.b", "c=–Xss4m"), "hidden-character spec.jobParams.sparkConf[a.b]", "a dash"),
        (passing("--input\u{2011}path"), "hidden-character spec.jobParams.sparkEntryPointArgs[0]", "U+2011"),
        (passing("“数据”"), "hidden-character spec.jobParams.sparkEntryPointArgs[0]", "at character 1"),
        (line("--jars s3://libs/${VERSION}/a.jar"), "unfilled-variable spec.jobParams.sparkSubmitParameters", "`${VERSION}`"),
    ]
}

#[test]
fn text_that_would_change_a_job_unseen_blocks_it() {
    for (spec, finding, words) in mistakes() {
        let rig = Rig::governed_settled(&spec, &json!({}));
        let found = rig.blocking().find(|it| format!("{} {}", it.check, it.field) == finding);
        assert!(
            found.is_some_and(|it| it.message.contains(words)),
            "{spec}: {:?}",
            rig.explained_findings()
        );
        assert_eq!(rig.starts(), 0, "{spec}");
        let printed = rig.world.composite()["status"].to_string();
        assert!(!printed.contains(['\u{200b}', '\u{202e}', '\u{a0}']), "{printed}");
    }
}

#[test]
fn a_run_that_was_submitted_so_stays_ready_and_the_next_is_held() {
    let checks = ["output-argument", "submit-syntax", "hidden-character", "unfilled-variable"];
    let ignored = Value::from_iter(checks.map(|check| (check, "Ignore")));
    for (spec, ..) in mistakes() {
        let mut rig = Rig::governed_running(&spec, &json!({"checks": ignored}));
        rig.set_guardrails(json!({}));
        rig.settle();
        assert!(rig.world.composite().is("Ready"), "{spec}: {:?}", rig.explained_findings());
        rig.patch(job(json!({"run": 2})));
        rig.complete_jobs();
        assert_eq!((rig.starts(), rig.blocking().count() > 0), (1, true), "{spec}");
    }
}

#[test]
fn text_that_is_meant_arrives_as_it_is_written() {
    for (written, arrives) in [
        ("$${DATE}", "${DATE}"),
        ("${env:HOME}", "${env:HOME}"),
        (r#"{"a":{"b":1}}"#, r#"{"a":{"b":1}}"#),
        ("name = 'O’Brien'", "name = 'O’Brien'"),
        ("他说“你好” ❤\u{fe0f} می\u{200c}خواهم", "他说“你好” ❤\u{fe0f} می\u{200c}خواهم"),
        ("Zürich 東京 2025–2026", "Zürich 東京 2025–2026"),
    ] {
        let rig = Rig::governed_running(&passing(written), &json!({}));
        assert_eq!((arguments(&rig), rig.explained_findings()), (&json!([arrives]), &[][..]));
    }
}

#[test]
fn the_output_comes_first_only_if_the_claim_says_so_or_has_no_arguments() {
    for (params, expected) in [
        (json!({}), json!(["s3://marts/a/"])),
        (
            json!({"passOutputUri": true, "sparkEntryPointArgs": ["b"]}),
            json!(["s3://marts/a/", "b"]),
        ),
        (json!({"passOutputUri": false, "sparkEntryPointArgs": ["b"]}), json!(["b"])),
    ] {
        let spec = json!({"outputUri": "s3://marts/a/", "jobParams": params});
        assert_eq!(*arguments(&Rig::governed_running(&spec, &json!({}))), expected);
    }
}
