//! The files that are generated from Rust types. `tests/commands/examples.rs` checks the others,
//! since they need the binary.

#![cfg(test)]

use serde_json::Value;
use xtask::{definitions, typescript};

#[test]
fn the_xrds_and_the_inputs_crd_are_current() {
    assert_eq!(definitions::generate().stale(), [""; 0], "run `make generate`");
}

#[test]
fn the_playgrounds_typescript_types_are_current() {
    assert_eq!(typescript::generate().stale(), [""; 0], "run `make generate`");
}

#[test]
fn kubectl_explain_describes_every_field() {
    for (name, manifest) in definitions::manifests() {
        let schema = &manifest["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        assert!(schema["properties"].is_object(), "{name}");
        assert_eq!(undescribed("", schema), [""; 0], "{name}");
    }
}

/// The fields under `schema` that lack a description.
fn undescribed(path: &str, schema: &Value) -> Vec<String> {
    let fields = schema.get("items").unwrap_or(schema)["properties"].as_object();
    let check = |(name, field): (&String, &Value)| {
        let path = format!("{path}.{name}");
        // Kubernetes describes `metadata` itself, and lets no CRD do so.
        let is_described = path == ".metadata"
            || field["description"].as_str().is_some_and(|text| !text.is_empty());
        undescribed(&path, field).into_iter().chain((!is_described).then_some(path))
    };
    fields.into_iter().flatten().flat_map(check).collect()
}
