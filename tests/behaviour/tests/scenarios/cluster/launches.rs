//! Launching, failing, replacing and ending a cluster.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn up() -> Rig {
    Rig::prepared().launch()
}

#[test]
fn the_cluster_waits_for_each_other_resource_in_silence() {
    let prepared = Rig::prepared();
    assert_eq!(prepared.keys().len(), 12);
    for key in prepared.keys() {
        let mut claim = prepared.clone();
        claim.world.drop_status(&Target::Resource(key.into()));
        assert!(claim.reconcile().outcome.events.is_empty(), "{key}");
        assert_eq!(
            (claim.stacks().len(), claim.phase(), claim.is_ready()),
            (0, "Provisioning", false),
            "{key}"
        );
        assert_says(claim.message("Provisioned"), key);
    }
}

#[test]
fn ready_means_launched() {
    let mut claim = Rig::prepared();
    claim.slow("cluster-1").settle();
    assert_eq!((claim.phase(), claim.is_ready()), ("Provisioning", false));
    assert!(claim.end_slow_calls().is_ready());
}

#[test]
fn a_launched_claim_shows_its_cluster_and_says_so_once() {
    let mut claim = Rig::launched(json!({}));
    let outputs = claim.in_aws("cluster-1").unwrap().outputs.clone();
    let (id, dns) = (&outputs["ClusterId"], &outputs["PrimaryDns"]);
    let cluster = json!({"launch": 1, "id": id, "primaryDns": dns, "state": "WAITING"});
    assert_eq!(claim.status()["cluster"], cluster);
    assert_eq!(claim.status()["logUri"], format!("s3://{BASE}/logs/"));
    assert!(
        ["Ready", "Valid", "Provisioned", "Applied"].iter().all(|it| claim.condition(it) == "True")
    );
    assert!(claim.reconcile().is_quiet());
    assert_eq!(
        claim.events(Severity::Normal),
        [format!("Launch 1 is cluster {}.", outputs["ClusterId"])]
    );
    assert_eq!(claim.events(Severity::Warning), NOTHING);
}

#[test]
fn a_rolled_back_stack_is_failed_and_its_error_outlives_the_providers() {
    let mut claim = Rig::prepared().patched(steps(&["a"]));
    claim.roll_back("cluster-1", "The subnet is full").settle();
    assert!(claim.resource("cluster-1").is("Ready"));
    assert_eq!((claim.phase(), claim.is_ready()), ("Failed", false));
    claim.world.drop_status(&Target::Composite);
    assert_says(claim.settle().status().text(&["cluster", "error"]), "The subnet is full");
    assert_says(claim.message("Provisioned"), "Set `spec.launch` to 2");
    assert_eq!(claim.calls(), ["Create cluster-1"]);
}

#[test]
fn no_later_error_hides_why_a_stack_was_rolled_back() {
    let mut claim = Rig::prepared();
    claim.roll_back("cluster-1", "The subnet is full").settle();
    claim.world.aws.refusals.insert("cluster-1".into(), Refusal::Everything("Throttling".into()));
    claim.settle().stop_refusing().settings(json!({"guardrails": {"tags": {"Owner": "platform"}}}));
    assert_says(claim.status().text(&["cluster", "error"]), "The subnet is full");
}

#[test]
fn a_rollback_whose_error_was_missed_is_failed_too() {
    let mut claim = Rig::prepared();
    claim.world.aws.rollbacks.insert("cluster-1".into(), "unseen".into());
    assert_eq!(claim.settle().phase(), "Failed");
    assert_says(claim.status().text(&["cluster", "error"]), "rolled the stack back");
}

#[test]
fn a_late_id_wins_over_an_error() {
    let mut claim = Rig::prepared();
    assert_eq!(claim.refuse("cluster-1", "AccessDenied").phase(), "Failed");
    assert_eq!(claim.stop_refusing().phase(), "Launched");
    assert_eq!(claim.status()["cluster"].get("error"), None);
}

#[test]
fn what_the_account_lacks_is_named() {
    for (error, fix) in [
        (
            "no permission to create the service-linked role for EC2 Spot Instances",
            "`aws iam create-service-linked-role",
        ),
        (
            "Service role a has insufficient EC2 permissions",
            "the VPC, the subnets and the security groups",
        ),
    ] {
        assert_says(Rig::prepared().roll_back("cluster-1", error).message("Provisioned"), fix);
    }
}

#[test]
fn a_higher_launch_retries_a_failed_one() {
    let mut claim = Rig::prepared();
    claim.roll_back("cluster-1", "no capacity").settle().edit(json!({"launch": 2}));
    assert_eq!((claim.phase(), claim.stacks()), ("Launched", vec!["cluster-2"]));
    assert_eq!(claim.world.aws.stacks.len(), 1);
}

#[test]
fn the_old_cluster_serves_until_the_new_one_has_its_id() {
    let mut claim = up();
    let old = claim.status()["cluster"].clone();
    claim.slow("cluster-2").edit(json!({"launch": 2}));
    assert_eq!((claim.phase(), claim.is_ready()), ("Replacing", false));
    assert_eq!((&claim.status()["cluster"], claim.stacks().len()), (&old, 2));
    assert_eq!(
        claim.end_slow_calls().calls(),
        ["Create cluster-1", "Create cluster-2", "Delete cluster-1"]
    );
    assert_eq!(claim.status()["cluster"]["launch"], 2);
    assert_eq!(claim.status()["launches"][0]["ended"], "Replaced");
}

