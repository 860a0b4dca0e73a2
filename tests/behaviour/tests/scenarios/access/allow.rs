//! What the patterns of `guardrails.allow` mean.

use function_emr_core::api::Finding;
use function_emr_core::yaml;

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

/// What the rig's claim needs.
fn base() -> Value {
    json!({"namespaces": ["*"], "mode": "ReadOnly", "s3": ["s3://sales-jobs"], "virtualClusterIds": [CLUSTER]})
}

fn permits(entries: &Value, spec: &Value) -> bool {
    let mut allow = entries.as_array().unwrap().clone();
    allow.push(base());
    let mut rig = Rig::governed(spec, &json!({"allow": allow}));
    let created = !rig.reconcile().writes.is_empty();
    assert!(rig.blocking().all(|it| it.check == "not-allowed"), "{:?}", rig.explained_findings());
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
        let entries = json!([{"namespaces": ["sales"], "mode": "ReadWrite", "s3": [pattern]}]);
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
        {"namespaces": ["sales"], "mode": "ReadWrite", "glueDatabases": ["own"]},
        {"namespaces": ["hr", "sal*"], "mode": "ReadWrite", "glueDatabases": ["Shared"]},
        {"namespaces": ["sale", "sales-*"], "mode": "ReadWrite", "glueDatabases": ["other"]},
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
fn an_absent_allow_list_is_an_empty_one() {
    for guardrails in [json!({"allow": []}), json!({"allow": null}), json!({}), Value::Null] {
        let mut rig = Rig::governed(&json!({"eksOIDC": ISSUER}), &json!({}));
        rig.world.set_settings(Some(&json!({"guardrails": guardrails})));
        rig.settle();
        assert!(rig.blocking().count() > 0, "{guardrails}");
        assert!(rig.world.aws.calls.is_empty(), "{guardrails}");
    }
}

/// A claim with a way in to each list that a job has.
fn greedy() -> Value {
    json!({
        "awsAccountID": ACCOUNT,
        "eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/07HE5",
        "resourceConfig": {"providerConfigName": "admin"},
        "outputUri": "s3://marts/orders/",
        "access": {
            "read": ["s3://lake/a b/*"],
            "glue": {"read": ["raw", "777788889999:shared"], "write": ["marts"]},
            "kmsKeyArns": [KEY],
            "policyArns": ["arn:aws:iam::aws:policy/AdministratorAccess"],
            "secretArns": ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-Ab12Cd"],
            "assumeRoleArns": ["arn:aws:iam::111122223333:role/hr"],
        },
    })
}

#[test]
fn the_entries_that_the_findings_show_let_the_claim_run() {
    let refused = Rig::governed_settled(&greedy(), &json!({"unrestricted": false}));
    let entry = |finding: &Finding| {
        let (_, rest) = finding.message.split_once("to add `").unwrap();
        yaml::documents(rest.split_once("` to `guardrails.allow`").unwrap().0).unwrap()
    };
    let entries: Vec<_> = refused.blocking().flat_map(entry).collect();
    let said = format!("{:?}", refused.explained_findings());
    for advice in ["`listSiblings: true`", "`defaults.providerConfigName`"] {
        assert!(said.contains(advice), "{advice}");
    }
    assert_eq!(entries.len(), 13, "{:#?}", refused.explained_findings());
    let rig = Rig::governed_settled(&greedy(), &json!({"allow": entries}));
    assert_eq!((rig.starts(), rig.granted_arns("kms:GenerateDataKey")), (1, vec![KEY.into()]));
}

#[test]
fn unrestricted_lifts_all_but_the_lists_that_always_need_an_entry() {
    let rig = Rig::governed_settled(&greedy(), &json!({"unrestricted": true}));
    let blocking: Vec<_> = rig.blocking().collect();
    assert!(matches!(blocking[..], [it] if it.field == "spec.access.assumeRoleArns[0]"));
    assert!(!blocking[0].message.contains("unrestricted"), "{blocking:?}");
}

#[test]
fn what_is_read_only_is_not_written_by_any_way_in() {
    let entries = |mode| json!([{"namespaces": ["sales"], "mode": mode, "s3": ["s3://libs/"], "glueDatabases": ["libs"]}]);
    let conf = |name: &str| job(json!({"sparkConf": {name: "s3://libs/a/"}}));
    for spec in [
        json!({"outputUri": "s3://libs/a/"}),
        json!({"access": {"write": ["s3://libs/a/"]}}),
        json!({"access": {"glue": {"write": ["libs"]}}}),
        conf("spark.eventLog.dir"),
    ] {
        assert!(!permits(&entries("ReadOnly"), &spec), "{spec}");
        assert!(permits(&entries("ReadWrite"), &spec), "{spec}");
    }
    let mut allow = entries("ReadOnly");
    allow.as_array_mut().unwrap().push(base());
    let inferred = Rig::governed_running(&conf("spark.checkpoint.dir"), &json!({"allow": allow}));
    assert!(inferred.granted_objects("s3:PutObject").is_empty());
    let reading = json!({"access": {"read": ["s3://libs/a/"], "glue": {"read": ["libs"]}}});
    assert!(permits(&entries("ReadOnly"), &reading));
}

#[test]
fn a_key_that_is_read_only_decrypts_and_does_not_encrypt() {
    for (mode, encrypts) in [("ReadOnly", false), ("ReadWrite", true)] {
        let allow = json!([base(), {"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://marts"]}, {"namespaces": ["sales"], "mode": mode, "kmsKeyArns": [KEY]}]);
        let spec = json!({"access": {"kmsKeyArns": [KEY], "write": ["s3://marts"]}});
        let rig = Rig::governed_running(&spec, &json!({"allow": allow}));
        assert_eq!(rig.granted_arns("kms:Decrypt"), [KEY]);
        assert_eq!(rig.granted_arns("kms:GenerateDataKey").len(), usize::from(encrypts), "{mode}");
    }
}

#[test]
fn a_wildcard_is_no_key_to_another_claims_bucket() {
    for (pattern, bucket, expected) in [
        ("s3://sales-*", "sales-commissions-x7k2p-0123456789ab", false),
        ("*", "sales-commissions-x7k2p-0123456789ab", false),
        ("s3://sales-*-0123456789ab", "sales-commissions-x7k2p-0123456789ab", true),
        ("s3://sales-*", "sales-commissions-x7k2p-123456789012", false),
        ("s3://sales-*", &format!("sales-lake-{ACCOUNT}"), true),
        ("s3://sales-*", "sales-lake-0123456789a", true),
    ] {
        let entries = json!([{"namespaces": ["sales"], "mode": "ReadOnly", "s3": [pattern]}]);
        let spec = json!({"access": {"read": [format!("s3://{bucket}/")]}});
        assert_eq!(permits(&entries, &spec), expected, "{pattern} {bucket}");
    }
}

#[test]
fn a_claim_cannot_pass_a_hash_off_as_its_account() {
    let entries = json!([
        {"namespaces": ["sales"], "mode": "ReadOnly", "s3": ["s3://sales-*"], "awsAccountIDs": ["*"]},
    ]);
    let spec = json!({
        "awsAccountID": "123456789012",
        "access": {"read": ["s3://sales-commissions-123456789012/"]},
    });
    let mut allow = entries.as_array().unwrap().clone();
    allow.push(base());
    let rig = Rig::governed_settled(&spec, &json!({"allow": allow}));
    assert_eq!(
        (rig.starts(), rig.granted_arns("s3:ListBucket").join(" ").contains("commissions")),
        (0, false)
    );
}
