//! Reads from a provider's CRDs where each kind keeps its tags.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use function_emr_preview::Object;
use serde::Deserialize;
use serde_json::Value;

use super::{Derived, ManagedKind};

/// Many other fields have `tags` in their names, and are filters or tags for something else.
const MAP_FIELDS: [(&str, &str); 3] = [
    ("tags", "map"),
    ("userPoolTags", "map:userPoolTags"),
    ("identityPoolTags", "map:identityPoolTags"),
];

/// The shape of each managed AWS kind in the folders' YAML files.
pub fn shapes_in(folders: &[PathBuf]) -> Result<Derived> {
    let mut derived = Derived::new();
    for folder in folders {
        let unreadable = |path: &Path| format!("cannot read {}", path.display());
        for file in fs::read_dir(folder).with_context(|| unreadable(folder))? {
            let path = file?.path();
            if path.extension().is_some_and(|it| it == "yaml") {
                let documents = documents(&path).with_context(|| unreadable(&path))?;
                let crds = documents.iter().filter(|it| it.kind() == "CustomResourceDefinition");
                crds.for_each(|crd| add(&mut derived, crd));
            }
        }
    }
    Ok(derived)
}

/// Core's reader is for claims, and has limits that a provider's largest CRDs may pass.
fn documents(path: &Path) -> Result<Vec<Value>> {
    let text = fs::read_to_string(path)?;
    serde_yaml::Deserializer::from_str(&text).map(|it| Ok(Value::deserialize(it)?)).collect()
}

/// A kind whose versions or scopes have different shapes is left undecided.
fn add(derived: &mut Derived, crd: &Value) {
    let (family, service) = match crd.text(&["spec", "group"]).split_once('.') {
        Some((service, "aws.crossplane.io")) => ("contrib", service),
        Some((service, "aws.upbound.io" | "aws.m.upbound.io")) => ("upjet", service),
        _ => return,
    };
    let kind = ManagedKind::new(family, service, crd.text(&["spec", "names", "kind"]));
    for version in crd.list(&["spec", "versions"]) {
        let spec = field(version.at(&["schema", "openAPIV3Schema"]), "spec");
        let parameters = field(spec, "forProvider");
        if !parameters.is_null() {
            let shape = shape(parameters);
            let known = derived.entry(kind.clone()).or_insert(shape.clone());
            known.take_if(|known| Some(&*known) != shape.as_ref());
        }
    }
}

fn shape(parameters: &Value) -> Option<String> {
    let has = |name| !field(parameters, name).is_null();
    // Each entry needs EC2's name for the resource's type, which no schema gives.
    if has("tagSpecifications") {
        return None;
    }
    if !field(field(parameters, "tagging"), "tagSet").is_null() {
        return Some("tag-set".into());
    }
    for name in ["tags", "tag"] {
        if has("maxSize") && entry_fields(parameters, name).contains(&"propagateAtLaunch") {
            return Some(format!("propagating:{name}"));
        }
    }
    for (name, shape) in MAP_FIELDS {
        if field(parameters, name).text(&["additionalProperties", "type"]) == "string" {
            return Some(shape.into());
        }
    }
    let shape = match entry_fields(parameters, "tags").as_slice() {
        _ if !has("tags") => "none",
        ["key", "value"] => "list",
        ["tag", "value"] => "list:tag/value",
        ["tagKey", "tagValue"] => "list:tagKey/tagValue",
        _ => return None,
    };
    Some(shape.into())
}

/// The sorted names of the fields that an entry of a list has.
fn entry_fields<'a>(parameters: &'a Value, list: &str) -> Vec<&'a str> {
    let fields = field(parameters, list).at(&["items", "properties"]).as_object();
    fields.into_iter().flat_map(|fields| fields.keys()).map(String::as_str).collect()
}

/// The schema of an object's field, or null if it has none of that name.
fn field<'a>(schema: &'a Value, name: &str) -> &'a Value {
    schema.at(&["properties", name])
}
