//! A request as it is written, with the places of its fields.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::input::{Document, Place};
use crate::object::Object;

pub(super) struct Found {
    pub value: Value,
    /// How each of its keys is spelt, by that key in lower case.
    keys: BTreeMap<String, String>,
    document: Document,
    /// Its path in the document.
    path: String,
}

impl Found {
    pub fn new(value: Value, document: Document, path: String) -> Self {
        let keys = value.entries(&[]).map(|(key, _)| (key.to_ascii_lowercase(), key.clone()));
        Self { keys: keys.collect(), value, document, path }
    }

    /// The text of one of its own fields, whatever the case of that field's name.
    pub fn text(&self, field: &str) -> &str {
        self.value.text(&[self.spelt(field)])
    }

    /// Whether this is the description of a run.
    pub fn has_run(&self) -> bool {
        !self.text("id").is_empty() && !self.text("state").is_empty()
    }

    /// The place of a field, or else of the nearest one around it.
    pub fn place(&self, field: &str) -> Place {
        self.document.place(&format!("{}.{}", self.path, self.spelt(field)))
    }

    fn spelt<'a>(&'a self, field: &'a str) -> &'a str {
        self.keys.get(&field.to_ascii_lowercase()).map_or(field, String::as_str)
    }
}
