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
}

fn case(check: &'static str, field: &'static str, words: [&'static str; 2], spec: Value) -> Case {
    Case { check, field, words, spec, settings: json!({}), launched: None }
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
    let many = |count, one: fn(usize) -> Value| Value::from_iter((0..count).map(one));
    vec![
        case("template-injection", "spec.name", ["`{{resolve:`", "`EMR.secret@PROPERTY"], json!({"name": "{{resolve:ssm:a}}"})),
        case("template-injection", "spec.configurations[0].properties[Ref]", ["`Ref`", "the value itself"], hive_site(json!({"Ref": "a"}))),
        case("role-not-allowed", "spec.roles.serviceRoleArn", [ROLE, "roleArns: ["], json!({"roles": {"serviceRoleArn": ROLE}})),
        case("role-not-allowed", "spec.roles.instanceProfileArn", [PROFILE, "roleArns: ["], json!({"roles": {"instanceProfileArn": PROFILE}})),
        case("role-not-allowed", "spec.roles.autoScalingRoleArn", ["sales-emr,x", "stay within"], json!({"roles": {"autoScalingRoleArn": format!("{ROLE},x")}})).allowing(),
        case("role-not-allowed", "spec.securityConfiguration.RoleMappings[0].Role", [foreign_role, "stay within"], json!({"securityConfiguration": json!({"RoleMappings": [{"Role": foreign_role}]}).to_string()})).allowing(),
        case("role-not-allowed", "spec.steps[0].args[0]", [foreign_role, "platform team"], json!({"steps": [{"name": "a", "args": [format!("--role={foreign_role}")]}]})),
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
        case("cluster-limits", "spec.steps[0]", ["51200", "files in S3"], json!({"steps": [{"name": "a", "args": many(6, |_| json!("x".repeat(10_000)))}]})),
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
        case("invalid-field", "spec.applications", ["is required", "`[Spark]`"], json!({"applications": []})),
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
