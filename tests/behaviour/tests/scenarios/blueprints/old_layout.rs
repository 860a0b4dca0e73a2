//! A job that upstream composed, with its role and policies in nested composites.

use function_emr_behaviour::claims::blueprint::Blueprint::{Job, OldJob};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

const ROLE: &str = "irsa-role-only/iam-role";
const ENTRY_POINT: &str = "read-policy-entrypoint/read-policy";
const DOCUMENTS: [&str; 4] =
    [ROLE, ENTRY_POINT, "read-policy/read-policy", "write-policy/write-policy"];

fn starts(rig: &Rig) -> usize {
    rig.world.aws.accepted("StartJobRun").count()
}

fn finished(family: &'static str) -> Rig {
    let mut rig = Rig::settled(OldJob, family);
    rig.world.aws.end_jobs(JobState::Completed);
    rig.settle_running();
    rig
}

#[test]
fn switching_keeps_every_object_every_document_and_the_job() {
    for family in FAMILIES {
        let (before, rig) = (Rig::blueprint(OldJob, family), Rig::settled(OldJob, family));
        assert_eq!(
            (rig.status_text("phase"), rig.world.composite().is("Ready")),
            ("Running", true)
        );
        assert_eq!((rig.identities(), rig.disruptive_calls()), (before.identities(), vec![]));
        assert_eq!(
            DOCUMENTS.map(|key| rig.document(key)),
            DOCUMENTS.map(|key| before.document(key))
        );
        assert_eq!(
            rig.world.resource("job-run").unwrap()["spec"],
            before.world.resource("job-run").unwrap()["spec"]
        );
        assert_eq!(rig.world.aws.attachments, before.world.aws.attachments);
        for field in ["roleArn", "roleName", "bucketName", "accountId"] {
            assert_eq!(rig.status_text(field), before.status_text(field));
        }
    }
}

#[test]
fn a_new_composite_is_flat() {
    for family in FAMILIES {
        assert!(
            Rig::settled(Job, family).world.resources().all(|it| it.group() != "awsblueprints.io")
        );
    }
}

#[test]
fn the_ledger_is_on_the_nested_role_and_outlasts_the_job_run_and_the_status() {
    let mut rig = finished("Contrib");
    let ledger =
        rig.world.resource("irsa-role-only").unwrap().annotation("emr.fn.crossplane.io/runs");
    assert!(ledger.contains("000000031upstream01") && ledger.contains("COMPLETED"), "{ledger}");

    assert!(rig.world.resource("job-run").is_none());
    rig.world.drop_status(&Target::Composite);
    assert_eq!(
        (rig.settle_running().status_text("phase").to_owned(), starts(&rig)),
        ("Succeeded".into(), 0)
    );
}

#[test]
fn an_ended_job_run_is_retired_unless_the_platform_keeps_it() {
    let without_mode = json!({"allow": [{"namespaces": ["sales"], "s3": ["*"]}]});
    for (settings, stays) in [
        (json!({"guardrails": {"unrestricted": true}}), false),
        (json!({}), false),
        (json!({"guardrails": without_mode}), false),
        (json!({"guardrails": without_mode, "finishedRuns": "Keep"}), true),
    ] {
        let mut rig = Rig::settled(OldJob, "Contrib");
        rig.world.set_settings(Some(&settings));
        rig.world.aws.end_jobs(JobState::Completed);
        assert_eq!(rig.settle_running().world.resource("job-run").is_some(), stays, "{settings}");
        assert_eq!((rig.status_text("phase"), rig.disruptive_calls()), ("Succeeded", vec![]));
    }
}

