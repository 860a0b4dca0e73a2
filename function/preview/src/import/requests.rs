//! The requests in a file, however they are wrapped.

use serde_json::Value;

use super::found::Found;
use super::marks::{is_request, is_wrapper};
use super::notes::path_of;
use super::parse;
use crate::input::{Document, Error};

/// The requests in some files.
#[derive(Default)]
pub struct Requests {
    pub(super) found: Vec<Found>,
}

impl Requests {
    /// How many there are so far.
    pub fn count(&self) -> usize {
        self.found.len()
    }

    /// Adds those in the file `name`. Returns a note on each other thing in it.
    pub fn read(&mut self, name: &str, bytes: &[u8]) -> Result<Vec<String>, Error> {
        let mut notes = Vec::new();
        for (document, value) in parse::documents(name, bytes)? {
            self.add(&document, String::new(), value, &mut notes);
        }
        Ok(notes)
    }

    /// Adds those in the `value` at `path`.
    fn add(&mut self, document: &Document, path: String, value: Value, notes: &mut Vec<String>) {
        let (is_request, is_wrapper) = (is_request(&value), is_wrapper(&value));
        match value {
            _ if is_request => self.found.push(Found::new(value, document.clone(), path)),
            Value::Array(items) => {
                for (index, item) in items.into_iter().enumerate() {
                    self.add(document, format!("{path}[{index}]"), item, notes);
                }
            }
            Value::Object(fields) if is_wrapper => {
                for (key, value) in fields {
                    self.add(document, path_of(&path, &key), value, notes);
                }
            }
            Value::Null => {}
            _ => notes.push(format!(
                "{}: skipped this, which is not a StartJobRun request",
                document.place(&path)
            )),
        }
    }
}
