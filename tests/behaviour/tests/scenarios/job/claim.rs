//! The fields of a claim that say where its job runs, and as whom.

use function_emr_preview::Files;

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

fn trust(job: &Rig) -> &str {
    job.for_provider("role").text(&["assumeRolePolicyDocument"])
}

#[test]
fn the_bucket_is_private_and_encrypted_and_outlives_the_claim() {
    let job = Rig::running(json!({"resourceConfig": {"deletionPolicy": "Delete"}}));
    let bucket = job.for_provider("s3-bucket");
    let blocks = bucket.entries(&["publicAccessBlockConfiguration"]).filter(|(_, on)| **on == true);
    assert_eq!(blocks.count(), 4);
    assert_eq!(bucket["objectOwnership"], "BucketOwnerEnforced");
    assert_says(&bucket["serverSideEncryptionConfiguration"].to_string(), "AES256");
    for (key, spec) in job.specs() {
        assert_eq!(spec["deletionPolicy"], if key == "s3-bucket" { "Orphan" } else { "Delete" });
    }
}

#[test]
fn the_claims_own_boundary_tags_and_provider_config_are_there_from_the_start() {
    let boundary = format!("arn:aws:iam::{ACCOUNT}:policy/boundary");
    let tags = json!([{"key": "org:unit", "value": "sales"}]);
    let config = json!({"tags": tags, "providerConfigName": "sales", "deletionPolicy": "Orphan"});
    let job = Rig::running(json!({"permissionsBoundaryArn": boundary, "resourceConfig": config}));
    for (key, manifest) in job.history.iter().flat_map(|it| &it.outcome.resources) {
        let spec = &manifest["spec"];
        assert_eq!(spec["providerConfigRef"]["name"], "sales");
        assert_eq!(spec["deletionPolicy"], "Orphan");
        let given = &spec["forProvider"];
        match key.as_str() {
            "role" => assert_eq!(
                [&given["tags"], &given["permissionsBoundary"]],
                [&tags, &json!(boundary)]
            ),
            "policy" => assert_eq!(given["tags"], tags),
            "s3-bucket" => assert_eq!(given["tagging"]["tagSet"], tags),
            "job-run" => assert_eq!(given["tags"], json!({"org:unit": "sales"})),
            _ => assert_eq!(given.get("tags"), None),
        }
    }
}

#[test]
fn every_arn_is_in_the_regions_partition() {
    for (region, partition) in [
        ("us-east-1", "aws"),
        ("cn-north-1", "aws-cn"),
        ("us-gov-west-1", "aws-us-gov"),
        ("eusc-de-east-1", "aws-eusc"),
        ("us-iso-east-1", "aws-iso"),
        ("us-isob-east-1", "aws-iso-b"),
        ("eu-isoe-west-1", "aws-iso-e"),
        ("us-isof-south-1", "aws-iso-f"),
    ] {
        let access = json!({"glue": {"read": ["sales"]}});
        let mut job = Rig::job(json!({"resourceConfig": {"region": region}, "access": access}));
        job.world.aws.partition = partition.into();
        let all = json!(job.start().specs()).to_string();
        for service in ["iam", "s3", "glue"] {
            assert_says(&all, &format!("arn:{partition}:{service}:"));
        }
        let own = all.matches(&format!("arn:{partition}:")).count();
        assert_eq!(all.matches("arn:").count(), own, "{all}");
        assert_eq!(job.for_provider("job-run")["region"], region);
        assert_eq!(job.for_provider("s3-bucket")["locationConstraint"], region);
    }
}

#[test]
fn each_spelling_of_the_issuer_gives_the_same_role() {
    let bare = Rig::running(json!({}));
    let arn = format!("arn:aws:iam::{ACCOUNT}:oidc-provider/{ISSUER}");
    for issuer in [format!("https://{ISSUER}"), arn, format!(" {ISSUER}\n")] {
        assert_eq!(trust(&Rig::running(json!({"eksOIDC": issuer}))), trust(&bare));
    }
}

#[test]
fn the_namespace_is_the_claims_then_the_labels_and_a_namespaced_composites_own() {
    let label = json!({"crossplane.io/claim-namespace": "labelled"});
    for (change, namespace) in [
        (json!({"metadata": {"labels": label}}), "sales"),
        (json!({"metadata": {"labels": label}, "spec": {"claimRef": null}}), "labelled"),
        (json!({"metadata": {"labels": label, "namespace": "own"}}), "own"),
    ] {
        let mut composite = composite();
        patch(&mut composite, &change);
        let mut job = Rig::of(&composite, Files::default());
        let subject = format!("system:serviceaccount:{namespace}:emr-containers-sa-*-*-{ACCOUNT}-");
        assert_says(trust(job.start()), &subject);
    }
    let mut job = Rig::job(json!({"claimRef": null}));
    assert_says(job.settle().fatal().unwrap(), "metadata.namespace");
}

#[test]
fn the_virtual_cluster_may_be_in_either_place_but_not_differ() {
    let outer = json!({"virtualClusterId": "vc2", "jobParams": {"virtualClusterId": " "}});
    assert_eq!(Rig::running(outer).for_provider("job-run")["virtualClusterId"], "vc2");

    let mut both = Rig::running(json!({"virtualClusterId": "vc1"}));
    both.edit(json!({"virtualClusterId": "vc2"})).end(JobState::Completed);
    assert_eq!(both.findings(), ["Warn invalid-field spec.virtualClusterId"]);
    assert_eq!(both.params(json!({"run": 2})).started(), ["job-run"]);
}

#[test]
fn with_an_output_uri_no_bucket_is_made() {
    let job = Rig::running(json!({"outputUri": "s3://acme-lake/orders/"}));
    assert_eq!(job.keys(), ["attachment-policy", "job-run", "policy", "role"]);
    assert_eq!(job.driver("job-run")["entryPointArguments"], json!(["s3://acme-lake/orders/"]));
    assert_eq!(job.status()["outputUri"], "s3://acme-lake/orders/");
    assert_eq!(job.status().get("bucketName"), None);
    assert_says(job.for_provider("policy").text(&["document"]), ":::acme-lake/orders/*");
}

#[test]
fn an_output_uri_that_comes_later_leaves_the_bucket_and_the_active_runs_grant() {
    let mut job = Rig::running(json!({}));
    job.edit(json!({"outputUri": "s3://acme-lake/orders"}));
    assert_says(job.for_provider("policy").text(&["document"]), &format!(":::{BASE}/"));

    job.end(JobState::Completed).params(json!({"run": 2})).start();
    assert_eq!(job.driver("job-run-2")["entryPointArguments"], json!(["s3://acme-lake/orders"]));
    assert_eq!(job.resource("s3-bucket").name(), BASE);
}

#[test]
fn what_exists_stays_in_its_region_and_with_its_provider_config() {
    let mut job = Rig::running(json!({}));
    job.edit(json!({"resourceConfig": {"region": "eu-north-1", "providerConfigName": "other"}}));
    assert_eq!(job.for_provider("s3-bucket")["locationConstraint"], "eu-west-1");
    assert!(job.specs().values().all(|spec| spec["providerConfigRef"]["name"] == "default"));
    assert_says(job.message("Valid"), "stays with `default`");
}
