//! What a claim is told about its mistakes, and what a blocking one holds back.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

fn broken() -> Value {
    json!({"eksOIDC": "?"})
}

#[test]
fn a_blocked_claim_with_nothing_to_keep_is_fatal_and_lists_every_problem() {
    let mut job = Rig::job(json!({
        "resourceConfig": {"region": "Ireland"},
        "eksOIDC": null,
        "permissionsBoundaryArn": "boundary",
        "jobParams": {"sparkEntryPoint": null, "maxAttempts": 0},
    }));
    job.settle();
    assert_eq!((job.keys().len(), job.phase(), job.condition("Valid")), (0, "", "False"));
    for field in [
        "spec.resourceConfig.region",
        "spec.eksOIDC",
        "spec.permissionsBoundaryArn",
        "spec.jobParams.sparkEntryPoint",
        "spec.jobParams.maxAttempts",
    ] {
        assert_says(job.fatal().unwrap(), field);
        assert_says(job.message("Valid"), field);
    }
}

#[test]
fn a_mistake_under_a_running_job_is_told_at_its_field_and_changes_nothing() {
    let running = Rig::running(json!({}));
    let params = |params| json!({"jobParams": params});
    for (spec, field) in [
        (json!({"resourceConfig": null}), "resourceConfig.region"),
        (json!({"resourceConfig": {"deletionPolicy": "orphan"}}), "resourceConfig.deletionPolicy"),
        (json!({"resourceConfig": {"tags": {"a": "b"}}}), "resourceConfig.tags"),
        (json!({"awsAccountID": 111_122_223_333_u64}), "awsAccountID"),
        (json!({"outputUri": "acme-lake/orders"}), "outputUri"),
        (json!({"access": {"read": vec!["s3://acme-lake"; 201]}}), "access"),
        (json!({"jobParams": "orders.py"}), "jobParams"),
        (params(json!({"run": 0})), "jobParams.run"),
        (params(json!({"run": "2"})), "jobParams.run"),
        (params(json!({"run": 1.5})), "jobParams.run"),
        (params(json!({"suspend": "true"})), "jobParams.suspend"),
        (params(json!({"release": "emr 7"})), "jobParams.release"),
        (params(json!({"virtualClusterId": "vc/1"})), "jobParams.virtualClusterId"),
        (params(json!({"sparkEntryPoint": "s3://acme-code/"})), "jobParams.sparkEntryPoint"),
        (
            params(json!({"passOutputUri": true, "sparkEntryPointArgs": ["a", 1]})),
            "jobParams.sparkEntryPointArgs[1]",
        ),
        (
            params(json!({"passOutputUri": true, "sparkEntryPointArgs": ["a", " "]})),
            "jobParams.sparkEntryPointArgs[1]",
        ),
        (params(json!({"sparkConf": {"a": ["b"]}})), "jobParams.sparkConf[a]"),
    ] {
        let mut job = running.clone();
        job.edit(spec);
        assert_eq!(job.findings(), [format!("Block invalid-field spec.{field}")]);
        assert_eq!((job.fatal(), job.condition("Valid"), job.phase()), (None, "False", "Running"));
        assert_eq!(job.specs(), running.specs(), "{field}");
        assert_eq!(job.status()["roleArn"], running.status()["roleArn"]);
        assert_eq!(job.status()["outputUri"], running.status()["outputUri"]);
    }
}

#[test]
fn a_held_claim_gets_nothing_new_until_it_is_mended() {
    let mut job = Rig::job(json!({}));
    job.until_emitted("role").edit(broken());
    assert_eq!(job.keys(), ["policy", "role", "s3-bucket"]);
    assert!(!job.is_ready());

    job.edit(json!({"eksOIDC": ISSUER})).start();
    assert_eq!((job.findings().len(), job.condition("Valid")), (0, "True"));
}

#[test]
fn a_held_claim_still_follows_its_job_and_retires_it_but_starts_no_other() {
    let mut job = contrib::running(json!({}));
    job.edit(broken()).end(JobState::Completed);
    assert_eq!(
        (job.phase(), &job.ledger()["runs"][0]["state"]),
        ("Succeeded", &json!("COMPLETED"))
    );
    assert_eq!(job.params(json!({"run": 2})).keys(), PREPARED);
    assert_eq!(job.edit(json!({"eksOIDC": ISSUER})).started(), ["job-run", "job-run-2"]);
}

