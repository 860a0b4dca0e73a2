//! What an edit does to a cluster that is launched, or on its way.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn with_task() -> Rig {
    let task = json!({"task": [{"name": "a", "instanceType": "c5.xlarge"}, {"name": "b", "instanceType": "c6i.xlarge"}]});
    Rig::prepared().under(&allow_list()).patched(and(task, kerberos())).launch()
}

#[test]
fn a_live_field_updates_the_cluster_in_place() {
    let reordered = json!([{"name": "b", "instanceType": "c6i.xlarge", "count": 7}, {"name": "a", "instanceType": "c5.xlarge"}]);
    let tags = json!({"resourceConfig": {"tags": [{"key": "A", "value": "b"}]}});
    let (groups, fleets) = (with_task(), Rig::prepared().patched(fleets()).launch());
    for (before, edit, pointer, expected) in [
        (
            &groups,
            json!({"core": {"count": 5}}),
            "/Instances/CoreInstanceGroup/InstanceCount",
            json!(5),
        ),
        (
            &groups,
            json!({"task": reordered}),
            "/Instances/TaskInstanceGroups/1/InstanceCount",
            json!(7),
        ),
        (
            &groups,
            json!({"managedScaling": {"min": 1, "max": 4}}),
            "/ManagedScalingPolicy/ComputeLimits/MaximumCapacityUnits",
            json!(4),
        ),
        (
            &groups,
            json!({"idleTimeoutSeconds": 60}),
            "/AutoTerminationPolicy/IdleTimeout",
            json!(60),
        ),
        (&groups, json!({"stepConcurrency": 3}), "/StepConcurrencyLevel", json!(3)),
        (
            &groups,
            json!({"terminationProtection": true}),
            "/Instances/TerminationProtected",
            json!(true),
        ),
        (
            &groups,
            json!({"unhealthyNodeReplacement": true}),
            "/Instances/UnhealthyNodeReplacement",
            json!(true),
        ),
        (&groups, tags, "/Tags/0", json!({"Key": "A", "Value": "b"})),
        (
            &fleets,
            json!({"core": {"onDemandCapacity": 0}}),
            "/Instances/CoreInstanceFleet/TargetOnDemandCapacity",
            json!(0),
        ),
        (
            &fleets,
            json!({"core": {"spotCapacity": 6}}),
            "/Instances/CoreInstanceFleet/TargetSpotCapacity",
            json!(6),
        ),
    ] {
        let mut claim = before.clone();
        assert_eq!(claim.edit(edit).deployed("cluster-1").pointer(pointer), Some(&expected));
        assert_eq!(claim.calls(), ["Create cluster-1", "Update cluster-1"], "{pointer}");
        assert_eq!((claim.findings().len(), claim.reason("Applied")), (0, "Applied"), "{pointer}");
        assert_eq!(claim.status()["cluster"], before.status()["cluster"]);
    }
}

#[test]
fn any_other_field_is_frozen_out_by_name_until_the_next_launch() {
    let before = with_task();
    for (field, edit) in [
        ("name", json!({"name": "other"})),
        ("release", json!({"release": "emr-7.6.0"})),
        ("applications", json!({"applications": ["Hive"]})),
        ("subnetIds", json!({"subnetIds": ["subnet-0000000a"]})),
        ("keyName", json!({"keyName": "ops"})),
        ("customAmiId", json!({"customAmiId": "ami-0a1b2c3d"})),
        ("rootVolumeGiB", json!({"rootVolumeGiB": 30})),
        ("scaleDownBehavior", json!({"scaleDownBehavior": "TERMINATE_AT_TASK_COMPLETION"})),
        ("securityGroups", json!({"securityGroups": {"serviceAccess": "sg-0000000a"}})),
        ("primary", json!({"primary": {"count": 3}, "terminationProtection": false})),
        ("core", json!({"core": {"spot": true}})),
        ("core", json!({"core": null})),
        ("task", json!({"task": [{"name": "a", "instanceType": "c5.xlarge"}]})),
        ("configurations", hive_site(json!({"a": "b"}))),
        ("bootstrapActions", json!({"bootstrapActions": [{"name": "a", "path": "file:///a"}]})),
        ("securityConfiguration", json!({"securityConfiguration": {"A": 1}})),
        ("kerberos", json!({"kerberos": {"kdcAdminPassword": {"versionId": "1".repeat(32)}}})),
        ("logUri", json!({"logUri": "s3://sales-logs/"})),
        ("roles.serviceRoleArn", json!({"roles": {"serviceRoleArn": ROLE}})),
        ("roles.instanceProfileArn", json!({"roles": {"instanceProfileArn": PROFILE}})),
        ("roles.autoScalingRoleArn", json!({"roles": {"autoScalingRoleArn": ROLE}})),
        ("resourceConfig.region", json!({"resourceConfig": {"region": "eu-west-2"}})),
    ] {
        let mut claim = before.clone();
        assert_eq!(claim.edit(edit).findings(), [format!("Warn cluster-edited spec.{field}")]);
        assert_eq!(claim.for_provider("cluster-1"), before.for_provider("cluster-1"), "{field}");
        assert_eq!((claim.reason("Applied"), claim.is_ready()), ("Frozen", true), "{field}");

        claim.edit(json!({"launch": 2}));
        assert_eq!((claim.stacks(), claim.findings().len()), (vec!["cluster-2"], 0), "{field}");
        let launched =
            |claim: &Rig, key| (claim.template(key), claim.for_provider(key)["region"].clone());
        assert_ne!(launched(&claim, "cluster-2"), launched(&before, "cluster-1"), "{field}");
    }
}