#[test]
fn the_boundary_and_tags_go_through_the_nested_specs() {
    let mut rig = Rig::blueprint(OldJob, "Contrib");
    rig.set_guardrails(json!({"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"Owner": "platform"}}));
    let expected = json!({"Owner": "platform", "team": "sales"});
    let nested = &rig.reconcile().outcome.resources["irsa-role-only"]["spec"];
    assert_eq!(
        (tags(&nested["resourceConfig"]), &nested["permissionsBoundaryArn"]),
        (expected.clone(), &json!(BOUNDARY))
    );

    let role = rig.settle_running().for_provider(ROLE);
    assert_eq!((&role["permissionsBoundary"], &role["path"]), (&json!(BOUNDARY), &json!("/")));
    for key in DOCUMENTS.into_iter().chain(["s3-bucket"]) {
        assert_eq!(tags(rig.for_provider(key)), expected, "{key}");
    }
    assert_eq!((rig.problems(), rig.disruptive_calls()), (vec![], vec![]));
}

#[test]
fn access_is_unsupported_and_costs_nothing() {
    let mut rig = Rig::settled(OldJob, "Contrib");
    assert!(rig.patch(json!({"access": {"read": ["s3://lake/"]}})).reconcile().writes.is_empty());
    assert_eq!(rig.problems(), ["unsupported-field spec.access"]);
}

#[test]
fn the_job_checks_against_allow_what_its_nested_composites_skip() {
    let allow = json!({"allow": [{
        "namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://sales-jobs", "s3://libs/sales/"],
        "eksOIDCs": ["*"], "virtualClusterIds": ["*"],
    }]});
    let mut rig = Rig::blueprint(OldJob, "Contrib");
    rig.set_guardrails(allow).settle_running().world.aws.end_jobs(JobState::Completed);
    assert_eq!(rig.settle_running().problems(), [""; 0]);

    // The nested policy is for the entry point's whole bucket, so a folder of it is not enough.
    for script in ["s3://hr-payroll/job.py", "s3://libs/sales/job.py"] {
        let mut rig = rig.clone();
        rig.patch(json!({"jobParams": {"run": 2, "sparkEntryPoint": script}})).settle_running();
        assert_eq!(rig.problems(), ["not-allowed spec.jobParams.sparkEntryPoint"], "{script}");
        assert!(rig.document(ENTRY_POINT).contains("sales-jobs") && starts(&rig) == 0);
    }
}

#[test]
fn a_running_job_keeps_its_entry_point_and_the_next_waits_for_the_new_one() {
    let mut rig = Rig::settled(OldJob, "Contrib");
    rig.patch(json!({"jobParams": {"run": 2, "sparkEntryPoint": "s3://new-jobs/job.py"}}))
        .settle_running();
    assert!(rig.document(ENTRY_POINT).contains("sales-jobs") && starts(&rig) == 0);

    rig.world.aws.end_jobs(JobState::Completed);
    for _ in 0..4 {
        rig.world.provide_all();
        rig.reconcile();
    }
    assert_eq!(starts(&rig), 0, "the nested composite has not been reconciled");
    assert_eq!(starts(rig.settle_running()), 1);
    let actions: Vec<_> = rig.world.aws.calls.iter().map(|call| call.action).collect();
    assert!(actions.ends_with(&["CreatePolicyVersion", "StartJobRun"]), "{actions:?}");
}

#[test]
fn a_restore_in_any_order_makes_and_starts_nothing() {
    for family in FAMILIES {
        let settled = finished(family);
        let keys = settled.world.back_up().keys();
        for first in (0..keys.len()).step_by(3) {
            let (mut rig, mut backup) = (settled.clone(), settled.world.back_up());
            rig.world.restore_composite(&backup);
            for key in keys.iter().cycle().skip(first).take(keys.len()) {
                rig.world.restore_resource(&mut backup, key);
                rig.world.settle(&mut call).unwrap();
            }
            let context = format!("{family}, from {}", keys[first]);
            assert_eq!(
                (rig.identities(), rig.disruptive_calls()),
                (settled.identities(), vec![]),
                "{context}"
            );
            assert_eq!(rig.status_text("phase"), "Succeeded", "{context}");
        }
    }
}

#[test]
fn upstreams_bucket_keeps_its_acls() {
    let rig = Rig::settled(OldJob, "Contrib");
    let bucket = rig.for_provider("s3-bucket");
    assert_eq!((&bucket["acl"], &bucket["objectOwnership"]), (&json!("private"), &Value::Null));
}

#[test]
fn the_roles_account_wins_over_the_platforms_default() {
    let mut rig = finished("Contrib");
    let trust = rig.document(ROLE).to_owned();
    rig.world.set_settings(Some(&json!({"defaults": {"awsAccountID": "999988887777"}, "guardrails": {"unrestricted": true}})));
    assert_eq!(rig.settle_running().document(ROLE), trust);
}

#[test]
fn the_next_run_waits_until_the_role_has_a_new_boundary() {
    let mut rig = finished("Contrib");
    rig.world.aws.refusals.insert("iam-role".into(), Refusal::Writes("AccessDenied".into()));
    rig.set_guardrails(json!({"permissionsBoundaryArn": BOUNDARY}));
    assert_eq!(starts(rig.patch(json!({"jobParams": {"run": 2}})).settle_running()), 0);
    rig.world.aws.refusals.clear();
    assert_eq!(starts(rig.settle_running()), 1);
}
