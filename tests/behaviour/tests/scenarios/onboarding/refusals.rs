//! Entries of `resources` that hold the claim.

use super::*;

/// A claim that was valid until it was given `resources`. Nothing may come of them.
#[track_caller]
fn given(resources: Value, kinds: Option<Value>) -> Rig {
    let mut job = bringing(json!([]));
    kinds.inspect(|kinds| job.world.set_settings(Some(&allowing(kinds.clone()))));
    job.params(json!({"suspend": true}));
    job.edit(json!({"resources": resources, "jobParams": {"suspend": false}}));
    assert_eq!((job.keys(), job.condition("Valid")), (PREPARED.to_vec(), "False"), "{resources}");
    job
}

fn needing(name: &str, others: &[&str]) -> Value {
    with(config_map(name), json!({"dependsOn": others}))
}

fn inlined(text: &str) -> Value {
    json!([{"name": "a", "inlined": text}])
}

fn manifest(change: Value) -> Value {
    json!([with(config_map("a"), json!({"manifest": change}))])
}

#[test]
fn a_malformed_entry_is_named_with_its_fix() {
    let ring = json!([needing("a", &["b"]), needing("b", &["c"]), needing("c", &["b"])]);
    let twin = with(config_map("b"), json!({"manifest": {"metadata": {"name": "a"}}}));
    let head = "apiVersion: v1\nkind: ConfigMap\n";
    let cases = [
        (ring, "[1].dependsOn", "cycle among `b`, `c`"),
        (json!([needing("a", &["a"])]), "[0].dependsOn", "cycle among `a`"),
        (json!([config_map("kafka"), needing("b", &["kafak"])]), "[1].dependsOn[0]", "`kafka`"),
        (json!([config_map("a"), topic("a")]), "[1].name", "also the name of `spec.resources[0]`"),
        (json!([config_map("a"), twin]), "[1]", "belongs to the entry `a`"),
        (json!([config_map("Big_Name")]), "[0].name", "lower-case"),
        (json!([with(config_map("a"), json!({"name": null}))]), "[0].name", "is required"),
        (json!([{"name": "a"}]), "[0]", "give `manifest` or `inlined`"),
        (json!([with(config_map("a"), json!({"inlined": head}))]), "[0]", "keep one"),
        (inlined(&format!("{head}data:\n  a: b: c\n")), "[0].inlined", "line 4"),
        (inlined(&format!("{head}kind: Pod\n")), "[0].inlined", "line 3"),
        (inlined(&format!("{head}---\n{head}")), "[0].inlined", "holds 2 objects"),
        (inlined("- a list"), "[0].inlined", "must be a Kubernetes object"),
        (inlined(&format!("{head}n: 9007199254740993")), "[0].inlined.n", "put it in quotes"),
        (manifest(json!({"kind": null})), "[0].manifest.kind", "is required"),
        (manifest(json!({"metadata": {"name": "a/b"}})), "[0].manifest.metadata.name", "`a/b`"),
        (
            manifest(json!({"metadata": {"labels": {"version": 3.4}}})),
            "[0].manifest.metadata.labels",
            "in quotes",
        ),
    ];
    for (resources, field, words) in cases {
        let finding = format!("Block invalid-field spec.resources{field}");
        assert_only_finding(&given(resources, None), &finding, words);
    }
}

/// The API server refuses an object of such a name.
#[test]
fn an_entrys_name_must_suit_the_object_that_takes_it() {
    for name in ["a.", "-a", "a..b"] {
        assert_eq!(given(json!([config_map(name)]), None).findings().len(), 1);
    }
}

#[test]
fn what_the_platform_has_not_listed_is_not_allowed() {
    let cases = [
        (json!({"kind": "Pod"}), "kind", "use one of `ConfigMap`, `KafkaTopic`"),
        (
            json!({"apiVersion": "example.org/v1"}),
            "kind",
            r#"kinds: [{apiVersion: "example.org/v1", kind: "ConfigMap"}]"#,
        ),
        (
            json!({"apiVersion": "kafka.strimzi.io/v1beta1", "kind": "KafkaTopic"}),
            "apiVersion",
            "write it for `kafka.strimzi.io/v1beta2`",
        ),
        (json!({"metadata": {"namespace": "hr"}}), "metadata.namespace", "own namespace, `sales`"),
        (json!({"metadata": {"namespace": ["hr"]}}), "metadata.namespace", "own namespace"),
    ];
    for (change, field, words) in cases {
        let finding = format!("Block not-allowed spec.resources[0].manifest.{field}");
        assert_only_finding(&given(manifest(change), None), &finding, words);
    }
}

#[test]
fn no_kind_is_allowed_by_default_or_by_another_namespaces_entry() {
    let mut others = allowing(json!([]));
    let theirs =
        json!({"namespaces": ["hr"], "kinds": [{"apiVersion": "v1", "kind": "ConfigMap"}]});
    others["guardrails"]["allow"].as_array_mut().unwrap().push(theirs);
    for settings in [json!({}), others] {
        let mut job = bringing(json!([config_map("a")]));
        job.settings(settings);
        assert_says(job.fatal().unwrap(), "is not allowed in this namespace");
        assert_eq!(job.keys(), NOTHING);
    }
}

#[test]
fn some_kinds_are_refused_even_when_listed() {
    for (api_version, kind) in [
        ("v1", "Secret"),
        ("v1", "ServiceAccount"),
        ("v1", "List"),
        ("/v1", "Secret"),
        ("rbac.authorization.k8s.io/v1", "Role"),
        ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"),
        ("kubernetes.crossplane.io/v1alpha2", "Object"),
        ("iam.aws.m.upbound.io/v1beta1", "Role"),
        ("iam.services.k8s.aws/v1alpha1", "Role"),
        ("awsblueprints.io/v1alpha1", "IRSA"),
    ] {
        let listed = json!({"apiVersion": api_version, "kind": kind});
        let job = given(manifest(listed.clone()), Some(json!([listed])));
        let finding = "Block not-allowed spec.resources[0].manifest.kind";
        assert_only_finding(&job, finding, "no job may bring one");
    }
}

#[test]
fn two_hundred_entries_are_the_limit() {
    let entries = |count| (0..count).map(|n| config_map(&format!("m{n}"))).collect::<Value>();
    assert_eq!(made(bringing(entries(200)).start()).len(), 200);
    let job = given(entries(201), None);
    assert_only_finding(&job, "Block invalid-field spec.resources", "the limit is 200");
}

/// With the manifest itself, 29 levels of data are the 30 that are read.
#[test]
fn thirty_levels_are_the_limit() {
    // Three levels hold the object, and it is the fourth.
    let nested = |levels| {
        let data = (0..levels).fold(json!(1), |inner, _| json!({"a": inner}));
        inlined(&json!({"apiVersion": "v1", "kind": "ConfigMap", "data": data}).to_string())
    };
    assert_eq!(bringing(nested(26)).start().findings(), NOTHING);
    assert_says(given(nested(27), None).message("Valid"), "more than 30 levels");
}

#[test]
fn every_fault_is_reported_at_once() {
    let pod = with(config_map("b"), json!({"manifest": {"kind": "Pod"}}));
    let job = given(json!([needing("a", &["z"]), pod, {"name": "c", "inlined": "a: [b"}]), None);
    assert_eq!(job.findings().len(), 3, "{:?}", job.findings());
}
