//! A mistake in a step's input stops the pipeline, and says where it is.

use super::*;

/// Each bad input: its blueprint, a patch to the input of the step `load`, and the field at fault.
#[rustfmt::skip]
fn mistakes() -> Vec<(&'static str, Value, &'static str)> {
    let many = Vec::from_iter((0..51).map(|n| format!("step{n}")));
    let of_job = [
        (json!({"name": 7}), "input.name"),
        (json!({"specFrom": "spec.load"}), "input.specFrom"),
        (json!({"specFrom": {"fieldPath": null}}), "input.specFrom"),
        (json!({"specFrom": {"fieldPath": " "}}), "input.specFrom"),
        (json!({"specFrom": {"fieldPath": null, "contextKey": ""}}), "input.specFrom"),
        (json!({"specFrom": {"fieldpath": "spec.load"}}), "input.specFrom.fieldpath"),
        (json!({"specFrom": null, "optional": true}), "input.optional"),
        (json!({"optional": "yes"}), "input.optional"),
        (json!({"namespaceFrom": "spec..team"}), "input.namespaceFrom"),
        (json!({"namespaceFrom": {"fieldPath": "spec.team"}}), "input.namespaceFrom"),
        (json!({"waitFor": "landing"}), "input.waitFor"),
        (json!({"waitFor": [""]}), "input.waitFor"),
        (json!({"waitFor": many}), "input.waitFor"),
        (json!({"after": "extract"}), "input.after"),
        (json!({"after": ["load"]}), "input.after"),
        (json!({"after": ["Extract"]}), "input.after"),
        (json!({"after": ["extract"], "name": null}), "input.after"),
        (json!({"after": many}), "input.after"),
        (json!({"readyWhen": "Running"}), "input.readyWhen"),
        (json!({"waitsFor": ["landing"]}), "input.waitsFor"),
    ];
    let mut all = Vec::from_iter(of_job.map(|(change, field)| ("SparkJob", change, field)));
    let too_long = "n".repeat(21);
    for name in ["Load", "load_1", "1load", "-load", "load-", "a--a", "a/b", "a.b", "größe", &too_long, "conditions", "crossplane", "explain", "asked", "step-1-load"] {
        all.push(("SparkJob", json!({"name": name}), "input.name"));
    }
    for path in ["spec.", ".spec", "spec..load", "spec.jobs[0]", "spec[load", "spec.load]", "spec[]"] {
        all.push(("SparkJob", json!({"specFrom": {"fieldPath": path}}), "input.specFrom.fieldPath"));
    }
    let only_for: [(_, _, &[&str]); 3] = [
        (json!({"waitFor": ["landing"]}), "input.waitFor", &["SparkJob", "JobRun", "Cluster"]),
        (json!({"readyWhen": "Succeeded"}), "input.readyWhen", &["SparkJob", "JobRun"]),
        (json!({"after": ["extract"]}), "input.after", &["SparkJob"]),
    ];
    for (change, field, allowed) in only_for {
        let others = BLUEPRINTS.into_iter().filter(|it| !allowed.contains(it));
        all.extend(others.map(|compose| (compose, change.clone(), field)));
    }
    all
}

#[test]
fn each_mistake_is_fatal_and_names_its_field() {
    let mut wrong = Vec::new();
    for (compose, change, field) in mistakes() {
        let mut rig = only(compose, json!({}));
        rig.put_step(0, Step::named("load", compose).with(change.clone()));
        let fatal = rig.reconcile().outcome.fatal.unwrap_or_default();
        if !fatal.contains("invalid-field") || !fatal.contains(field) {
            wrong.push(format!("{compose} {change}: {fatal:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_mistake_under_a_running_job_deletes_and_starts_nothing() {
    let mut rig = only("SparkJob", json!({}));
    let before = rig.settle_running().clone();
    for (compose, change, field) in mistakes() {
        rig.put_step(0, Step::named("load", compose).with(change));
        assert_fatal(&mut rig, "invalid-field", field);
    }
    rig.put_step(0, Step::job("load")).settle();
    assert_eq!((rig.status(), rig.specs(), rig.starts()), (before.status(), before.specs(), 1));
}

#[test]
fn a_step_that_composes_nothing_takes_only_a_name() {
    let fields = json!({
        "specFrom": {"fieldPath": "spec.load"},
        "optional": true,
        "namespaceFrom": "spec.team",
        "waitFor": ["landing"],
        "after": ["extract"],
        "readyWhen": "Succeeded",
    });
    for (field, value) in fields.entries(&[]) {
        let step = Step::guardrails().with(json!({"name": "guard", field: value}));
        assert_fatal(
            &mut Rig::with_steps(json!({}), [step]),
            "invalid-field",
            &format!("input.{field}"),
        );
    }
}

#[test]
fn the_fields_of_a_step_stand_beside_inline_settings_too() {
    let inline = and(settings(), json!({"settingsFrom": null, "readyWhen": "Succeeded"}));
    let mut rig =
        Rig::with_steps(json!({"load": job(json!({}))}), [Step::job("load").with(inline)]);
    rig.world.set_settings(None);
    assert!(rig.settle_running().finish("load", Completed).is_ready());
}

#[test]
fn the_settings_cannot_hold_the_fields_of_a_step() {
    let mut rig = only("SparkJob", json!({}));
    rig.settings(and(settings(), json!({"optional": true})));
    assert_eq!(rig.step("load").findings(), ["Block settings settings.optional"]);
    assert_eq!(rig.keys(), NOTHING);
}
