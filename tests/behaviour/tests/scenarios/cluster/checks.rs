//! Each of a cluster's checks: where it points, what it says, and what its level does.

use std::collections::BTreeSet;

use function_emr_core::api::Level;
use function_emr_core::checks::Check;

use crate::cluster_checks::OF_CLUSTERS;
use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

struct Case {
    check: &'static str,
    field: &'static str,
    /// The value at fault, and the fix.
    words: [&'static str; 2],
    spec: Value,
    settings: Value,
    /// What the claim has launched before it is given `spec`.
    launched: Option<Value>,
    has_provider_emr: bool,
}

fn case(check: &'static str, field: &'static str, words: [&'static str; 2], spec: Value) -> Case {
    Case { check, field, words, spec, settings: json!({}), launched: None, has_provider_emr: true }
}

impl Case {
    fn allowing(self) -> Self {
        Self { settings: allow_list(), ..self }
    }

    fn after(self, launched: Value) -> Self {
        Self { launched: Some(launched), ..self }
    }

    fn play(&self, levels: Value) -> Rig {
        let settings = and(json!({"guardrails": {"checks": levels}}), self.settings.clone());
        let mut claim = Rig::prepared().under(&settings);
        claim.world.set_provider_emr_installed(self.has_provider_emr);
        if let Some(spec) = &self.launched {
            claim = claim.patched(spec.clone()).launch();
        }
        claim = claim.patched(self.spec.clone());
        claim.reconcile();
        claim
    }
}

#[rustfmt::skip]
fn cases() -> Vec<Case> {
    let (foreign_role, theirs) = ("arn:aws:iam::111122223333:role/admin", "arn:aws:secretsmanager:eu-west-1:111122223333:secret:hr/db-Ab12Cd");
    let text = |text: &str| json!({"configurations": text});
    let fleet = json!({"instanceTypes": [{"instanceType": "m5.xlarge"}]});
    let group = json!({"name": "a", "instanceType": "m5.xlarge"});
    let running = |args: Value| json!({"steps": [{"name": "a", "args": args}]});
    let volume = |fields| json!({"core": {"volumes": [and(json!({"sizeGiB": 64}), fields)]}});
    let many = |count, one: fn(usize) -> Value| Value::from_iter((0..count).map(one));
    vec![
        case("template-injection", "spec.name", ["`{{resolve:`", "`EMR.secret@PROPERTY"], json!({"name": "{{resolve:ssm:a}}"})),
        case("template-injection", "spec.configurations[0].properties[Ref]", ["`Ref`", "the value itself"], hive_site(json!({"Ref": "a"}))),
        case("role-not-allowed", "spec.roles.serviceRoleArn", [ROLE, "roleArns: ["], json!({"roles": {"serviceRoleArn": ROLE}})),
        case("role-not-allowed", "spec.roles.instanceProfileArn", [PROFILE, "roleArns: ["], json!({"roles": {"instanceProfileArn": PROFILE}})),
        case("role-not-allowed", "spec.roles.autoScalingRoleArn", ["sales-emr,x", "stay within"], json!({"roles": {"autoScalingRoleArn": format!("{ROLE},x")}})).allowing(),
        case("role-not-allowed", "spec.securityConfiguration.RoleMappings[0].Role", [foreign_role, "stay within"], json!({"securityConfiguration": json!({"RoleMappings": [{"Role": foreign_role}]}).to_string()})).allowing(),
        case("role-not-allowed", "spec.steps[0].args[1]", [foreign_role, "platform team"], json!({"steps": [{"name": "a", "args": ["load", format!("--role={foreign_role}")]}]})),
        case("secret-not-allowed", "spec.kerberos.kdcAdminPassword.secretArn", [SECRET, "secretArns: ["], kerberos()),
        case("secret-not-allowed", "spec.configurations[0].properties[EMR.secret@a]", [theirs, "stay within"], hive_site(json!({"EMR.secret@a": theirs}))).allowing(),
        case("configuration-syntax", "spec.configurations", ["cannot be read", "line 2"], text("[{\"classification\": \"a\",\n\"properties\": }]")),
        case("configuration-syntax", "spec.configurations", ["classification", "line 2"], text("[{\"classification\": \"a\",\n\"classification\": \"b\"}]")),
        case("configuration-syntax", "spec.configurations[0].propertys", ["`propertys`", "`properties`?"], json!({"configurations": [{"classification": "a", "propertys": {}}]})),
        case("configuration-syntax", "spec.configurations[0].classification", ["repeats", "keep one"], json!({"configurations": [{"classification": "a", "Classification": "b"}]})),
        case("configuration-syntax", "spec.securityConfiguration", ["must be an object", "JSON"], json!({"securityConfiguration": [1]})),
        case("instance-layout", "spec.core.spotCapacity", ["a fleet's field", "only groups or only fleets"], json!({"core": {"spotCapacity": 1}})),
        case("instance-layout", "spec.subnetIds", ["one subnet", "use fleets"], json!({"subnetIds": ["subnet-0000000a", "subnet-0000000b"]})),
        case("instance-layout", "spec.task[1]", ["one task fleet", "in the first"], and(fleets(), json!({"task": [fleet, fleet]}))),
        case("instance-layout", "spec.task[1].name", ["`a` is repeated", "its own"], json!({"task": [group, group]})),
        case("instance-layout", "spec.primary", ["2 nodes", "1 or 3"], json!({"primary": {"count": 2}})),
        case("instance-layout", "spec.core.bidPrice", ["for Spot", "remove one"], json!({"core": {"bidPrice": "0.5", "spot": false}})),
        case("instance-layout", "spec.managedScaling.min", ["`5` is above", "lower it"], json!({"managedScaling": {"min": 5, "max": 4}})),
        case("instance-layout", "spec.managedScaling.unit", ["`InstanceFleetUnits`", "remove it"], json!({"managedScaling": {"unit": "InstanceFleetUnits", "min": 1, "max": 4}})),
        case("step-invalid", "spec.steps[1].name", ["`a` is repeated", "rename one"], steps(&["a", "a"])),
        case("step-invalid", "spec.steps[0].actionOnFailure", ["over 1", "`CONTINUE`"], json!({"stepConcurrency": 2, "steps": [{"name": "a", "actionOnFailure": "CANCEL_AND_WAIT"}]})),
        case("cluster-limits", "spec", ["51200", "files in S3"], hive_site(json!({"a": "x".repeat(51_200)}))),
        case("cluster-limits", "spec.steps[0]", ["51200", "files in S3"], json!({"steps": [{"name": "a", "jar": "a.jar", "args": many(20_000, |_| json!(""))}]})),
        case("cluster-limits", "spec.steps", ["257", "remove those"], json!({"steps": many(257, |n| json!({"name": n.to_string()}))})),
        case("cluster-limits", "spec.bootstrapActions", ["17", "one script"], json!({"bootstrapActions": many(17, |_| json!({"name": "a", "path": "file:///a"}))})),
        case("cluster-edited", "spec.release", ["launch 1", "`spec.launch` to 2"], json!({"release": "emr-7.6.0"})).after(json!({})),
        case("step-edited", "spec.steps[0]", ["differs", "rename it"], json!({"steps": [{"name": "a"}]})).after(steps(&["a"])),
        case("cluster-protected", "spec.terminationProtection", ["`suspend`", "to false"], json!({"suspend": true})).after(json!({"terminationProtection": true})),
        case("launch-lowered", "spec.launch", ["`2`", "back to 3"], json!({"launch": 2})).after(json!({"launch": 3})),
        case("plain-password", "spec.configurations[0].properties[db.password]", ["`db.password`", "`EMR.secret@db.password: SECRET_ARN`"], hive_site(json!({"db.password": "a1b2"}))),
        case("ungranted-argument", "spec.configurations[0].properties[dir]", ["`s3://sales-lake/a`", "`spec.access.read`"], hive_site(json!({"dir": "s3://sales-lake/a"}))),
        case("not-allowed", "spec.steps[0].jar", ["`s3://hr-jobs/a.jar`", "stay within"], json!({"steps": [{"name": "a", "jar": "s3://hr-jobs/a.jar"}]})).allowing(),
        case("not-allowed", "spec.logUri", ["`s3://hr-logs/`", "stay within"], json!({"logUri": "s3://hr-logs/"})).allowing(),
        case("boundary", "spec.permissionsBoundaryArn", ["policy/mine", "remove it"], json!({"permissionsBoundaryArn": "arn:aws:iam::111122223333:policy/mine"})).allowing(),
        case("invalid-field", "spec.release", ["`emr-7.5.0-latest`", "like `emr-7.14.0`"], json!({"release": "emr-7.5.0-latest"})),
        case("invalid-field", "spec.primary", ["is required", "instanceType"], json!({"primary": null})),
        case("invalid-field", "spec.subnetIds", ["default VPC", "list one"], json!({"subnetIds": null})),
        case("invalid-field", "spec.osRelease", ["`al2023`", "like `\"2023."], json!({"osRelease": "al2023"})),
        case("invalid-field", "spec.core.volumes[0].throughput", ["`gp2`", "remove it"], volume(json!({"type": "gp2", "throughput": 250}))),
        case("invalid-field", "spec.core.volumes[0].throughput", ["`124`", "125 to 1000"], volume(json!({"throughput": 124}))),
        case("invalid-field", "spec.core.onDemandOptions.allocationStrategy", ["`diversified`", "`lowest-price`"], and(fleets(), json!({"core": {"onDemandOptions": {"allocationStrategy": "diversified"}}}))),
        case("invalid-field", "spec.securityConfigurationName", ["one security configuration", "remove one"], json!({"securityConfigurationName": "a", "securityConfiguration": {"EncryptionConfiguration": {}}})),
        case("invalid-field", "spec.steps[0].actionOnFailure", ["destroy HDFS", "`CANCEL_AND_WAIT`"], json!({"steps": [{"name": "a", "args": ["true"], "actionOnFailure": "TERMINATE_CLUSTER"}]})),
        case("not-allowed", "spec.securityConfigurationName", ["`open`", "securityConfigurations: ["], json!({"securityConfigurationName": "open"})).allowing(),
        case("instance-layout", "spec.primary", ["both", "keep `onDemandCapacity`"], and(fleets(), json!({"primary": {"onDemandCapacity": 1, "spotCapacity": 2}}))),
        case("instance-layout", "spec.primary", ["both", "keep `onDemandCapacity`"], and(fleets(), json!({"primary": {"onDemandCapacity": 1, "spotCapacity": 1}}))),
        case("step-invalid", "spec.steps[0].args[0]", ["has a space", "its own entry"], running(json!(["spark-submit --name a local:///a.py"]))),
        case("step-invalid", "spec.steps[0].args[1]", ["an option and its value", "its own entry"], running(json!(["spark-submit", "--deploy-mode cluster", "--verbose", "--driver-java-options", "--add-opens a/b=c", "local:///a.py", "--where a"]))),
        case("step-invalid", "spec.steps[0].args[0]", ["a comma", "its own entry"], running(json!(["spark-submit,local:///a.py"]))),
        case("step-invalid", "spec.steps[0].args[0]", ["is an option", "`spark-submit`"], running(json!(["--deploy-mode", "cluster", "local:///a.py"]))),
        case("step-invalid", "spec.steps[0].args[0]", ["jar already", "remove it"], running(json!(["command-runner.jar", "load"]))),
        case("doubtful-value", "spec.steps[0].args[1]", ["no shell", "two steps"], running(json!(["a", "&&", "b"]))),
        case("doubtful-value", "spec.steps[0].args[2]", ["all that the shell runs", "this one entry"], running(json!(["bash", "-c", "ls", "/"]))),
        case("doubtful-value", "spec.bootstrapActions[0].path", ["options", "`args`"], json!({"bootstrapActions": [{"path": "file:///a.sh --all"}]})),
        case("doubtful-value", "spec.core.volumes[0].throughput", ["`751`", "3004 or more"], volume(json!({"throughput": 751}))),
        case("configuration-syntax", "spec.securityConfiguration", ["no JSON", "`spec.securityConfigurationName`"], json!({"securityConfiguration": "strict"})),
        case("dropped-argument", "spec.steps[0].args[2]", ["is empty", "`--option=`"], running(json!(["load", "--filter", ""]))),
        case("dropped-argument", "spec.steps[0].args[1]", ["`}}`", "`} }`"], running(json!(["load", r#"{"a":{"b":1}}"#]))),
        case("cluster-limits", "spec.steps[0]", ["12022", "10240"], running(json!(["load", "x".repeat(6000), "x".repeat(6000)]))),
        case("cluster-limits", "spec.core.instanceTypes", ["31", "30"], and(fleets(), json!({"core": {"instanceTypes": many(31, |n| json!({"instanceType": format!("m{n}.large")}))}}))),
        case("cluster-limits", "spec.securityGroups.additionalCore", ["5", "fewer groups"], json!({"securityGroups": {"additionalCore": many(5, |n| json!(format!("sg-{n}")))}})),
        case("non-ascii-text", "spec.name", ["beyond ASCII", "write it in ASCII"], json!({"name": "Bestellübersicht"})),
        case("non-ascii-text", "spec.resourceConfig.tags", ["`Site`", "write it in ASCII"], json!({"resourceConfig": {"tags": [{"key": "Site", "value": "Zürich"}]}})),
        case("non-ascii-text", "spec.configurations[0].properties[a]", ["beyond ASCII", "write it in ASCII"], text(r#"[{"classification": "a", "properties": {"a": "Z\u00fcrich"}}]"#)),
        case("unsupported-release", "spec.scaleDownBehavior", ["emr-5.10.0", "remove it"], json!({"scaleDownBehavior": "TERMINATE_AT_INSTANCE_HOUR"})),
        case("doubtful-value", "spec.steps[0].args[1]", ["beyond ASCII", "in a file"], running(json!(["load", "Zürich"]))),
        case("doubtful-value", "spec.steps[0].args", ["runs Spark", "list `Spark`"], and(steps(&["a"]), json!({"applications": null}))),
        case("doubtful-value", "spec.core.volumes[0].type", ["`io2`", "`gp3`"], volume(json!({"type": "io2"}))),
        case("doubtful-value", "spec.rootVolumeGiB", ["`14`", "15 to 100"], json!({"rootVolumeGiB": 14})),
        case("doubtful-value", "spec.rootVolumeGiB", ["`101`", "10 to 100"], json!({"rootVolumeGiB": 101, "release": "emr-6.9.0"})),
        case("doubtful-value", "spec.osRelease", ["`spec.customAmiId`", "remove one"], json!({"osRelease": "2.0.20220406.1", "customAmiId": "ami-1"})),
        case("doubtful-value", "spec.core.onDemandOptions.allocationStrategy", ["not by their order", "`priority: 0`"], and(fleets(), json!({"core": {"onDemandOptions": {"allocationStrategy": "prioritized"}}}))),
        Case { has_provider_emr: false, ..case("unwatched-cluster", "resources[watch-1]", ["not installed", "`install.yaml`"], json!({})).after(json!({})) },
        case("invalid-field", "spec.securityGroups", ["together", "may be the same"], json!({"securityGroups": {"primary": null}})),
        case("invalid-field", "spec.idleTimeoutSeconds", ["59", "60"], json!({"idleTimeoutSeconds": 59})),
        case("invalid-field", "spec.launch", ["0", "1"], json!({"launch": 0})),
        case("invalid-field", "spec.kerberos", ["`spec.securityConfiguration`", "add one"], and(kerberos(), json!({"securityConfiguration": null}))).allowing(),
    ]
}

fn named(name: &str) -> Check {
    *Check::ALL.iter().find(|check| check.name == name).unwrap()
}

#[test]
fn each_check_names_the_field_the_value_and_the_fix() {
    let mut wrong = Vec::new();
    for case in cases() {
        let (claim, level) = (case.play(json!({})), named(case.check).level);
        let is_right = claim.findings() == [format!("{level:?} {} {}", case.check, case.field)]
            && case.words.iter().all(|words| claim.message("Valid").contains(words))
            && (claim.condition("Valid") == "False") == (level == Level::Block)
            && (level != Level::Block || claim.stacks().is_empty());
        if !is_right {
            wrong.push(format!("{} {}: {}", case.check, case.field, claim.message("Valid")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_check_of_clusters_has_a_case() {
    let covered: BTreeSet<_> = cases().iter().map(|case| case.check).collect();
    assert!(covered.is_superset(&OF_CLUSTERS.into()));
}

#[test]
fn the_platform_sets_the_level_of_a_check_that_is_not_fixed() {
    let mut seen = BTreeSet::new();
    for case in cases().iter().filter(|it| !named(it.check).fixed && seen.insert(it.check)) {
        for level in ["Ignore", "Warn", "Block"] {
            let claim = case.play(json!({case.check: level}));
            let expected =
                (level != "Ignore").then(|| format!("{level} {} {}", case.check, case.field));
            assert_eq!(claim.findings(), Vec::from_iter(expected));
            assert_eq!(claim.condition("Valid") == "False", level == "Block", "{}", case.check);
        }
    }
}

#[test]
fn ignoring_a_warning_lifts_no_guard() {
    let ignored = ["cluster-edited", "step-edited", "cluster-protected", "launch-lowered"];
    for case in cases().iter().filter(|case| ignored.contains(&case.check)) {
        let mut claim = case.play(json!({case.check: "Ignore"}));
        let calls = claim.calls();
        assert_eq!(claim.settle().calls(), calls, "{}", case.check);
    }
}

#[test]
fn all_problems_come_at_once_and_a_new_claim_makes_nothing() {
    let mut claim = Rig::cluster(and(
        steps(&["a", "a"]),
        json!({
            "release": "7", "name": "{{resolve:ssm:a}}", "configurations": "[", "primary": {"count": 2},
        }),
    ));
    assert_says(claim.settle().fatal().unwrap(), "5 blocking problems");
    assert_eq!(claim.keys(), NOTHING);
}

#[test]
fn what_would_be_dropped_or_fail_later_is_named() {
    let kerberised = json!({"AuthenticationConfiguration": {"KerberosConfiguration": {}}});
    let step = json!([{"name": "a", "args": ["run", "--output", "s3://sales-marts/a.parquet"]}]);
    let unset = r#"[{"classification": "spark", "properties": {"a": null}}]"#;
    for (spec, finding) in [
        (
            json!({"configurations": unset}),
            "Warn ignored-field spec.configurations[0].properties[a]",
        ),
        (json!({"securityConfiguration": kerberised}), "Block invalid-field spec.kerberos"),
        (json!({"steps": step}), "Warn ungranted-argument spec.steps[0].args[2]"),
    ] {
        assert_eq!(Rig::prepared().edit(spec).findings(), [finding]);
    }
}

#[test]
fn a_list_that_no_template_could_hold_is_refused_before_one_is_built() {
    let mut claim = Rig::prepared();
    claim.edit(json!({"core": {"volumes": vec![json!({"sizeGiB": 1}); 10_000]}}));
    assert_eq!(claim.findings(), ["Block cluster-limits spec.core"]);
}
