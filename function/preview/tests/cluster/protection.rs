//! Termination protection must never hold a claim for good.

use crate::harness::*;

fn protected() -> Claim {
    Claim::launched(json!({"terminationProtection": true}))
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
