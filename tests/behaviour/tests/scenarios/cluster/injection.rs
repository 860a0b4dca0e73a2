//! Nothing that CloudFormation would evaluate gets from a claim into a template.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

const RESOLVE: &str = "{{resolve:ssm:/payroll}}";

/// Between them, these set every field that takes text.
fn specs() -> [Value; 2] {
    let secret = json!({"secretArn": SECRET, "versionId": VERSION});
    let volumes = json!([{"sizeGiB": 32, "type": "gp3"}]);
    let group =
        json!({"name": "a", "instanceType": "m5.xlarge", "bidPrice": "0.5", "volumes": volumes});
    let fleet = json!({
        "name": "a",
        "instanceTypes": [{"instanceType": "m5.xlarge", "volumes": volumes}],
        "onDemandOptions": {"allocationStrategy": "lowest-price"},
        "spotOptions": {"allocationStrategy": "diversified", "timeoutAction": "TERMINATE_CLUSTER"},
    });
    let nested = json!([{"classification": "b", "properties": {"c": "d"}}]);
    let groups = json!({
        "resourceConfig": {"region": "eu-west-1", "tags": [{"key": "a", "value": "b"}]},
        "awsAccountID": ACCOUNT, "permissionsBoundaryArn": BOUNDARY,
        "release": "emr-7.5.0", "applications": ["Spark"], "subnetIds": ["subnet-0a1b2c3d"],
        "name": "a", "keyName": "a", "customAmiId": "ami-0a1b2c3d", "logUri": "s3://sales-logs/a/",
        "scaleDownBehavior": "TERMINATE_AT_TASK_COMPLETION",
        "securityGroups": {"primary": "sg-0000000a", "core": "sg-0000000a", "serviceAccess": "sg-0000000a",
            "additionalPrimary": ["sg-0000000b"], "additionalCore": ["sg-0000000b"]},
        "primary": group, "core": group, "task": [group],
        "managedScaling": {"unit": "VCPU", "min": 1, "max": 2},
        "configurations": [{"classification": "a", "properties": {"a": "b"}, "configurations": nested}],
        "securityConfiguration": {"A": {"B": ["c"]}},
        "bootstrapActions": [{"name": "a", "path": "file:///a", "args": ["a"]}],
        "steps": [{"name": "a", "jar": "a.jar", "mainClass": "A", "args": ["a"], "actionOnFailure": "CONTINUE"}],
        "kerberos": {"realm": "A", "adUser": "a", "kdcAdminPassword": secret, "trustPassword": secret, "adPassword": secret},
        "roles": {"serviceRoleArn": ROLE, "instanceProfileArn": PROFILE, "autoScalingRoleArn": ROLE},
        "access": {"read": ["s3://sales-lake/a/"]},
    });
    let others = json!({
        "primary": fleet, "core": fleet, "task": [fleet],
        "osRelease": "2023.6.20241031.0", "securityConfigurationName": "sales-strict",
    });
    [groups, and(fleets(), others)]
}

/// The JSON pointer of every value.
fn places(value: &Value, here: &str) -> Vec<String> {
    let items = value.list(&[]).iter().enumerate().map(|(index, it)| (index.to_string(), it));
    let children = items.chain(value.entries(&[]).map(|(key, it)| (key.clone(), it)));
    children
        .flat_map(|(step, it)| places(it, &format!("{here}/{step}")))
        .chain([here.to_owned()])
        .collect()
}

/// The checks that hold a claim with this spec.
#[track_caller]
fn held_by(spec: &Value) -> Vec<String> {
    let mut claim = Rig::prepared().under(&allow_list()).patched(spec.clone());
    claim.reconcile();
    assert_eq!((claim.condition("Valid"), claim.stacks().len()), ("False", 0), "{spec}");
    claim.status().list(&["findings"]).iter().map(|it| it.text(&["check"]).to_owned()).collect()
}

#[track_caller]
fn assert_injection(spec: &Value) {
    assert!(held_by(spec).contains(&"template-injection".into()), "{spec}");
}

/// JSON in which no character of any string or key stands for itself.
fn escaped(value: &Value) -> String {
    let json = value.to_string();
    let parts = json.split('"').enumerate().map(|(index, part)| match index % 2 {
        0 => part.to_owned(),
        _ => part.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect(),
    });
    parts.collect::<Vec<_>>().join("\"")
}

/// The spec, and where `place` is in a field that may be text, the same as text and escaped.
fn spellings(spec: Value, place: &str) -> Vec<Value> {
    let field = ["configurations", "securityConfiguration"]
        .into_iter()
        .find(|it| place.starts_with(&format!("/{it}")));
    let texts = field.into_iter().flat_map(|field| {
        [spec[field].to_string(), escaped(&spec[field])]
            .map(|text| and(spec.clone(), json!({field: text})))
    });
    texts.chain([spec.clone()]).collect()
}

