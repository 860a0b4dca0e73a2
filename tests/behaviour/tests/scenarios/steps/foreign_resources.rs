//! What the function does with other steps' resources, unknown fields and environment.

use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};

use super::*;

const CONTRIB_EC2: &str = "ec2.aws.crossplane.io/v1alpha1";
const UPJET_EC2: [&str; 3] =
    ["ec2.aws.upbound.io/v1beta1", "ec2.aws.upbound.io/v1beta2", "ec2.aws.m.upbound.io/v1beta1"];

/// Another step's resource with this spec, and then the guardrail step.
fn governing(api_version: &str, kind: &str, spec: Value, guardrails: &Value) -> Rig {
    let theirs = json!({"apiVersion": api_version, "kind": kind, "spec": spec});
    let mut rig =
        Rig::with_steps(json!({}), [Step::composing("theirs", theirs), Step::guardrails()]);
    rig.set_guardrails(guardrails).reconcile();
    rig
}

fn desired_spec(rig: &Rig) -> Value {
    rig.last_reconcile().outcome.resources["theirs"]["spec"].clone()
}

fn tagged(api_version: &str, kind: &str, parameters: Value) -> Rig {
    governing(
        api_version,
        kind,
        json!({"forProvider": parameters}),
        &json!({"tags": {"ManagedBy": "platform"}}),
    )
}

/// The tags of each type of resource in a list of tag specifications.
fn by_type(specifications: &Value) -> Value {
    let entries = specifications.list(&[]).iter().map(|it| (it.text(&["resourceType"]), tags(it)));
    let by_type = Value::from_iter(entries);
    assert_eq!(by_type.entries(&[]).count(), specifications.list(&[]).len());
    by_type
}

#[test]
fn a_blank_boundary_is_left_out_whatever_the_settings() {
    for api_version in [
        "iam.aws.crossplane.io/v1beta1",
        "iam.aws.upbound.io/v1beta1",
        "iam.aws.m.upbound.io/v1beta1",
    ] {
        for (kind, blank) in [("Role", json!("")), ("User", json!(" ")), ("Role", json!(null))] {
            let part = json!({"path": "/x/", "permissionsBoundary": blank});
            let spec = json!({"forProvider": part, "initProvider": part});
            let free = desired_spec(&governing(api_version, kind, spec.clone(), &json!({})));
            assert_eq!(
                free,
                json!({"forProvider": {"path": "/x/"}, "initProvider": {"path": "/x/"}}),
                "{api_version} {blank}"
            );

            let bounded = desired_spec(&governing(
                api_version,
                kind,
                spec,
                &json!({"permissionsBoundaryArn": BOUNDARY}),
            ));
            assert_eq!(bounded["forProvider"]["permissionsBoundary"], BOUNDARY);
            assert!(!has_blank(&bounded), "{bounded}");
        }
    }
}

#[test]
fn it_is_left_out_while_the_settings_are_missing_too() {
    let spec = json!({"forProvider": {"path": "/x/", "permissionsBoundary": ""}});
    let mut rig = governing("iam.aws.crossplane.io/v1beta1", "Role", spec, &json!({}));
    rig.settle().world.set_settings(None);
    assert_eq!(desired_spec(rig.settle())["forProvider"].get("permissionsBoundary"), None);
}

#[test]
fn provider_awss_instances_and_templates_tag_their_volumes_at_creation() {
    let (ours, both) =
        (json!({"ManagedBy": "platform"}), json!({"ManagedBy": "platform", "Team": "a"}));
    let own = json!([
        {"resourceType": "volume", "tags": [{"key": "Team", "value": "a"}, {"key": "managedby", "value": "me"}]},
        {"resourceType": "network-interface", "tags": [{"key": "Team", "value": "a"}]},
    ]);
    let table = [
        (json!({}), json!({"instance": ours, "volume": ours})),
        (
            json!({"tagSpecifications": own}),
            json!({"instance": ours, "volume": both, "network-interface": {"Team": "a"}}),
        ),
    ];
    for (given, expected) in table {
        let instance = desired_spec(&tagged(CONTRIB_EC2, "Instance", given.clone()));
        assert_eq!(by_type(&instance["forProvider"]["tagSpecifications"]), expected);
        for kind in ["LaunchTemplate", "LaunchTemplateVersion"] {
            let data = and(json!({"imageId": "ami-1"}), given.clone());
            let spec =
                desired_spec(&tagged(CONTRIB_EC2, kind, json!({"launchTemplateData": data})));
            let data = &spec["forProvider"]["launchTemplateData"];
            assert_eq!(
                (by_type(&data["tagSpecifications"]), data.text(&["imageId"])),
                (expected.clone(), "ami-1"),
                "{kind}"
            );
        }
    }
}

#[test]
fn upjets_do_too() {
    let (ours, both) =
        (json!({"ManagedBy": "platform"}), json!({"ManagedBy": "platform", "Team": "a"}));
    for api_version in UPJET_EC2 {
        for kind in ["Instance", "SpotInstanceRequest"] {
            let rig = tagged(api_version, kind, json!({"volumeTags": {"Team": "a"}}));
            assert_eq!(
                desired_spec(&rig)["forProvider"],
                json!({"tags": ours, "volumeTags": both})
            );
            assert_eq!(rig.reason("Governed"), "NoFindings");
        }
        let own = json!({"tagSpecifications": [{"resourceType": "volume", "tags": {"Team": "a"}}]});
        let template = desired_spec(&tagged(api_version, "LaunchTemplate", own));
        assert_eq!(
            by_type(&template["forProvider"]["tagSpecifications"]),
            json!({"instance": ours, "volume": both})
        );
        assert_eq!(template["forProvider"]["tags"], ours);
    }
}

