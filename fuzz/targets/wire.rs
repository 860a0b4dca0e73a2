//! Structs: any bytes can be tried, and what decodes survives encoding and merging.

#![no_main]

use function_emr_core::wire;
use serde_json::{Map, Value};

type Object = Map<String, Value>;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // JSON is the easier way for the fuzzer to reach a large, sound Struct.
    let encoded = serde_json::from_slice::<Object>(bytes).map(|object| wire::encode(&object));
    if let Ok(encoded) = &encoded {
        assert!(!matches!(wire::decode::<Object>(encoded), Err(wire::Error::Damaged(_))));
    }
    let bytes = encoded.as_deref().unwrap_or(bytes);

    let added = Object::from_iter([("added".into(), Value::from(true))]);
    let _ = wire::merge(bytes, &["a"], &added);
    let part = wire::decode_at::<Value>(bytes, &["a"]);
    let Ok(mut object) = wire::decode::<Object>(bytes) else { return };

    assert_eq!(wire::decode::<Object>(&wire::encode(&object)).unwrap(), object);
    if let Some(expected) = object.get("a") {
        assert_eq!(&part.unwrap(), expected);
    }
    let merged = wire::merge(bytes, &[], &added).unwrap();
    object.extend(added);
    assert_eq!(wire::decode::<Object>(&merged).unwrap(), object);
});
