//! The fields that real configurations need, and text that CloudFormation does not read back.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

fn properties(claim: &Rig) -> Value {
    claim.template("cluster-1")["Resources"]["Cluster"]["Properties"].take()
}

fn types(count: usize) -> Value {
    (0..count).map(|n| json!({"instanceType": format!("r{n}.xlarge")})).collect()
}

/// Gives the cluster the template that an earlier release would have launched it with.
fn launched_with(claim: &mut Rig, edit: impl Fn(&mut Value)) {
    let mut template = claim.template("cluster-1");
    edit(&mut template["Resources"]["Cluster"]["Properties"]);
    let body = json!({"templateBody": template.to_string()});
    claim.edit_by_hand(
        "cluster-1",
        json!({"spec": {"forProvider": body}, "status": {"atProvider": body}}),
    );
    let object = claim.resource("cluster-1").clone();
    claim.world.aws.stacks.values_mut().for_each(|stack| stack.object = object.clone().into());
}

#[test]
fn each_reaches_the_template_of_a_new_launch_and_of_no_other() {
    let volume = json!({"sizeGiB": 64, "throughput": 250});
    let spec = json!({"SizeInGB": 64, "VolumeType": "gp3", "Throughput": 250});
    let ranked = json!([{"instanceType": "m6i.xlarge", "priority": 0}]);
    let prioritized =
        json!({"instanceTypes": ranked, "onDemandOptions": {"allocationStrategy": "prioritized"}});
    #[rustfmt::skip]
    let cases = [
        ("osRelease", json!("2023.6.20241031.0"), "/OSReleaseLabel", json!("2023.6.20241031.0")),
        ("securityConfigurationName", json!("strict"), "/SecurityConfiguration", json!("strict")),
        ("securityGroups", json!({"additionalPrimary": ["sg-b", "sg-a"]}), "/Instances/AdditionalMasterSecurityGroups", json!(["sg-a", "sg-b"])),
        ("securityGroups", json!({"additionalCore": ["sg-a"]}), "/Instances/AdditionalSlaveSecurityGroups", json!(["sg-a"])),
        ("core", json!({"instanceTypes": [{"instanceType": "m6i.xlarge", "volumes": [volume]}]}), "/Instances/CoreInstanceFleet/InstanceTypeConfigs/0/EbsConfiguration/EbsBlockDeviceConfigs/0/VolumeSpecification", spec),
        ("core", prioritized.clone(), "/Instances/CoreInstanceFleet/LaunchSpecifications", json!({"OnDemandSpecification": {"AllocationStrategy": "prioritized"}})),
        ("core", prioritized, "/Instances/CoreInstanceFleet/InstanceTypeConfigs/0/Priority", json!(0)),
        ("bootstrapActions", json!([{"name": "a", "path": "file:///a"}, {"path": "file:///b"}]), "/BootstrapActions/1/Name", json!("bootstrap-2")),
        ("applications", Value::Null, "/Applications", Value::Null),
    ];
    let up = Rig::prepared().patched(fleets()).launch();
    for (field, value, pointer, expected) in cases {
        let new = Rig::prepared().patched(fleets()).patched(json!({field: value})).launch();
        let written = properties(&new).pointer(pointer).cloned().unwrap_or_default();
        assert_eq!((written, new.findings()), (expected, vec![]), "{pointer}");

        let mut edited = up.clone();
        assert_eq!(
            edited.edit(json!({field: value})).findings(),
            [format!("Warn cluster-edited spec.{field}")]
        );
        assert_eq!(properties(&edited), properties(&up));
    }
}

#[test]
fn a_release_may_have_a_word_before_its_version() {
    for (release, is_taken) in [
        ("emr-spark-8.0.0", true),
        ("emr-trino-8.1.0", true),
        ("emr-spark-8.0.0-latest", false),
        ("emr-7.5.0-20241112", false),
        ("emr-spark", false),
        ("emr--7.5.0", false),
        ("my-emr-7.5.0", false),
    ] {
        assert_eq!(
            Rig::prepared().edit(json!({"release": release})).is_ready(),
            is_taken,
            "{release}"
        );
    }
}

#[test]
fn over_five_types_in_one_fleet_give_every_fleet_a_strategy() {
    let task = json!([{"instanceTypes": types(1), "spotCapacity": 1, "spotOptions": {"allocationStrategy": "diversified"}}]);
    let with =
        |count| and(fleets(), json!({"core": {"instanceTypes": types(count)}, "task": task}));
    let strategies = |claim: &Rig| {
        ["MasterInstanceFleet", "CoreInstanceFleet", "TaskInstanceFleets/0"].map(|fleet| {
            ["OnDemand", "Spot"].map(|sort| {
                let at = format!(
                    "/Instances/{fleet}/LaunchSpecifications/{sort}Specification/AllocationStrategy"
                );
                properties(claim).pointer(&at).and_then(Value::as_str).unwrap_or("").to_owned()
            })
        })
    };
    let five = Rig::prepared().patched(with(5)).launch();
    assert_eq!(strategies(&five), [["", ""], ["", ""], ["", "diversified"]]);
    let mut six = Rig::prepared().patched(with(6)).launch();
    let (cheap, spot) = ("lowest-price", "price-capacity-optimized");
    assert_eq!(strategies(&six), [[cheap, ""], [cheap, spot], [cheap, "diversified"]]);

    // One that was launched without them is not taken to be edited. Either can be resized.
    let mut old = six.clone();
    launched_with(&mut old, |it| {
        it.unset(&["Instances", "CoreInstanceFleet", "LaunchSpecifications"])
    });
    launched_with(&mut old, |it| {
        it["Instances"]["MasterInstanceFleet"] =
            properties(&five)["Instances"]["MasterInstanceFleet"].take()
    });
    launched_with(&mut old, |it| {
        it["Instances"]["TaskInstanceFleets"] =
            properties(&five)["Instances"]["TaskInstanceFleets"].take()
    });
    for claim in [&mut six, &mut old] {
        let before = strategies(claim);
        assert_eq!(claim.edit(json!({"core": {"spotCapacity": 4}})).findings(), NOTHING);
        assert_eq!(properties(claim)["Instances"]["CoreInstanceFleet"]["TargetSpotCapacity"], 4);
        assert_eq!(strategies(claim), before);
    }

    // An edit across the limit is one to that fleet alone.
    for (mut claim, count) in [(five, 6), (six, 5)] {
        claim.edit(json!({"core": {"instanceTypes": types(count)}}));
        assert_eq!(claim.findings(), ["Warn cluster-edited spec.core"]);
    }
}