#[test]
fn a_live_edit_gets_through_beside_a_frozen_one_which_can_be_undone() {
    let mut claim = Rig::prepared().launch();
    claim.edit(json!({"release": "emr-7.6.0", "core": {"count": 9}}));
    let cluster = claim.deployed("cluster-1");
    assert_eq!(cluster["ReleaseLabel"], "emr-7.5.0");
    assert_eq!(cluster["Instances"]["CoreInstanceGroup"]["InstanceCount"], 9);
    claim.edit(json!({"release": "emr-7.5.0"}));
    assert_eq!((claim.findings().len(), claim.condition("Applied")), (0, "True"));
}

#[test]
fn another_order_or_spelling_is_no_edit() {
    let first = and(hive_site(json!({"a": 1})), json!({"applications": ["Spark", "Hive"]}));
    let mut claim = Rig::prepared().patched(first).launch();
    let text = r#"[{"Classification": "hive-site", "Properties": {"a": "1"}}]"#;
    claim.edit(json!({"applications": ["Hive", "Spark"], "configurations": text}));
    assert_eq!((claim.findings().len(), claim.calls().len()), (0, 1));
}

#[test]
fn any_edit_is_taken_until_the_provider_begins() {
    let mut claim = Rig::prepared();
    claim.until_emitted("cluster-1").edit(json!({"release": "emr-7.6.0"}));
    assert_eq!(claim.deployed("cluster-1")["ReleaseLabel"], "emr-7.6.0");
    assert_eq!((claim.findings().len(), claim.calls().len()), (0, 1));
}

#[test]
fn no_edit_is_applied_during_the_create_and_live_ones_follow_it() {
    let mut claim = Rig::prepared();
    let before = claim.slow("cluster-1").settle().template("cluster-1");
    claim.edit(json!({"release": "emr-7.6.0", "core": {"count": 5}}));
    assert_eq!(claim.template("cluster-1"), before);
    let deployed = claim.end_slow_calls().deployed("cluster-1");
    assert_eq!(deployed["Instances"]["CoreInstanceGroup"]["InstanceCount"], 5);
    assert_eq!(claim.findings(), ["Warn cluster-edited spec.release"]);
}

/// The provider's error stays while it tries again, and that try may be making the cluster.
#[test]
fn a_refused_stack_is_frozen_too() {
    let mut claim = Rig::prepared();
    claim.refuse("cluster-1", "AccessDenied").slow("cluster-1").stop_refusing();
    assert!(claim.in_aws("cluster-1").is_some());
    claim.edit(json!({"release": "emr-7.6.0"})).end_slow_calls();
    assert_eq!(claim.calls(), ["Create cluster-1!", "Create cluster-1"]);
    assert_eq!(claim.findings(), ["Warn cluster-edited spec.release"]);
}

#[test]
fn an_edit_that_slips_in_as_the_provider_begins_is_taken_back() {
    let mut claim = Rig::prepared();
    claim.until_emitted("cluster-1").world.lag(&Target::Resource("cluster-1".into()));
    claim.world.provide("cluster-1");
    claim.edit(json!({"release": "emr-7.6.0"})).world.catch_up();
    claim.edit(json!({"core": {"count": 5}}));
    assert_eq!(claim.calls(), ["Create cluster-1", "Update cluster-1!", "Update cluster-1"]);
    assert_eq!(claim.findings(), ["Warn cluster-edited spec.release"]);
}

#[test]
fn applied_is_false_until_aws_has_the_edit() {
    let mut claim = Rig::prepared().launch();
    claim.slow("cluster-1").edit(json!({"core": {"count": 5}}));
    assert_eq!((claim.reason("Applied"), claim.is_ready()), ("Pending", true));
    assert_eq!(claim.end_slow_calls().condition("Applied"), "True");

    claim.refuse("cluster-1", "no capacity").edit(json!({"core": {"count": 500}}));
    assert_eq!((claim.reason("Applied"), claim.phase()), ("Refused", "Launched"));
    assert_says(claim.message("Applied"), "no capacity");
    assert_eq!(claim.edit(json!({"core": {"count": 5}})).condition("Applied"), "True");
}

#[test]
fn a_held_claim_keeps_all_and_applies_nothing() {
    let before = Rig::prepared().patched(steps(&["a"])).launch();
    let edit = and(steps(&["b"]), json!({"core": {"count": 5}, "launch": 2}));
    let mut unsettled = before.clone().patched(edit.clone());
    unsettled.world.set_settings(None);
    let invalid = before.clone().patched(and(edit.clone(), json!({"release": "seven"})));
    let misshapen = before.clone().patched(and(edit, json!({"subnetIds": 7})));
    for mut claim in [unsettled, invalid, misshapen] {
        assert_eq!(claim.settle().specs(), before.specs());
        assert_eq!((claim.condition("Valid"), claim.reason("Applied")), ("False", "Held"));
        for field in ["cluster", "logUri", "policyArns"] {
            assert_eq!(claim.status()[field], before.status()[field]);
        }
    }
}
