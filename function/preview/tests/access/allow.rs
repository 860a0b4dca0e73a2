//! What the patterns of `guardrails.allow` mean.

use serde_json::{Value, json};

use crate::rig::{CLUSTER, ISSUER, Rig};

fn permits(entries: &Value, spec: &Value) -> bool {
    let base =
        json!({"namespaces": ["*"], "s3": ["s3://sales-jobs"], "virtualClusterIds": [CLUSTER]});
    let mut allow = entries.as_array().unwrap().clone();
    allow.push(base);
    let mut rig = Rig::new(spec, &json!({"allow": allow}));
    let created = !rig.reconcile().writes.is_empty();
    assert!(rig.blocking().all(|it| it.check == "not-allowed"), "{:?}", rig.findings());
    created
}

#[test]
fn an_s3_pattern_covers_a_place_and_what_lies_below_it() {
    let table = [
        ("s3://lake/orders/", "s3://lake/orders/2026/", true),
        ("s3://lake/orders/", "s3a://lake/orders", true),
        ("s3://lake/orders", "s3://lake/orders/", true),
        ("s3://lake/orders", "s3://lake/orders-private/", false),
        ("s3://lake/orders/", "s3://lake/Orders/", false),
        ("s3://lake/orders/", "s3://lake/", false),
        ("s3://lake/orders/*", "s3://lake/orders/", true),
        ("s3://lake/orders*", "s3://lake/orders-private/", true),
        ("s3://lake/*/public/", "s3://lake/hr/public/2026/", true),
        ("s3://lake/*/public/", "s3://lake/hr/", false),
        ("s3://lake", "s3://lake/anything", true),
        ("s3://lake", "s3://lake-2/", false),
        ("s3://sales-*", "s3://sales-orders/2026/", true),
        ("s3://sales-*", "s3://presales-orders/", false),
        ("s3://*-data/", "s3://secrets/my-data/", false),
        ("s3://lake/day=0?/", "s3://lake/day=01/", false),
    ];
    for (pattern, uri, expected) in table {
        let entries = json!([{"namespaces": ["sales"], "s3": [pattern]}]);
        assert_eq!(
            permits(&entries, &json!({"access": {"read": [uri]}})),
            expected,
            "{pattern} {uri}"
        );
    }
}

#[test]
fn the_entries_that_match_the_namespace_are_united() {
    let entries = json!([
        {"namespaces": ["sales"], "glueDatabases": ["own"]},
        {"namespaces": ["hr", "sal*"], "glueDatabases": ["Shared"]},
        {"namespaces": ["sale", "sales-*"], "glueDatabases": ["other"]},
    ]);
    let reading = |names: &[&str]| json!({"access": {"glue": {"read": names}}});
    assert!(permits(&entries, &reading(&["own", "SHARED"])));
    assert!(!permits(&entries, &reading(&["own", "other"])));
}

#[test]
fn the_platforms_defaults_and_reading_awss_samples_need_no_entry() {
    let samples = "s3://eu-west-1.elasticmapreduce/samples/";
    for (spec, expected) in [
        (json!({"awsAccountID": "111122223333", "eksOIDC": format!("https://{ISSUER}")}), true),
        (json!({"resourceConfig": {"providerConfigName": "default"}}), true),
        (json!({"access": {"read": [samples]}}), true),
        (json!({"access": {"write": [samples]}}), false),
    ] {
        assert_eq!(permits(&json!([]), &spec), expected, "{spec}");
    }
}

#[test]
fn a_bucket_that_is_only_named_like_awss_samples_needs_an_entry() {
    let spec = json!({"access": {"read": ["s3://hr-payroll-1.elasticmapreduce/"]}});
    assert!(!permits(&json!([]), &spec));
}

#[test]
fn listing_provider_configs_withdraws_the_one_named_default() {
    let entries = json!([{"namespaces": ["sales"], "providerConfigNames": ["sales"]}]);
    assert!(permits(&entries, &json!({"resourceConfig": {"providerConfigName": "sales"}})));
    assert!(!permits(&entries, &json!({})));
}

#[test]
fn an_allow_list_with_nothing_in_it_allows_nothing() {
    for allow in [json!([]), Value::Null] {
        let mut rig = Rig::new(&json!({"eksOIDC": ISSUER}), &json!({}));
        rig.world.set_settings(Some(&json!({"guardrails": {"allow": allow}})));
        rig.settle();
        assert!(rig.blocking().count() > 0, "{allow}");
        assert!(rig.world.aws.calls.is_empty(), "{allow}");
    }
}

#[test]
fn tightening_stops_new_grants_and_runs_and_revokes_nothing() {
    let allowing = |s3: &[&str]| json!({"allow": [{"namespaces": ["sales"], "s3": s3, "virtualClusterIds": [CLUSTER]}]});
    let spec = json!({"access": {"read": ["s3://lake"]}});
    let mut rig = Rig::running(&spec, &allowing(&["s3://sales-*", "s3://lake"]));
    let before = rig.objects("s3:GetObject");

    rig.set_guardrails(&allowing(&["s3://sales-*"]));
    rig.edit(&json!({"access": {"write": ["s3://sales-marts"]}, "jobParams": {"run": 2}}));
    rig.finish();

    assert_eq!(rig.found(), ["not-allowed spec.access.read[0]"]);
    assert_eq!((rig.starts(), rig.objects("s3:GetObject")), (1, before));
    assert_eq!(rig.world.composite()["status"]["job"]["state"], "COMPLETED");
}
