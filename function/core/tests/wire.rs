//! The wire layer, against prost's own reading and writing of `google.protobuf.Struct`.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

use std::collections::BTreeMap;

use function_emr_core::wire::{self, Error, MAX_DEPTH, proto};
use prost::Message;
use prost_types::value::Kind;
use prost_types::{ListValue, Struct};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use serde_json::{Map, Value, json};

fn reference(object: &Value) -> Struct {
    fn convert(value: &Value) -> prost_types::Value {
        let kind = match value {
            Value::Null => Kind::NullValue(0),
            Value::Bool(flag) => Kind::BoolValue(*flag),
            Value::Number(number) => Kind::NumberValue(number.as_f64().unwrap()),
            Value::String(text) => Kind::StringValue(text.clone()),
            Value::Array(items) => {
                Kind::ListValue(ListValue { values: items.iter().map(convert).collect() })
            }
            Value::Object(_) => Kind::StructValue(reference(value)),
        };
        prost_types::Value { kind: Some(kind) }
    }
    let fields = object.as_object().unwrap().iter();
    Struct { fields: fields.map(|(key, value)| (key.clone(), convert(value))).collect() }
}

fn by_prost(object: &Value) -> Vec<u8> {
    reference(object).encode_to_vec()
}

fn by_us(object: &Value) -> bytes::Bytes {
    wire::encode(object.as_object().unwrap())
}

#[track_caller]
fn assert_round_trips(object: &Value, case: impl std::fmt::Display) {
    assert!(Struct::decode(by_us(object)).unwrap() == reference(object), "writing {case}");
    assert!(wire::decode::<Value>(&by_prost(object)).unwrap() == *object, "reading {case}");
}

const KEYS: [&str; 7] = ["", "a", "b", "spec", "f:metadata", "crossplane.io/name", "größe"];

fn random_object(random: &mut ChaCha8Rng, depth: u32) -> Value {
    let entries = (0..random.random_range(0..6))
        .map(|_| (KEYS.choose(random).unwrap().to_string(), random_value(random, depth)));
    Value::Object(entries.collect())
}

fn random_value(random: &mut ChaCha8Rng, depth: u32) -> Value {
    match random.random_range(0..if depth == 0 { 5 } else { 8 }) {
        0 => Value::Null,
        1 => random.random::<bool>().into(),
        2 => (random.random::<i64>() >> random.random_range(11..64)).into(),
        3 => (f64::from(random.random::<i32>()) + 0.25).into(),
        4 => (0..random.random_range(0..40))
            .map(|_| *['a', ' ', '\0', '\n', '"', 'é', '語', '🪣'].choose(random).unwrap())
            .collect::<String>()
            .into(),
        5 => (0..random.random_range(0..4)).map(|_| random_value(random, depth - 1)).collect(),
        _ => random_object(random, depth - 1),
    }
}

#[test]
fn random_objects_are_written_and_read_as_prost_does() {
    for seed in 0..1000 {
        assert_round_trips(&random_object(&mut ChaCha8Rng::seed_from_u64(seed), 4), seed);
    }
}

#[test]
fn every_enclosing_length_crosses_each_varint_boundary() {
    for boundary in [1 << 7, 1 << 14, 1 << 21] {
        for length in boundary - 48..boundary + 2 {
            let object = json!({"a": {"b": ["x".repeat(length), true]}, "z": 1});
            assert_round_trips(&object, length);
        }
    }
    for length in [127, 128, 16_383, 16_384] {
        assert_round_trips(&json!({"k".repeat(length): 1, "z": 2}), length);
    }
}

