//! The stand-in itself, with Stacks that no function guards. Other tests lean on each of these.

use bytes::Bytes;
use prost::Message;

use function_emr_behaviour::*;

/// Reconciles once, with the function's manifest for `cluster-1` altered.
fn tamper(claim: &mut Rig, alter: impl Fn(&mut Value)) {
    let mut function = |request: Bytes| {
        let mut response = RunFunctionResponse::decode(call(request)?)?;
        let own = response.desired.get_or_insert_default().resources.get_mut("cluster-1").unwrap();
        let mut manifest = decode(&own.resource);
        alter(&mut manifest);
        own.resource = encode(&manifest);
        Ok(response.encode_to_vec().into())
    };
    claim.world.reconcile(&mut function).unwrap();
    claim.world.provide_all();
}

fn with_new_release(manifest: &mut Value) {
    let body = &mut manifest["spec"]["forProvider"]["templateBody"];
    *body = body.text(&[]).replace("emr-7.5.0", "emr-7.6.0").into();
}

#[test]
fn a_stack_is_stamped_at_once_and_named_only_when_its_call_has_ended() {
    let mut claim = Rig::prepared();
    let stack = claim.slow("cluster-1").settle().resource("cluster-1");
    assert_ne!(stack.annotation("crossplane.io/external-create-succeeded"), "");
    assert_eq!(stack.annotation("crossplane.io/external-name"), "");
    assert_eq!((&stack["status"]["atProvider"], stack.is("Synced")), (&json!({}), true));

    let stack = claim.end_slow_calls().resource("cluster-1");
    let status = &stack["status"]["atProvider"];
    let (arn, end) = status.text(&["id"]).rsplit_once('/').unwrap();
    assert!(arn.starts_with("arn:aws:cloudformation:"));
    assert_eq!(end, stack.annotation("crossplane.io/external-name"));
    assert_eq!(status["templateBody"], stack["spec"]["forProvider"]["templateBody"]);
}

#[test]
fn a_rolled_back_stack_turns_ready_and_loses_its_error() {
    let mut claim = Rig::prepared();
    let stack = claim.roll_back("cluster-1", "no capacity").resource("cluster-1");
    assert_says(stack.condition("LastAsyncOperation").text(&["message"]), "no capacity");
    assert!(!stack.is("Ready"));
    let stack = claim.settle().resource("cluster-1");
    assert!(["Ready", "Synced", "LastAsyncOperation"].iter().all(|kind| stack.is(kind)));
    assert_eq!(stack["status"]["atProvider"]["outputs"], Value::Null);
}

#[test]
fn only_the_stack_policy_keeps_an_update_from_replacing_the_cluster() {
    let mut claim = Rig::prepared().launch();
    let mut unguarded = claim.clone();
    let before = claim.in_aws("cluster-1").unwrap().outputs.clone();
    tamper(&mut claim, with_new_release);
    assert_eq!(claim.calls(), ["Create cluster-1", "Update cluster-1!"]);
    assert_eq!(claim.in_aws("cluster-1").unwrap().outputs, before);

    tamper(&mut unguarded, |it| it["spec"]["forProvider"]["policyBody"] = "{}".into());
    tamper(&mut unguarded, with_new_release);
    assert_ne!(unguarded.in_aws("cluster-1").unwrap().outputs, before);
}

#[test]
fn a_protected_cluster_refuses_to_be_deleted() {
    for spec in [json!({"terminationProtection": true}), json!({"primary": {"count": 3}})] {
        let mut claim = Rig::prepared().patched(spec);
        claim.until_emitted("cluster-1");
        (0..3).for_each(|_| _ = claim.world.provide("cluster-1"));
        claim.edit_by_hand("cluster-1", json!({"spec": {"deletionPolicy": "Delete"}}));
        claim.world.delete_by_hand("cluster-1");
        claim.world.provide_all();
        assert_eq!(claim.calls(), ["Create cluster-1", "Delete cluster-1!"]);
    }
}

#[test]
fn a_provider_that_restarts_during_a_create_finds_the_name_taken() {
    let mut claim = Rig::prepared();
    claim.slow("cluster-1").settle().world.restart_provider();
    assert_eq!(claim.end_slow_calls().calls(), ["Create cluster-1", "Create cluster-1!"]);
    assert_eq!(claim.phase(), "Failed");
    assert_says(claim.status().text(&["cluster", "error"]), "already exists");
}
