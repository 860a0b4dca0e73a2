//! What a role may list around a granted folder, and what is said where Spark cannot use one.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

const BELOW: [&str; 1] = ["raw/orders/*"];
const OPEN: [&str; 3] = ["raw/orders", "raw/orders/*", "raw/orders_$folder$"];

/// Guardrails with these entries for `sales`, beside one for the job's own script.
fn allowing(entries: &Value) -> Value {
    let mut allow = vec![json!({"s3": ["s3://sales-jobs"], "virtualClusterIds": [CLUSTER]})];
    allow.extend(entries.as_array().unwrap().iter().cloned());
    for entry in allow.iter_mut().filter(|entry| entry.get("namespaces").is_none()) {
        entry["namespaces"] = json!(["sales"]);
    }
    allow.iter_mut().for_each(|entry| entry["mode"] = "ReadWrite".into());
    json!({"allow": allow})
}

fn lists_uploads(rig: &Rig) -> bool {
    rig.granted_objects("s3:ListBucketMultipartUploads").contains("lake")
}

#[test]
fn every_way_to_a_folder_lets_hadoop_learn_that_its_bare_name_is_missing() {
    let folder = "s3://lake/raw/orders/";
    for spec in [
        json!({"access": {"read": [folder]}}),
        json!({"access": {"read": ["s3a://lake/raw/orders"]}}),
        json!({"access": {"write": [folder]}}),
        json!({"outputUri": folder}),
        job(json!({"sparkConf": {"spark.eventLog.dir": folder}})),
        job(json!({"sparkConf": {"spark.sql.streaming.checkpointLocation": folder}})),
    ] {
        let rig = Rig::governed_settled(&spec, &json!({}));
        assert_eq!(
            (rig.granted_prefixes(), rig.explained_checks()),
            (OPEN.map(String::from).into(), vec![]),
            "{spec}"
        );
    }
}

#[test]
fn a_listing_is_granted_only_if_the_namespace_may_read_all_that_it_shows() {
    let exact = "s3://lake/raw/orders/";
    let table: [(Value, &[&str], bool); 11] = [
        (json!([{"s3": [exact]}]), &BELOW, false),
        (json!([{"s3": ["s3://lake/raw/orders/*"]}]), &BELOW, false),
        (json!([{"s3": ["s3://lake/*/orders/"]}]), &BELOW, false),
        (json!([{"s3": ["s3://lake/raw/orders*"]}]), &OPEN, false),
        (json!([{"s3": ["s3://lake/raw/"]}]), &OPEN, false),
        (json!([{"s3": [exact]}, {"s3": ["s3://lake/"]}]), &OPEN, true),
        (json!([{"s3": ["s3://la*/*"]}]), &OPEN, true),
        (json!([{"s3": [exact], "listSiblings": true}]), &OPEN, true),
        // It counts only on an entry that covers the folder, and for this namespace.
        (json!([{"s3": [exact]}, {"s3": ["s3://lake/x/"], "listSiblings": true}]), &BELOW, false),
        (json!([{"s3": [exact]}, {"namespaces": ["hr"], "s3": ["*"]}]), &BELOW, false),
        (
            json!([{"s3": [exact]}, {"namespaces": ["hr"], "s3": [exact], "listSiblings": true}]),
            &BELOW,
            false,
        ),
    ];
    for (entries, prefixes, uploads) in table {
        let rig =
            Rig::governed_settled(&json!({"access": {"write": [exact]}}), &allowing(&entries));
        assert_eq!(rig.granted_prefixes(), prefixes, "{entries}");
        let warnings = (prefixes == BELOW).then_some("unusable-folder spec.access.write[0]");
        assert_eq!(rig.explained_checks(), Vec::from_iter(warnings), "{entries}");
        assert_eq!((lists_uploads(&rig), rig.starts()), (uploads, 1), "{entries}");
    }
}

#[test]
fn a_single_object_needs_no_listing_and_gets_no_warning() {
    for (uri, is_folder) in [
        ("s3://lake/rates.parquet", false),
        ("s3://lake/rates.parquet/", true),
        ("s3://lake/sales.db", true),
        ("s3://lake/rates", true),
    ] {
        let guardrails = allowing(&json!([{"s3": [uri]}]));
        let rig = Rig::governed_settled(&json!({"access": {"read": [uri]}}), &guardrails);
        assert_eq!(rig.explained_findings().len(), usize::from(is_folder), "{uri}");
    }
}

