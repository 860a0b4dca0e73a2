//! The Kubernetes objects that a namespaced job brings, which Crossplane applies itself.

use function_emr_core::api::AllowedKind;
use function_emr_preview::provider::definition;

use super::*;

const RULES: &str = "resource-rules";
const TOPIC: &str = "resource-orders";

fn topic_kind() -> Value {
    json!({"apiVersion": "kafka.strimzi.io/v1beta2", "kind": "KafkaTopic", "ready": "Ready"})
}

fn topic_crd() -> Value {
    definition(&serde_json::from_value::<AllowedKind>(topic_kind()).unwrap()).unwrap()
}

/// A job with these entries, whose kinds the settings list.
fn bringing(entries: Value) -> Rig {
    let kind = |entry: &Value| match &entry["manifest"] {
        it if it.kind() == "KafkaTopic" => topic_kind(),
        it => json!({"apiVersion": it["apiVersion"], "kind": it["kind"]}),
    };
    let kinds = Vec::from_iter(entries.list(&[]).iter().map(kind));
    Rig::namespaced_job(json!({"resources": entries}))
        .under(&settings_allowing(json!({"kinds": kinds})))
}

fn with_rules() -> Rig {
    bringing(json!([config_map("rules", json!({"currency": "EUR", "blank": ""}))]))
}

fn with_topic() -> Rig {
    let manifest =
        json!({"apiVersion": "kafka.strimzi.io/v1beta2", "kind": "KafkaTopic", "spec": {}});
    bringing(json!([{"name": "orders", "manifest": manifest}]))
}

#[test]
fn an_object_is_emitted_as_it_is_written_with_no_wrapper() {
    let mut manifest = with_rules().reconcile().outcome.resources.remove(RULES).unwrap();
    manifest.unset(&["metadata", "annotations", "emr.fn.crossplane.io/applied"]);
    let expected = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "rules", "annotations": {}},
        "data": {"currency": "EUR", "blank": ""},
    });
    assert_eq!(manifest, expected);
}

#[test]
fn a_run_waits_until_an_edit_to_its_object_is_seen() {
    let mut rig = with_rules().start().complete_jobs().clone();
    rig.patch(json!({"run": 2, "resources": [config_map("rules", json!({"currency": "USD"}))]}));
    let keys = Vec::from_iter(rig.reconcile().outcome.resources.into_keys());
    assert!(!keys.contains(&"run-2".into()), "{keys:?}");
    assert_eq!(rig.start().resource(RULES)["data"], json!({"currency": "USD"}));
}

#[test]
fn a_removed_object_stays_until_the_run_ends_and_is_listed_under_its_own_kind() {
    let mut rig = with_rules().start().edit(json!({"resources": null})).clone();
    assert_eq!(rig.resource(RULES)["data"]["currency"], "EUR");
    assert!(rig.complete_jobs().world.resource(RULES).is_none());
    let mut listed = rig.history.iter().flat_map(|it| it.outcome.status.list(&["deleting"]));
    let entry = listed.next().unwrap();
    assert_eq!(
        ["apiVersion", "kind", "name"].map(|it| entry.text(&[it])),
        ["v1", "ConfigMap", "rules"]
    );
}

#[test]
fn a_held_job_applies_only_the_fields_that_crossplane_owns() {
    let mut rig = with_rules().start().clone();
    let before = desired(&respond(&rig.request())).remove(RULES).unwrap();
    rig.patch(
        json!({"entryPoint": "s3://hr-jobs/a.py", "resources": [config_map("rules", json!({}))]}),
    );
    let fields =
        json!({"f:data": {"f:currency": {}, "f:blank": {}}, "f:metadata": {"f:labels": {".": {}}}});
    let managers = json!([
        {"manager": "kubectl", "fieldsV1": {"f:data": {"f:theirs": {}}}},
        {"manager": "apiextensions.crossplane.io/composed/5f3a", "fieldsV1": fields},
    ]);
    let live = json!({
        "metadata": {"resourceVersion": "7", "annotations": {"theirs": "1"}, "managedFields": managers},
        "data": {"theirs": "1"},
        "immutable": false,
    });
    assert_eq!(desired(&rig.respond_seeing(RULES, live))[RULES], before);
}

