//! `compose: Bucket`, and what Upjet needs beside any bucket.

use function_emr_core::wire::proto::RunFunctionResponse;
use prost::Message;

use function_emr_behaviour::claims::blueprint::Blueprint::{Bucket, Job};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

const SETTINGS: [&str; 3] =
    ["s3-bucket-encryption", "s3-bucket-ownership", "s3-bucket-public-access"];
const BLOCKS: [&str; 4] =
    ["blockPublicAcls", "blockPublicPolicy", "ignorePublicAcls", "restrictPublicBuckets"];

#[test]
fn on_contrib_it_is_private_and_encrypted_with_no_acl_or_region() {
    let rig = Rig::settled(Bucket, "Contrib");
    let bucket = rig.for_provider("s3-bucket");
    assert_eq!(bucket["objectOwnership"], "BucketOwnerEnforced");
    assert_eq!(bucket["locationConstraint"], "eu-west-1");
    assert!(BLOCKS.iter().all(|block| bucket["publicAccessBlockConfiguration"][block] == true));
    assert!(bucket["serverSideEncryptionConfiguration"].to_string().contains("AES256"));
    assert!(bucket.get("acl").or(bucket.get("region")).is_none());
}

#[test]
fn on_upjet_three_more_resources_make_it_so_and_the_claim_waits_for_them() {
    let mut rig = Rig::blueprint(Bucket, "Upjet");
    rig.patch(json!({"resourceConfig": {"name": "sales-reports"}})).reconcile();
    rig.world.provide_all();
    let new: Vec<_> = rig.reconcile().writes.into_iter().map(|write| write.key).collect();
    assert_eq!(
        (new, rig.world.composite().is("Ready")),
        (SETTINGS.map(String::from).into(), false)
    );

    assert!(rig.settle_running().world.composite().is("Ready"));
    let [encryption, ownership, access] = SETTINGS.map(|key| rig.for_provider(key));
    assert!([encryption, ownership, access].iter().all(|it| it["bucket"] == "sales-reports"));
    assert!(encryption["rule"].to_string().contains("AES256"));
    assert_eq!(ownership["rule"]["objectOwnership"], "BucketOwnerEnforced");
    assert!(BLOCKS.iter().all(|block| access[block] == true));
}

#[test]
fn upjets_settings_are_orphaned_with_their_bucket_and_a_job_waits_for_them() {
    let mut rig = Rig::blueprint(Job, "Upjet");
    rig.reconcile();
    rig.world.provide_all();
    for _ in 0..4 {
        let keys = rig.reconcile().outcome.resources.into_keys();
        for key in keys.filter(|key| key != SETTINGS[2]) {
            while rig.world.provide(&key) {}
        }
    }
    assert!(rig.world.resource("job-run").is_none());
    assert_eq!(rig.settle_running().status_text("phase"), "Running");
    for key in SETTINGS {
        assert_eq!(rig.world.resource(key).unwrap()["spec"]["deletionPolicy"], "Orphan");
    }
}

#[test]
fn it_takes_the_name_that_is_asked_for_and_keeps_it() {
    for family in FAMILIES {
        let mut rig = Rig::blueprint(Bucket, family);
        rig.patch(json!({"resourceConfig": {"name": "sales-reports"}})).settle_running();
        assert_eq!(rig.status_text("bucketArn"), "arn:aws:s3:::sales-reports");

        let before = rig.for_provider("s3-bucket").clone();
        rig.patch(json!({"resourceConfig": {"name": "hr-payroll", "region": "us-east-1"}}))
            .settle_running();
        assert_eq!(rig.world.aws.buckets.keys().collect::<Vec<_>>(), ["sales-reports"]);
        assert_eq!(
            (rig.status_text("bucketName"), rig.for_provider("s3-bucket")),
            ("sales-reports", &before)
        );
        let ignored =
            ["name", "region"].map(|it| format!("ignored-field spec.resourceConfig.{it}"));
        assert_eq!(rig.problems(), ignored);
    }
}

#[test]
fn a_name_that_s3_would_refuse_is_refused() {
    for name in ["Reports", "ab", "10.0.0.1", "xn--reports", "reports-s3alias", "reports-an"] {
        let mut rig = Rig::blueprint(Bucket, "Contrib");
        rig.patch(json!({"resourceConfig": {"name": name}}));
        rig.assert_refused("invalid-field", "spec.resourceConfig.name");
    }
}

#[test]
fn its_name_and_region_are_connection_details() {
    for family in FAMILIES {
        let mut rig = Rig::settled(Bucket, family);
        let mut response = RunFunctionResponse::default();
        let mut recording = |request| {
            let bytes = call(request)?;
            response = RunFunctionResponse::decode(bytes.clone())?;
            Ok(bytes)
        };
        rig.world.reconcile(&mut recording).unwrap();
        let details = response.desired.unwrap().composite.unwrap().connection_details;
        assert_eq!(details["bucket-name"], rig.status_text("bucketName").as_bytes());
        assert_eq!(details["region"], b"eu-west-1"[..]);
    }
}

#[test]
fn upjets_settings_stay_even_if_the_bucket_is_to_go() {
    let rig = Rig::settled(Bucket, "Upjet");
    let policy = |key| rig.world.resource(key).unwrap().text(&["spec", "deletionPolicy"]);
    assert_eq!((policy("s3-bucket"), SETTINGS.map(policy)), ("Delete", ["Orphan"; 3]));
}

#[test]
fn a_name_that_aws_has_refused_can_be_changed() {
    let taken = "operation error S3: CreateBucket, https response error StatusCode: 409, BucketAlreadyExists: ";
    for family in FAMILIES {
        let mut rig = Rig::blueprint(Bucket, family);
        rig.world.aws.refusals.insert("s3-bucket".into(), Refusal::Writes(taken.into()));
        rig.patch(json!({"resourceConfig": {"name": "taken"}})).settle_running();
        rig.patch(json!({"resourceConfig": {"name": "still-free"}})).reconcile();
        rig.world.aws.refusals.clear();
        assert_eq!(
            (rig.settle_running().status_text("bucketName"), family),
            ("still-free", family)
        );
    }
}