#[test]
fn taking_list_siblings_away_narrows_the_listings_of_an_active_run() {
    let entry = |on| allowing(&json!([{"s3": ["s3://lake/raw/orders/"], "listSiblings": on}]));
    let mut rig =
        Rig::governed_running(&json!({"outputUri": "s3://lake/raw/orders/"}), &entry(true));
    rig.set_guardrails(entry(false));
    rig.settle();
    assert_eq!(
        (rig.granted_prefixes(), lists_uploads(&rig)),
        (BELOW.map(String::from).into(), false)
    );
}

#[test]
fn what_is_not_a_plain_bucket_gets_a_finding_and_no_grant() {
    type Spec = fn(&str) -> Value;
    let ways: [(Spec, &str); 6] = [
        (|uri| json!({"access": {"read": [uri]}}), "spec.access.read[0]"),
        (|uri| json!({"access": {"write": [uri]}}), "spec.access.write[0]"),
        (|uri| json!({"outputUri": uri}), "spec.outputUri"),
        (|uri| job(json!({"sparkEntryPoint": uri})), "spec.jobParams.sparkEntryPoint"),
        (
            |uri| job(json!({"passOutputUri": true, "sparkEntryPointArgs": [uri]})),
            "spec.jobParams.sparkEntryPointArgs[0]",
        ),
        (
            |uri| job(json!({"sparkConf": {"spark.checkpoint.dir": uri}})),
            "spec.jobParams.sparkConf[spark.checkpoint.dir]",
        ),
    ];
    for ending in ["-s3alias", "--ol-s3", "--op-s3", ".mrap", "--x-s3", "--xa-s3", "--table-s3"] {
        for (way, field) in ways {
            let rig = Rig::governed_settled(&way(&format!("s3://other{ending}/a")), &json!({}));
            assert_eq!(rig.explained_checks(), [format!("not-a-bucket {field}")], "{ending}");
            assert!(
                rig.attached_documents().values().all(|it| !it.contains(ending)),
                "{ending} {field}"
            );
        }
    }
}

#[test]
fn a_job_with_nothing_to_grant_still_gets_its_role_and_starts() {
    let mut spec = job(json!({"sparkEntryPoint": "local:///job.py"}));
    spec["outputUri"] = "s3://fast--euw1-az1--x-s3/out/".into();
    let mut rig = Rig::governed(&spec, &json!({}));
    // With no account given, the role has to wait for the first policy's ARN.
    rig.world
        .set_settings(Some(&unrestricted_by_default(json!({"defaults": {"eksOIDC": ISSUER}}))));
    rig.settle();
    assert_eq!(rig.starts(), 1);
}

#[test]
fn s3a_before_hadoop_3_3_is_warned_of_where_it_writes_to_a_folder() {
    let s3a = json!({"spark.hadoop.fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem"});
    let write = json!({"write": ["s3://lake/out/"]});
    let arguments = |uri| json!({"passOutputUri": true, "sparkEntryPointArgs": [uri]});
    let table = [
        (json!({"outputUri": "s3a://lake/out/"}), Some("spec.outputUri")),
        (json!({"access": {"write": ["S3A://lake/out"]}}), Some("spec.access.write[0]")),
        (json!({"access": write, "jobParams": {"sparkConf": s3a}}), Some("spec.access.write[0]")),
        (
            json!({"access": write, "jobParams": arguments("s3a://lake/out/daily")}),
            Some("spec.jobParams.sparkEntryPointArgs[0]"),
        ),
        (
            job(json!({"sparkConf": {"spark.eventLog.dir": "s3a://lake/events/"}})),
            Some("spec.jobParams.sparkConf[spark.eventLog.dir]"),
        ),
        (json!({"outputUri": "s3://lake/out/"}), None),
        (json!({"outputUri": "s3a://lake/"}), None),
        (json!({"outputUri": "s3a://lake/out/", "access": {"read": ["s3://lake"]}}), None),
        (json!({"access": {"read": ["s3a://lake/in/"]}}), None),
    ];
    for (spec, field) in table {
        for (release, is_old) in [("emr-6.8.1-latest", true), ("emr-6.9.0-latest", false)] {
            let mut rig = Rig::governed(&spec, &json!({}));
            rig.patch(job(json!({"release": release})));
            rig.settle();
            let expected = field.filter(|_| is_old).map(|it| format!("unusable-folder {it}"));
            assert_eq!(rig.explained_checks(), Vec::from_iter(expected), "{spec} {release}");
        }
    }
}
