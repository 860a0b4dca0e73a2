//! Steps, each submitted once for its name.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn listing(names: &[&str]) -> Rig {
    Rig::prepared().patched(steps(names))
}

#[test]
fn they_are_submitted_in_the_claims_order_after_the_cluster_has_its_id() {
    let mut claim = listing(&["b", "a"]);
    claim.slow("cluster-1").slow("step-1-b").settle();
    assert_eq!(claim.stacks(), ["cluster-1"]);
    claim.world.aws.slow.remove("cluster-1");
    assert_eq!(claim.settle().stacks(), ["cluster-1", "step-1-b"]);
    assert_eq!(
        (claim.steps(), claim.is_ready()),
        (vec!["b Waiting".into(), "a Waiting".into()], false)
    );

    assert_eq!(
        claim.end_slow_calls().calls(),
        ["Create cluster-1", "Create step-1-b", "Create step-1-a"]
    );
    assert_eq!(claim.steps(), ["b Submitted", "a Submitted"]);
    assert_eq!(
        claim.status()["steps"][1]["id"],
        claim.in_aws("step-1-a").unwrap().outputs["StepId"]
    );
    assert_eq!(
        claim.events(Severity::Normal).iter().filter(|it| it.starts_with("Step")).count(),
        2
    );
}

#[test]
fn a_name_may_look_like_a_part_of_another_key() {
    for name in ["etl/load", "/", "a/b/role", "step-2-a", "a-encryption", "a]. b"] {
        let steps = [name, "next"].map(|name| json!({"name": name, "args": ["true"]}));
        let claim = Rig::prepared().patched(json!({"steps": steps})).launch();
        assert_eq!(
            claim.calls(),
            ["Create cluster-1", &format!("Create step-1-{name}"), "Create step-1-next"]
        );
        assert_eq!(claim.steps(), [&format!("{name} Submitted"), "next Submitted"]);
        assert!(claim.is_ready(), "{name}");
    }
}

#[test]
fn a_later_step_waits_for_its_grant_and_leaves_the_cluster_alone() {
    let mut claim = listing(&["a"]).launch();
    let before = claim.resource("cluster-1").clone();
    claim.refuse(LEDGER_KEY, "Throttling").edit(steps(&["b", "a"]));
    assert_eq!(claim.steps(), ["b Waiting", "a Submitted"]);
    assert_eq!(
        claim.stop_refusing().calls(),
        ["Create cluster-1", "Create step-1-a", "Create step-1-b"]
    );
    assert!(claim.may_read("sales-jobs/b.py"));
    assert_eq!(*claim.resource("cluster-1"), before);
}

#[test]
fn a_submitted_step_is_sealed_so_the_provider_cannot_make_it_again() {
    let mut claim = listing(&["a"]).launch();
    assert_eq!(
        claim.resource("step-1-a")["spec"]["managementPolicies"],
        json!(["Observe", "Delete"])
    );
    claim.delete_in_aws("step-1-a").world.drop_status(&Target::Resource("step-1-a".into()));
    assert_eq!(claim.settle().calls(), ["Create cluster-1", "Create step-1-a"]);
    assert_eq!((claim.steps(), claim.is_ready()), (vec!["a Submitted".into()], true));
}

#[test]
fn an_edited_step_stays_as_it_was_until_it_is_renamed() {
    let mut claim = listing(&["a"]).launch();
    let before = claim.template("step-1-a");
    claim.edit(json!({"steps": [{"name": "a", "args": ["true"]}]}));
    assert_eq!(claim.findings(), ["Warn step-edited spec.steps[0]"]);
    assert_eq!((claim.template("step-1-a"), claim.reason("Applied")), (before, "Frozen"));
    claim.edit(json!({"steps": [{"name": "a2", "args": ["true"]}]}));
    assert_eq!((claim.stacks(), claim.findings().len()), (vec!["cluster-1", "step-1-a2"], 0));
}

#[test]
fn a_removed_step_loses_its_stack_and_grant_and_its_name_stays_spent() {
    let mut claim = listing(&["a"]).launch();
    assert_eq!(claim.edit(steps(&[])).stacks(), ["cluster-1"]);
    assert!(!claim.may_read("sales-jobs/a.py"));
    claim.world.drop_status(&Target::Composite);
    assert_eq!(
        claim.edit(steps(&["a"])).calls(),
        ["Create cluster-1", "Create step-1-a", "Delete step-1-a"]
    );
    assert_eq!(claim.steps(), ["a Submitted"]);
}

#[test]
fn a_step_that_is_removed_on_its_way_still_gets_its_id() {
    let mut claim = listing(&["a"]);
    claim.slow("step-1-a").settle().edit(steps(&[])).end_slow_calls();
    assert_eq!((claim.steps(), claim.stacks()), (vec!["a Submitted".into()], vec!["cluster-1"]));
}

