//! The guardrails-only step, over what earlier steps desire.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

const CONTRIB: &str = "iam.aws.crossplane.io/v1beta1";
const UPJET: &str = "iam.aws.upbound.io/v1beta1";

fn guardrails() -> Value {
    json!({"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"ManagedBy": "platform"}})
}

fn managed(api_version: &str, kind: &str, parameters: &Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "spec": {"forProvider": parameters}})
}

fn step_after(theirs: &Value, guardrails: &Value) -> Rig {
    let mut rig = Rig::governed(&json!({}), guardrails);
    rig.pipeline.input = Some(json!({
        "apiVersion": "emr.fn.crossplane.io/v1beta1",
        "kind": "Input",
        "settingsFrom": "function-emr",
    }));
    rig.pipeline.earlier.insert("theirs".into(), theirs.clone());
    rig
}

#[test]
#[rustfmt::skip]
fn each_shape_gains_the_platforms_tags_and_keeps_the_rest() {
    let (own, ours) = (json!({"key": "Team", "value": "a"}), json!({"key": "ManagedBy", "value": "platform"}));
    let quiet = json!({"key": "Team", "value": "a", "propagateAtLaunch": false});
    let disks = json!({"resourceType": "volume", "tags": [own]});
    let filter = json!({"rules": [{"filter": {"tag": own}}]});
    let table = [
        (CONTRIB, "Role", json!({"tags": [own], "path": "/x/"}), json!({"tags": [ours, own], "path": "/x/", "permissionsBoundary": BOUNDARY})),
        (CONTRIB, "User", json!({"permissionsBoundary": ""}), json!({"tags": [ours], "permissionsBoundary": BOUNDARY})),
        (CONTRIB, "RolePolicyAttachment", json!({"roleName": "a"}), json!({"roleName": "a"})),
        (UPJET, "Role", json!({"tags": {"managedby": "me", "Team": "a"}}), json!({"tags": {"ManagedBy": "platform", "Team": "a"}, "permissionsBoundary": BOUNDARY})),
        (UPJET, "ServiceLinkedRole", json!({}), json!({"tags": {"ManagedBy": "platform"}})),
        ("iam.aws.m.upbound.io/v1beta1", "User", json!({}), json!({"tags": {"ManagedBy": "platform"}, "permissionsBoundary": BOUNDARY})),
        ("transfer.aws.upbound.io/v1beta1", "User", json!({}), json!({"tags": {"ManagedBy": "platform"}})),
        ("s3.aws.crossplane.io/v1beta1", "Bucket", json!({"lifecycleConfiguration": filter}), json!({"lifecycleConfiguration": filter, "tagging": {"tagSet": [ours]}})),
        ("glue.aws.crossplane.io/v1alpha1", "Database", json!({}), json!({"tags": {"ManagedBy": "platform"}})),
        ("route53.aws.crossplane.io/v1alpha1", "HostedZone", json!({}), json!({"tags": {"ManagedBy": "platform"}})),
        ("kms.aws.crossplane.io/v1alpha1", "Key", json!({}), json!({"tags": [{"tagKey": "ManagedBy", "tagValue": "platform"}]})),
        ("autoscaling.aws.upbound.io/v1beta3", "AutoscalingGroup", json!({"tag": [quiet]}), json!({"tag": [{"key": "ManagedBy", "value": "platform", "propagateAtLaunch": true}, quiet]})),
        ("ec2.aws.crossplane.io/v1alpha1", "Instance", json!({"tagSpecifications": [disks]}), json!({"tags": [ours], "tagSpecifications": [{"resourceType": "instance", "tags": [ours]}, {"resourceType": "volume", "tags": [ours, own]}]})),
        ("v1", "ConfigMap", json!({}), json!({})),
    ];
    for (api_version, kind, before, after) in table {
        let mut rig = step_after(&managed(api_version, kind, &before), &guardrails());
        let outcome = rig.reconcile().outcome;
        assert_eq!(json!(outcome.resources), json!({"theirs": managed(api_version, kind, &after)}));
        assert_eq!((outcome.status, outcome.events), (Value::Null, vec![]), "{kind}");
        assert!(rig.world.composite().is("Governed"), "{kind}");
    }
}

#[test]
fn a_composing_step_governs_earlier_ones_too() {
    let mut rig = step_after(&managed(UPJET, "Role", &json!({})), &guardrails());
    rig.pipeline.input = None;
    rig.settle();
    assert_eq!(rig.for_provider("theirs")["permissionsBoundary"], BOUNDARY);
    assert_eq!(rig.starts(), 1);
}

#[test]
fn tags_that_cannot_be_read_are_refused_and_not_dropped() {
    let table = [
        (CONTRIB, json!({"Team": "sales"})),
        (CONTRIB, json!([{"Key": "Team", "Value": "sales"}])),
        (UPJET, json!([{"key": "Team", "value": "sales"}])),
    ];
    for (api_version, tags) in table {
        let role = managed(api_version, "Role", &json!({"tags": tags}));
        let mut rig = step_after(&role, &guardrails());
        assert!(rig.reconcile().outcome.fatal.is_some(), "{tags}");
        assert!(
            rig.explained_checks()[0]
                .starts_with("invalid-field resources[theirs].spec.forProvider.tags")
        );
    }
}

