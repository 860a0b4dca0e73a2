//! How grants reach AWS, and leave it, around a job's runs.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

fn reading(sources: impl Iterator<Item = usize>, folder: &str) -> Value {
    let read: Vec<_> = sources.map(|n| format!("s3://source-{n:03}/{folder}/")).collect();
    json!({"access": {"read": read}})
}

/// The policy that holds each permission.
fn homes(rig: &Rig) -> BTreeMap<Permission, String> {
    let mut homes = BTreeMap::new();
    for (arn, document) in rig.attached_documents() {
        assert!(document.len() <= 6144, "{arn} has {} characters", document.len());
        assert!(document.is_ascii(), "IAM refuses characters past U+00FF");
        for permission in permissions(document) {
            assert_eq!(homes.insert(permission, arn.to_owned()), None);
        }
    }
    homes
}

#[test]
fn grants_past_iams_limit_fill_further_policies_and_none_is_lost() {
    // Escapes make the last three longer in a document than in the claim.
    for folder in ["t", "tables/orders", "日本語", "a\"b\\c", "$$$$"] {
        let rig = Rig::governed_settled(&reading(0..60, folder), &json!({}));
        let listed = homes(&rig).into_keys().filter(|it| it.prefix.is_some()).count();
        assert_eq!(
            (listed, rig.granted_objects("s3:GetObject").len()),
            (3 * 60, 3 * 60 + 1),
            "{folder}"
        );
        let mut lengths: Vec<_> = rig.attached_documents().values().map(|it| it.len()).collect();
        lengths.sort_unstable();
        assert!(lengths.len() > 1 && lengths[1] > 5900, "{folder}: {lengths:?}");

        let actions: Vec<_> = rig.world.aws.calls.iter().map(|call| call.action).collect();
        assert_eq!(actions.last(), Some(&"StartJobRun"), "the job waits for every attachment");
    }
}

#[test]
fn more_than_iam_can_attach_is_refused_before_anything_is_made() {
    let policies: Vec<_> = (0..10).map(|n| format!("{POLICY}-{n}")).collect();
    let table = [
        (json!({"access": {"policyArns": policies}}), "more than the 10 policies"),
        (reading(0..100, &"x".repeat(200)), "more than the 10 policies"),
        (reading(0..201, "t"), "the limit is 200"),
    ];
    for (spec, words) in table {
        let rig = Rig::governed_settled(&spec, &json!({}));
        assert_eq!(rig.explained_checks(), ["invalid-field spec.access"]);
        assert!(
            rig.explained_findings()[0].message.contains(words),
            "{:?}",
            rig.explained_findings()
        );
        assert!(rig.world.aws.calls.is_empty());
    }
}

#[test]
fn a_grant_never_moves_to_another_policy() {
    let mut rig = Rig::governed_running(&reading(30..80, "t"), &json!({}));
    // Packed afresh, each of these would shift the grants that sort after it.
    for sources in [0..80, 45..80, 10..90] {
        let before = homes(&rig);
        rig.patch(reading(sources.clone().rev(), "t"));
        rig.settle();
        let after = homes(&rig);
        let stayed: Vec<_> = before.iter().filter(|(it, _)| after.contains_key(it)).collect();
        assert!(stayed.len() > 100 && stayed.iter().all(|(it, home)| after[it] == **home));
        assert_eq!(rig.granted_objects("s3:GetObject").len(), 3 * sources.len() + 1);
    }
}

#[test]
fn a_policy_that_empties_is_detached_and_deleted() {
    let mut rig = Rig::governed_running(&reading(0..60, "t"), &json!({}));
    rig.patch(reading(0..0, "t"));
    rig.settle();
    assert_eq!(Vec::from_iter(rig.granted_objects("s3:GetObject")), ["sales-jobs/job.py"]);
    assert_eq!(rig.world.aws.policies.len(), rig.world.aws.attachments.len());
    assert!(
        rig.world.aws.policies.len() <= 2 && rig.world.aws.accepted("DeletePolicy").count() > 0
    );
    assert!(rig.world.aws.calls.iter().all(|call| call.error.is_none()));
}

