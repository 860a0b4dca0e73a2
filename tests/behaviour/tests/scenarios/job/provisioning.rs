//! Nothing empty, nothing early and nothing lost, on the way to a running job.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

#[test]
fn each_wave_waits_for_the_one_before() {
    let mut job = Rig::job(json!({}));
    let mut wave = || {
        let writes = job.reconcile().writes.into_iter().filter(|write| write.before.is_none());
        let created: Vec<_> = writes.map(|write| write.key).collect();
        job.world.provide_all();
        created
    };
    assert_eq!(wave(), ["policy", "role", "s3-bucket"]);
    assert_eq!(wave(), ["attachment-policy"]);
    assert_eq!(wave(), ["job-run"]);
    assert!(job.world.aws.calls.iter().all(|call| call.error.is_none()));
}

#[test]
fn the_job_waits_for_each_resource_and_says_which() {
    for slow in PREPARED {
        let mut job = Rig::job(json!({}));
        for _ in 0..20 {
            job.reconcile();
            for key in PREPARED.into_iter().filter(|key| *key != slow) {
                job.world.provide(key);
            }
        }
        assert!(!job.keys().contains(&"job-run"), "{slow}");
        assert_eq!((job.phase(), job.condition("Provisioned")), ("Provisioning", "False"));
        assert_says(job.message("Provisioned"), &format!("`{slow}`"));
        assert_eq!(job.events(Severity::Warning), NOTHING, "waiting is no warning");
        job.start();
    }
}

#[test]
fn without_an_account_the_role_waits_for_the_policy_and_reads_it_there() {
    let mut job = Rig::job(json!({"awsAccountID": null}));
    job.world.aws.account = "012345678901".into();
    job.reconcile();
    assert_eq!(job.keys(), ["policy", "s3-bucket"]);
    job.start();
    let trust = job.for_provider("role").text(&["assumeRolePolicyDocument"]);
    assert_says(trust, "arn:aws:iam::012345678901:oidc-provider/");
    assert_eq!(job.status()["accountId"], "012345678901");
}

#[test]
fn a_status_field_appears_when_its_source_is_ready() {
    for (source, fields) in [
        ("s3-bucket", &["bucketArn", "bucketName", "outputUri"][..]),
        ("role", &["roleArn", "roleName"]),
        ("policy", &["readPolicyArn", "writePolicyArn"]),
    ] {
        let mut job = Rig::job(json!({}));
        job.reconcile();
        for _ in 0..5 {
            job.world.provide(source);
            job.reconcile();
            let published = job.status().entries(&[]).map(|(field, _)| field.as_str());
            let others = ["accountId", "conditions", "phase"];
            let published: Vec<_> = published.filter(|field| !others.contains(field)).collect();
            assert_eq!(published, if job.resource(source).is("Ready") { fields } else { &[] });
        }
        assert!(job.resource(source).is("Ready"));
    }
}

#[test]
fn a_running_job_shows_all_that_was_made() {
    let job = Rig::running(json!({}));
    let mut status = job.status().clone();
    status.unset(&["conditions"]);
    let run = json!({"run": 1, "id": "00000003standin0001", "state": "RUNNING"});
    let policy = format!("arn:aws:iam::{ACCOUNT}:policy/{BASE}");
    let expected = json!({
        "phase": "Running", "job": run, "runs": [run],
        "accountId": ACCOUNT, "virtualClusterId": "vc1",
        "bucketName": BASE, "bucketArn": format!("arn:aws:s3:::{BASE}"),
        "outputUri": format!("s3://{BASE}/job_output"),
        "roleName": BASE, "roleArn": format!("arn:aws:iam::{ACCOUNT}:role/{BASE}"),
        "readPolicyArn": policy, "writePolicyArn": policy,
    });
    assert_eq!(status, expected);
    let conditions = ["Valid", "Provisioned", "Succeeded", "Ready"].map(|it| job.condition(it));
    assert_eq!(conditions, ["True", "True", "Unknown", "True"]);
}

