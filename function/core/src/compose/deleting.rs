//! Following a deleted resource until it is gone.
//!
//! Crossplane deletes the object of a resource that a response leaves out, and forgets it at once.
//! Its provider may take minutes to cancel the job or detach the policy, and may never succeed. So a
//! resource is listed in `status.deleting` before it is left out, and is then required by name.
//!
//! An entry has the resource's `key`, `apiVersion`, `kind`, `name` and `uid`. It is removed when
//! that object is gone. An ended JobRun, a step's Stack and a ClusterWatch are listed only if they
//! are paused, since deleting them ends nothing.
//!
//! The list has no second copy. If the status is lost while it has entries, those resources are
//! taken for gone. So is a JobRun or Stack that someone else deletes, if the one reconcile that
//! sees this fails before it has written the status.

use std::collections::BTreeMap;

use super::requirements::Requirements;
use crate::api::Deleting;
use crate::blueprints::ObjectId;
use crate::plan::{Composite, Observation};
use crate::step::split_key;
use crate::wire::Struct;
use crate::wire::proto::State;

/// What the published status lists as being deleted, and what has become of it.
pub struct Deletions<'a> {
    pub published: Vec<Deleting>,
    /// Those that Crossplane has forgotten and that still exist, by key.
    pub dropped: BTreeMap<String, Struct<'a>>,
}

impl<'a> Deletions<'a> {
    /// Requires each listed resource that is not observed, and reads the answers that there are.
    pub fn look_up(
        composite: &Composite<'_>,
        observed: &State,
        requirements: &Requirements<'a>,
    ) -> Self {
        let published: Vec<Deleting> = composite.status.get(&["deleting"]).unwrap_or_default();
        let mut dropped = BTreeMap::new();
        for entry in published.iter().filter(|it| !observed.resources.contains_key(&it.key)) {
            let Deleting { key, api_version, kind, name, .. } = entry;
            let id = ObjectId { api_version, kind, namespace: composite.own_namespace(), name };
            let answer = requirements.object(&format!("deleting/{key}"), id);
            for object in answer.unwrap_or_default() {
                if object.get::<&str>(&["metadata", "uid"]).unwrap_or_default() == entry.uid {
                    dropped.insert(entry.key.clone(), object);
                }
            }
        }
        Self { published, dropped }
    }

    /// Whether the published status lists this resource, so that it will still be looked up once it
    /// is left out.
    pub fn lists(&self, key: &str, seen: &Observation) -> bool {
        self.published.iter().any(|entry| split_key(&entry.key).1 == key && entry.uid == seen.uid)
    }
}

/// The entry of `status.deleting` for a resource.
pub fn entry(key: String, seen: &Observation) -> Deleting {
    let (api_version, kind) = seen.type_names();
    Deleting {
        key,
        api_version: api_version.into(),
        kind: kind.into(),
        name: seen.node.name.clone(),
        uid: seen.uid.clone(),
    }
}
