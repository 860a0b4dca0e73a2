//! A stack that takes longer than the provider waits, and one that the provider has lost track of.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

const TIMEOUT: &str = "timeout while waiting for state to become 'CREATE_COMPLETE, CREATE_FAILED, \
                       ROLLBACK_COMPLETE' (last state: 'CREATE_IN_PROGRESS', timeout: 30m0s)";

/// Has the stack under `key` go without outputs, as one that is still being created does. The provider
/// reports it Ready only after that many `minutes`, and the function has missed its error.
fn ready_after(claim: &mut Rig, key: &str, minutes: u32) {
    claim.world.aws.rollbacks.insert(key.into(), "unseen".into());
    claim.until_emitted(key).world.provide_all();
    claim.world.edit_by_hand(&Target::Resource(key.into()), |stack| {
        stack.annotate("crossplane.io/external-create-pending", "2026-01-01T10:00:00Z");
        let conditions = stack["status"]["conditions"].as_array_mut().unwrap();
        let ready = conditions.iter_mut().find(|it| it["type"] == "Ready").unwrap();
        ready["lastTransitionTime"] = format!("2026-01-01T10:{minutes}:00Z").into();
    });
    claim.settle();
}

#[test]
fn the_providers_timeout_is_no_failure() {
    let mut claim = Rig::prepared();
    claim.roll_back("cluster-1", TIMEOUT);
    assert_eq!((claim.phase(), claim.status()["cluster"].get("error")), ("Provisioning", None));
    assert_says(claim.message("Provisioned"), "may still be starting");
    assert_says(claim.message("Valid"), "CloudFormation goes on");
    // The provider forgets its error, and reports the stack Ready.
    claim.settle().world.drop_status(&Target::Composite);
    claim.settle();
    assert_eq!((claim.phase(), claim.findings()), ("Provisioning", vec![]));

    let mut claim = Rig::prepared();
    claim.roll_back("cluster-1", &TIMEOUT.replace("CREATE_IN", "ROLLBACK_IN"));
    assert_eq!(claim.phase(), "Failed");
}

#[test]
fn a_stack_without_outputs_has_failed_only_if_the_provider_was_still_waiting() {
    for (minutes, phase) in [(29, "Failed"), (30, "Provisioning")] {
        let mut claim = Rig::prepared();
        ready_after(&mut claim, "cluster-1", minutes);
        assert_eq!(claim.phase(), phase);
    }
}

#[test]
fn a_slow_launch_gets_its_cluster_in_the_end() {
    let mut claim = Rig::prepared();
    ready_after(&mut claim, "cluster-1", 31);
    let stack = claim.world.aws.stacks.values_mut().next().unwrap();
    stack.outputs.insert("ClusterId".into(), "j-LATE".into());
    claim.world.aws.add_cluster("j-LATE");
    claim.settle();
    assert_eq!((claim.phase(), claim.is_ready()), ("Launched", true));
    assert_eq!(claim.events(Severity::Warning), NOTHING);
}

#[test]
fn a_higher_launch_does_not_end_a_slow_one_before_it_is_up_itself() {
    let mut claim = Rig::prepared().patched(json!({"terminationProtection": null}));
    ready_after(&mut claim, "cluster-1", 31);
    claim.slow("cluster-2").edit(json!({"launch": 2}));
    assert_eq!(claim.findings(), ["Warn cluster-protected spec.terminationProtection"]);
    claim.edit(json!({"terminationProtection": false}));
    assert_eq!(claim.calls(), ["Create cluster-1", "Create cluster-2"]);
    assert_eq!(claim.end_slow_calls().stacks(), ["cluster-2"]);
}

#[test]
fn a_slow_step_is_not_taken_for_a_failed_one() {
    let mut claim = Rig::launched(json!({})).patched(steps(&["a", "b"]));
    ready_after(&mut claim, "step-1-a", 45);
    assert_eq!(claim.steps(), ["a Waiting", "b Waiting"]);
    assert_says(claim.message("Provisioned"), "step `a` has taken over 30 minutes");
    assert_eq!(claim.edit(steps(&["b"])).steps()[0], "b Submitted");
}

#[test]
fn a_lost_stack_is_found_by_the_end_of_its_id_alone() {
    let mut claim = Rig::launched(json!({})).patched(steps(&["a"]));
    claim.until_emitted("step-1-a").world.provide("step-1-a");
    claim.world.restart_provider();
    assert_says(claim.settle().message("Valid"), "the part after the last `/` of the `StackId`");
    let mut stacks = claim.world.aws.stacks.iter();
    let id = stacks.find(|(_, it)| it.object.key() == "step-1-a").unwrap().0.clone();
    let naming = |name| json!({"metadata": {"annotations": {"crossplane.io/external-name": name}}});

    claim.edit_by_hand("step-1-a", naming(id.as_str())).settle();
    assert_eq!(claim.steps(), ["a Unknown"]);
    assert_eq!(claim.resource("step-1-a")["spec"]["managementPolicies"], json!(["*"]));

    claim.edit_by_hand("step-1-a", naming(id.rsplit('/').next().unwrap())).settle();
    assert_eq!(claim.steps(), ["a Submitted"]);
}

#[test]
fn a_slow_launch_that_is_not_protected_is_never_taken_to_be() {
    let mut claim = Rig::prepared();
    claim.roll_back("cluster-1", TIMEOUT);
    assert_eq!(claim.status()["terminationProtection"], false);
    assert_eq!(claim.resource("cluster-1")["spec"]["deletionPolicy"], "Delete");
}
