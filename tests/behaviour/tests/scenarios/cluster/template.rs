//! What a claim's fields become in a template.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn properties(spec: Value) -> Value {
    Rig::prepared().under(&allow_list()).patched(spec).launch().deployed("cluster-1")
}

#[test]
fn the_least_claim_makes_this_stack() {
    let claim =
        Rig::launched(json!({"core": null, "securityGroups": null, "terminationProtection": null}));
    let expected = json!({
        "Name": "orders-x7k2p",
        "ReleaseLabel": "emr-7.5.0",
        "Applications": [{"Name": "Spark"}],
        "Instances": {
            "Ec2SubnetId": "subnet-0a1b2c3d",
            "KeepJobFlowAliveWhenNoSteps": true,
            "TerminationProtected": true,
            "MasterInstanceGroup":
                {"Name": "primary", "InstanceType": "m6i.xlarge", "InstanceCount": 1, "Market": "ON_DEMAND"},
        },
        "JobFlowRole": format!("{BASE}-instance"),
        "ServiceRole": format!("arn:aws:iam::{ACCOUNT}:role/{BASE}-service"),
        "LogUri": format!("s3://{BASE}/logs/"),
        "Tags": [{"Key": "for-use-with-amazon-emr-managed-policies", "Value": "true"}],
    });
    assert_eq!(claim.deployed("cluster-1"), expected);
    assert_eq!(claim.for_provider("cluster-1")["onFailure"], "ROLLBACK");
    let policy: Value = claim.for_provider("cluster-1").text(&["policyBody"]).parse().unwrap();
    assert_eq!(policy["Statement"][1]["Action"], json!(["Update:Replace", "Update:Delete"]));
    assert_eq!(claim.findings(), NOTHING);
}

#[test]
fn each_plain_field_has_its_property() {
    let all = properties(json!({
        "name": "Orders, daily",
        "applications": ["Spark", "Hive", "Spark"],
        "keyName": "ops",
        "customAmiId": "ami-0a1b2c3d",
        "rootVolumeGiB": 30,
        "scaleDownBehavior": "TERMINATE_AT_TASK_COMPLETION",
        "stepConcurrency": 4,
        "terminationProtection": true,
        "unhealthyNodeReplacement": false,
        "securityGroups": {"primary": "sg-0000000a", "core": "sg-0000000b", "serviceAccess": "sg-0000000c"},
        "idleTimeoutSeconds": 600,
        "managedScaling": {"min": 1, "max": 9, "maxCore": 3, "maxOnDemand": 0},
        "bootstrapActions": [{"name": "a", "path": "s3://sales-jobs/a.sh", "args": ["", " b "]}],
        "logUri": "s3://sales-logs/emr/",
    }));
    let limits = json!({"UnitType": "Instances", "MinimumCapacityUnits": 1, "MaximumCapacityUnits": 9,
        "MaximumCoreCapacityUnits": 3, "MaximumOnDemandCapacityUnits": 0});
    for (pointer, expected) in [
        ("/Name", json!("Orders, daily")),
        ("/Applications", json!([{"Name": "Hive"}, {"Name": "Spark"}])),
        ("/Instances/Ec2KeyName", json!("ops")),
        ("/CustomAmiId", json!("ami-0a1b2c3d")),
        ("/EbsRootVolumeSize", json!(30)),
        ("/ScaleDownBehavior", json!("TERMINATE_AT_TASK_COMPLETION")),
        ("/StepConcurrencyLevel", json!(4)),
        ("/Instances/TerminationProtected", json!(true)),
        ("/Instances/UnhealthyNodeReplacement", json!(false)),
        ("/Instances/EmrManagedMasterSecurityGroup", json!("sg-0000000a")),
        ("/Instances/EmrManagedSlaveSecurityGroup", json!("sg-0000000b")),
        ("/Instances/ServiceAccessSecurityGroup", json!("sg-0000000c")),
        ("/AutoTerminationPolicy/IdleTimeout", json!(600)),
        ("/ManagedScalingPolicy/ComputeLimits", limits),
        (
            "/BootstrapActions/0/ScriptBootstrapAction",
            json!({"Path": "s3://sales-jobs/a.sh", "Args": ["", " b "]}),
        ),
        ("/LogUri", json!("s3://sales-logs/emr/")),
    ] {
        assert_eq!(all.pointer(pointer), Some(&expected), "{pointer}");
    }
}

#[test]
fn a_group_has_its_market_and_volumes() {
    let volumes = json!([{"sizeGiB": 64, "type": "io1", "iops": 500, "count": 2}]);
    let task = json!([
        {"name": "b", "instanceType": "c6i.xlarge", "count": 0, "bidPrice": "0.25", "ebsOptimized": false, "volumes": volumes},
        {"name": "a", "instanceType": "c5.xlarge", "spot": true},
    ]);
    let disks = json!([{"VolumesPerInstance": 2,
        "VolumeSpecification": {"SizeInGB": 64, "VolumeType": "io1", "Iops": 500}}]);
    let expected = json!([
        {"Name": "a", "InstanceType": "c5.xlarge", "InstanceCount": 1, "Market": "SPOT"},
        {"Name": "b", "InstanceType": "c6i.xlarge", "InstanceCount": 0, "Market": "SPOT", "BidPrice": "0.25",
            "EbsConfiguration": {"EbsOptimized": false, "EbsBlockDeviceConfigs": disks}},
    ]);
    assert_eq!(properties(json!({"task": task}))["Instances"]["TaskInstanceGroups"], expected);
}

