//! A Kubernetes object that a namespaced composite composes directly, with no provider in between.
//!
//! No wrapper holds the manifest that was applied, and the live object also has defaults and other
//! controllers' fields. So the manifest's digest goes in an annotation, and the object is kept by
//! applying again just the fields that Crossplane owns.
//!
//! That annotation is `emr.fn.crossplane.io/applied`. It has 16 digits of the digest of the
//! manifest, as compact JSON with sorted keys. A run waits until it is the digest of the present
//! manifest.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::managed_fields;
use crate::api::{APPLIED, PREFIX, READY_WHEN, is_reserved_key};
use crate::plan::{Api, Creation, Node, Object, Observation, Resource, controller};
use crate::wire::{self, Mismatch, Struct};

/// The node's manifest. It names no namespace, since only then does Crossplane check that the kind has one.
pub fn manifest(node: &Node) -> Bytes {
    let Some(object) = node.object() else { return Bytes::new() };
    let mut manifest = object.manifest.as_object().cloned().unwrap_or_default();
    let mut metadata = take_map(&mut manifest, "metadata");
    let mut annotations = take_map(&mut metadata, "annotations");
    for (name, value) in &node.annotations {
        annotations.insert([PREFIX, name].concat(), value.as_str().into());
    }
    annotations.insert(APPLIED.into(), object.digest().into());
    annotations.extend(object.ready_when.as_deref().map(|it| (READY_WHEN.into(), it.into())));
    metadata.remove("namespace");
    metadata.insert("annotations".into(), annotations.into());
    manifest.insert("metadata".into(), metadata.into());
    wire::encode(&manifest)
}

/// Reads a live object, unless this function did not compose it.
pub fn observe(object: Struct<'_>) -> Result<Option<Observation>, Mismatch> {
    let metadata: Metadata<'_> = object.decode(&["metadata"])?;
    let annotation = |name| metadata.annotations.get(name).map(|text| (*text).to_owned());
    let Some(applied) = annotation(APPLIED) else { return Ok(None) };
    let ready_when = annotation(READY_WHEN);
    let deleting = metadata.deletion_timestamp.is_some();
    let ready = !deleting && ready_when.as_deref().is_none_or(|it| is_true(object, it, &metadata));

    let own = metadata.annotations.iter().filter(|(key, _)| ![APPLIED, READY_WHEN].contains(key));
    let own =
        own.filter_map(|(key, text)| Some((key.strip_prefix(PREFIX)?.into(), (*text).into())));
    let manifest = applied_fields(object, &metadata)?;
    let resource = Resource::Object(Object { manifest, ready_when, applied: Some(applied) });
    let node = Node {
        namespace: metadata.namespace.map(str::to_owned),
        annotations: own.collect(),
        ..Node::new(metadata.name.to_owned(), resource)
    };
    Ok(Some(Observation {
        uid: metadata.uid.to_owned(),
        controller: controller(object).map(|(_, uid)| uid.to_owned()),
        ready,
        deleting,
        creation: Creation::Done,
        ..Observation::new(node, Api::DIRECT)
    }))
}

/// Whether the object's condition of this `kind` is True, and is not about an earlier spec.
fn is_true(object: Struct<'_>, kind: &str, metadata: &Metadata<'_>) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Condition<'a> {
        r#type: Option<&'a str>,
        status: Option<&'a str>,
        observed_generation: Option<i64>,
    }
    let conditions: Vec<Condition<'_>> = object.get(&["status", "conditions"]).unwrap_or_default();
    conditions.iter().any(|it| {
        (it.r#type, it.status) == (Some(kind), Some("True"))
            && it.observed_generation.zip(metadata.generation).is_none_or(|(seen, now)| seen >= now)
    })
}

/// The part of the live object that came from its manifest.
fn applied_fields(object: Struct<'_>, metadata: &Metadata<'_>) -> Result<Value, Mismatch> {
    let mut live = Map::new();
    let names: BTreeMap<&str, IgnoredAny> = object.decode(&[])?;
    for name in names.into_keys().filter(|name| !["metadata", "status"].contains(name)) {
        live.insert(name.into(), object.decode(&[name])?);
    }
    let of_user = |all: &BTreeMap<&str, &str>| -> Map<_, _> {
        let entries = all.iter().filter(|(key, _)| !is_reserved_key(key));
        entries.map(|(key, text)| ((*key).into(), (*text).into())).collect()
    };
    let (labels, annotations) = (of_user(&metadata.labels), of_user(&metadata.annotations));
    live.insert("metadata".into(), json!({"labels": labels, "annotations": annotations}));

    let types =
        ["apiVersion", "kind"].map(|it| (it.to_owned(), live.remove(it).unwrap_or_default()));
    let mut fields = managed_fields::of_crossplane(object, live)?;
    let mut kept = take_map(&mut fields, "metadata");
    kept.retain(|_, map| map.as_object().is_some_and(|map| !map.is_empty()));
    kept.insert("name".into(), metadata.name.into());
    fields.insert("metadata".into(), kept.into());
    fields.extend(types);
    Ok(fields.into())
}

fn take_map(from: &mut Map<String, Value>, key: &str) -> Map<String, Value> {
    match from.remove(key) {
        Some(Value::Object(map)) => map,
        _ => Map::new(),
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    name: &'a str,
    namespace: Option<&'a str>,
    uid: &'a str,
    generation: Option<i64>,
    deletion_timestamp: Option<IgnoredAny>,
    #[serde(borrow)]
    labels: BTreeMap<&'a str, &'a str>,
    annotations: BTreeMap<&'a str, &'a str>,
}
