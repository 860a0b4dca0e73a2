//! Keeping sight of a resource until it is gone.
//!
//! Crossplane deletes the object of a resource that a response leaves out, and forgets it at once.
//! Its provider may take minutes to cancel the job or detach the policy, and may never succeed. So a
//! resource is listed in `status.deleting` before it is left out, and is then required by name.

use std::collections::BTreeMap;

use bytes::Bytes;

use super::response::Response;
use crate::api::Deleting;
use crate::plan::{Composite, Observation};
use crate::providers::{self, Families};
use crate::wire;
use crate::wire::proto::{Resources, State};

/// What the published status lists as being deleted, and what has become of it.
#[derive(Default)]
pub struct Deletions {
    pub published: Vec<Deleting>,
    /// Those that Crossplane has forgotten and that still exist, by key.
    pub dropped: BTreeMap<String, Bytes>,
    /// Whether Crossplane has yet to answer for some.
    pub is_pending: bool,
}

impl Deletions {
    /// Requires each listed resource that is not observed, and reads the answers that there are.
    pub fn look_up(
        composite: &Composite<'_>,
        observed: &State,
        answers: &BTreeMap<String, Resources>,
        response: &mut Response,
    ) -> Result<Self, wire::Error> {
        let published: Vec<Deleting> = composite.get(&["status", "deleting"])?.unwrap_or_default();
        let (mut dropped, mut is_pending) = (BTreeMap::new(), false);
        for entry in published.iter().filter(|it| !observed.resources.contains_key(&it.key)) {
            let requirement = format!("deleting/{}", entry.key);
            response.require_object(&requirement, &entry.api_version, &entry.kind, &entry.name);
            is_pending |= !answers.contains_key(&requirement);
            for item in answers.get(&requirement).into_iter().flat_map(|answer| &answer.items) {
                let uid = wire::decode_at::<Option<&str>>(&item.resource, &["metadata", "uid"]);
                if wire::sound(uid)?.ok().flatten().unwrap_or_default() == entry.uid {
                    dropped.insert(entry.key.clone(), item.resource.clone());
                }
            }
        }
        Ok(Self { published, dropped, is_pending })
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
