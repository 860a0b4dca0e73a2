//! `optional`: a step that has never had a spec does nothing and says nothing.

use super::*;

fn optional(compose: &str) -> Step {
    Step::named("load", compose).with(json!({"optional": true}))
}

#[test]
fn without_a_spec_it_leaves_no_trace_and_the_composite_is_ready() {
    for (compose, major) in BLUEPRINTS.into_iter().zip(MAJORS.into_iter().cycle()) {
        let steps = [Step::composing("landing", bucket()), optional(compose), Step::auto_ready()];
        let mut rig = Rig::with_steps(json!({}), steps);
        rig.world.set_major(major);
        assert_eq!((rig.settle().is_ready(), rig.keys()), (true, vec!["landing"]), "{compose}");
        assert_eq!(
            (status_fields(&rig), condition_types(&rig)),
            (vec!["conditions"], vec!["Ready", "Synced"])
        );
        assert!(rig.history.iter().all(|it| it.outcome.events.is_empty()), "{compose}");
        assert_eq!(rig.context().get("emr.fn.crossplane.io/load"), None, "{compose}");
    }
}

#[test]
fn ready_when_and_wait_for_do_not_count_without_a_spec() {
    let step =
        optional("SparkJob").waiting_for(&["landing"]).with(json!({"readyWhen": "Succeeded"}));
    assert!(Rig::with_steps(json!({}), [step]).settle().is_ready());
}

#[test]
fn it_begins_when_the_spec_comes() {
    for compose in BLUEPRINTS {
        let mut rig = Rig::with_steps(json!({}), [optional(compose)]);
        rig.settle().edit(json!({"load": spec_of(compose)})).settle_running();
        assert_eq!(rig.specs(), only(compose, json!({})).settle_running().specs(), "{compose}");
    }
}

#[test]
fn once_anything_exists_a_missing_spec_holds_it() {
    for compose in BLUEPRINTS {
        let mut rig = Rig::with_steps(json!({"load": spec_of(compose)}), [optional(compose)]);
        let before = rig.settle_running().identities();
        assert_eq!(
            rig.edit(json!({"load": null})).step("load").findings(),
            ["Block missing-spec spec.load"]
        );
        assert_eq!((rig.identities(), rig.is_ready()), (before, false), "{compose}");
    }
}

#[test]
fn a_status_that_alone_records_a_run_is_kept() {
    let spec = job(json!({"roleArn": EXISTING_ROLE, "logs": {"enabled": false}}));
    let mut rig = Rig::with_steps(json!({"load": spec}), [optional("SparkJob")]);
    rig.settle_running().finish("load", Completed).world.aws.forget_jobs();
    rig.patch(json!({"load": null})).world.delete_by_hand("load/run-1");
    assert_eq!(rig.settle().step("load").findings(), ["Block missing-spec spec.load"]);
    assert_eq!(rig.keys(), NOTHING);
    assert_eq!(rig.edit(json!({"load": spec})).starts(), 1);
}

#[test]
fn a_restore_is_waited_for_without_a_spec() {
    for compose in BLUEPRINTS {
        for back_up in BACKUPS {
            let mut rig = Rig::with_steps(json!({"load": spec_of(compose)}), [optional(compose)]);
            rig.settle_running().edit(json!({"load": null}));
            rig.world.restore_composite(&back_up(&rig.world));
            assert_fatal(&mut rig, "restore-incomplete", "spec.resourceRefs");
        }
    }
}

#[test]
fn a_bad_spec_is_not_passed_over_and_its_conditions_are_withdrawn_with_it() {
    for bad in [json!({}), json!("")] {
        let mut rig = Rig::with_steps(json!({"load": bad}), [optional("SparkJob")]);
        assert_eq!(
            (rig.settle().is_ready(), rig.step("load").condition("Valid")),
            (false, "False")
        );

        let load = rig.edit(json!({"load": null})).step("load");
        assert_eq!(["Valid", "Provisioned", "Succeeded"].map(|it| load.reason(it)), ["NoSpec"; 3]);
        assert_eq!((status_fields(&rig), rig.is_ready()), (vec!["conditions"], true));
    }
}

#[test]
fn it_still_governs_the_steps_before_it() {
    let mut rig =
        Rig::with_steps(json!({}), [Step::composing("landing", bucket()), optional("SparkJob")]);
    let mut without_settings = rig.clone();
    rig.set_guardrails(json!({"tags": {"ManagedBy": "platform"}})).settle();
    assert_eq!(tags(rig.for_provider("landing"))["ManagedBy"], "platform");

    without_settings.world.set_settings(None);
    assert_fatal(&mut without_settings, "settings", "resources[landing]");
    let mut untagged = Rig::with_steps(json!({}), rig.pipeline.steps);
    untagged.set_guardrails(json!({"requiredTags": [{"key": "Team"}]}));
    assert_fatal(&mut untagged, "required-tag", "resources[landing]");
}
