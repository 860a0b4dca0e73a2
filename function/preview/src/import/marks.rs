//! How a request is told from anything else.

use serde_json::Value;

/// An object with any of these is a request.
const MARKS: [&str; 4] = ["jobDriver", "virtualClusterId", "releaseLabel", "jobTemplateId"];

/// What `describe-job-run` and `list-job-runs` put their answer in.
const WRAPPERS: [&str; 2] = ["jobRun", "jobRuns"];

pub(super) fn is_request(value: &Value) -> bool {
    has_any(value, &MARKS)
}

pub(super) fn is_wrapper(value: &Value) -> bool {
    has_any(value, &WRAPPERS)
}

/// Whether a file that cannot be parsed seems to hold a request. UTF-16 has zeros between letters.
pub fn has_marks(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace('\0', "").to_ascii_lowercase();
    MARKS.iter().any(|mark| text.contains(&mark.to_ascii_lowercase()))
}

/// The requests alone, and without the times of a run: version 1 of the CLI prints those as
/// fractions, whose spelling does not matter.
pub(super) fn without_times(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_times).collect(),
        Value::Object(fields) if is_request(value) => {
            let kept = fields.iter().filter(|(key, _)| !key.ends_with("At"));
            kept.map(|(key, value)| (key, value.clone())).collect()
        }
        Value::Object(fields) if is_wrapper(value) => {
            fields.iter().map(|(key, value)| (key, without_times(value))).collect()
        }
        _ => Value::Null,
    }
}

fn has_any(value: &Value, names: &[&str]) -> bool {
    let mut keys = value.as_object().into_iter().flat_map(|fields| fields.keys());
    keys.any(|key| names.iter().any(|name| name.eq_ignore_ascii_case(key)))
}
