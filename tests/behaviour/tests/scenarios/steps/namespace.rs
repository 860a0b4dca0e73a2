//! `namespaceFrom`: a composite that has no namespace names one, once.

use super::*;

const ANNOTATION: &str = "emr.fn.crossplane.io/namespace";
const HELD: &str = "Block invalid-field spec.team";

fn from_team(compose: &str) -> Step {
    Step::named("load", compose).with(json!({"namespaceFrom": "spec.team"}))
}

fn of_team(team: Value, compose: &str) -> Rig {
    let spec = json!({"team": team, "load": spec_of(compose)});
    Rig::with_steps_on(&and(unclaimed(), json!({"spec": spec})), [from_team(compose)])
}

#[test]
fn the_step_does_what_it_would_for_a_claim_in_that_namespace_and_records_it_twice() {
    for compose in BLUEPRINTS {
        let (mut rig, mut claimed) = (of_team(json!("sales"), compose), only(compose, json!({})));
        rig.settle_running();
        assert_eq!(
            (rig.step("load").findings(), rig.keys()),
            (vec![], claimed.settle_running().keys())
        );
        assert_eq!(rig.granted(), claimed.granted(), "{compose}");
        for key in rig.keys().into_iter().filter(|key| rig.resource(key).kind() == "Role") {
            assert_eq!(rig.document(key), claimed.document(key), "{compose}");
        }
        assert_eq!(rig.step("load").status()["namespace"], "sales", "{compose}");
        assert!(rig.world.resources().all(|it| it.annotation(ANNOTATION) == "sales"), "{compose}");
    }
}

#[test]
fn it_is_refused_where_the_composite_has_a_namespace_or_a_claim() {
    let spec =
        json!({"spec": {"team": "hr", "load": job(json!({"entryPoint": "s3://hr-jobs/a.py"}))}});
    for own in [
        json!({"metadata": {"namespace": "sales"}}),
        json!({"spec": {"claimRef": {"namespace": "sales", "name": "orders"}}}),
        json!({"metadata": {"labels": composite()["metadata"]["labels"]}}),
    ] {
        let mut rig = Rig::with_steps_on(
            &and(and(unclaimed(), spec.clone()), own.clone()),
            [from_team("SparkJob")],
        );
        let findings = rig.settle().step("load").findings();
        assert!(
            findings.contains(&"Block invalid-field input.namespaceFrom".into()),
            "{own}: {findings:?}"
        );
        assert_eq!(rig.keys(), NOTHING, "{own}");
    }
}

#[test]
fn a_missing_or_bad_value_makes_nothing_and_is_not_kept() {
    for team in [
        json!(null),
        json!(""),
        json!(7),
        json!(["sales"]),
        json!("Sales"),
        json!("sales*"),
        json!("a:b"),
    ] {
        let mut rig = of_team(team.clone(), "SparkJob");
        let load = rig.settle().step("load");
        assert!(load.findings().contains(&HELD.into()), "{team}: {:?}", load.findings());
        assert_eq!((load.keys(), load.status().get("namespace")), (vec![], None), "{team}");
        assert_eq!(rig.edit(json!({"team": "sales"})).starts(), 1, "{team}");
    }
}

#[test]
fn a_value_with_which_the_step_is_held_is_not_kept() {
    let mut rig = of_team(json!("hr"), "SparkJob");
    assert_eq!(rig.settle().step("load").findings(), ["Block not-allowed spec.load.entryPoint"]);
    assert_eq!(
        (rig.edit(json!({"team": "sales"})).starts(), rig.step("load").findings()),
        (1, vec![])
    );
}

#[test]
fn a_changed_or_missing_value_holds_the_step_and_revokes_nothing() {
    for compose in BLUEPRINTS {
        for team in [json!("hr"), json!(null)] {
            let mut rig = of_team(json!("sales"), compose);
            let before = rig.settle_running().clone();
            assert_eq!(
                rig.edit(json!({"team": team})).step("load").findings(),
                [HELD],
                "{compose} {team}"
            );
            assert_says(rig.step("load").message("Valid"), "`sales`");
            assert_eq!(
                (rig.specs(), rig.world.aws.calls.len()),
                (before.specs(), before.world.aws.calls.len())
            );
            assert_eq!(rig.edit(json!({"team": "sales"})).step("load").findings(), NOTHING);
        }
    }
}

#[test]
fn either_record_of_the_first_value_is_enough() {
    let mut rig = of_team(json!("sales"), "SparkRole");
    let granted = rig.settle().patch(json!({"team": "hr"})).granted();
    let without_status = restored(&rig, World::back_up, HOUR);
    let mut without_annotations = rig.clone();
    for key in rig.keys() {
        without_annotations
            .edit_by_hand(key, json!({"metadata": {"annotations": {ANNOTATION: null}}}));
    }
    for mut rig in [without_status, without_annotations] {
        assert_eq!(
            (rig.settle().step("load").findings(), rig.granted()),
            (vec![HELD.into()], granted.clone())
        );
        assert_eq!(rig.step("load").status()["namespace"], "sales");
        assert!(rig.world.resources().all(|it| it.annotation(ANNOTATION) == "sales"));
    }
}

#[test]
fn the_allow_list_of_the_kept_namespace_still_revokes() {
    let mut rig = of_team(json!("sales"), "SparkRole");
    assert_says(&rig.settle().edit(json!({"team": "hr"})).granted(), "sales-jobs");
    let mut swapped = settings();
    swapped["guardrails"]["allow"][0]["s3"] = json!(["s3://sales-other"]);
    swapped["guardrails"]["allow"][1]["s3"] = json!(["s3://sales-jobs"]);
    assert!(!rig.settings(swapped).granted().contains("sales-jobs"));
}

#[test]
fn taking_the_field_from_the_input_of_a_live_step_revokes_nothing() {
    let mut rig = of_team(json!("sales"), "SparkJob");
    let before = rig.settle_running().specs();
    assert_eq!(rig.put_step(0, Step::job("load")).settle().specs(), before);
}

#[test]
fn an_unnamed_step_records_it_at_the_top_of_the_status() {
    let composite = and(unclaimed(), json!({"spec": job(json!({"team": "sales"}))}));
    let step = Step::unnamed("SparkJob").with(json!({"namespaceFrom": "spec.team"}));
    assert_eq!(Rig::with_steps_on(&composite, [step]).start().status_text("namespace"), "sales");
}
