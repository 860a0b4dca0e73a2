//! Later steps that change our resources or our status: harmless ones, and those that lose a ledger.

use function_emr_behaviour::claims::cluster;

use super::*;

/// A blueprint, the key that holds its ledger, and a patch that asks for the next run or launch.
fn keepers() -> [(&'static str, &'static str, Value); 3] {
    [
        ("JobRun", "load/role", json!({"jobParams": {"run": 2}})),
        ("SparkJob", "load/run-1", json!({"run": 2})),
        ("Cluster", "load/instance-policy", json!({"launch": 2})),
    ]
}

fn replacing_annotations(of: &'static str) -> Step {
    Step::editing(move |key, object| {
        if key == of {
            object.set(&["metadata", "annotations"], json!({"acme.io/owner": "data"}));
        }
    })
}

fn is_lost(rig: &Rig, level: &str) -> bool {
    rig.step("load").findings().iter().any(|it| it.starts_with(&format!("{level} ledger-lost ")))
}

#[test]
fn replaced_annotations_are_reported_and_hold_the_next_run() {
    for (compose, key, next) in keepers() {
        let mut rig = only(compose, json!({}));
        rig.put_step(1, replacing_annotations(key)).settle_running().complete_jobs();
        let level = if compose == "SparkJob" { "Block" } else { "Warn" };
        assert!(is_lost(&rig, level), "{compose}: {:?}", rig.step("load").findings());
        assert_says(rig.step("load").message("Valid"), key);
        assert_says(rig.step("load").message("Valid"), "later step");

        rig.world.aws.forget_jobs();
        let before = rig.clone();
        assert!(is_lost(rig.edit(json!({"load": next})), "Block"), "{compose}");
        assert_eq!(rig.disruptive_calls(), before.disruptive_calls(), "{compose}");
    }
}

#[test]
fn once_the_later_step_is_mended_the_ledger_comes_back_and_the_next_run_starts() {
    for (compose, key, next) in keepers() {
        let mut rig = only(compose, json!({}));
        rig.put_step(1, replacing_annotations(key))
            .settle_running()
            .complete_jobs()
            .edit(json!({"load": next}));
        rig.put_step(1, Step::idle()).settle_running();
        if compose == "SparkJob" {
            // A JobRun is given its ledger only when it is made.
            assert_says(rig.step("load").message("Valid"), "delete this JobRun");
            rig.world.delete_by_hand(key);
            rig.settle_running();
        }
        let mut unharmed = only(compose, json!({}));
        unharmed.settle_running().complete_jobs().edit(json!({"load": next})).settle_running();
        assert_eq!(rig.step("load").findings(), NOTHING, "{compose}");
        assert_eq!(
            (rig.started(), rig.calls()),
            (unharmed.started(), unharmed.calls()),
            "{compose}"
        );
    }
}

#[test]
fn a_step_that_replaces_the_annotations_of_all_our_resources_deletes_and_repeats_nothing() {
    let all = Step::editing(|_, object| {
        object.set(&["metadata", "annotations"], json!({"acme.io/owner": "data"}))
    });
    for (compose, ..) in keepers() {
        for name in [json!("load"), json!(null)] {
            let mut rig = only(compose, json!({}));
            rig.put_step(0, Step::named("load", compose).with(json!({"name": name})));
            let before = rig.settle_running().complete_jobs().clone();
            rig.world.aws.forget_jobs();
            rig.put_step(1, all.clone()).settle();
            assert_eq!(
                (rig.keys(), rig.disruptive_calls()),
                (before.keys(), before.disruptive_calls()),
                "{compose}"
            );
            assert_says(&rig.shown(), "ledger-lost");
        }
    }
}

#[test]
fn a_role_whose_record_of_what_was_allowed_is_erased_still_loses_its_grants() {
    let mut rig = only("SparkRole", json!({}));
    rig.put_step(1, replacing_annotations("load/policy")).settle();
    assert!(rig.granted().contains("sales-jobs"));
    let mut tight = settings();
    tight["guardrails"]["allow"][0]["s3"] = json!(["s3://sales-other"]);
    assert!(!rig.settings(tight).granted().contains("sales-jobs"));
}

