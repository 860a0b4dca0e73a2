//! `waitFor`: the resources of any step that must be Ready before a run or launch starts.

use std::collections::BTreeMap;

use super::composed::Composed;
use crate::plan::PublishedCondition;
use crate::step::split_key;
use crate::text::{quoted, shown};
use crate::wire::proto::{Ready, Resource};

/// A sentence for each of `keys` that is not Ready. `earlier` is what earlier steps desire.
pub fn unready(
    keys: &[String],
    existing: Composed<'_>,
    earlier: &BTreeMap<String, Resource>,
) -> Vec<String> {
    let problem = |key: &String| {
        let Some(object) = existing.get(key) else { return Some("does not exist yet") };
        if object.get::<&str>(&["metadata", "deletionTimestamp"]).is_some() {
            return Some("is being deleted");
        }
        // The step that makes a resource knows best. A ConfigMap, for one, has no conditions.
        let is_ready = match earlier.get(key).map(Resource::ready) {
            Some(Ready::True) => true,
            Some(Ready::False) => false,
            Some(Ready::Unspecified) | None => {
                PublishedCondition::of(object, "Ready").is_some_and(|it| it.is_true())
            }
        };
        (!is_ready).then_some("is not Ready yet")
    };
    let sentence = |key: &String| {
        let (problem, advice) = (problem(key)?, advice(key, existing, earlier).unwrap_or_default());
        Some(format!("{} of `waitFor` {problem}{advice}.", shown(key)))
    };
    keys.iter().filter_map(sentence).collect()
}

/// For a `key` that no step has, and that is an earlier step's name or begins with one: that step's keys.
fn advice(
    key: &str,
    existing: Composed<'_>,
    earlier: &BTreeMap<String, Resource>,
) -> Option<String> {
    let step = split_key(key).0.unwrap_or(key);
    let mut keys = earlier.keys().filter(|it| split_key(it).0 == Some(step)).peekable();
    let is_unknown = existing.get(key).is_none() && !earlier.contains_key(key);
    (is_unknown && keys.peek().is_some())
        .then(|| format!("; the step `{step}` has the keys {}", quoted(keys)))
}
