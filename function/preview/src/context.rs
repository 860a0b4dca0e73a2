//! The context that a pipeline starts with. It stands for what other functions' steps would write.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::input::{self, Document, Error, Place};
use crate::object::Object;

/// The key of Crossplane's environment, which may hold defaults.
pub(crate) const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";

/// Values by their keys, and where each was read.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub(crate) values: Arc<Value>,
    documents: BTreeMap<String, Document>,
}

impl Context {
    /// Reads the value of `key` from the JSON or YAML in `file`, in place of any earlier one.
    pub fn read(&mut self, key: &str, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut documents = input::values(file, &input::text(file, bytes)?, 0)?.into_iter();
        let first = documents.next();
        if let Some(second) = documents.find(|it| !it.object.is_null()) {
            return Err(second.error("", format!("the context key `{key}` takes one value")));
        }
        let value = first.as_ref().map(|it| Value::clone(&it.object));
        Arc::make_mut(&mut self.values).set(&[key], value);
        self.documents.remove(key);
        self.documents.extend(first.map(|document| (key.to_owned(), document)));
        Ok(())
    }

    /// The place of a field such as `[acme.io/load].entryPoint`, if its key was given.
    pub(crate) fn place(&self, field: &str) -> Option<Place> {
        let (key, rest) = field.strip_prefix('[')?.split_once(']')?;
        Some(self.documents.get(key)?.place(rest))
    }
}
