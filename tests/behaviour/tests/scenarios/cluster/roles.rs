//! The two roles, their grants, and the platform's guardrails over all of it.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn trust(claim: &Rig, key: &str) -> Value {
    claim.for_provider(key).text(&["assumeRolePolicy"]).parse::<Value>().unwrap()["Statement"][0]
        .take()
}

fn encrypted() -> Value {
    json!({"securityConfiguration": {"EncryptionConfiguration": {"AtRestEncryptionConfiguration":
        {"LocalDiskEncryptionConfiguration": {"AwsKmsKey": KEY}}}}})
}

#[test]
fn both_carry_the_boundary_and_all_that_takes_tags_has_the_platforms_from_its_first_call() {
    let settings = json!({"guardrails":
        {"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"Owner": "platform"}}});
    let claim = Rig::cluster(steps(&["a"])).under(&settings).launch();
    for call in &claim.world.aws.calls {
        let (kind, parameters) = (call.object.kind(), &call.object["spec"]["forProvider"]);
        assert!(call.object.group().ends_with(".upbound.io") && call.error.is_none(), "{call:?}");
        if ["Role", "Policy", "InstanceProfile", "Bucket", "Stack"].contains(&kind) {
            assert_eq!(parameters["tags"]["Owner"], "platform", "{kind}");
        }
        if kind == "Role" {
            assert_eq!(
                [&parameters["permissionsBoundary"], &parameters["path"]],
                [BOUNDARY, "/data/"]
            );
        }
    }
    assert_eq!(claim.world.aws.roles.len(), 2);
    assert_eq!(
        claim.deployed("cluster-1")["Tags"][0],
        json!({"Key": "Owner", "Value": "platform"})
    );
}

#[test]
fn the_service_role_trusts_emr_here_and_may_pass_only_the_instance_role() {
    let claim = Rig::launched(json!({"awsAccountID": null}));
    let service = trust(&claim, "service-role");
    assert_eq!(service["Principal"]["Service"], "elasticmapreduce.amazonaws.com");
    let source = format!("arn:aws:elasticmapreduce:eu-west-1:{ACCOUNT}:*");
    let condition = json!({"ArnLike": {"aws:SourceArn": [source]}, "StringEquals": {"aws:SourceAccount": ACCOUNT}});
    assert_eq!(service["Condition"], condition);
    assert_eq!(trust(&claim, "instance-role")["Principal"]["Service"], "ec2.amazonaws.com");

    let policy: Value = claim.for_provider("service-policy").text(&["policy"]).parse().unwrap();
    let instance = format!("arn:aws:iam::{ACCOUNT}:role/{BASE}-instance");
    assert_eq!(
        policy["Statement"],
        json!([{"Effect": "Allow", "Action": ["iam:PassRole"], "Resource": [instance]}])
    );
    let managed = "arn:aws:iam::aws:policy/service-role/AmazonEMRServicePolicy_v2";
    assert!(claim.world.aws.attachments.contains(&(format!("{BASE}-service"), managed.into())));
}

#[test]
fn each_role_gets_what_the_claim_names_for_it() {
    let claim = Rig::launched_with_allow_list(and(
        and(encrypted(), hive_site(json!({"EMR.secret@a": SECRET}))),
        json!({
            "bootstrapActions": [{"name": "a", "path": "s3://sales-jobs/a.sh", "args": ["s3://sales-jobs/first"]}],
            "steps": [{"name": "a", "jar": "s3://sales-jobs/a.jar", "args": ["-f", "s3://sales-jobs/b.zip#b", "s3://sales-lake/in"]}],
            "access": {"read": ["s3://sales-marts/"]},
        }),
    ));
    for path in [
        "sales-jobs/a.sh",
        "sales-jobs/first",
        "sales-jobs/a.jar",
        "sales-jobs/b.zip",
        "sales-marts/*",
    ] {
        assert!(claim.may_read(path), "{path}");
    }
    assert!(!claim.may_read("sales-lake/in"));
    assert_eq!(claim.findings(), ["Warn ungranted-argument spec.steps[0].args[2]"]);
    assert!(claim.may("instance", "s3:PutObject", &format!("arn:aws:s3:::{BASE}/logs/*")));
    let both =
        |action, resource| ["instance", "service"].map(|role| claim.may(role, action, resource));
    assert_eq!(both("secretsmanager:GetSecretValue", SECRET), [false, true]);
    assert_eq!(both("kms:CreateGrant", KEY), [true, true]);
}

#[test]
fn access_is_live() {
    let mut claim = Rig::prepared().launch();
    assert!(
        claim.edit(json!({"access": {"read": ["s3://sales-marts/"]}})).may_read("sales-marts/*")
    );
    assert!(!claim.edit(json!({"access": null})).may_read("sales-marts/*"));
    assert_eq!(claim.calls(), ["Create cluster-1"]);
}

#[test]
fn a_cluster_keeps_the_grants_that_it_was_launched_with_until_it_goes() {
    let actions = json!({"bootstrapActions": [{"name": "a", "path": "s3://sales-jobs/a.sh"}], "logUri": "s3://sales-logs/a/"});
    let mut claim = Rig::launched_with_allow_list(and(
        and(encrypted(), hive_site(json!({"EMR.secret@a": SECRET}))),
        actions,
    ));
    let held = |claim: &Rig| {
        [
            claim.may_read("sales-jobs/a.sh"),
            claim.may("instance", "s3:PutObject", "arn:aws:s3:::sales-logs/a/*"),
            claim.may("instance", "kms:Decrypt", KEY),
            claim.may("service", "secretsmanager:GetSecretValue", SECRET),
        ]
    };
    claim.edit(
        json!({"bootstrapActions": null, "configurations": null, "securityConfiguration": null,
        "logUri": "s3://sales-logs/b/", "resourceConfig": {"region": "eu-west-2"}}),
    );
    assert_eq!(held(&claim), [true; 4]);
    assert_eq!(claim.status()["logUri"], "s3://sales-logs/a/");
    assert_eq!(held(claim.slow("cluster-2").edit(json!({"launch": 2}))), [true; 4]);
    assert_eq!(held(claim.end_slow_calls()), [false; 4]);
    assert_eq!(claim.world.aws.buckets.len(), 0);
}

#[test]
fn existing_roles_get_policies_for_their_owner_to_attach() {
    let roles = json!({"serviceRoleArn": ROLE, "instanceProfileArn": PROFILE});
    let claim =
        Rig::launched_with_allow_list(json!({"roles": roles, "logUri": "s3://sales-logs/"}));
    assert_eq!(claim.keys(), ["cluster-1", "instance-policy", "service-policy", "watch-1"]);
    assert_eq!(
        claim.status()["policyArns"],
        Value::from_iter(claim.world.aws.policies.keys().cloned())
    );
    let cluster = claim.deployed("cluster-1");
    assert_eq!([&cluster["ServiceRole"], &cluster["JobFlowRole"]], [ROLE, PROFILE]);
    assert_says(claim.for_provider("service-policy").text(&["policy"]), ":role/sales-nodes\"");
}

#[test]
fn a_role_that_was_made_stays() {
    let mut claim = Rig::prepared().under(&allow_list()).launch();
    claim.edit(
        json!({"launch": 2, "roles": {"serviceRoleArn": ROLE, "instanceProfileArn": PROFILE}}),
    );
    assert_eq!(claim.deployed("cluster-2")["ServiceRole"], ROLE);
    assert_eq!((claim.world.aws.roles.len(), claim.world.aws.instance_profiles.len()), (2, 1));
}
