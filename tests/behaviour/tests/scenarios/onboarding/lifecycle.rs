//! When a job's objects come, change and go.

use super::*;

fn after(entry: Value, others: &[&str]) -> Value {
    with(entry, json!({"dependsOn": others}))
}

#[test]
fn each_object_waits_for_its_dependencies_and_the_job_for_all() {
    let entries = [after(topic("c"), &["a", "b"]), after(topic("b"), &["a"]), topic("a")];
    let mut job = bringing(json!(entries));
    let names = ["a", "b", "c"];
    job.world.kubernetes.unready.extend(names.map(|name| format!("resource-{name}")));
    let all = names.map(|name| format!("KafkaTopic sales/{name}"));

    for (index, name) in names.into_iter().enumerate() {
        job.settle();
        assert_eq!(made(&job), all[..=index]);
        assert_says(job.message("Provisioned"), &format!("`resource-{name}` is not Ready yet"));
        assert_eq!((job.started(), job.findings(), job.is_ready()), (vec![], vec![], false));
        job.world.kubernetes.unready.pop_first();
    }
    assert_eq!(job.start().started(), ["job-run"]);
}

#[test]
fn nothing_goes_when_a_dependency_turns_unready() {
    let mut job = bringing(json!([topic("a"), after(topic("b"), &["a"])]));
    let before = job.start().specs();
    job.world.kubernetes.unready.insert("resource-a".into());
    assert_eq!(job.settle().specs(), before);
    assert_eq!((job.phase(), job.condition("Provisioned")), ("Running", "False"));
}

#[test]
fn a_removed_entry_stays_until_the_run_has_ended() {
    let mut job = bringing(json!([config_map("a"), config_map("b")]));
    job.start().edit(json!({"resources": [config_map("b")]}));
    assert_eq!(made(&job), ["ConfigMap sales/a", "ConfigMap sales/b"]);
    assert_eq!(made(job.end(JobState::Completed)), ["ConfigMap sales/b"]);
    assert_eq!(made(job.edit(json!({"resources": null}))), NOTHING);
    assert_eq!(job.started(), ["job-run"]);
}

#[test]
fn an_edit_reaches_the_object_and_reordering_changes_nothing() {
    let mut job = bringing(json!([config_map("a"), config_map("b")]));
    let before = job.start().specs();
    assert_eq!(job.edit(json!({"resources": [config_map("b"), config_map("a")]})).specs(), before);

    for data in [json!({"x": "1", "y": "2"}), json!({"y": "3"})] {
        let edited = with(config_map("a"), json!({"manifest": {"data": data}}));
        job.edit(json!({"resources": [edited, config_map("b")]}));
        assert_eq!(job.world.kubernetes.objects["ConfigMap sales/a"]["data"], data);
    }
    assert_eq!(job.started(), ["job-run"]);
}

#[test]
fn changing_an_entrys_kind_or_object_name_blocks() {
    let renamed = with(config_map("a"), json!({"manifest": {"metadata": {"name": "other"}}}));
    for (entry, words) in [(topic("a"), "the KafkaTopic `a`"), (renamed, "the ConfigMap `other`")] {
        let mut job = bringing(json!([config_map("a")]));
        job.start().end(JobState::Completed).edit(json!({"resources": [entry]}));
        assert_only_finding(&job, "Block invalid-field spec.resources[0]", words);
        assert_eq!(made(&job), ["ConfigMap sales/a"]);
    }
}

/// The old wrapper's deletion would take the object from under the new one.
#[test]
fn an_object_cannot_move_to_another_entry() {
    let mut job = bringing(json!([config_map("a")]));
    let moved = with(config_map("b"), json!({"manifest": {"metadata": {"name": "a"}}}));
    job.start().end(JobState::Completed).edit(json!({"resources": [moved]}));
    assert_only_finding(&job, "Block invalid-field spec.resources[0]", "belongs to the entry `a`");
    assert_eq!(made(&job), ["ConfigMap sales/a"]);
}

#[test]
fn unlisting_a_kind_stops_new_runs_and_deletes_nothing() {
    let mut job = bringing(json!([config_map("a")]));
    job.start().end(JobState::Completed).settings(allowing(json!([]))).params(json!({"run": 2}));
    assert_eq!(job.findings(), ["Block not-allowed spec.resources[0].manifest.kind"]);
    assert_eq!((made(&job), job.started()), (vec!["ConfigMap sales/a"], vec!["job-run"]));
}

#[test]
fn the_api_servers_refusal_reaches_the_claim_with_its_fix() {
    for (error, fix) in [
        (
            r#"kafkatopics.kafka.strimzi.io "a" is forbidden: User "x" cannot get"#,
            "function-emr rbac",
        ),
        (r#"no matches for kind "KafkaTopic" in version "kafka.strimzi.io/v1beta2""#, "CRD"),
    ] {
        let mut job = bringing(json!([topic("a")]));
        job.world.kubernetes.refusals.insert("resource-a".into(), error.into());
        job.settle();
        assert_only_finding(&job, "Warn provider-error resources[resource-a]", fix);
        assert_says(job.message("Provisioned"), error);
        assert_eq!(job.started(), NOTHING);

        job.world.kubernetes.refusals.clear();
        assert_eq!(job.start().findings(), NOTHING);
    }
}

/// An operator needs time to act on an edit, but the provider's apply at least can be awaited.
#[test]
fn a_new_run_waits_until_an_edit_to_its_object_is_applied() {
    let mut job = bringing(json!([config_map("a")]));
    job.start().end(JobState::Completed);
    job.world.kubernetes.refusals.insert("resource-a".into(), "etcd is full".into());
    let edited = with(config_map("a"), json!({"manifest": {"data": {"day": "2"}}}));
    job.edit(json!({"resources": [edited], "jobParams": {"run": 2}}));
    assert_eq!(job.started(), ["job-run"]);

    job.world.kubernetes.refusals.clear();
    assert_eq!(job.start().started(), ["job-run", "job-run-2"]);
}
