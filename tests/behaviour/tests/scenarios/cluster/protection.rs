//! Termination protection keeps a cluster whole, and never holds a claim for good.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn protected() -> Rig {
    Rig::launched(json!({"terminationProtection": null}))
}

/// The keys of what deleting the claim would delete in AWS.
fn deleted_with_claim(claim: &Rig) -> Vec<&str> {
    let is_doomed = |key: &&str| claim.resource(key)["spec"]["deletionPolicy"] == "Delete";
    claim.keys().into_iter().filter(is_doomed).collect()
}

#[test]
fn a_claim_that_says_nothing_keeps_its_cluster_through_suspend_and_a_higher_launch() {
    for order in [json!({"suspend": true}), json!({"launch": 2})] {
        let mut claim = protected();
        assert_eq!(claim.edit(order).calls(), ["Create cluster-1"]);
        assert!(claim.in_aws("cluster-1").unwrap().is_protected);
        assert_eq!(claim.findings(), ["Warn cluster-protected spec.terminationProtection"]);
        assert_says(claim.message("Valid"), "HDFS");
    }
}

#[test]
fn at_no_moment_would_deleting_the_claim_take_anything_from_the_cluster() {
    let spec =
        json!({"terminationProtection": null, "resourceConfig": {"deletionPolicy": "Delete"}});
    let mut claim = Rig::cluster(spec);
    claim.reconcile();
    for _ in 0..10 {
        assert_eq!(claim.status()["terminationProtection"], true);
        assert_eq!(deleted_with_claim(&claim), NOTHING);
        claim.world.provide_all();
        claim.reconcile();
    }
    assert_eq!(claim.phase(), "Launched");
    assert_eq!(deleted_with_claim(claim.edit(json!({"subnetIds": 7}))), NOTHING);
}

#[test]
fn deleting_the_claim_ends_the_cluster_once_aws_has_lifted_the_protection() {
    let mut claim = protected();
    claim.slow("cluster-1").edit(json!({"terminationProtection": false}));
    assert_eq!(
        (deleted_with_claim(&claim), &claim.status()["terminationProtection"]),
        (vec![], &json!(true))
    );
    claim.end_slow_calls();
    assert_eq!(deleted_with_claim(&claim), deleted_with_claim(&Rig::launched(json!({}))));
    assert!(
        deleted_with_claim(&claim).contains(&"cluster-1")
            && deleted_with_claim(&claim).contains(&"instance-role")
    );
}

#[test]
fn a_grant_that_the_allow_list_withdraws_goes_from_a_protected_cluster_too() {
    let policy = "arn:aws:iam::111122223333:policy/extra";
    let spec = json!({"terminationProtection": null, "access": {"read": ["s3://lake/"], "policyArns": [policy]}});
    let mut claim = Rig::launched(spec);
    assert!(claim.may_read("lake/*"));
    claim.settings(allow_list());
    assert!(
        !claim.may_read("lake/*") && claim.world.aws.attachments.iter().all(|(_, it)| it != policy)
    );
    assert_eq!(
        (claim.calls(), deleted_with_claim(&claim)),
        (vec!["Create cluster-1".into()], vec![])
    );
}

#[test]
fn it_holds_nothing_back_once_the_cluster_is_known_to_be_gone() {
    let mut failed = Rig::cluster(json!({"terminationProtection": null}));
    failed.roll_back("cluster-1", "no capacity").settle();

    let mut ended = protected();
    let error = "A job flow that is shutting down, terminated, or finished may not be modified.";
    let step = json!({"steps": [{"name": "a", "args": ["load", "--status", "finished"]}]});
    ended = ended.patched(step.clone());
    ended.roll_back("step-1-a", error).settle();
    ended.world.aws.stacks.values_mut().for_each(|stack| stack.is_protected = false);

    for (mut claim, phase) in [(failed, "Failed"), (ended, "Terminated")] {
        assert_eq!((claim.phase(), claim.is_ready()), (phase, false));
        assert!(deleted_with_claim(&claim).contains(&"instance-role"), "{:#}", claim.status());
        claim.edit(and(step.clone(), json!({"launch": 2})));
        assert_eq!((claim.stacks(), claim.findings()), (vec!["cluster-2", "step-2-a"], vec![]));
    }
}

#[test]
fn a_held_claim_can_lift_it_to_suspend_but_not_to_replace() {
    let lift = json!({"terminationProtection": false, "subnetIds": 7});
    let calls = |order| protected().edit(and(lift.clone(), order)).calls();
    assert_eq!(
        calls(json!({"suspend": true})),
        ["Create cluster-1", "Update cluster-1", "Delete cluster-1"]
    );
    assert_eq!(calls(json!({"launch": 2})), ["Create cluster-1"]);
}

#[test]
fn it_is_lifted_without_an_edit_that_aws_refuses() {
    let mut claim = protected();
    claim.world.aws.refusals.insert("cluster-1".into(), Refusal::Writes("no capacity".into()));
    claim.edit(json!({"core": {"count": 500}}));
    claim.edit(json!({"terminationProtection": false, "launch": 2}));
    let instances = &claim.template("cluster-1")["Resources"]["Cluster"]["Properties"]["Instances"];
    assert_eq!(instances["TerminationProtected"], false);
    assert_eq!(instances["CoreInstanceGroup"]["InstanceCount"], 2);
    assert_says(claim.message("Provisioned"), "delete the Stack");

    claim.world.aws.refusals.clear();
    assert_eq!(claim.settle().stacks(), ["cluster-2"]);
}

#[test]
fn a_core_group_keeps_its_size_until_the_claim_gives_another() {
    let mut claim = protected();
    assert_eq!(claim.edit(json!({"core": {"count": null}})).calls(), ["Create cluster-1"]);
    assert_eq!((claim.findings(), claim.reason("Applied")), (vec![], "Applied"));
    claim.edit(json!({"core": {"count": 1}}));
    assert_eq!(claim.deployed("cluster-1")["Instances"]["CoreInstanceGroup"]["InstanceCount"], 1);
}