#[test]
fn what_is_only_observed_is_left_alone() {
    let mut role = managed(UPJET, "Role", &json!({}));
    for (policies, governed) in [(json!(["Observe"]), false), (json!(["Observe", "Create"]), true)]
    {
        role.set(&["spec", "managementPolicies"], policies);
        let desired = step_after(&role, &guardrails()).reconcile().outcome.resources;
        assert_eq!(desired["theirs"] != role, governed);
    }
}

#[test]
fn what_is_out_of_sight_is_left_alone_and_named_once() {
    for (api_version, kind) in [
        ("awsblueprints.io/v1alpha1", "XIRSA"),
        ("kubernetes.crossplane.io/v1alpha2", "Object"),
        ("iam.services.k8s.aws/v1alpha1", "Role"),
        (UPJET, "NotYetInvented"),
    ] {
        let theirs = managed(api_version, kind, &json!({}));
        let mut rig = step_after(&theirs, &guardrails());
        let (first, second) = (rig.reconcile().outcome, rig.reconcile().outcome);
        assert_eq!(first.resources["theirs"], theirs);
        assert_eq!(rig.explained_checks(), ["ungoverned-resource resources[theirs]"]);
        assert!(matches!(&first.events[..], [it] if it.message.contains(kind)), "{kind}");
        assert_eq!(second.events, []);
    }
}

#[test]
fn a_new_violation_is_fatal_and_one_that_exists_is_reported() {
    let role = managed(UPJET, "Role", &json!({"permissionsBoundary": POLICY}));
    let field = "resources[theirs].spec.forProvider";
    let table = [
        (guardrails(), format!("boundary {field}.permissionsBoundary"), BOUNDARY),
        (json!({"requiredTags": [{"key": "Team"}]}), format!("required-tag {field}.tags"), POLICY),
    ];
    for (rules, finding, boundary) in table {
        let mut new = step_after(&role, &rules);
        assert!(new.settle().last_reconcile().outcome.fatal.is_some());
        assert_eq!(
            (new.explained_checks(), new.world.resources().count()),
            (vec![finding.clone()], 0)
        );

        let mut old = step_after(&role, &json!({}));
        old.settle();
        old.set_guardrails(&rules);
        assert_eq!(old.settle().last_reconcile().outcome.fatal, None);
        assert_eq!(old.for_provider("theirs")["permissionsBoundary"], boundary);
        assert!(!old.world.composite().is("Governed") && old.explained_checks() == [finding]);
    }
}

#[test]
fn the_tags_that_a_provider_adds_to_a_list_are_not_fought() {
    let mut rig = step_after(&managed(CONTRIB, "Role", &json!({})), &guardrails());
    rig.settle();
    rig.pipeline.alter_observed = Some(|role| {
        let tags = role["spec"]["forProvider"]["tags"].as_array_mut().unwrap();
        tags.push(json!({"key": "crossplane-name", "value": "theirs"}));
    });
    let desired = rig.reconcile().outcome.resources;
    let expected = json!({"ManagedBy": "platform", "crossplane-name": "theirs"});
    assert_eq!(tags(desired["theirs"].at(FOR_PROVIDER)), expected);
}

#[test]
fn without_settings_what_exists_stays_governed_and_nothing_is_added() {
    let role = managed(UPJET, "Role", &json!({}));
    let mut rig = step_after(&role, &guardrails());
    let before = rig.settle().last_reconcile().outcome.resources;

    rig.world.set_settings(None);
    assert_eq!(rig.settle().last_reconcile().outcome.resources, before);
    assert_eq!(rig.world.composite().condition("Governed")["status"], "False");

    rig.pipeline.earlier.insert("another".into(), role);
    assert!(rig.settle().last_reconcile().outcome.fatal.is_some());
    assert_eq!(rig.world.resources().count(), 1);
}

#[test]
fn a_job_run_of_provider_emr_gains_the_platforms_tags_until_it_is_frozen() {
    let parameters =
        json!({"region": "eu-west-1", "virtualClusterId": CLUSTER, "tags": {"Team": "a"}});
    let mut run = managed("containers.emr.crossplane.io/v1alpha1", "JobRun", &parameters);
    let mut rig = step_after(&run, &guardrails());
    let expected = json!({"ManagedBy": "platform", "Team": "a"});
    assert_eq!((rig.settle().starts(), &rig.for_provider("theirs")["tags"]), (1, &expected));

    // New tags would make the API server refuse the `cancel` that comes with them.
    run.set(&["spec", "forProvider", "cancel"], true);
    rig.pipeline.earlier.insert("theirs".into(), run);
    rig.set_guardrails(json!({"tags": {"ManagedBy": "others", "CostCenter": "1"}})).settle();
    assert_eq!((&rig.for_provider("theirs")["tags"], rig.cancellations()), (&expected, 1));
}
