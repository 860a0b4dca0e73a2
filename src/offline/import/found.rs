//! The requests in a document, however they are wrapped.

use std::collections::BTreeMap;
use std::fmt::Display;

use function_emr_preview::Object;
use function_emr_preview::input::{Document, Place};
use serde_json::Value;

use super::notes::path_of;
use crate::offline::{findings, report};

/// An object with any of these is a request.
const MARKS: [&str; 4] = ["jobDriver", "virtualClusterId", "releaseLabel", "jobTemplateId"];

/// What `describe-job-run` and `list-job-runs` put their answer in.
const WRAPPERS: [&str; 2] = ["jobRun", "jobRuns"];

/// A request as it is written.
pub(super) struct Found {
    pub value: Value,
    /// How each of its keys is spelt, by that key in lower case.
    keys: BTreeMap<String, String>,
    document: Document,
    /// Its path in the document.
    path: String,
}

impl Found {
    fn new(value: Value, document: Document, path: String) -> Self {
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

/// Whether a file that cannot be parsed seems to hold a request. UTF-16 has zeros between letters.
pub(super) fn has_marks(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace('\0', "").to_ascii_lowercase();
    MARKS.iter().any(|mark| text.contains(&mark.to_ascii_lowercase()))
}

/// The requests alone, and without the times of a run: version 1 of the CLI prints those as
/// fractions, whose spelling does not matter.
pub(super) fn without_times(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_times).collect(),
        Value::Object(fields) if has_any(value, &MARKS) => {
            let kept = fields.iter().filter(|(key, _)| !key.ends_with("At"));
            kept.map(|(key, value)| (key, value.clone())).collect()
        }
        Value::Object(fields) if has_any(value, &WRAPPERS) => {
            fields.iter().map(|(key, value)| (key, without_times(value))).collect()
        }
        _ => Value::Null,
    }
}

/// Adds the requests in the `value` at `path` to `found`.
pub(super) fn unwrap(document: &Document, path: String, value: Value, found: &mut Vec<Found>) {
    let (is_request, is_wrapper) = (has_any(&value, &MARKS), has_any(&value, &WRAPPERS));
    match value {
        _ if is_request => found.push(Found::new(value, document.clone(), path)),
        Value::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                unwrap(document, format!("{path}[{index}]"), item, found);
            }
        }
        Value::Object(fields) if is_wrapper => {
            for (key, value) in fields {
                unwrap(document, path_of(&path, &key), value, found);
            }
        }
        Value::Null => {}
        _ => skipped(document.place(&path), "this, which is not a StartJobRun request"),
    }
}

fn has_any(value: &Value, names: &[&str]) -> bool {
    let mut keys = value.as_object().into_iter().flat_map(|fields| fields.keys());
    keys.any(|key| names.iter().any(|name| name.eq_ignore_ascii_case(key)))
}

pub(super) fn skipped(place: impl Display, what: &str) {
    report(&findings::note(&format!("{place}: skipped {what}")));
}