#[test]
fn a_whole_double_is_an_integer_as_far_as_doubles_are_exact() {
    for (sent, read) in [
        (0.0, json!(0)),
        (-7.0, json!(-7)),
        (1e7, json!(10_000_000)),
        (111_122_223_333.0, json!(111_122_223_333_i64)),
        (9_007_199_254_740_992.0, json!(1_i64 << 53)),
        (1e19, json!(1e19)),
        (0.5, json!(0.5)),
    ] {
        let bytes = by_prost(&json!({"n": sent}));
        assert_eq!(wire::decode_at::<Value>(&bytes, &["n"]).unwrap(), read);
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Spec {
    name: Option<String>,
    count: Option<u32>,
    suspend: Option<bool>,
    mode: Option<Mode>,
    args: Vec<String>,
    labels: BTreeMap<String, String>,
    parts: Vec<Spec>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Mode {
    Retire,
    Keep,
}

fn spec(spec: Value) -> Result<Spec, Error> {
    wire::decode_at(&by_prost(&json!({"spec": spec})), &["spec"])
}

#[test]
fn null_reads_as_absent() {
    let nulls = json!({"name": null, "mode": null, "args": null, "labels": null});
    assert_eq!(spec(nulls).unwrap(), Spec::default());
    assert_eq!(spec(Value::Null).unwrap(), Spec::default());

    let kindless = Struct { fields: [("a".into(), prost_types::Value::default())].into() };
    assert_eq!(wire::decode::<Value>(&kindless.encode_to_vec()).unwrap(), json!({"a": null}));
}

#[test]
fn a_path_that_leads_nowhere_reads_as_null() {
    let bytes = by_prost(&json!({"a": {"b": "text", "list": [{"c": 1}]}}));
    assert_eq!(wire::decode_at::<&str>(&bytes, &["a", "b"]).unwrap(), "text");
    for path in [&["x"][..], &["a", "x", "y"], &["a", "b", "c"], &["a", "list", "c"]] {
        assert_eq!(wire::decode_at::<Value>(&bytes, path).unwrap(), Value::Null, "{path:?}");
    }
}

#[test]
fn a_wrong_type_is_told_by_its_path_and_never_by_its_value() {
    for (given, message) in [
        (json!("hunter2"), "spec: must be a map, not a string"),
        (json!(["hunter2"]), "spec: must be a map, not a list"),
        (json!({"name": 4711}), "spec.name: must be a string, not a number; put it in quotes"),
        (json!({"name": true}), "spec.name: must be a string, not a boolean; put it in quotes"),
        (json!({"name": {"hunter2": 1}}), "spec.name: must be a string, not a map"),
        (json!({"count": "hunter2"}), "spec.count: must be a whole number, not a string"),
        (json!({"count": 1.5}), "spec.count: must be a whole number, not a fraction"),
        (json!({"suspend": "hunter2"}), "spec.suspend: must be a boolean, not a string"),
        (json!({"args": "hunter2"}), "spec.args: must be a list, not a string"),
        (json!({"args": ["a", null]}), "spec.args[1]: must be a string, not null"),
        (json!({"labels": ["hunter2"]}), "spec.labels: must be a map, not a list"),
        (
            json!({"parts": [{}, {"labels": {"pin": 47.11}}]}),
            "spec.parts[1].labels.pin: must be a string, not a fraction; put it in quotes",
        ),
    ] {
        assert_eq!(spec(given).unwrap_err().to_string(), message);
    }
}

#[test]
fn an_unknown_name_is_told_with_the_nearest_known_one() {
    for (given, message) in [
        (
            json!({"suspnd": "hunter2"}),
            "spec.suspnd: unknown field `suspnd`; did you mean `suspend`?",
        ),
        (json!({"mode": "keep"}), "spec.mode: unknown value `keep`; did you mean `Keep`?"),
        (json!({"mode": "Burn"}), "spec.mode: unknown value `Burn`; use one of `Retire`, `Keep`"),
    ] {
        assert_eq!(spec(given).unwrap_err().to_string(), message);
    }
}

fn nested(levels: usize, wrap: fn(Value) -> Value) -> Value {
    json!({"deep": (1..levels).fold(json!(1), |inner, _| wrap(inner)), "flat": 1})
}

#[test]
fn nesting_is_followed_for_thirty_levels_and_no_further() {
    assert_eq!(MAX_DEPTH, 30);
    for wrap in [|inner| json!({"a": inner}), |inner| json!([inner])] as [fn(Value) -> Value; 2] {
        assert_round_trips(&nested(30, wrap), "30 levels");
        match wire::decode::<Value>(&by_prost(&nested(31, wrap))) {
            Err(Error::Mismatch(mismatch)) => {
                assert!(mismatch.field.starts_with("deep"), "{mismatch}");
                assert_eq!(mismatch.problem, "is nested more than 30 levels deep");
            }
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn what_is_not_read_may_be_nested_deeper_than_any_stack() {
    // Built from the inside out and backwards, since every encoder recurses.
    let mut backwards = Vec::new();
    for _ in 0..100_000 {
        for (tag, before) in [(0x2a, &[][..]), (0x12, b"\x0a\x01a"), (0x0a, &[])] {
            let mut head = [before, &[tag]].concat();
            prost::encoding::encode_varint(backwards.len() as u64, &mut head);
            backwards.extend(head.into_iter().rev());
        }
    }
    backwards.reverse();
    let merged = wire::merge(&backwards, &[], json!({"flat": 1}).as_object().unwrap()).unwrap();

    #[derive(Deserialize)]
    struct Shallow {
        flat: u32,
    }
    assert_eq!(wire::decode::<Shallow>(&merged).unwrap().flat, 1);
    assert!(merged.starts_with(&backwards));
    assert!(matches!(wire::decode::<Value>(&merged), Err(Error::Mismatch(_))));
}

#[test]
fn merging_sets_the_fields_removes_the_null_ones_and_leaves_all_else() {
    for seed in 0..1000 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (base, fields) = (random_object(random, 3), random_object(random, 1));
        let fields = fields.as_object().unwrap();
        let path: Vec<_> = (0..seed % 4).map(|_| *KEYS.choose(random).unwrap()).collect();

        let mut expected = base.clone();
        let target = path.iter().fold(&mut expected, |parent, key| {
            if !parent[key].is_object() {
                parent[key] = Map::new().into();
            }
            &mut parent[key]
        });
        let target = target.as_object_mut().unwrap();
        target.extend(fields.clone());
        target.retain(|key, _| !fields.get(key).is_some_and(Value::is_null));

        let merged = wire::merge(&by_us(&base), &path, fields).unwrap();
        assert_eq!(Struct::decode(merged.clone()).unwrap(), reference(&expected), "seed {seed}");
        // prost hides a key that is there twice, and the length does not.
        assert_eq!(merged.len(), by_us(&expected).len(), "seed {seed}");
    }
}

#[test]
fn fields_that_a_later_protobuf_may_add_are_stepped_over() {
    let object = json!({"a": 1});
    // Field 15 as a varint, eight bytes, a string and four bytes.
    let unknown = b"\x78\x96\x01\x7912345678\x7a\x02hi\x7d1234";
    let bytes = [unknown, &by_prost(&object)[..], unknown].concat();
    assert_eq!(Struct::decode(&bytes[..]).unwrap(), reference(&object));
    assert_eq!(wire::decode::<Value>(&bytes).unwrap(), object);
}

#[test]
fn a_cut_object_is_damaged_exactly_when_prost_says_so() {
    for seed in 0..30 {
        let bytes = by_prost(&random_object(&mut ChaCha8Rng::seed_from_u64(seed), 2));
        for cut in (0..bytes.len()).map(|length| &bytes[..length]) {
            match (wire::decode::<Value>(cut), Struct::decode(cut)) {
                (Ok(ours), Ok(theirs)) => assert_eq!(reference(&ours), theirs),
                (Err(Error::Damaged(_)), Err(_)) => {}
                other => panic!("seed {seed}, {} bytes: {other:?}", cut.len()),
            }
        }
    }
}

#[test]
fn damage_is_named() {
    for (bytes, cause) in [
        (&b"\x0a\x05ab"[..], "a field runs past the end of its object"),
        (
            b"\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
            "a field runs past the end of its object",
        ),
        (&[0x80; 11], "an object holds an endless varint"),
        (b"\x0f", "an object holds an unknown wire type"),
        (b"\x0a\x03\x0a\x01\xff", "an object holds text that is not UTF-8"),
    ] {
        assert!(Struct::decode(bytes).is_err());
        let error = wire::decode::<Value>(bytes).unwrap_err();
        assert_eq!(error.to_string(), format!("damaged protobuf: {cause}"));
    }
}

#[test]
fn a_request_with_any_bit_flipped_gets_an_answer_or_is_called_damaged() {
    let resource = |object| proto::Resource { resource: by_us(&object), ..Default::default() };
    let composite = json!({"metadata": {"name": "a", "namespace": "b"}, "spec": {
        "resourceConfig": {"region": "eu-west-1"}, "eksOIDC": "a.b",
        "jobParams": {"run": 2, "virtualClusterId": "c", "sparkEntryPoint": "s3://abc/d"}}});
    let run = json!({"apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1", "kind": "JobRun",
        "metadata": {"name": "a"}, "status": {"atProvider": {"id": "e", "state": "FAILED"}}});
    let input = json!({"apiVersion": "emr.fn.crossplane.io/v1beta1", "kind": "Input", "compose": "JobRun", "providers": {"jobs": "EMR"}});
    let request = proto::RunFunctionRequest {
        observed: Some(proto::State {
            composite: Some(resource(composite)),
            resources: [("job-run".into(), resource(run))].into(),
        }),
        input: Some(by_us(&input)),
        ..Default::default()
    };
    let request = request.encode_to_vec();

    let (mut composed, mut refused, mut damaged) = (0, 0, 0);
    for bit in 0..request.len() * 8 {
        let mut flipped = request.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        match function_emr_core::run(flipped.into()) {
            Ok(bytes) => {
                let response = proto::RunFunctionResponse::decode(&bytes[..]).unwrap();
                let is_fatal = |it: &proto::Result| it.severity() == proto::Severity::Fatal;
                *if response.results.iter().any(is_fatal) {
                    &mut refused
                } else {
                    &mut composed
                } += 1;
            }
            Err(error) => {
                assert!(error.to_string().starts_with("damaged protobuf: "), "bit {bit}: {error}");
                damaged += 1;
            }
        }
    }
    assert!(composed > 0 && refused > 0 && damaged > 0, "{composed}, {refused}, {damaged}");
}
