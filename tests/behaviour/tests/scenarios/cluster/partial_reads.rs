//! A Stack that says less than the truth, or is not gone when it is dropped.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

const EXPIRED: &str = "operation error STS: GetCallerIdentity, https response error StatusCode: 403, \
                       api error ExpiredToken: The security token included in the request is expired";

fn is_deleted(claim: &Rig, key: &str) -> bool {
    claim.world.resource(key).is_none_or(|it| it["metadata"].get("deletionTimestamp").is_some())
}

#[test]
fn a_missing_output_does_not_erase_the_serving_cluster() {
    for is_protected in [false, true] {
        let mut claim = Rig::launched(json!({"terminationProtection": is_protected}));
        let serving = claim.status()["cluster"].clone();
        claim.slow("cluster-2").edit(json!({"launch": 2}));
        claim.edit_by_hand("cluster-1", json!({"status": {"atProvider": {"outputs": null}}}));
        (0..5).for_each(|_| _ = claim.reconcile());
        assert!(!is_deleted(&claim, "cluster-1"));
        assert_eq!(claim.status()["cluster"], serving);
    }
}

#[test]
fn the_serving_launch_stays_in_the_ledger_however_many_fail_after_it() {
    let mut claim = Rig::launched(json!({}));
    let id = claim.status()["cluster"]["id"].clone();
    for launch in 2..=7 {
        claim.world.aws.rollbacks.insert(format!("cluster-{launch}"), "no capacity".into());
        claim.edit(json!({"launch": launch}));
    }
    let launches =
        Vec::from_iter(claim.status().list(&["launches"]).iter().map(|it| &it["launch"]));
    assert_eq!(json!(launches), json!([1, 3, 4, 5, 6, 7]));

    claim.world.drop_status(&Target::Resource("cluster-1".into()));
    claim.world.aws.refusals.insert("cluster-1".into(), Refusal::Everything("Throttling".into()));
    assert!(!is_deleted(claim.settle(), "cluster-1"));
    assert_eq!(claim.status()["cluster"]["id"], id);

    claim.stop_refusing().edit(json!({"launch": 8}));
    assert_eq!((claim.stacks(), claim.status().list(&["launches"]).len()), (vec!["cluster-8"], 5));
}

#[test]
fn a_pause_or_an_expired_token_is_no_failure_of_the_cluster() {
    type Trouble = fn(&mut Rig, &str);
    let troubles: [(Trouble, &str); 3] = [
        (|claim, key| claim.world.pause(key, true), "paused-resource"),
        (
            |claim, key| {
                _ = claim.world.aws.refusals.insert(key.into(), Refusal::Everything(EXPIRED.into()))
            },
            "provider-error",
        ),
        (
            |claim, key| {
                _ = claim.world.aws.refusals.insert(key.into(), Refusal::Writes(EXPIRED.into()))
            },
            "provider-error",
        ),
    ];
    for (trouble, check) in troubles {
        let mut up = Rig::launched(json!({}));
        trouble(&mut up, "cluster-1");
        up.edit(json!({"stepConcurrency": 2}));
        let mut starting = Rig::prepared();
        trouble(starting.until_emitted("cluster-1"), "cluster-1");
        let mut with_step = Rig::launched(json!({})).patched(steps(&["a"]));
        trouble(with_step.until_emitted("step-1-a"), "step-1-a");

        for (mut claim, phase, key) in [
            (up, "Launched", "cluster-1"),
            (starting, "Provisioning", "cluster-1"),
            (with_step, "Launched", "step-1-a"),
        ] {
            claim.settle();
            assert_eq!((claim.phase(), claim.reason("Applied")), (phase, "Pending"));
            assert_eq!(claim.findings(), [format!("Warn {check} resources[{key}]")]);
            assert!(
                !claim.shown().contains("spec.launch") && !claim.shown().contains("may have run")
            );
            claim.pause(key, false).stop_refusing();
            assert_eq!((claim.phase(), claim.reason("Applied")), ("Launched", "Applied"));
        }
    }
}

