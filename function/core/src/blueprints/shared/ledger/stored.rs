//! The ledger as it is stored. A later release may add fields, and each copy keeps those that it has,
//! so that a rollback loses none.
//!
//! The annotation is one line of JSON. It has the version, and a list with the annotation's own
//! name:
//!
//! ```json
//! {"version": 1, "runs": [{"run": 1}]}
//! ```
//!
//! An annotation that is damaged, or has another version, is left as it is. It holds the claim with
//! the finding `invalid-field`. So a rollback can neither erase a newer ledger nor start a run that
//! it records.
//!
//! A new field needs no new version, whether it is in an entry or beside the list. A new value of a
//! launch's `ended`, or of a step's `state` or `outcome`, does need one.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Entries, Entry};
use crate::plan::Composite;

const VERSION: u32 = 1;

/// Copies into each entry of `list` in the new `status` those of its published fields that `T` does
/// not know. Entries are told apart by their field `label`.
pub fn keep_unknown_fields<T: Serialize + DeserializeOwned>(
    status: &mut Fields,
    composite: &Composite<'_>,
    (list, label): (&str, &str),
) {
    let published: Vec<Fields> = composite.status.get(&[list]).unwrap_or_default();
    let split = |old: Fields| {
        let (label, known) = (old.get(label)?.to_string(), T::deserialize(&old).ok()?);
        Some((label, unknown_fields(old, &known)?))
    };
    let mut unknown: BTreeMap<_, _> = published.into_iter().filter_map(split).collect();
    let entries = status.get_mut(list).and_then(Value::as_array_mut);
    for entry in entries.into_iter().flatten().filter_map(Value::as_object_mut) {
        let own = entry.get(label).and_then(|label| unknown.remove(&label.to_string()));
        entry.extend(own.unwrap_or_default());
    }
}

type Fields = Map<String, Value>;

/// The `fields` that were lost in reading them as `known`, if any were.
fn unknown_fields(mut fields: Fields, known: &impl Serialize) -> Option<Fields> {
    let known = serde_json::to_value(known).ok()?;
    fields.retain(|name, value| known.get(name).is_none() && !value.is_null());
    Some(fields).filter(|fields| !fields.is_empty())
}

/// The copy in the annotation.
pub(super) struct Annotation<E: Entry> {
    pub entries: Entries<E>,
    /// The fields that this release does not know: those beside the list, and each entry's.
    unknown: Fields,
    unknown_by_entry: BTreeMap<E::Key, Fields>,
}

impl<E: Entry> Annotation<E> {
    pub fn empty() -> Self {
        Self { entries: Entries::of([]), unknown: Map::new(), unknown_by_entry: BTreeMap::new() }
    }

    /// Reads the text, unless it is damaged or of a later version.
    pub fn read(text: &str) -> Option<Self> {
        let mut unknown: Fields = serde_json::from_str(text).ok()?;
        unknown.remove("version").filter(|version| *version == VERSION)?;
        let list: Vec<Fields> = serde_json::from_value(unknown.remove(E::NAME)?).ok()?;
        let mut annotation = Self { unknown, ..Self::empty() };
        for fields in list {
            let entry = E::deserialize(&fields).ok()?;
            let key = entry.key()?;
            annotation
                .unknown_by_entry
                .extend(unknown_fields(fields, &entry).map(|unknown| (key, unknown)));
            annotation.entries.add(entry);
        }
        Some(annotation)
    }

    /// The text, with `entries` in place of its own.
    pub fn with(&self, entries: &Entries<E>) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Extended<'a, T> {
            #[serde(flatten)]
            known: T,
            #[serde(flatten)]
            unknown: Option<&'a Fields>,
        }
        #[derive(Serialize)]
        struct Versioned<T> {
            version: u32,
            #[serde(flatten)]
            rest: T,
        }
        let extended = |(key, known)| Extended { known, unknown: self.unknown_by_entry.get(key) };
        let list = BTreeMap::from([(E::NAME, Vec::from_iter(entries.0.iter().map(extended)))]);
        let rest = Extended { known: list, unknown: Some(&self.unknown) };
        serde_json::to_string(&Versioned { version: VERSION, rest })
    }
}