#[test]
fn the_deepest_manifest_can_be_read_back() {
    let nest = |key: &str, depth| (0..depth).fold(json!({}), |inner, _| json!({key: inner}));
    let accepts = |depth| {
        bringing(json!([config_map("rules", nest("a", depth))])).settle().problems().is_empty()
    };
    let depth = (20..40).take_while(|depth| accepts(*depth)).last().unwrap();
    let mut rig = bringing(json!([config_map("rules", nest("a", depth))]));
    // A field set has one level more than its object, for the last value.
    let fields = json!({"f:data": nest("f:a", depth + 1)});
    let managers =
        json!([{"manager": "apiextensions.crossplane.io/composed/5f3a", "fieldsV1": fields}]);
    let response =
        rig.settle().respond_seeing(RULES, json!({"metadata": {"managedFields": managers}}));
    assert_eq!(fatal(&response), None);
}

#[test]
fn an_object_that_exists_is_not_taken_over() {
    let mut rig = with_rules();
    let metadata = json!({"name": "rules", "namespace": "sales"});
    rig.world.add_others([json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})]);
    assert_eq!(rig.settle().problems(), ["object-exists spec.resources[0]"]);
    assert_eq!(rig.world.resources().count(), 0);
    rig.world.set_others([namespaced::virtual_cluster()]);
    rig.start();
}

#[test]
fn another_jobs_object_is_not_taken_over_but_its_own_is_when_the_reference_was_lost() {
    let mut rig = with_rules().start().clone();
    let mut other = with_rules();
    other.world.edit_by_hand(&Target::Composite, |job| job.set(&["metadata", "uid"], "other"));
    other.world.add_others([rig.resource(RULES).clone()]);
    assert_eq!(other.settle().problems(), ["object-exists spec.resources[0]"]);

    rig.world.edit_by_hand(&Target::Composite, |job| {
        let others = job.references().iter().filter(|it| it.kind() != "ConfigMap");
        job.set_references(others.cloned().collect());
    });
    assert_eq!(rig.settle().problems(), [""; 0]);
}

#[test]
fn an_object_with_no_controller_is_taken_over_only_by_the_job_that_its_label_names() {
    let mut orphan = with_rules().start().resource(RULES).clone();
    orphan.unset(&["metadata", "ownerReferences"]);
    for (job, problems) in [("orders", &[][..]), ("other", &["object-exists spec.resources[0]"])] {
        orphan.set(&["metadata", "labels", "crossplane.io/composite"], job);
        let mut rig = with_rules();
        rig.world.add_others([orphan.clone()]);
        rig.reconcile();
        assert_eq!(rig.problems(), problems, "{job}");
    }
}

#[test]
fn a_kind_is_neither_required_nor_emitted_before_its_crd_is_there() {
    let mut rig = with_topic();
    for request in rig.requests() {
        let response = respond(&request);
        assert!(
            response
                .requirements
                .iter()
                .flat_map(|it| it.resources.values())
                .all(|it| it.kind != "KafkaTopic")
        );
        assert!(!desired(&response).contains_key(TOPIC));
    }
    assert_eq!(rig.settle().problems(), ["missing-crd spec.resources[0]"]);

    rig.world.add_others([topic_crd()]);
    rig.world.kubernetes.unready.insert(TOPIC.into());
    assert_says(rig.settle().message("Provisioned"), "`resource-orders` is not Ready yet");
    assert_eq!(rig.starts(), 0);
    rig.world.kubernetes.unready.clear();
    rig.start();
}

#[test]
fn an_object_stays_at_its_version_until_the_next_is_served() {
    let mut rig = with_topic();
    rig.world.add_others([topic_crd()]);
    let next = json!({"apiVersion": "kafka.strimzi.io/v1", "kind": "KafkaTopic"});
    rig.start().patch(json!({"resources": [{"name": "orders", "manifest": next}]}));
    rig.settings(settings_allowing(json!({"kinds": [next]})));
    assert_eq!(rig.problems(), ["missing-crd spec.resources[0]"]);
    assert_eq!(rig.resource(TOPIC)["apiVersion"], "kafka.strimzi.io/v1beta2");
}

