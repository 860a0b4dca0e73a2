//! `specFrom`: where a step finds its spec, and how that is checked.

use super::*;

/// The job `load` with this spec in each kind of place, and what its findings' fields begin with.
fn in_each_place(spec: &Value) -> Vec<(Rig, String)> {
    let from = |source| {
        Step::job("load").with(json!({"specFrom": null})).with(json!({"specFrom": source}))
    };
    let in_composite = |own, path: &str| {
        (Rig::with_steps(own, [from(json!({"fieldPath": path}))]), path.to_owned())
    };
    let in_context = |key, value, source, root: &str| {
        (Rig::with_steps(json!({}), [Step::setting(key, value), from(source)]), root.to_owned())
    };
    vec![
        in_composite(json!({"load": spec}), "spec.load"),
        in_composite(json!({"jobs": {"acme.io/load": spec}}), "spec.jobs[acme.io/load]"),
        in_context(SOURCE, spec.clone(), json!({"contextKey": SOURCE}), "context[acme.io/load]"),
        in_context(
            ENVIRONMENT,
            json!({"jobs": {"load": spec}}),
            json!({"contextKey": ENVIRONMENT, "fieldPath": "jobs.load"}),
            "context[apiextensions.crossplane.io/environment].jobs.load",
        ),
    ]
}

#[test]
fn the_same_spec_makes_the_same_job_wherever_it_stands() {
    let expected = only("SparkJob", job(json!({}))).settle_running().specs();
    for major in MAJORS {
        for (mut rig, root) in in_each_place(&job(json!({}))) {
            rig.world.set_major(major);
            assert_eq!(
                (rig.settle_running().specs(), rig.starts()),
                (expected.clone(), 1),
                "{root}"
            );
        }
    }
}

#[test]
fn a_findings_field_is_where_the_value_stands() {
    let spec =
        job(json!({"access": {"read": ["s3://sales-in/", "s3://hr-payroll/"]}, "timeout": "soon"}));
    for (mut rig, root) in in_each_place(&spec) {
        let expected = [
            format!("Block not-allowed {root}.access.read[1]"),
            format!("Block invalid-field {root}.timeout"),
        ];
        assert_eq!(rig.settle().step("load").findings(), expected);
    }
}

#[test]
fn an_absent_or_null_spec_is_missing_at_its_path() {
    for (mut rig, root) in in_each_place(&Value::Null) {
        assert_eq!(rig.settle().step("load").findings(), [format!("Block missing-spec {root}")]);
        assert_eq!((rig.fatal(), rig.keys(), rig.is_ready()), (None, vec![], false));
    }
    for compose in BLUEPRINTS {
        let mut rig = Rig::with_steps(json!({}), [Step::named("load", compose)]);
        assert_eq!(
            rig.settle().step("load").findings(),
            ["Block missing-spec spec.load"],
            "{compose}"
        );
        assert_eq!((rig.keys(), rig.is_ready()), (vec![], false), "{compose}");
    }
}

#[test]
fn a_spec_that_is_no_object_is_invalid_and_not_missing() {
    for spec in [json!("s3://sales-jobs/a.py"), json!(""), json!([]), json!(false), json!(0)] {
        for (mut rig, root) in in_each_place(&spec) {
            assert_eq!(
                rig.settle().step("load").findings(),
                [format!("Block invalid-field {root}")],
                "{spec}"
            );
        }
    }
}

#[test]
fn an_unknown_field_at_any_depth_blocks_and_the_nearest_is_named() {
    let table = [
        ("SparkJob", json!({"suspended": true}), "suspended", "`suspend`"),
        (
            "SparkJob",
            json!({"schedule": {"cron": "@daily", "timezone": "UTC"}}),
            "schedule.timezone",
            "`timeZone`",
        ),
        (
            "SparkJob",
            json!({"access": {"glue": {"raed": ["sales"]}}}),
            "access.glue.raed",
            "`read`",
        ),
        ("SparkRole", json!({"logs": {"cloudwatch": {}}}), "logs.cloudwatch", "`cloudWatch`"),
        (
            "JobRun",
            json!({"jobParams": {"maxAttempt": 2}}),
            "jobParams.maxAttempt",
            "`maxAttempts`",
        ),
        ("VirtualCluster", json!({"regoin": "eu-west-1"}), "regoin", "`region`"),
        ("IRSA", json!({"policyArn": []}), "policyArn", "`policyArns`"),
        ("IRSARoleOnly", json!({"eksOidc": ISSUER}), "eksOidc", "`eksOIDC`"),
        ("S3ReadPolicy", json!({"rolename": "a"}), "rolename", "`roleName`"),
        ("S3WritePolicy", json!({"resourceConfig": {"tag": []}}), "resourceConfig.tag", "`tags`"),
        (
            "Bucket",
            json!({"resourceConfig": {"tags": [{"key": "a", "value": "b", "valu": "c"}]}}),
            "resourceConfig.tags[0].valu",
            "`value`",
        ),
        ("Cluster", json!({"core": {"cuont": 3}}), "core.cuont", "`count`"),
        (
            "Cluster",
            json!({"steps": [{"name": "a", "args": ["b"], "arg": []}]}),
            "steps[0].arg",
            "`args`",
        ),
    ];
    for (compose, change, field, nearest) in table {
        let mut rig = only(compose, change);
        let load = rig.settle().step("load");
        assert_eq!(load.findings(), [format!("Block invalid-field spec.load.{field}")]);
        assert_says(load.message("Valid"), nearest);
        assert_eq!(load.keys(), NOTHING, "{field}");
    }
}

