//! `waitFor`: the resources of any step that must be Ready before a run or launch starts.

use std::collections::BTreeMap;

use super::observed::Composed;
use crate::plan::PublishedCondition;
use crate::text::shown;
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
    let sentence =
        |key| Some(format!("{} of `waitFor` {}.", shown(String::as_str(key)), problem(key)?));
    keys.iter().filter_map(sentence).collect()
}