#[test]
fn the_old_cluster_outlives_a_failed_replacement() {
    let mut claim = up().patched(json!({"launch": 2}));
    claim.roll_back("cluster-2", "no capacity").settle();
    assert_eq!((claim.phase(), claim.stacks().len()), ("Failed", 2));
    assert_eq!(claim.status()["cluster"]["launch"], 1);
    assert_says(claim.status().text(&["cluster", "error"]), "no capacity");
    claim.slow("cluster-3").edit(json!({"launch": 3}));
    assert_eq!(claim.stacks(), ["cluster-1", "cluster-3"]);
    assert_eq!(claim.end_slow_calls().stacks(), ["cluster-3"]);
}

#[test]
fn suspend_ends_the_cluster_whatever_the_deletion_policy_and_spends_its_number() {
    let orphan = json!({"resourceConfig": {"deletionPolicy": "Orphan"}});
    let mut claim = Rig::launched(and(orphan, steps(&["a"])));
    assert_eq!(claim.resource("cluster-1")["spec"]["deletionPolicy"], "Orphan");
    claim.edit(json!({"suspend": true}));
    assert_eq!((claim.phase(), claim.is_ready()), ("Suspended", false));
    assert_eq!((claim.world.aws.stacks.len(), claim.keys()), (0, Rig::prepared().keys()));

    assert_eq!(claim.edit(json!({"suspend": false})).stacks(), NOTHING);
    assert_says(claim.message("Provisioned"), "Set `spec.launch` to 2");
    assert_eq!(claim.edit(json!({"launch": 2})).stacks(), ["cluster-2"]);
}

#[test]
fn suspend_from_the_start_spends_no_number() {
    let claim = Rig::prepared();
    assert_eq!((claim.phase(), claim.status().get("launches")), ("Suspended", None));
    assert_eq!(claim.launch().stacks(), ["cluster-1"]);
}

#[test]
fn a_claim_that_is_held_can_still_be_suspended() {
    let mut claim = up();
    claim.edit(json!({"suspend": true, "subnetIds": 7}));
    assert_eq!(claim.calls(), ["Create cluster-1", "Delete cluster-1"]);
}

#[test]
fn protection_holds_both_back_until_it_is_lifted_which_may_be_in_the_same_edit() {
    for protected in
        [json!({"terminationProtection": true}), json!({"terminationProtection": null})]
    {
        let before = Rig::prepared().patched(protected).launch();
        for order in [json!({"launch": 2}), json!({"suspend": true})] {
            let mut held = before.clone();
            assert_eq!(
                held.edit(order.clone()).findings(),
                ["Warn cluster-protected spec.terminationProtection"]
            );
            assert_eq!(held.calls(), ["Create cluster-1"]);

            for mut claim in [held, before.clone().patched(order)] {
                claim.slow("cluster-1").edit(json!({"terminationProtection": false}));
                assert_eq!(claim.calls(), ["Create cluster-1", "Update cluster-1"]);
                assert!(claim.end_slow_calls().calls().contains(&"Delete cluster-1".into()));
            }
        }
    }
}

#[test]
fn protection_that_is_on_its_way_to_aws_is_lifted_before_the_delete() {
    let mut claim = up();
    claim.slow("cluster-1").edit(json!({"terminationProtection": true}));
    claim.edit(json!({"terminationProtection": false, "suspend": true})).end_slow_calls();
    assert_eq!(claim.calls().last().unwrap(), "Delete cluster-1");
}

#[test]
fn three_primaries_start_protected_and_false_is_applied_afterwards() {
    let spec = json!({"primary": {"count": 3}, "terminationProtection": false});
    let claim = Rig::prepared().patched(spec).launch();
    assert_eq!(claim.calls(), ["Create cluster-1", "Update cluster-1"]);
    assert!(!claim.in_aws("cluster-1").unwrap().is_protected);
}

#[test]
fn a_stack_deleted_in_aws_is_made_again_without_its_steps() {
    let mut claim = Rig::prepared().patched(steps(&["a"])).launch();
    let old = claim.status()["cluster"]["id"].clone();
    claim.delete_in_aws("cluster-1").delete_in_aws("step-1-a").settle();
    assert_eq!(claim.calls(), ["Create cluster-1", "Create step-1-a", "Create cluster-1"]);
    assert_eq!(
        claim.status()["cluster"]["id"],
        claim.in_aws("cluster-1").unwrap().outputs["ClusterId"]
    );
    assert_ne!(claim.status()["cluster"]["id"], old);

    claim.world.aws.rollbacks.insert("cluster-1".into(), "no capacity".into());
    assert_eq!(claim.delete_in_aws("cluster-1").settle().phase(), "Failed");
}

#[test]
fn a_stack_deleted_in_kubernetes_is_not_made_again() {
    for is_seen_going in [true, false] {
        let mut claim = up();
        claim.world.delete_by_hand("cluster-1");
        if !is_seen_going {
            claim.world.provide_all();
        }
        assert_eq!(claim.settle().calls(), ["Create cluster-1", "Delete cluster-1"]);
        assert_eq!((claim.phase(), claim.is_ready()), ("Failed", false));
    }
}

#[test]
fn five_launches_are_listed_and_every_lower_number_stays_spent() {
    let mut claim = up();
    (2..=7).for_each(|launch| _ = claim.edit(json!({"launch": launch})));
    let listed: Value =
        claim.status().list(&["launches"]).iter().map(|it| it["launch"].clone()).collect();
    assert_eq!(listed, json!([3, 4, 5, 6, 7]));
    let calls = claim.calls();
    assert_eq!(
        claim.edit(and(steps(&["a"]), json!({"launch": 1, "core": {"count": 5}}))).calls(),
        calls
    );
    assert_eq!(claim.findings(), ["Warn launch-lowered spec.launch"]);
}
