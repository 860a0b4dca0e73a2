//! Helpers for JSON values and texts.

use function_emr_preview::Object;
use function_emr_preview::input::{self, Document};
use serde_json::{Value, json};

pub const ACCOUNT: &str = "111122223333";
pub const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/5A1E5";
pub const BOUNDARY: &str = "arn:aws:iam::111122223333:policy/platform-boundary";
/// What the names of the resources of the job's and the cluster's `composite` begin with.
pub const BASE: &str = "orders-x7k2p-b77a064776aa";
pub const FOR_PROVIDER: &[&str] = &["spec", "forProvider"];
pub const NOTHING: [&str; 0] = [];

/// Applies a JSON merge patch, in which null removes a key.
pub fn patch(target: &mut Value, change: &Value) {
    let Some(change) = change.as_object() else { return target.clone_from(change) };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in change {
        match value {
            Value::Null => target.unset(&[key]),
            _ => patch(target.at_mut(&[key]), value),
        }
    }
}

/// Two patches as one. The nulls of both are kept.
pub fn and(mut first: Value, second: Value) -> Value {
    for (key, value) in second.as_object().unwrap() {
        let is_map = first[key].is_object() && value.is_object();
        first[key] = if is_map { and(first[key].take(), value.clone()) } else { value.clone() };
    }
    first
}

/// These settings with `unrestricted`, unless they say what is allowed.
pub fn unrestricted_by_default(mut settings: Value) -> Value {
    if ["allow", "unrestricted"].iter().all(|it| settings["guardrails"].get(it).is_none()) {
        settings.set(&["guardrails", "unrestricted"], true);
    }
    settings
}

pub fn documents(objects: &[Value]) -> Vec<Document> {
    input::read("test", json!(objects).to_string().as_bytes()).unwrap()
}

/// An object's tags as a map, from any of the shapes that these resources have.
pub fn tags(parameters: &Value) -> Value {
    match parameters.get("tags").unwrap_or(parameters.at(&["tagging", "tagSet"])) {
        Value::Array(list) => {
            list.iter().map(|it| (it.text(&["key"]), it["value"].clone())).collect()
        }
        other => other.clone(),
    }
}

/// Whether there is a null, a blank text, or an empty list or map anywhere in it.
pub fn has_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty() || items.iter().any(has_blank),
        Value::Object(map) => map.is_empty() || map.values().any(has_blank),
        _ => false,
    }
}

#[track_caller]
pub fn assert_says(message: &str, part: &str) {
    assert!(message.contains(part), "{part:?} is not in {message:?}");
}