#[test]
fn a_failed_step_is_unknown_and_holds_back_later_ones_until_it_is_removed() {
    let mut claim = listing(&["a", "b"]);
    claim.roll_back("step-1-a", "The step failed").settle();
    assert_eq!(claim.steps(), ["a Unknown", "b Waiting"]);
    assert_says(claim.status()["steps"][0].text(&["error"]), "The step failed");
    assert_says(claim.message("Provisioned"), "`a` may have run");
    assert_eq!((claim.phase(), claim.is_ready()), ("Launched", false));

    assert_eq!(claim.edit(steps(&["b"])).steps(), ["b Submitted", "a Unknown"]);
    assert_eq!(claim.edit(steps(&["a", "b"])).stacks(), ["cluster-1", "step-1-b"]);
}

#[test]
fn a_step_whose_stack_is_deleted_by_hand_is_not_submitted_again() {
    let mut claim = listing(&["a"]);
    claim.slow("step-1-a").settle().world.delete_by_hand("step-1-a");
    assert_eq!(
        claim.end_slow_calls().calls(),
        ["Create cluster-1", "Create step-1-a", "Delete step-1-a"]
    );
    assert_eq!(claim.steps(), ["a Unknown"]);
}

#[test]
fn a_new_launch_takes_only_the_steps_that_are_new_or_for_every_launch() {
    let mut spec = steps(&["load", "warm"]);
    spec["steps"][1]["everyLaunch"] = true.into();
    let mut claim = Rig::prepared().patched(spec).launch();
    let load = claim.status()["steps"][0]["id"].clone();
    for launch in [2, 3] {
        let stacks = [format!("cluster-{launch}"), format!("step-{launch}-warm")];
        assert_eq!(claim.edit(json!({"launch": launch})).stacks(), stacks);
        let step = &claim.template(&stacks[1])["Resources"]["Step"]["Properties"];
        assert_eq!(step["JobFlowId"], claim.status()["cluster"]["id"]);
        let expected = json!({"name": "load", "state": "Submitted", "id": load, "fromLaunch": 1});
        assert_eq!((&claim.status()["steps"][0], claim.is_ready()), (&expected, true));
        claim.world.drop_status(&Target::Composite);
    }
}

#[test]
fn a_step_is_remembered_across_a_suspension() {
    let mut claim = listing(&["a"]).launch();
    assert_eq!(claim.edit(json!({"suspend": true})).stacks(), NOTHING);
    claim.world.drop_status(&Target::Composite);
    let resumed = and(steps(&["a", "b"]), json!({"suspend": false, "launch": 2}));
    assert_eq!(claim.edit(resumed).stacks(), ["cluster-2", "step-2-b"]);
}

#[test]
fn a_new_launch_forgets_the_names_that_have_left_the_claim() {
    let mut claim = listing(&["a", "b"]).launch();
    claim.edit(and(steps(&["b"]), json!({"launch": 2})));
    assert_eq!(claim.cluster_ledger("steps").list(&["steps"]).len(), 1);
    assert_eq!(claim.edit(steps(&["a", "b"])).stacks(), ["cluster-2", "step-2-a"]);
}

#[test]
fn a_step_that_may_have_run_is_not_tried_again_on_a_new_launch() {
    let mut claim = listing(&["a"]);
    claim.roll_back("step-1-a", "The step failed").settle();
    assert_eq!(claim.edit(json!({"launch": 2})).stacks(), ["cluster-2"]);
    assert_eq!(claim.steps(), ["a Unknown"]);
}

#[test]
fn a_variable_left_in_a_step_holds_it_but_a_shells_own_does_not() {
    let running = |args| json!({"steps": [{"name": "a", "args": args}]});
    let mut claim = listing(&[]).launch();
    claim.edit(running(json!(["load", "${DATE}"])));
    assert_eq!(claim.findings(), ["Block unfilled-variable spec.steps[0].args[1]"]);
    assert_eq!(claim.edit(running(json!(["bash", "-c", "load ${DATE}"]))).steps(), ["a Submitted"]);
}

#[test]
fn a_step_goes_where_its_cluster_is() {
    let mut claim = listing(&[]).launch();
    claim.edit(and(steps(&["a"]), json!({"resourceConfig": {"region": "eu-west-2"}})));
    assert_eq!(claim.for_provider("step-1-a")["region"], "eu-west-1");
}

#[test]
fn a_step_goes_to_its_clusters_account_too() {
    let mut claim = listing(&[]).launch();
    claim.edit(and(steps(&["a"]), json!({"resourceConfig": {"providerConfigName": "other"}})));
    let config = |key| &claim.resource(key)["spec"]["providerConfigRef"]["name"];
    assert_eq!([config("cluster-1"), config("step-1-a")], ["default", "default"]);
}

#[test]
fn one_launch_takes_512_names() {
    let mut claim = listing(&[]).launch();
    let spent =
        (0..511).map(|n| json!({"name": format!("old{n}"), "id": "s-1", "state": "Submitted"}));
    let mut status = claim.status().clone();
    status["steps"] = spent.collect();
    let respond = |claim: &Rig| {
        let (mut request, mut composite) = (claim.request(), claim.world.composite().clone());
        composite["status"] = status.clone();
        request.observed.as_mut().unwrap().composite = Some(resource(&composite));
        format!("{:?}", respond(&request).conditions)
    };
    claim = claim.patched(steps(&["a"]));
    assert!(!respond(&claim).contains("512"));
    assert_says(&respond(&claim.patched(steps(&["a", "b"]))), "one launch takes 512 steps");
}