#[test]
fn the_claim_is_never_ready_before_its_job_runs_by_either_measure() {
    let mut job = Rig::job(json!({}));
    job.settle();
    assert_eq!(job.phase(), "Submitted");
    for reconciled in &job.history {
        assert_eq!(reconciled.outcome.ready, Some(false));
        assert!(!reconciled.outcome.unready.is_empty(), "render looks only at the resources");
    }
    assert!(job.start().is_ready());
}

#[test]
fn a_settled_claim_causes_no_write_and_no_event() {
    let warned = json!({"resourceConfig": {"name": "ignored"}});
    let mut held = Rig::running(json!({}));
    held.edit(json!({"eksOIDC": "?"}));
    for mut job in [
        Rig::running(warned),
        Rig::ended(JobState::Completed),
        Rig::ended(JobState::Failed),
        Rig::refused(json!({}), "ValidationException"),
        Rig::job(json!({"jobParams": {"suspend": true}})),
        held,
    ] {
        let reconciled = job.settle().reconcile();
        assert!(reconciled.is_quiet());
        assert_eq!((&reconciled.outcome.events, &reconciled.outcome.fatal), (&Vec::new(), &None));
    }
}

#[test]
fn a_resource_that_loses_its_status_or_turns_unready_changes_nothing() {
    let unready = json!({"conditions": [{"type": "Ready", "status": "False"}]});
    for spec in [json!({}), json!({"awsAccountID": null, "access": {"glue": {"read": ["sales"]}}})]
    {
        let job = Rig::running(spec);
        let before = respond(&job.request());
        let status = |response: &RunFunctionResponse| {
            decode(&response.desired.as_ref().unwrap().composite.as_ref().unwrap().resource)
        };
        for key in job.keys() {
            for change in [&Value::Null, &unready] {
                let after = job.respond_seeing(key, json!({"status": change}));
                assert_eq!(desired(&after), desired(&before), "{key}: {change}");
                assert_eq!(status(&after), status(&before), "{key}: {change}");
                assert_eq!(after.results, [], "{key}: {change}");
            }
        }
    }
}

#[test]
fn keeping_a_resource_copies_nothing_that_the_provider_or_the_server_wrote() {
    let mut job = Rig::running(json!({}));
    job.edit(json!({"eksOIDC": "?"}));
    for (key, manifest) in desired(&respond(&job.request())) {
        let text = manifest.to_string();
        for field in ["external-", "status", "finalizers", "generation", "maxSessionDuration"] {
            assert!(!text.contains(field), "`{key}` has {field}: {text}");
        }
    }
}

#[test]
fn no_manifest_holds_anything_empty() {
    fn is_full(value: &Value) -> bool {
        match value {
            Value::Null => false,
            Value::String(text) => !text.trim().is_empty(),
            Value::Array(items) => !items.is_empty() && items.iter().all(is_full),
            Value::Object(map) => !map.is_empty() && map.values().all(is_full),
            _ => true,
        }
    }
    for blank in [Value::Null, json!(""), json!(" ")] {
        let mut job = Rig::job(json!({
            "resourceConfig": {"tags": [], "providerConfigName": blank},
            "outputUri": blank,
            "jobParams": {"sparkSubmitParameters": blank, "sparkConf": {}, "passOutputUri": false},
        }));
        job.world.edit_spec(|spec| spec["permissionsBoundaryArn"] = blank.clone());
        job.start();
        for manifest in job.history.iter().flat_map(|it| it.outcome.resources.values()) {
            assert!(is_full(manifest), "{manifest}");
            assert!(!manifest.to_string().contains("permissionsBoundary"), "{manifest}");
        }
        job.settings(json!({"guardrails": {"permissionsBoundaryArn": blank}}));
        assert_eq!(job.findings(), ["Block boundary settings.guardrails.permissionsBoundaryArn"]);
    }
}

#[test]
fn the_same_request_gets_the_same_bytes() {
    use prost::Message;
    let conf: Value = (0..20).map(|n| (format!("key{n}"), n)).collect();
    let request = Rig::running(json!({"jobParams": {"sparkConf": conf}})).request().encode_to_vec();
    let response = || call(request.clone().into()).unwrap();
    assert_eq!(response(), response());
}