#[test]
fn instance_types_are_free_until_an_entry_for_the_namespace_lists_some() {
    let two = json!([{"instanceType": "m6i.large"}, {"instanceType": "p5.48xlarge"}]);
    let allowing = |namespace, types| {
        let mut settings = allow_list();
        let entry = json!({"namespaces": [namespace], "instanceTypes": types});
        settings["guardrails"]["allow"].as_array_mut().unwrap().push(entry);
        Rig::prepared()
            .under(&settings)
            .patched(fleets())
            .edit(json!({"core": {"instanceTypes": two}}))
            .findings()
    };
    assert_eq!(allowing("hr", ["m6i.*"]), NOTHING);
    assert_eq!(allowing("sales", ["*"]), NOTHING);
    for mistake in ["m6i.*, r6i.*", "m6i", "M6i.*"] {
        assert_says(&allowing("sales", [mistake]).concat(), "allow[1].instanceTypes[0]");
    }
    assert_eq!(
        allowing("sales", ["m6i.*"]),
        ["Block not-allowed spec.core.instanceTypes[1].instanceType"]
    );
}

#[test]
fn no_step_runs_with_a_group_or_a_security_configuration_that_is_no_longer_allowed() {
    let listing = |groups: &[&str], names: &[&str]| {
        let mut settings = allow_list();
        patch(
            &mut settings["guardrails"]["allow"][0],
            &json!({"securityGroupIds": groups, "securityConfigurations": names}),
        );
        settings
    };
    let spec = json!({"securityGroups": {"additionalCore": ["sg-x"]}, "securityConfigurationName": "open"});
    let up = Rig::cluster(spec).under(&listing(&["*"], &["open"])).launch();
    let without =
        json!({"securityGroups": {"additionalCore": null}, "securityConfigurationName": null});
    for (settings, value) in
        [(listing(&[GROUP], &["open"]), "`sg-x`"), (listing(&["*"], &[]), "`open`")]
    {
        let mut claim = up.clone().under(&settings);
        assert_eq!(claim.edit(and(without.clone(), steps(&["a"]))).stacks(), ["cluster-1"]);
        assert_says(claim.message("Valid"), &format!("as it was launched: {value}"));
    }
}

#[test]
fn text_beyond_ascii_that_was_launched_is_borne_and_never_turns_into_question_marks() {
    let tagged = |value| json!({"resourceConfig": {"tags": [{"key": "Site", "value": value}]}});
    let mut claim = Rig::launched(tagged("Zurich"));
    let spelt = |name: &'static str, site: &'static str| {
        move |it: &mut Value| (it["Name"], it["Tags"][0]["Value"]) = (name.into(), site.into())
    };
    launched_with(&mut claim, spelt("Bestellübersicht", "Zürich"));
    claim.patch(and(tagged("Zürich"), json!({"name": "Bestellübersicht"})));
    let (sent, mut read) = (claim.template("cluster-1"), claim.template("cluster-1"));
    spelt("Bestell?bersicht", "Z??rich")(&mut read["Resources"]["Cluster"]["Properties"]);
    let read_back = json!({"status": {"atProvider": {"templateBody": read.to_string()}}});

    claim.settle().edit_by_hand("cluster-1", read_back.clone()).reconcile();
    let warnings =
        ["Warn non-ascii-text spec.name", "Warn non-ascii-text spec.resourceConfig.tags"];
    assert_eq!(
        (claim.findings(), claim.reason("Applied")),
        (warnings.map(Into::into).into(), "Applied")
    );

    claim.refuse("cluster-1", "AccessDenied").edit(json!({"resourceConfig": {"tags": [{"key": "Site", "value": "Zürich"}]}, "stepConcurrency": 2}));
    claim.edit_by_hand("cluster-1", read_back).reconcile();
    assert_eq!(properties(&claim)["Name"], sent["Resources"]["Cluster"]["Properties"]["Name"]);

    let suspended = claim.clone().stop_refusing().edit(json!({"suspend": true})).findings();
    assert_eq!(suspended, warnings);

    // A tag is live, so a new one would start the loop.
    assert!(claim.edit(tagged("Genève")).findings()[0].starts_with("Block non-ascii-text"));
}

#[test]
fn in_china_the_service_role_trusts_emr_under_both_of_its_names() {
    for (region, service) in [
        (
            "cn-north-1",
            json!(["elasticmapreduce.amazonaws.com", "elasticmapreduce.amazonaws.com.cn"]),
        ),
        ("eu-west-1", json!("elasticmapreduce.amazonaws.com")),
    ] {
        let mut claim = Rig::cluster(json!({"resourceConfig": {"region": region}}));
        let trust = claim
            .until_emitted("service-role")
            .for_provider("service-role")
            .text(&["assumeRolePolicy"]);
        assert_eq!(
            trust.parse::<Value>().unwrap()["Statement"][0]["Principal"]["Service"],
            service
        );
    }
}