#[test]
fn a_fleet_has_its_types_capacities_and_subnets() {
    let all = properties(and(
        fleets(),
        json!({
            "subnetIds": ["subnet-0000000b", "subnet-0000000a"],
            "managedScaling": {"min": 1, "max": 9},
            "task": [{
                "spotCapacity": 8,
                "instanceTypes": [{"instanceType": "r5.xlarge", "weight": 4, "bidPercent": 62.5}],
                "spotOptions": {"allocationStrategy": "diversified", "timeoutAction": "TERMINATE_CLUSTER"},
            }],
        }),
    ));
    let expected = json!([{
        "Name": "task-1",
        "TargetOnDemandCapacity": 0,
        "TargetSpotCapacity": 8,
        "InstanceTypeConfigs":
            [{"InstanceType": "r5.xlarge", "WeightedCapacity": 4, "BidPriceAsPercentageOfOnDemandPrice": 62.5}],
        "LaunchSpecifications": {"SpotSpecification":
            {"AllocationStrategy": "diversified", "TimeoutAction": "TERMINATE_CLUSTER", "TimeoutDurationMinutes": 10}},
    }]);
    assert_eq!(all["Instances"]["TaskInstanceFleets"], expected);
    assert_eq!(all["Instances"]["Ec2SubnetIds"], json!(["subnet-0000000a", "subnet-0000000b"]));
    assert_eq!(all["Instances"]["MasterInstanceFleet"].get("TargetSpotCapacity"), None);
    assert_eq!(all["ManagedScalingPolicy"]["ComputeLimits"]["UnitType"], "InstanceFleetUnits");
}

#[test]
fn configurations_are_the_same_in_every_spelling_and_as_text() {
    let values = json!({"HEAP": 4096, "On": true, "ratio": 0.5, "blank": ""});
    let expected = json!([{"Classification": "hive-env", "Configurations": [{"Classification": "export",
        "ConfigurationProperties": {"HEAP": "4096", "On": "true", "ratio": "0.5", "blank": ""}}]}]);
    for [name, map, children] in [
        ["classification", "properties", "configurations"],
        ["Classification", "Properties", "Configurations"],
        ["CLASSIFICATION", "ConfigurationProperties", "Configurations"],
    ] {
        let list = json!([{name: "hive-env", map: {}, children: [{name: "export", map: values}]}]);
        for given in [json!(format!("{list:#}")), list] {
            assert_eq!(properties(json!({"configurations": given}))["Configurations"], expected);
        }
    }
}

#[test]
fn a_security_configuration_is_a_resource_that_holds_text() {
    let given = json!({"InstanceMetadataServiceConfiguration": {"MinimumInstanceMetadataServiceVersion": 2}});
    for spelling in [json!(format!("{given:#}")), given.clone()] {
        let claim = Rig::prepared().patched(json!({"securityConfiguration": spelling})).launch();
        let resources = &claim.template("cluster-1")["Resources"];
        assert_eq!(resources["Security"]["Properties"]["SecurityConfiguration"], given.to_string());
        assert_eq!(
            resources["Cluster"]["Properties"]["SecurityConfiguration"],
            json!({"Ref": "Security"})
        );
    }
}

#[test]
fn blank_optional_fields_change_nothing() {
    let blanks = json!({
        "name": " ", "keyName": "", "customAmiId": "", "logUri": " ", "task": [], "steps": [],
        "securityGroups": {"serviceAccess": ""}, "roles": {"serviceRoleArn": ""}, "bootstrapActions": [],
        "configurations": "", "securityConfiguration": "", "core": {"name": "", "bidPrice": "", "volumes": []},
    });
    assert_eq!(properties(blanks), properties(json!({})));
}

#[test]
fn a_step_is_a_stack_of_its_own() {
    let step = json!({"name": "a b", "jar": "s3://sales-jobs/a.jar", "mainClass": "A", "args": ["", "x"],
        "actionOnFailure": "CANCEL_AND_WAIT"});
    let claim = Rig::prepared().patched(json!({"steps": [step, {"name": "c"}]})).launch();
    let (id, step) = (&claim.status()["cluster"]["id"], |key| {
        claim.template(key)["Resources"]["Step"]["Properties"].take()
    });
    assert_eq!(
        step("step-1-a b"),
        json!({"Name": "a b", "JobFlowId": id, "ActionOnFailure": "CANCEL_AND_WAIT",
        "HadoopJarStep": {"Jar": "s3://sales-jobs/a.jar", "MainClass": "A", "Args": ["", "x"]}})
    );
    assert_eq!(
        step("step-1-c"),
        json!({"Name": "c", "JobFlowId": id, "ActionOnFailure": "CONTINUE",
        "HadoopJarStep": {"Jar": "command-runner.jar"}})
    );
    assert_eq!(claim.deployed("cluster-1").get("Steps"), None);
}
