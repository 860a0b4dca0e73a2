//! What Upjet needs beyond the other provider, in both scopes.

use function_emr_behaviour::claims::{cluster, namespaced, pipeline};
use function_emr_behaviour::*;

/// A SparkJob claim on Upjet, and a namespaced one.
fn on_upjet(spec: &Value) -> [Rig; 2] {
    let mut claim = Rig::spark_job(spec.clone());
    claim.configure(json!({"providers": {"aws": "Upjet"}}));
    [claim, Rig::namespaced_job(spec.clone())]
}

fn tagged(count: usize) -> Value {
    json!({"tags": serde_json::Map::from_iter((0..count).map(|it| (format!("k{it}"), "v".into())))})
}

#[test]
fn a_buckets_encryption_names_all_that_s3_reports() {
    for mut rig in on_upjet(&json!({})) {
        let default = json!({"sseAlgorithm": "AES256"});
        let rule = json!({"applyServerSideEncryptionByDefault": default, "blockedEncryptionTypes": ["SSE-C"]});
        assert_eq!(rig.settle().for_provider("s3-bucket-encryption")["rule"], json!([rule]));
    }
}

#[test]
fn a_bucket_that_exists_without_the_field_gets_what_s3_reports() {
    let key = "s3-bucket-encryption";
    let [none, sse_c] = ["NONE", "SSE-C"].map(|it| json!([it]));
    for (in_spec, reported, expected) in [
        (&Value::Null, &sse_c, &sse_c),
        (&Value::Null, &none, &none),
        (&Value::Null, &Value::Null, &Value::Null),
        (&sse_c, &none, &sse_c),
    ] {
        let rule = |types: &Value| json!({"rule": [{"blockedEncryptionTypes": types}]});
        let live = json!({"spec": {"forProvider": rule(in_spec)}, "status": {"atProvider": rule(reported)}});
        for mut rig in on_upjet(&json!({})) {
            let response = rig.settle().respond_seeing(key, live.clone());
            let rule = &desired(&response)[key]["spec"]["forProvider"]["rule"][0];
            assert_eq!(rule["blockedEncryptionTypes"], *expected, "{in_spec} {reported}");
        }
    }
}

#[test]
fn three_of_the_fifty_tags_are_left_to_upjet() {
    for mut rig in on_upjet(&tagged(47)) {
        rig.start();
        assert_eq!(rig.edit(tagged(48)).problems(), ["invalid-field spec.tags"]);
        assert_says(rig.message("Valid"), "leaves 47");
    }
    Rig::spark_running(tagged(50));
}

#[test]
fn a_cluster_leaves_one_more_to_emr() {
    for (count, words) in [(46, ""), (47, "takes 46"), (48, "leaves 47")] {
        let tags =
            Vec::from_iter((0..count).map(|it| json!({"key": format!("k{it}"), "value": "v"})));
        let mut rig = Rig::cluster(json!({"resourceConfig": {"tags": tags}}));
        let fatal = rig.reconcile().outcome.fatal.unwrap_or_default();
        assert_eq!(
            fatal.matches("spec.resourceConfig.tags").count(),
            usize::from(count > 46),
            "{fatal}"
        );
        assert_says(&fatal, words);
    }
}

#[test]
fn a_namespaced_cluster_leaves_another_to_its_namespaces_tag() {
    for (count, problems) in [(45, 0), (46, 1)] {
        let tags =
            Vec::from_iter((0..count).map(|it| json!({"key": format!("k{it}"), "value": "v"})));
        let mut rig = Rig::namespaced(&namespaced::of(cluster::composite()))
            .patched(json!({"resourceConfig": {"tags": tags}}))
            .under(&pipeline::settings());
        let fatal = rig.reconcile().outcome.fatal.unwrap_or_default();
        assert_eq!(fatal.matches("spec.resourceConfig.tags").count(), problems, "{fatal}");
        assert_eq!(fatal.is_empty(), problems == 0, "{fatal}");
    }
}