#[test]
fn a_new_run_waits_until_aws_has_the_changed_grants() {
    let mut rig = Rig::governed_running(&reading(0..1, "t"), &json!({}));
    rig.complete_jobs();
    rig.patch(reading(1..2, "t"));
    rig.patch(json!({"jobParams": {"run": 2}}));
    // The first reconcile writes the document. The second sees it, Ready, and not yet in AWS.
    for _ in 0..2 {
        assert!(!rig.reconcile().outcome.resources.contains_key("job-run-2"));
        assert!(rig.world.resource("policy").unwrap().is("Ready"));
    }
    let waiting = rig.world.composite().condition("Provisioned").text(&["message"]);
    assert!(waiting.contains("`policy`"), "{waiting}");

    rig.world.aws.refusals.insert("policy".into(), Refusal::Writes("LimitExceeded".into()));
    rig.settle();
    assert_eq!(
        (rig.starts(), rig.explained_checks()),
        (1, vec!["provider-error resources[policy]".into()])
    );

    rig.world.aws.refusals.clear();
    rig.settle();
    assert_eq!(rig.starts(), 2);
    assert!(rig.granted_objects("s3:GetObject").contains("source-001/t/*"));
}

#[test]
fn an_active_run_keeps_its_own_files_and_loses_declared_data() {
    let spec = |version: &str| {
        let line = format!("--jars s3://lib/{version}.jar");
        json!({
            "outputUri": format!("s3://out-{version}"),
            "jobParams": {
                "sparkEntryPoint": format!("s3://jobs/{version}.py"),
                "sparkSubmitParameters": line,
                "sparkConf": {"spark.eventLog.dir": format!("s3://logs-{version}")},
            },
            "access": {"read": [format!("s3://data-{version}")]},
        })
    };
    let old = |rig: &Rig, action| -> Vec<_> {
        rig.granted_objects(action).into_iter().filter(|object| object.contains("v1")).collect()
    };
    let mut rig = Rig::governed_running(&spec("v1"), &json!({}));
    rig.patch(spec("v2"));
    rig.patch(json!({"jobParams": {"run": 2}}));
    rig.settle();
    assert_eq!(old(&rig, "s3:GetObject"), ["jobs/v1.py", "lib/v1.jar", "logs-v1/*", "out-v1/*"]);
    assert_eq!(old(&rig, "s3:PutObject"), ["logs-v1/*", "out-v1/*"]);
    assert!(!rig.granted_objects("s3:GetObject").contains("jobs/*"));

    rig.complete_jobs();
    assert_eq!((rig.starts(), old(&rig, "s3:GetObject")), (2, vec![]));
}

#[test]
fn reordering_existing_policies_changes_nothing() {
    let other = "arn:aws:iam::aws:policy/AmazonAthenaFullAccess";
    let mut rig =
        Rig::governed_running(&json!({"access": {"policyArns": [POLICY, other]}}), &json!({}));
    assert_eq!(rig.world.aws.attachments.len(), 3);
    rig.patch(json!({"access": {"policyArns": [other, POLICY, other]}}));
    assert!(rig.reconcile().writes.is_empty());
}

#[test]
fn an_orphaning_attachment_is_set_to_delete_before_it_is_dropped() {
    let spec =
        json!({"resourceConfig": {"deletionPolicy": "Orphan"}, "access": {"policyArns": [POLICY]}});
    let mut rig = Rig::governed_running(&spec, &json!({}));
    rig.patch(json!({"access": {"policyArns": []}}));

    let mut step = || -> Vec<_> {
        let writes = rig.reconcile().writes.into_iter();
        writes.map(|it| it.after.map(|it| it.at(&["spec", "deletionPolicy"]).clone())).collect()
    };
    assert_eq!([step(), step()], [[Some(json!("Delete"))], [None]]);
    rig.settle();
    let attached: BTreeSet<_> = rig.world.aws.attachments.iter().map(|(_, arn)| &**arn).collect();
    assert!(attached.len() == 1 && !attached.contains(POLICY));
}

#[test]
fn a_new_run_waits_until_a_dropped_policy_is_detached() {
    let mut rig = Rig::governed_running(&json!({"access": {"policyArns": [POLICY]}}), &json!({}));
    rig.complete_jobs();
    let is_existing = |it: &&Value| it.text(&["spec", "forProvider", "policyArn"]) == POLICY;
    let key = rig.world.resources().find(is_existing).unwrap().key().to_owned();
    rig.patch(json!({"access": {"policyArns": []}, "jobParams": {"run": 2}}));
    assert!(!rig.reconcile().outcome.resources.contains_key("job-run-2"));
    rig.world.provide(&key);
    rig.settle();
    assert_eq!((rig.starts(), rig.world.aws.attachments.len()), (2, 1));
}
