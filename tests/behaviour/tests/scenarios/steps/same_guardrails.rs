//! A spec from the context passes through the very guardrails that a claim's does.

use function_emr_behaviour::claims::blueprint::FAMILIES;

use super::*;

const ROOT: &str = "context[acme.io/load]";
const POLICY: &str = "arn:aws:iam::111122223333:policy/sales-extra";

/// The spec as the composite's own, as a claim's is, and the same in the context of a named step.
fn both(compose: &str, change: &Value, settings: &Value) -> [Rig; 2] {
    let spec = and(spec_of(compose), change.clone());
    let sourced =
        [Step::setting(SOURCE, spec.clone()), Step::named("load", compose).reading_context(SOURCE)];
    let rigs =
        [Rig::with_steps(spec, [Step::unnamed(compose)]), Rig::with_steps(json!({}), sourced)];
    rigs.map(|rig| rig.under(settings).settle_running().clone())
}

fn strict(family: &str) -> Value {
    let guardrails = json!({"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"ManagedBy": "platform"}});
    and(settings(), json!({"providers": {"aws": family}, "guardrails": guardrails}))
}

/// What the guardrails have made of each resource: its boundary, path, tags and policy.
fn governed(rig: &Rig) -> Vec<String> {
    let line = |key: &str| {
        let it = rig.for_provider(key);
        let mut tags = tags(it);
        tags.as_object_mut()
            .into_iter()
            .for_each(|all| all.retain(|key, _| !key.starts_with("crossplane-")));
        let allowed = rig.resource(key).annotation("emr.fn.crossplane.io/allowed");
        let parts = json!([
            key,
            it["permissionsBoundary"],
            it["path"],
            tags,
            it["document"],
            it["policy"],
            it["policyArn"],
            allowed
        ]);
        parts.to_string().replace("load/", "").replace("orders-x7k2p-load-", "orders-x7k2p-")
    };
    rig.keys().into_iter().map(line).collect()
}

/// The message of `Valid`, which lists each finding with its check, as a claim would word it.
fn verdicts([claim, sourced]: &[Rig; 2]) -> [String; 2] {
    [claim.message("Valid").to_owned(), sourced.step("load").message("Valid").replace(ROOT, "spec")]
}

#[test]
#[rustfmt::skip]
fn it_gets_the_same_findings() {
    let access = |access| json!({"access": access});
    let (other_key, other_role) = ("arn:aws:kms:eu-west-1:111122223333:key/hr", "arn:aws:iam::111122223333:role/hr");
    let mut table = vec![
        ("SparkJob", json!({"entryPoint": "s3://hr-jobs/a.py"}), "not-allowed"),
        ("SparkJob", json!({"roleArn": other_role}), "not-allowed"),
        ("SparkJob", json!({"virtualClusterId": "hrcluster"}), "not-allowed"),
        ("SparkJob", json!({"providerConfigName": "admin"}), "not-allowed"),
        ("SparkJob", json!({"awsAccountID": "444455556666"}), "not-allowed"),
        ("SparkJob", json!({"logs": {"s3": "s3://hr-logs/"}}), "not-allowed"),
        ("SparkJob", json!({"tags": {"managedby": "me"}}), "ignored-field"),
        ("SparkJob", json!({"sparkConf": {"spark.db.password": "hunter2"}}), "plain-password"),
        ("SparkRole", json!({"eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/0DD"}), "not-allowed"),
        ("JobRun", json!({"permissionsBoundaryArn": POLICY}), "boundary"),
        ("JobRun", json!({"outputUri": "s3://hr-marts/"}), "not-allowed"),
        ("JobRun", json!({"resources": [{"name": "a", "manifest": {"apiVersion": "v1", "kind": "ConfigMap"}}]}), "not-allowed"),
        ("VirtualCluster", json!({"eksClusterName": "hr"}), "not-allowed"),
        ("IRSA", json!({"policyArns": ["arn:aws:iam::aws:policy/AdministratorAccess"]}), "not-allowed"),
        ("IRSARoleOnly", json!({"permissionsBoundaryArn": POLICY}), "boundary"),
        ("S3ReadPolicy", json!({"resourceArn": "arn:aws:s3:::hr-payroll"}), "not-allowed"),
        ("S3WritePolicy", json!({"resourceArn": "arn:aws:s3:::hr-payroll"}), "not-allowed"),
        ("Bucket", json!({"resourceConfig": {"name": "hr-payroll"}}), "not-allowed"),
        ("Cluster", json!({"resourceConfig": {"providerConfigName": "admin"}}), "not-allowed"),
    ];
    for compose in ["SparkJob", "SparkRole", "JobRun", "Cluster"] {
        table.extend([
            (compose, access(json!({"write": ["s3://hr-payroll/"]})), "not-allowed"),
            (compose, access(json!({"glue": {"read": ["hr"]}, "kmsKeyArns": [other_key], "assumeRoleArns": [other_role]})), "not-allowed"),
            (compose, access(json!({"policyArns": ["arn:aws:iam::aws:policy/AdministratorAccess"]})), "not-allowed"),
        ]);
    }
    for (compose, change, check) in table {
        let rigs = both(compose, &change, &strict("Contrib"));
        let [claim, sourced] = verdicts(&rigs);
        assert_says(&claim, check);
        assert_eq!(sourced, claim, "{compose} {change}");
        assert_eq!(governed(&rigs[1]), governed(&rigs[0]), "{compose} {change}");
    }
}

#[test]
fn it_needs_the_same_tags() {
    let required =
        and(settings(), json!({"guardrails": {"requiredTags": [{"key": "CostCenter"}]}}));
    for compose in BLUEPRINTS {
        let rigs = both(compose, &json!({}), &required);
        let [claim, sourced] = verdicts(&rigs);
        assert_says(&claim, "required-tag");
        assert_eq!((sourced, rigs[1].keys()), (claim, vec![]), "{compose}");
    }
}

#[test]
fn it_gets_the_same_boundary_tags_and_grants() {
    for (compose, family) in
        BLUEPRINTS.into_iter().flat_map(|it| FAMILIES.map(|family| (it, family)))
    {
        let [claim, sourced] = both(compose, &json!({}), &strict(family));
        assert_says(&governed(&sourced).concat(), "ManagedBy");
        assert_eq!(governed(&sourced), governed(&claim), "{compose} on {family}");
        assert!(
            sourced.world.aws.roles.values().all(|role| role["permissionsBoundary"] == BOUNDARY)
        );
    }
}

#[test]
fn it_loses_the_same_rights_when_the_allow_list_is_tightened() {
    let access = json!({"access": {"write": ["s3://sales-data/"], "glue": {"read": ["sales"]}, "policyArns": [POLICY]}});
    let table = [
        ("SparkJob", access.clone()),
        ("SparkRole", access.clone()),
        ("JobRun", access.clone()),
        ("Cluster", access),
        ("IRSA", json!({"policyArns": [POLICY]})),
        ("S3ReadPolicy", json!({})),
        ("S3WritePolicy", json!({})),
    ];
    let mut tight = strict("Contrib");
    let narrow = json!({"s3": ["s3://sales-jobs"], "glueDatabases": null, "policyArns": null});
    patch(&mut tight["guardrails"]["allow"][0], &narrow);
    for (compose, change) in table {
        let mut rigs = both(compose, &change, &strict("Contrib"));
        let before = governed(&rigs[1]);
        rigs.iter_mut().for_each(|rig| _ = rig.settings(tight.clone()));
        let after = governed(&rigs[1]);
        assert!(
            after != before
                && !after.concat().contains("sales-data")
                && !after.concat().contains(POLICY)
        );
        assert_eq!(after, governed(&rigs[0]), "{compose}");
        let [claim, sourced] = verdicts(&rigs);
        assert_eq!(sourced, claim, "{compose}");
    }
}

#[test]
fn a_composite_that_a_job_has_composed_is_exempt_only_for_its_own_spec() {
    let owner = json!({"apiVersion": "awsblueprints.io/v1alpha1", "kind": "XEMRContainer", "name": "job", "uid": "1", "controller": true});
    let spec = and(spec_of("S3ReadPolicy"), json!({"resourceArn": "arn:aws:s3:::hr-payroll"}));
    let mut nested =
        and(composite(), json!({"metadata": {"ownerReferences": [owner]}, "spec": spec}));
    nested.unset(&["spec", "claimRef"]);
    let mut exempt = Rig::with_steps_on(&nested, [Step::unnamed("S3ReadPolicy")]);
    assert_eq!(exempt.settle().keys(), ["read-policy"]);

    let steps =
        [Step::setting(SOURCE, spec), Step::named("load", "S3ReadPolicy").reading_context(SOURCE)];
    let mut rig = Rig::with_steps_on(&nested, steps);
    assert_eq!(
        rig.settle().step("load").findings(),
        [format!("Block not-allowed {ROOT}.resourceArn")]
    );
}
