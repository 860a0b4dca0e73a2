//! YAML in a chosen order, with comments. Every value is spelt by core's writer.

use function_emr_core::yaml;
use serde_json::{Value, json};

use crate::prose::{plain, wrapped};

/// The text so far. A `depth` is a number of levels of indentation.
#[derive(Default)]
pub(super) struct Page(pub String);

impl Page {
    /// Prose, which is wrapped.
    pub fn comment(&mut self, depth: usize, text: &str) {
        for line in wrapped(2 * depth + "# ".len(), text) {
            self.commented_out(depth, plain(&line).trim_start());
        }
    }

    /// One line of a comment. No text can end it, and so become part of the claim.
    pub fn commented_out(&mut self, depth: usize, line: &str) {
        // YAML admits these two nowhere, not even in a comment.
        let line = plain(line).replace('\u{fffe}', r"\ufffe").replace('\u{ffff}', r"\uffff");
        self.lines(depth, &format!("# {line}"));
    }

    /// A key whose value is written next.
    pub fn open(&mut self, depth: usize, key: &str) {
        self.lines(depth, &format!("{key}:"));
    }

    /// Writes nothing for a null or empty value.
    pub fn field(&mut self, depth: usize, key: &str, value: &Value) {
        match value {
            _ if is_empty(value) => {}
            Value::Object(_) => {
                self.open(depth, key);
                self.lines(depth + 1, &yaml::to_string(value));
            }
            _ => self.lines(depth, &yaml::to_string(&json!({key: value}))),
        }
    }

    /// An entry of a list.
    pub fn item(&mut self, depth: usize, text: &str) {
        self.lines(depth, &yaml::to_string(&json!([text])));
    }

    fn lines(&mut self, depth: usize, text: &str) {
        for line in text.split_terminator('\n') {
            let indent = if line.is_empty() { 0 } else { 2 * depth };
            self.0 += &format!("{:indent$}{line}\n", "");
        }
    }
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