#[test]
fn the_keys_of_a_free_map_are_not_unknown_fields() {
    let overrides =
        json!([{"classification": "spark-defaults", "properties": {"spark.acme.b": "2"}}]);
    let spec = json!({"tags": {"Team": "a"}, "sparkConf": {"spark.acme.a": 1}, "configurationOverrides": overrides});
    let mut rig = only("SparkJob", spec);
    assert_eq!((rig.settle().step("load").findings(), rig.starts()), (vec![], 1));
}

#[test]
fn a_spec_cannot_choose_its_namespace_as_crossplanes_own_fields_do() {
    let spec = job(json!({"claimRef": {"namespace": "hr"}, "entryPoint": "s3://hr-jobs/a.py"}));
    for (mut rig, root) in in_each_place(&spec) {
        let findings = rig.settle().step("load").findings();
        assert!(findings.contains(&format!("Block invalid-field {root}.claimRef")), "{findings:?}");
        assert_eq!(rig.keys(), NOTHING);
    }
}

#[test]
fn the_composites_own_spec_is_not_read_beside_it() {
    let own = json!({"suspend": true, "run": 7, "entryPoint": 7, "roleRef": {"name": "a"}, "resourceConfig": 7, "jobParams": {"suspend": true}, "terminationProtection": true, "schedule": "nightly"});
    for compose in BLUEPRINTS {
        let (mut plain, mut crowded) =
            (only(compose, json!({})), only(compose, json!({})).patched(&own));
        assert_eq!(crowded.settle_running().specs(), plain.settle_running().specs(), "{compose}");
        assert_eq!(crowded.step("load").findings(), NOTHING, "{compose}");
    }
}

#[test]
fn an_unnamed_step_takes_a_source_too() {
    let mut rig = only("SparkJob", json!({}));
    rig.put_step(0, Step::job("load").with(json!({"name": null})));
    assert_eq!(rig.start().resource("run-1").name(), format!("{BASE}-run1"));
    rig.edit(json!({"load": {"args": ["b"]}}));
    assert_eq!(rig.findings(), ["Warn job-edited spec.load.args"]);
}

#[test]
fn advice_names_other_fields_where_they_stand_too() {
    let mut rig = only("SparkJob", json!({}));
    rig.settle_running().edit(json!({"load": {"args": ["b"]}}));
    assert_says(rig.step("load").message("Valid"), "`spec.load.run`");
}

#[test]
fn a_password_in_a_spec_from_the_context_reaches_no_status_event_or_later_step() {
    let spec = job(json!({"sparkConf": {"spark.db.password": "hunter2"}}));
    let steps = [Step::setting(SOURCE, spec), Step::job("load").reading_context(SOURCE)];
    let mut rig = Rig::with_steps(json!({}), steps);
    rig.refuse("load/run-1", "ValidationException: hunter2 is wrong");
    assert_says(&rig.shown(), "is wrong");
    let mut context = rig.context();
    context.unset(&[SOURCE]);
    assert!(!rig.shown().contains("hunter2") && !context.to_string().contains("hunter2"));
}

#[test]
fn a_value_that_the_xrd_would_refuse_in_a_claim_blocks() {
    let too_high = i64::from(i32::MAX) + 1;
    let backfill =
        |id| hourly(json!({"backfill": {"id": id, "from": "2023-12-01", "to": "2023-12-01"}}));
    let table = [
        ("SparkJob", json!({"run": -1}), "run"),
        ("SparkJob", json!({"run": too_high}), "run"),
        ("SparkJob", json!({"run": 1.5}), "run"),
        ("SparkJob", json!({"run": "2"}), "run"),
        ("SparkJob", json!({"suspend": "true"}), "suspend"),
        ("SparkJob", json!({"maxAttempts": 0}), "maxAttempts"),
        ("SparkJob", json!({"maxAttempts": too_high}), "maxAttempts"),
        (
            "SparkJob",
            json!({"restartPolicy": "OnFailure", "backoffLimit": too_high}),
            "backoffLimit",
        ),
        ("SparkJob", json!({"restartPolicy": "onFailure"}), "restartPolicy"),
        ("SparkJob", backfill(0), "backfill.id"),
        ("SparkJob", backfill(too_high), "backfill.id"),
        ("SparkJob", json!({"schedule": {}}), "schedule.cron"),
        ("JobRun", json!({"jobParams": {"run": 0}}), "jobParams.run"),
        ("JobRun", json!({"jobParams": {"run": too_high}}), "jobParams.run"),
        ("JobRun", json!({"jobParams": {"maxAttempts": 0}}), "jobParams.maxAttempts"),
        (
            "Bucket",
            json!({"resourceConfig": {"deletionPolicy": "orphan"}}),
            "resourceConfig.deletionPolicy",
        ),
        ("Cluster", json!({"launch": 0}), "launch"),
        ("Cluster", json!({"launch": too_high}), "launch"),
    ];
    for (compose, change, field) in table {
        let mut rig = only(compose, change.clone());
        assert_eq!(
            rig.settle().step("load").findings(),
            [format!("Block invalid-field spec.load.{field}")],
            "{change}"
        );
        assert_eq!(rig.keys(), NOTHING, "{change}");
    }
}

#[test]
fn a_request_that_stood_before_the_step_first_had_a_spec_starts_nothing() {
    for is_optional in [false, true] {
        let mut rig =
            Rig::with_steps(json!({}), [Step::job("load").with(json!({"optional": is_optional}))]);
        rig.settle().request_run(Some(&time(0))).at_time(HOUR);
        assert_eq!(rig.edit(json!({"load": job(json!({"run": 0}))})).starts(), 0);
        for back_up in BACKUPS {
            assert_eq!(restored(&rig, back_up, 2 * HOUR).starts(), 0);
        }
        assert_eq!(rig.request_run(Some(&time(HOUR))).step("load").started(), [request_key(HOUR)]);
    }
}