#[test]
fn a_status_that_a_later_step_or_the_xrd_drops_is_reported() {
    let dropping = Step::writing_status(json!({"load": null}));
    for (compose, _, next) in keepers() {
        let mut rig = only(compose, json!({}));
        let before = rig.settle_running().complete_jobs().clone();
        rig.put_step(1, dropping.clone()).world.aws.forget_jobs();
        rig.settle();
        assert_says(rig.step("load").message("Valid"), "ledger-lost");
        assert_eq!(rig.step("load").condition("Valid"), "True", "{compose}");
        assert_eq!(
            (rig.keys(), rig.disruptive_calls()),
            (before.keys(), before.disruptive_calls()),
            "{compose}"
        );

        // The second copy of the ledger is enough for the next run. A deletion needs status, and waits.
        let [mut rig, mut unharmed] = [rig, before].map(|it| it.patched(json!({"load": next})));
        let mut expected = unharmed.settle_running().disruptive_calls();
        expected.retain(|call| !call.starts_with("Delete"));
        assert_eq!(rig.settle_running().disruptive_calls(), expected, "{compose}");
    }
}

#[test]
fn a_schedule_whose_status_is_never_kept_says_so() {
    let mut rig = only("SparkJob", hourly(json!({})));
    rig.put_step(1, Step::writing_status(json!({"load": null}))).settle();
    assert_says(rig.at_time(HOUR).step("load").message("Valid"), "ledger-lost");
}

#[test]
fn no_reconcile_of_an_undisturbed_life_or_of_a_restore_speaks_of_it() {
    for (compose, _, next) in keepers() {
        let mut rig = only(compose, json!({}));
        rig.settle_running().complete_jobs().edit(json!({"load": next})).settle_running();
        for back_up in BACKUPS {
            let rig = restored(&rig, back_up, HOUR);
            assert!(!rig.shown().contains("ledger-lost"), "{compose}");
            assert_eq!(rig.step("load").condition("Valid"), "True", "{compose}");
        }
    }
}

/// A function that adds a label, an annotation and a tag to every resource.
fn decorating() -> Step {
    Step::editing(|_, object| {
        object.annotate("acme.io/owner", "data");
        object.set(&["metadata", "labels", "acme.io/owner"], "data");
        let parameters = object.at_mut(FOR_PROVIDER);
        let path: &[&str] =
            if parameters.get("tagging").is_some() { &["tagging", "tagSet"] } else { &["tags"] };
        if !parameters.at(path).is_null() {
            match parameters.at_mut(path) {
                Value::Array(list) if list.iter().any(|it| it["key"] == "Owner") => {}
                Value::Array(list) => list.push(json!({"key": "Owner", "value": "data"})),
                map => map["Owner"] = "data".into(),
            }
        }
    })
}

#[test]
fn a_later_step_that_only_adds_tags_labels_and_annotations_stalls_nothing() {
    let next = |compose| match compose {
        "Cluster" => and(cluster::steps(&["first"]), json!({"launch": 2})),
        _ => keepers().into_iter().find(|it| it.0 == compose).map_or(json!({}), |it| it.2),
    };
    for compose in BLUEPRINTS {
        for (aws, jobs) in [("Contrib", "Contrib"), ("Contrib", "EMR"), ("Upjet", "EMR")] {
            let [plain, decorated] = [Step::idle(), decorating()].map(|later| {
                let mut rig = only(compose, json!({}));
                let change = json!({"providers": {"aws": aws, "jobs": jobs}, "guardrails": {"tags": {"ManagedBy": "platform"}}});
                rig.put_step(1, later).settings(and(settings(), change)).settle_running().complete_jobs();
                rig.edit(json!({"load": next(compose)})).settle_running().complete_jobs().clone()
            });
            let at = format!("{compose} on {aws} and {jobs}");
            assert!(
                decorated.world.resources().any(|it| tags(it.at(FOR_PROVIDER))["Owner"] == "data"),
                "{at}"
            );
            assert_eq!(decorated.disruptive_calls(), plain.disruptive_calls(), "{at}");
            assert_eq!((decorated.status(), decorated.is_ready()), (plain.status(), true), "{at}");
        }
    }
}

#[test]
fn such_a_step_does_not_stall_a_job_that_borrows_a_role_or_follows_another() {
    let borrowing = job(json!({"roleRef": {"name": "shared"}, "logs": {"enabled": false}}));
    let spec = json!({"shared": spec_of("SparkRole"), "extract": borrowing, "load": borrowing});
    let steps = [
        Step::named("shared", "SparkRole"),
        Step::job("extract"),
        Step::job("load").after(&["extract"]),
        decorating(),
    ];
    let mut rig = Rig::with_steps(spec, steps);
    rig.set_guardrails(json!({"tags": {"ManagedBy": "platform"}})).settle_running();
    assert!(rig.finish("extract", Completed).finish("load", Completed).is_ready());
}
