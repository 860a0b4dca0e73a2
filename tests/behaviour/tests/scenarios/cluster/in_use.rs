//! What a cluster that runs relies on, and a mistaken edit must not take from it.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn trust(claim: &Rig) -> &str {
    claim.resource("service-role").text(&["spec", "forProvider", "assumeRolePolicy"])
}

#[test]
fn another_region_takes_no_grant_or_trust_from_the_first() {
    let database = |region| format!("arn:aws:glue:{region}:{ACCOUNT}:database/orders");
    let mut claim = Rig::launched(json!({"access": {"glue": {"read": ["orders"]}}}));
    claim.edit(json!({"resourceConfig": {"region": "us-east-1"}}));
    assert!(claim.may("instance", "glue:GetTable", &database("eu-west-1")));

    assert_eq!(claim.edit(json!({"launch": 2})).stacks(), ["cluster-2"]);
    assert!(claim.may("instance", "glue:GetTable", &database("us-east-1")));
    assert!(!claim.may("instance", "glue:GetTable", &database("eu-west-1")));
    assert_says(trust(&claim), "elasticmapreduce:eu-west-1");
    assert_says(trust(&claim), "elasticmapreduce:us-east-1");
}

#[test]
fn a_typo_in_the_account_leaves_the_trust_as_it_is() {
    let mut claim = Rig::launched(json!({}));
    let before = trust(&claim).to_owned();
    claim.edit(json!({"awsAccountID": "999988887777"}));
    assert_eq!(claim.findings(), ["Warn account-mismatch spec.awsAccountID"]);
    assert_eq!(trust(&claim), before);
}

#[test]
fn a_size_for_other_nodes_does_not_resize_these() {
    let task = json!([{"instanceType": "c5.xlarge", "count": 9}, {"instanceType": "r5.xlarge"}]);
    let before = Rig::launched(json!({"task": task}));
    for (edit, field) in [
        (json!({"core": {"instanceType": "r6i.8xlarge", "count": 1}}), "spec.core"),
        (json!({"task": [{"instanceType": "r5.xlarge"}]}), "spec.task"),
    ] {
        let mut claim = before.clone();
        assert_eq!(claim.edit(edit).calls(), ["Create cluster-1"]);
        assert_eq!(claim.findings(), [format!("Warn cluster-edited {field}")]);
    }
}

#[test]
fn a_launch_that_is_raised_and_taken_back_ends_no_cluster() {
    let mut claim = Rig::launched(json!({}));
    claim.slow("cluster-2").edit(json!({"launch": 2})).edit(json!({"launch": 1}));
    assert_eq!(claim.end_slow_calls().stacks(), ["cluster-1", "cluster-2"]);
    assert_eq!(claim.edit(json!({"launch": 2})).stacks(), ["cluster-2"]);
}

#[test]
fn a_bootstrap_script_with_any_name_stays_readable_for_later_nodes() {
    let script = |path| json!({"bootstrapActions": [{"name": "a", "path": path}]});
    let mut claim = Rig::launched(script("s3://sales-jobs/set up,#1.sh"));
    assert!(claim.edit(script("s3://sales-jobs/next.sh")).may_read("sales-jobs/set up,#1.sh"));
}

#[test]
fn a_stack_that_the_provider_lost_is_found_again_and_not_launched_anew() {
    let mut claim = Rig::prepared();
    claim.slow("cluster-1").settle().world.restart_provider();
    assert_eq!(claim.end_slow_calls().phase(), "Failed");
    assert_says(claim.message("Provisioned"), "`crossplane.io/external-name`");
    assert!(!claim.message("Provisioned").contains("launch again"));
    assert_eq!(claim.edit(json!({"suspend": true})).stacks(), ["cluster-1"]);
}

#[test]
fn no_level_lets_a_cluster_launch_without_a_document_that_was_refused() {
    let lenient = json!({"guardrails": {"checks": {"configuration-syntax": "Ignore", "cluster-limits": "Ignore"}}});
    for (edit, finding) in [
        (json!({"securityConfiguration": "{"}), "configuration-syntax spec.securityConfiguration"),
        (
            hive_site(json!({"a": "s3://bkt/a,".repeat(10_000)})),
            "cluster-limits spec.configurations",
        ),
    ] {
        let mut claim = Rig::prepared().under(&lenient);
        assert_eq!(claim.edit(edit).findings(), [format!("Block {finding}")]);
        assert_eq!(claim.stacks(), NOTHING);
    }
}
