//! Keeping sight of a resource until it is gone.
//!
//! Crossplane deletes the object of a resource that a response leaves out, and forgets it at once.
//! Its provider may take minutes to cancel the job or detach the policy, and may never succeed. So a
//! resource is listed in `status.deleting` before it is left out, and is then required by name.

use std::collections::BTreeMap;

use bytes::Bytes;

use super::requirements::Requirements;
use crate::api::Deleting;
use crate::plan::{Composite, Observation};
use crate::providers::{self, Families};
use crate::wire;
use crate::wire::proto::State;

/// What the published status lists as being deleted, and what has become of it.
#[derive(Default)]
pub struct Deletions {
    pub published: Vec<Deleting>,
    /// Those that Crossplane has forgotten and that still exist, by key.
    pub dropped: BTreeMap<String, Bytes>,
}

impl Deletions {
    /// Requires each listed resource that is not observed, and reads the answers that there are.
    pub fn look_up(
        composite: &Composite<'_>,
        observed: &State,
        requirements: &mut Requirements<'_>,
    ) -> Result<Self, wire::Error> {
        let published: Vec<Deleting> = composite.get(&["status", "deleting"])?.unwrap_or_default();
        let mut dropped = BTreeMap::new();
        for entry in published.iter().filter(|it| !observed.resources.contains_key(&it.key)) {
            let purpose = format!("deleting/{}", entry.key);
            let answer =
                requirements.object(&purpose, &entry.api_version, &entry.kind, &entry.name);
            for item in answer.unwrap_or_default() {
                let uid = wire::decode_at::<Option<&str>>(&item.resource, &["metadata", "uid"]);
                if wire::sound(uid)?.ok().flatten().unwrap_or_default() == entry.uid {
                    dropped.insert(entry.key.clone(), item.resource.clone());
                }
            }
        }
        Ok(Self { published, dropped })
    }

    /// Whether the resource under `key` will still be seen once it is left out.
    pub fn lists(&self, key: &str, seen: &Observation) -> bool {
        self.published.iter().any(|entry| entry.key == key && entry.uid == seen.uid)
    }
}

/// The entry of `status.deleting` for a resource.
pub fn entry(key: &str, seen: &Observation, families: Families<'_>) -> Deleting {
    let kind = seen.node.kind();
    Deleting {
        key: key.to_owned(),
        api_version: providers::api_version(kind, families.of(key)).into(),
        kind: kind.name().into(),
        name: seen.node.name.clone(),
        uid: seen.uid.clone(),
    }
}