#[test]
fn what_only_looks_wrong_warns_once_and_the_job_runs() {
    let params = |params| json!({"jobParams": params});
    for (spec, finding, fix) in [
        (
            params(json!({"sparkEntryPoint": "s3://us-west-2.elasticmapreduce/a/b.py"})),
            "entry-point-region spec.jobParams.sparkEntryPoint",
            "`s3://eu-west-1.elasticmapreduce/a/b.py`",
        ),
        (json!({"awsAccountID": "1234567"}), "placeholder spec.awsAccountID", "12 digits"),
        (json!({"eksOIDC": "oidc.example.org/id/XXXX"}), "placeholder spec.eksOIDC", "real value"),
        (
            params(json!({"virtualClusterId": "XXXXXXXX"})),
            "placeholder spec.jobParams.virtualClusterId",
            "real value",
        ),
        (
            params(
                json!({"passOutputUri": true, "sparkEntryPointArgs": ["--in", "s3://acme-lake/orders"]}),
            ),
            "ungranted-argument spec.jobParams.sparkEntryPointArgs[1]",
            "access",
        ),
        (
            params(json!({"sparkSubmitParameters": "--conf spark.executors.instances=2"})),
            "spark-conf spec.jobParams.sparkSubmitParameters",
            "`spark.executor.instances`",
        ),
        (
            params(json!({"sparkConf": {"spark.executor.core": 2}})),
            "spark-conf spec.jobParams.sparkConf[spark.executor.core]",
            "`spark.executor.cores`",
        ),
        (
            json!({"resourceConfig": {"name": "mine"}}),
            "ignored-field spec.resourceConfig.name",
            "remove it",
        ),
    ] {
        let job = Rig::running(spec);
        assert_eq!(job.findings(), [format!("Warn {finding}")]);
        assert_eq!(job.condition("Valid"), "True");
        assert_says(job.message("Valid"), fix);
        assert_eq!(job.events(Severity::Warning).len(), 1, "{finding}");
    }
}

#[test]
fn a_plain_password_is_named_by_its_key_alone() {
    let defaults = json!({"a.ConnectionPassword": "hunter2"});
    for (params, key) in [
        (json!({"sparkConf": {"bind_password": "hunter2"}}), "bind_password"),
        (json!({"sparkSubmitParameters": "--conf db.url=jdbc:a?password=hunter2"}), "db.url"),
        (
            json!({"passOutputUri": true, "sparkEntryPointArgs": ["--password", "hunter2"]}),
            "--password",
        ),
        (json!({"sparkEntryPoint": "https://me:hunter2@example.org/XXXX.py"}), "the URL"),
        (
            json!({"configurationOverrides": [{"classification": "spark-defaults", "properties": defaults}]}),
            "a.ConnectionPassword",
        ),
    ] {
        let job = Rig::running(json!({"jobParams": params}));
        assert_says(&job.findings().join("\n"), "Warn plain-password");
        assert_says(job.message("Valid"), key);
        assert!(!job.shown().contains("hunter2"), "{}", job.message("Valid"));
    }
}

#[test]
fn a_secret_in_a_malformed_value_is_not_repeated_either() {
    let uri = "s3a://AKIAEXAMPLE:hunter2/x@acme-lake/a.py";
    let running = Rig::running(json!({}));
    for spec in [
        json!({"outputUri": uri}),
        json!({"access": {"read": [uri]}}),
        json!({"jobParams": {"sparkEntryPoint": uri}}),
        json!({"jobParams": {"passOutputUri": true, "sparkEntryPointArgs": [uri]}}),
        json!({"jobParams": {"sparkSubmitParameters": format!("--jars {uri}")}}),
        json!({"jobParams": {"sparkConf": {"db.password=hunter2": ""}}}),
        json!({"jobParams": {"sparkConf": {"db.password\thunter2": ""}}}),
    ] {
        let mut job = running.clone();
        assert_ne!(job.edit(spec).findings(), NOTHING);
        assert!(!job.shown().contains("hunter2"), "{}", job.message("Valid"));
    }
}

#[test]
fn the_platform_sets_the_level_of_a_check_that_is_not_fixed() {
    let sample = json!({"jobParams": {"sparkEntryPoint": "s3://us-west-2.elasticmapreduce/a.py"}});
    let at = |level| json!({"guardrails": {"checks": {"entry-point-region": level}}});
    assert_eq!(Rig::job(sample.clone()).settings(at("Ignore")).start().findings(), NOTHING);
    assert_says(Rig::job(sample).settings(at("Block")).fatal().unwrap(), "sparkEntryPoint");

    for check in ["invalid-field", "boundary", "not-allowed", "restore-incomplete"] {
        let mut job = Rig::job(json!({}));
        job.settings(json!({"guardrails": {"checks": {check: "Warn"}}}));
        assert_says(&job.findings()[0], &format!("settings.guardrails.checks.{check}"));
        assert_eq!((job.keys().len(), job.condition("Valid")), (0, "False"));
    }
}

#[test]
fn a_flood_of_findings_is_cut_short_with_the_blocking_ones_first() {
    let mut job = Rig::running(json!({}));
    let conf: Value = (0..500).map(|n| (format!("db{n}.password"), "x")).collect();
    job.edit(json!({"outputUri": "?", "jobParams": {"sparkConf": conf}}));
    assert_eq!(job.findings().len(), 100);
    assert_eq!(job.findings()[0], "Block invalid-field spec.outputUri");
    assert!(job.message("Valid").len() < 32_768, "Kubernetes refuses a longer message");
}

#[test]
fn conditions_go_to_the_claim_too_and_read_as_sentences() {
    let mut waiting = Rig::job(broken());
    waiting.reconcile();
    for job in [waiting, Rig::job(json!({})), Rig::ended(JobState::Failed)] {
        for condition in respond(&job.request()).conditions {
            assert_eq!(condition.target(), proto::Target::CompositeAndClaim);
            assert!(!condition.message().starts_with(char::is_lowercase), "{condition:?}");
        }
    }
}
