//! The EnvironmentConfigs that hold the function's settings.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::input::{Document, Error};
use crate::object::Object;
use crate::package::Composition;

pub(crate) const KIND: &str = "EnvironmentConfig";

/// The EnvironmentConfigs that a Composition reads, each holding `data`.
pub(crate) fn configs(composition: &Composition, data: &Value) -> Vec<Arc<Value>> {
    let names = composition.steps().filter_map(|step| step.input.get("settingsFrom"));
    let config = |name| {
        Arc::new(json!({
            "apiVersion": "apiextensions.crossplane.io/v1beta1",
            "kind": KIND,
            "metadata": {"name": name},
            "data": data,
        }))
    };
    let mut configs: Vec<_> = names.map(config).collect();
    configs.dedup();
    configs
}

/// Refuses settings that are written beside `data`, where the API server would drop them silently.
pub(crate) fn check(document: &Document) -> Result<(), Error> {
    let known = ["apiVersion", "kind", "metadata", "data"];
    match document.object.entries(&[]).find(|(key, _)| !known.contains(&key.as_str())) {
        Some((key, _)) => {
            Err(document.error(key, format!("unknown field `{key}`; settings go under `data`")))
        }
        None => Ok(()),
    }
}