#[test]
fn a_cluster_is_terminating_until_its_stack_is_gone() {
    let mut claim = Rig::launched(json!({}));
    claim.pause("cluster-1", true).edit(json!({"suspend": true}));
    assert_eq!((claim.phase(), claim.deleting()), ("Terminating", vec!["cluster-1"]));
    assert_says(claim.message("Provisioned"), "Stack `cluster-1` is paused");

    claim.refuse("cluster-1", "AccessDenied: no DeleteStack").pause("cluster-1", false);
    assert_eq!((claim.phase(), claim.reason("Applied")), ("Terminating", "Pending"));
    assert_says(claim.message("Provisioned"), "no DeleteStack");

    claim.stop_refusing();
    assert_eq!((claim.phase(), claim.in_aws("cluster-1").is_none()), ("Suspended", true));
}

#[test]
fn a_replaced_cluster_that_cannot_be_deleted_is_not_forgotten() {
    let mut claim = Rig::launched(json!({}));
    claim.refuse("cluster-1", "AccessDenied: no DeleteStack").edit(json!({"launch": 2}));
    assert_eq!((claim.phase(), claim.condition("Provisioned")), ("Launched", "False"));
    assert_eq!(claim.findings(), ["Warn provider-error resources[cluster-1]"]);
}

#[test]
fn the_deletion_policy_reaches_a_launch_that_takes_no_other_edit() {
    let mut claim = Rig::launched(json!({}));
    claim.slow("cluster-2").edit(json!({"launch": 2}));
    claim.edit(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
    for key in ["cluster-1", "cluster-2"] {
        assert_eq!(claim.resource(key)["spec"]["deletionPolicy"], "Orphan", "{key}");
    }
    assert!(claim.end_slow_calls().in_aws("cluster-1").is_none());
}

#[test]
fn a_restore_that_keeps_the_status_waits_for_the_stack() {
    let mut claim = Rig::launched(steps(&["a"]));
    let (before, mut backup) = (claim.calls(), claim.world.back_up_with_status());
    claim.world.restore_composite(&backup);
    for key in backup.keys().iter().rev() {
        assert_says(claim.settle().fatal().unwrap(), "restore-incomplete");
        claim.world.restore_resource(&mut backup, key);
    }
    assert_eq!(claim.settle().phase(), "Launched");
    assert_eq!(claim.calls(), before);
}

#[test]
fn a_later_releases_phase_and_fields_are_borne() {
    let mut claim = Rig::launched(steps(&["a"]));
    for list in ["launches", "steps"] {
        let mut ledger = claim.cluster_ledger(list);
        ledger[list][0]["endedAt"] = "noon".into();
        let annotations = json!({format!("emr.fn.crossplane.io/{list}"): ledger.to_string()});
        claim.edit_by_hand(LEDGER_KEY, json!({"metadata": {"annotations": annotations}}));
    }
    claim.world.edit_by_hand(&Target::Composite, |it| it["status"]["phase"] = "Idle".into());
    assert_eq!(claim.edit(json!({"suspend": true})).phase(), "Suspended");
    for list in ["launches", "steps"] {
        assert_eq!(claim.cluster_ledger(list)[list][0]["endedAt"], "noon");
    }
}

#[test]
fn a_protected_launch_that_never_reaches_aws_can_be_ended_or_replaced() {
    for refusal in [Refusal::Writes(EXPIRED.into()), Refusal::Everything(EXPIRED.into())] {
        let mut stuck = Rig::prepared().patched(json!({"terminationProtection": true}));
        stuck.world.aws.refusals.insert("cluster-1".into(), refusal);
        assert_eq!(stuck.settle().clone().edit(json!({"suspend": true})).phase(), "Suspended");
        assert_eq!(stuck.edit(json!({"launch": 2})).status()["cluster"]["launch"], 2);
        assert_eq!((stuck.phase(), stuck.stacks()), ("Launched", vec!["cluster-2"]));
    }
}

#[test]
fn a_resource_that_was_added_to_the_template_by_hand_is_taken_out_or_else_named() {
    let before = Rig::launched(json!({}));
    let mut template = before.template("cluster-1");
    template["Resources"]["Door"] = json!({"Type": "AWS::S3::BucketPolicy"});
    let body = json!({"templateBody": template.to_string()});

    let mut claim = before.clone();
    claim.edit_by_hand("cluster-1", json!({"spec": {"forProvider": body}}));
    assert_eq!(claim.settle().template("cluster-1"), before.template("cluster-1"));

    let deployed = json!({"spec": {"forProvider": body}, "status": {"atProvider": body}});
    claim.edit_by_hand("cluster-1", deployed).reconcile();
    assert_eq!(claim.findings(), ["Warn cluster-edited resources[cluster-1]"]);
}
