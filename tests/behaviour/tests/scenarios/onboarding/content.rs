//! An object arrives as it was written.

use super::*;

const WRITTEN: &str = "\
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata:
  name: orders
  labels: {app: orders}
  annotations: {note: ''}
spec:
  retention.ms: 604800000
  largest: 9007199254740991
  ratio: 0.5
  version: '3.4'
  answer: 'no'
  tls: false
  zero: 0
  blank: ''
  operator: {}
  listeners: []
  nested: [{options: {}}, []]
";

fn expected() -> Value {
    json!({
        "apiVersion": KAFKA,
        "kind": "KafkaTopic",
        "metadata": {
            "name": "orders",
            "namespace": "sales",
            "labels": {"app": "orders"},
            "annotations": {"note": ""},
        },
        "spec": {
            "retention.ms": 604_800_000,
            "largest": 9_007_199_254_740_991_i64,
            "ratio": 0.5,
            "version": "3.4",
            "answer": "no",
            "tls": false,
            "zero": 0,
            "blank": "",
            "operator": {},
            "listeners": [],
            "nested": [{"options": {}}, []],
        },
    })
}

#[test]
fn content_is_unchanged_however_it_is_given_and_while_the_claim_is_held() {
    let from_windows = format!("\u{feff}---\r\n{}", WRITTEN.replace('\n', "\r\n"));
    let sources = [
        json!({"inlined": WRITTEN}),
        json!({"inlined": from_windows}),
        json!({"inlined": expected().to_string()}),
        json!({"manifest": expected()}),
    ];
    for source in sources {
        let mut job = bringing(json!([with(source.clone(), json!({"name": "topic"}))]));
        job.start();
        assert_eq!(job.findings(), NOTHING);
        assert_eq!(job.for_provider("resource-topic")["manifest"], expected(), "{source}");

        job.edit(json!({"eksOIDC": "not an issuer"}));
        assert_eq!(job.condition("Valid"), "False");
        assert_eq!(job.world.kubernetes.objects["KafkaTopic sales/orders"], expected());
    }
}

#[test]
fn an_object_without_a_name_takes_its_entrys() {
    assert_eq!(made(bringing(json!([config_map("tables")])).start()), ["ConfigMap sales/tables"]);
}

#[test]
fn other_metadata_is_left_out_with_a_warning() {
    for (field, value) in [
        ("finalizers", json!(["example.org/stay"])),
        ("ownerReferences", json!([{"kind": "Pod", "name": "other"}])),
        ("generateName", json!("x-")),
        ("resourceVersion", json!("7")),
    ] {
        let entry = with(config_map("a"), json!({"manifest": {"metadata": {field: value}}}));
        let mut job = bringing(json!([entry]));
        job.start();
        let finding = format!("Warn ignored-field spec.resources[0].manifest.metadata.{field}");
        assert_only_finding(&job, &finding, "only the name, labels and annotations pass");
        let metadata = &job.for_provider("resource-a")["manifest"]["metadata"];
        assert_eq!(*metadata, json!({"name": "a", "namespace": "sales"}));
    }
}

#[test]
fn the_wrapper_uses_the_platforms_provider_config_and_waits_only_for_a_listed_condition() {
    let mut job = bringing(json!([config_map("a"), topic("b")]));
    let kinds = json!([
        {"apiVersion": "v1", "kind": "ConfigMap", "ready": "Exists"},
        {"apiVersion": KAFKA, "kind": "KafkaTopic", "ready": "Reconciled"},
    ]);
    let defaults = json!({"defaults": {"kubernetesProviderConfigName": "in-cluster"}});
    job.settings(with(allowing(kinds), defaults));

    let (a, b) = (job.resource("resource-a"), job.resource("resource-b"));
    assert_eq!(a["apiVersion"], "kubernetes.crossplane.io/v1alpha2");
    assert_eq!(a["spec"]["providerConfigRef"]["name"], "in-cluster");
    assert_eq!(a["spec"].get("readiness"), None);
    assert_says(b.text(&["spec", "readiness", "celQuery"]), "c.type == 'Reconciled'");
}
