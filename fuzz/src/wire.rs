//! Structs: any bytes can be tried, and what decodes survives encoding and merging.

use function_emr_core::wire;
use serde_json::{Map, Value};

type Object = Map<String, Value>;

pub fn check(bytes: &[u8]) {
    // JSON is the easier way for the fuzzer to reach a large, well-formed Struct.
    let encoded = serde_json::from_slice::<Object>(bytes).map(|object| wire::encode(&object));
    if let Ok(encoded) = &encoded {
        assert!(!matches!(wire::decode::<Object>(encoded), Err(wire::Error::Damaged(_))));
    }
    let bytes = encoded.as_deref().unwrap_or(bytes);

    let added = Object::from_iter([("added".into(), Value::from(true))]);
    let merged_below = wire::merge(bytes, &["a"], &added);
    let part = wire::decode_at::<Value>(bytes, &["a"]);
    let Ok(mut object) = wire::decode::<Object>(bytes) else { return };

    assert_eq!(wire::decode::<Object>(&wire::encode(&object)).unwrap(), object);
    if let Some(expected) = object.get("a") {
        assert_eq!(&part.unwrap(), expected);
    }
    if let Some(Value::Object(inner)) = object.get("a") {
        let mut expected = object.clone();
        expected["a"] = inner.clone().into_iter().chain(added.clone()).collect();
        assert_eq!(wire::decode::<Object>(&merged_below.unwrap()).unwrap(), expected);
    }
    let merged = wire::merge(bytes, &[], &added).unwrap();
    object.extend(added);
    assert_eq!(wire::decode::<Object>(&merged).unwrap(), object);
}