#[test]
fn a_service_may_not_take_other_addresses() {
    let service = |spec| json!([{"name": "ui", "manifest": {"apiVersion": "v1", "kind": "Service", "spec": spec}}]);
    bringing(service(json!({"externalIPs": []}))).start();
    let mut rig = bringing(service(json!({"externalIPs": ["10.0.0.1"]})));
    assert_eq!(
        rig.settle().problems(),
        ["not-allowed spec.resources[0].manifest.spec.externalIPs"]
    );
}

#[test]
fn a_condition_about_an_earlier_spec_is_not_ready() {
    let mut rig = with_topic();
    rig.world.add_others([topic_crd()]);
    rig.settle();
    for (seen, expected) in [(1, proto::Ready::False), (2, proto::Ready::True)] {
        let conditions = json!([{"type": "Ready", "status": "True", "observedGeneration": seen}]);
        let live = json!({"metadata": {"generation": 2}, "status": {"conditions": conditions}});
        assert_eq!(
            rig.respond_seeing(TOPIC, live).desired.unwrap().resources[TOPIC].ready(),
            expected
        );
    }
}

#[test]
fn a_crd_of_the_wrong_sort_holds_the_job_even_when_listed() {
    for (change, check) in [
        (json!({"scope": "Cluster"}), "not-allowed"),
        (json!({"names": {"categories": ["composite"]}}), "not-allowed"),
        (json!({"names": {"categories": ["kafka", "managed"]}}), "not-allowed"),
        (json!({"versions": [{"name": "v1beta2", "served": false}]}), "missing-crd"),
    ] {
        let mut rig = with_topic();
        rig.world.add_others([and(topic_crd(), json!({"spec": change}))]);
        assert_eq!(rig.settle().problems(), [format!("{check} spec.resources[0]")]);
    }
}

#[test]
fn kinds_that_would_lend_crossplanes_rights_are_refused_even_when_listed() {
    for (api_version, kind) in [
        ("v1", "Secret"),
        ("v1", "Pod"),
        ("v1", "Namespace"),
        ("v1", "Endpoints"),
        ("v1", "ResourceQuota"),
        ("apps/v1", "Deployment"),
        ("batch/v1", "CronJob"),
        ("rbac.authorization.k8s.io/v1", "RoleBinding"),
        ("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
        ("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
        ("aws.m.upbound.io/v1beta1", "ProviderConfig"),
        ("iam.aws.m.upbound.io/v1beta1", "Role"),
        ("emr.m.crossplane.io/v1alpha1", "SparkJob"),
    ] {
        let mut rig =
            bringing(json!([{"name": "a", "manifest": {"apiVersion": api_version, "kind": kind}}]));
        assert_eq!(
            rig.settle().problems(),
            ["not-allowed spec.resources[0].manifest.kind"],
            "{kind}"
        );
        assert_says(rig.message("Valid"), "could widen");
    }
}

#[test]
fn crossplanes_labels_and_our_annotations_are_refused() {
    for (part, key) in
        [("labels", "crossplane.io/composite"), ("annotations", "emr.fn.crossplane.io/allowed")]
    {
        let entry = and(
            config_map("rules", json!({})),
            json!({"manifest": {"metadata": {part: {key: "x"}}}}),
        );
        let expected = format!("not-allowed spec.resources[0].manifest.metadata.{part}");
        assert_eq!(bringing(json!([entry])).settle().problems(), [expected]);
    }
}

#[test]
fn no_object_is_made_or_changed_while_a_right_is_being_revoked() {
    let mut rig = with_rules();
    let policy = json!({"policyArns": ["arn:aws:iam::111122223333:policy/sales-extra"]});
    rig.patch(json!({"access": policy})).start();
    let entries = [config_map("rules", json!({"currency": "USD"})), config_map("more", json!({}))];
    rig.patch(json!({"access": null, "resources": entries}));
    let kinds = json!([{"apiVersion": "v1", "kind": "ConfigMap"}]);
    rig = rig.under(&settings_allowing(json!({"kinds": kinds, "policyArns": null})));

    let first = rig.reconcile().outcome.resources;
    assert_eq!(
        (&first[RULES]["data"]["currency"], first.get("resource-more")),
        (&json!("EUR"), None)
    );
    assert_eq!(rig.settle().attached(), [BASE]);
    assert_eq!(rig.resource(RULES)["data"]["currency"], "USD");
    assert_eq!(rig.resource("resource-more").name(), "more");
}