#[test]
fn an_instance_whose_block_device_has_tags_of_its_own_is_not_called_governed() {
    let device = json!({"tags": {"Team": "a"}});
    for parameters in [
        json!({"rootBlockDevice": [device]}),
        json!({"rootBlockDevice": device}),
        json!({"ebsBlockDevice": [{}, device]}),
    ] {
        let rig = tagged(UPJET_EC2[0], "Instance", parameters.clone());
        assert_eq!(
            desired_spec(&rig)["forProvider"],
            and(parameters, json!({"tags": {"ManagedBy": "platform"}}))
        );
        assert_says(rig.message("Governed"), "ungoverned-resource");
    }
}

#[test]
fn without_tags_to_add_an_instance_or_template_gains_no_empty_field() {
    for api_version in [CONTRIB_EC2, UPJET_EC2[0]] {
        for kind in ["Instance", "LaunchTemplate"] {
            let spec = json!({"forProvider": {"region": "eu-west-1"}});
            assert_eq!(desired_spec(&governing(api_version, kind, spec.clone(), &json!({}))), spec);
        }
    }
}

#[test]
fn the_environments_release_counts_only_if_it_is_a_label_of_emr() {
    let run = |release: &Value| {
        let environment = Step::setting(ENVIRONMENT, json!({"release": release}));
        let mut rig = Rig::with_steps(
            json!({"load": spec_of("JobRun")}),
            [environment, Step::named("load", "JobRun")],
        );
        let mut data = settings();
        data.unset(&["defaults", "release"]);
        rig.settings(data);
        (rig.for_provider("load/job-run")["releaseLabel"].clone(), rig.step("load").findings())
    };
    assert_eq!(run(&json!("emr-7.14.0-latest")), (json!("emr-7.14.0-latest"), vec![]));
    let without = run(&Value::Null);
    for other in [
        json!("stable"),
        json!("v2.3.1"),
        json!("emr-platform"),
        json!("7.14.0"),
        json!(7),
        json!({"name": "a"}),
        json!("a b"),
    ] {
        assert_eq!(run(&other), without, "{other}");
    }
}

/// A field that holds a message or a text.
fn field(number: u32, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_key(number, WireType::LengthDelimited, &mut bytes);
    encode_varint(content.len() as u64, &mut bytes);
    [&bytes, content].concat()
}

/// The contents of each such field with this number.
fn contents(mut message: &[u8], number: u32) -> Vec<&[u8]> {
    let mut found = Vec::new();
    while !message.is_empty() {
        let (own, wire_type) = decode_key(&mut message).unwrap();
        let length = match wire_type {
            WireType::SixtyFourBit => 8,
            WireType::ThirtyTwoBit => 4,
            WireType::LengthDelimited => decode_varint(&mut message).unwrap().try_into().unwrap(),
            _ => decode_varint(&mut message).map(|_| 0).unwrap(),
        };
        found.extend((own == number).then_some(&message[..length]));
        message = &message[length..];
    }
    found
}

#[test]
fn fields_of_a_later_protocol_come_back_where_they_were() {
    // A text, a number, and one of each fixed width, as the fields 90 to 93.
    let unknown = |place: &str| {
        [
            &field(90, place.as_bytes())[..],
            &[0xd8, 5, 7],
            &[0xe5, 5, 1, 2, 3, 4],
            &[0xe9, 5, 1, 2, 3, 4, 5, 6, 7, 8],
        ]
        .concat()
    };
    let with_unknown =
        |object: &Value, place| [resource(object).encode_to_vec(), unknown(place)].concat();
    let entry = |key, object| {
        field(2, &[field(1, str::as_bytes(key)), field(2, &with_unknown(&object, key))].concat())
    };
    let composite = field(1, &with_unknown(&json!({"status": {"theirs": 1}}), "composite"));
    let desired =
        [composite, entry("bucket", bucket()), entry("topic", topic()), unknown("state")].concat();

    let steps =
        [Step::job("load"), Step::named("raw", "Bucket"), Step::guardrails(), Step::job("Bad")];
    for (number, step) in steps.into_iter().enumerate() {
        let Step::Ours(input) = step.with(and(
            settings(),
            json!({"settingsFrom": null, "guardrails": {"tags": {"ManagedBy": "platform"}}}),
        )) else {
            panic!()
        };
        let request = RunFunctionRequest {
            input: Some(encode(&input)),
            ..only("SparkJob", json!({"virtualClusterId": "vc2"})).requests().remove(0)
        };
        let response = call([request.encode_to_vec(), field(3, &desired)].concat().into()).unwrap();

        let has = |message: &[u8], place| {
            message.windows(unknown(place).len()).any(|it| it == unknown(place))
                && contents(message, 90) == [str::as_bytes(place)]
        };
        let [state] = contents(&response, 2)[..] else { panic!("{number}") };
        assert!(has(state, "state") && has(contents(state, 1)[0], "composite"), "{number}");
        for key in ["bucket", "topic"] {
            let entry =
                contents(state, 2).into_iter().find(|it| contents(it, 1) == [key.as_bytes()]);
            assert!(has(contents(entry.unwrap(), 2)[0], key), "{number} {key}");
        }
        // The bucket was written anew, with the platform's tag, unless the input was bad.
        let decoded = RunFunctionResponse::decode(response).unwrap();
        assert_eq!(
            super::desired(&decoded)["bucket"] == bucket(),
            fatal(&decoded).is_some(),
            "{number}"
        );
    }
}
