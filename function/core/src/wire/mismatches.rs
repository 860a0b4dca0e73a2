//! Finding every part of an object that has the wrong type. Serde stops at the first, and which
//! one that is depends on the order of the wire, which differs from call to call.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::failure::{Failure, Segment};
use super::{Mismatch, Strictness, de, encode};

/// Each costs one more reading of the object.
const MAX_MISMATCHES: usize = 50;

/// Every mismatch that keeps `object` from being a `T`, in the order of the keys. `field` is where
/// the object stands.
pub(super) fn all<T: DeserializeOwned>(
    object: Map<String, Value>,
    field: &str,
    strictness: Strictness,
) -> Vec<Mismatch> {
    let mut rest = Rest { object: object.into(), removed: BTreeMap::new() };
    let mut all = Vec::new();
    while all.len() < MAX_MISMATCHES
        && let Some(object) = rest.object.as_object()
        && let Some(failure) = de::first_failure::<T>(&encode(object), strictness)
        && let Some(field) = rest.remove(&failure, field.to_owned())
    {
        all.push(Mismatch { field, problem: failure.to_string() });
    }
    all
}

/// An object without the parts that have been reported.
struct Rest {
    object: Value,
    /// How many items each list has lost, by its field. All of them came before those that are left.
    removed: BTreeMap<String, usize>,
}

impl Rest {
    /// Removes what is at the place of `failure`, and returns the field that it had at first, below `field`.
    fn remove(&mut self, failure: &Failure, mut field: String) -> Option<String> {
        let (mut value, mut segments) = (&mut self.object, failure.path().peekable());
        while let Some(segment) = segments.next() {
            let is_last = segments.peek().is_none();
            value = match (segment, value) {
                (Segment::Key(key), Value::Object(map)) => {
                    segment.append_to(&mut field);
                    if is_last {
                        return map.remove(key).map(|_| field);
                    }
                    map.get_mut(key)?
                }
                (Segment::Index(index), Value::Array(items)) if *index < items.len() => {
                    let removed = self.removed.entry(field.clone()).or_default();
                    Segment::Index(index + *removed).append_to(&mut field);
                    if is_last {
                        *removed += 1;
                        items.remove(*index);
                        return Some(field);
                    }
                    items.get_mut(*index)?
                }
                _ => return None,
            };
        }
        None
    }
}
