//! Reading the plain values of Kubernetes objects.

use serde_json::Value;

/// A value without the spaces around it, unless it is absent or blank.
pub(crate) fn present(value: &Option<impl AsRef<str>>) -> Option<&str> {
    value.as_ref().map(|value| value.as_ref().trim()).filter(|value| !value.is_empty())
}

/// A string, number or boolean as text. A number never gets an exponent.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) if number.is_f64() => number.as_f64().map(|n| n.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// The group of an `apiVersion`. Kubernetes' core group is empty.
pub fn api_group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