#[test]
fn the_specs_are_valid_and_lack_no_text_field_of_the_xrd() {
    fn texts(schema: &Value, here: &str) -> Vec<String> {
        match schema.text(&["type"]) {
            "string" => vec![here.to_owned()],
            "array" => texts(&schema["items"], &format!("{here}/0")),
            _ => schema
                .entries(&["properties"])
                .flat_map(|(key, it)| texts(it, &format!("{here}/{key}")))
                .collect(),
        }
    }
    let xrd = include_str!("../../../../../package/configuration/emr-cluster.xrd.yaml");
    let xrd = &function_emr_core::yaml::documents(xrd).unwrap()[0];
    let all =
        texts(&xrd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"], "");
    assert!(all.len() > 50);
    // The rest of these two is a job's, and goes in no template.
    let own =
        all.iter().filter(|it| !it.starts_with("/access") && !it.starts_with("/resourceConfig"));
    let specs = specs();
    let lacking: Vec<_> =
        own.filter(|place| specs.iter().all(|spec| spec.pointer(place).is_none())).collect();
    assert_eq!(lacking, NOTHING);
    for spec in specs.into_iter().flat_map(|spec| spellings(spec, "")) {
        assert_eq!(Rig::launched_with_allow_list(spec).findings(), NOTHING);
    }
}

#[test]
fn a_dynamic_reference_in_any_text_holds_the_claim() {
    for spec in specs() {
        for place in
            places(&spec, "").into_iter().filter(|it| spec.pointer(it).unwrap().is_string())
        {
            let mut spec = spec.clone();
            let text = spec.pointer_mut(&place).unwrap();
            *text = format!("{}{RESOLVE}", text.text(&[])).into();
            for spec in spellings(spec, &place) {
                let checks = held_by(&spec);
                // A tag or region cannot have a brace, and a word outside an enum stops the reading.
                let is_invalid = checks == ["invalid-field"];
                assert!(
                    is_invalid || checks.contains(&"template-injection".into()),
                    "{place}: {checks:?}"
                );
            }
        }
    }
}

#[test]
fn so_does_a_function_in_place_of_any_text() {
    for spec in specs() {
        for place in
            places(&spec, "").into_iter().filter(|it| spec.pointer(it).unwrap().is_string())
        {
            for function in
                [json!({"Ref": "AWS::AccountId"}), json!({"Fn::ImportValue": "payroll"})]
            {
                let mut spec = spec.clone();
                *spec.pointer_mut(&place).unwrap() = function;
                spellings(spec, &place).iter().for_each(|spec| _ = held_by(spec));
            }
        }
    }
}

#[test]
fn so_does_any_such_key_where_keys_are_free() {
    let [spec, _] = specs();
    let is_free =
        |place: &String| place.starts_with("/configurations") || place.starts_with("/securityConf");
    for place in places(&spec, "")
        .into_iter()
        .filter(is_free)
        .filter(|it| spec.pointer(it).unwrap().is_object())
    {
        for key in ["Ref", " Ref", "Fn::Sub", "Fn::Transform", RESOLVE] {
            let mut spec = spec.clone();
            spec.pointer_mut(&place).unwrap()[key] = "a".into();
            spellings(spec, &place).iter().for_each(assert_injection);
        }
    }
}

#[test]
fn no_spelling_gets_past() {
    for text in [
        "a{{{resolve:ssm:a}}}",
        "{{ resolve:ssm:a }}",
        "{{RESOLVE:ssm:a}}",
        "{{a}}{{resolve:",
        "é{{resolve:é",
    ] {
        assert_injection(&hive_site(json!({"a": text})));
    }
    for yaml in [
        "- {classification: a, properties: {a: \"\\x7b\\x7bresolve:ssm:a}}\"}}",
        "- {classification: a, properties: {<<: {Ref: b}}}",
    ] {
        assert_injection(&json!({"configurations": yaml}));
    }
    // Text within text is not decoded a second time.
    let inner = escaped(&hive_site(json!({"a": RESOLVE}))["configurations"]);
    held_by(&json!({"configurations": json!(inner).to_string()}));
}

#[test]
fn lowering_the_other_checks_lets_none_through() {
    let levels = json!({"guardrails": {"checks": {"configuration-syntax": "Ignore", "step-invalid": "Ignore"}}});
    let inner = escaped(&hive_site(json!({"a": RESOLVE}))["configurations"]);
    for configurations in [json!(json!(inner).to_string()), json!(format!("[]\n---\n{inner}"))] {
        let mut claim = Rig::prepared().under(&levels);
        claim.edit(json!({"configurations": configurations}));
        assert!(claim.world.resources().all(|it| !it.to_string().contains("resolve:")));
    }
}

#[test]
fn as_values_these_words_are_only_text() {
    let values = json!({"a": "Ref", "b": "Fn::Sub", "c": r#""},"d":{"Ref":"e"#, "f": "${AWS::Region} {{name}}", "ref": "g"});
    let claim = Rig::prepared().patched(hive_site(values.clone())).launch();
    assert_eq!(claim.deployed("cluster-1")["Configurations"][0]["ConfigurationProperties"], values);
}
