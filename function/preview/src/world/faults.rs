//! What can befall a cluster's objects: a lost status, a stale cache, an edit or deletion by hand,
//! a pause, a restore.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::{Cache, World, is_deleted};
use crate::Object;
use crate::crossplane::store::{Id, Stored};
use crate::provider::PAUSED;

/// An object that an event befalls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The composite.
    Composite,
    /// The composed resource with this key.
    Resource(String),
}

/// The cluster's objects as a tool like Velero saves them: without uid
/// or owner, and without those that are being deleted.
#[derive(Clone, Debug)]
pub struct Backup {
    composite: Stored,
    objects: BTreeMap<Id, Stored>,
}

impl Backup {
    /// The keys of the composed resources that are still to be restored.
    pub fn keys(&self) -> Vec<String> {
        self.objects.values().map(Stored::path).collect()
    }
}

impl World {
    /// The keys of the composed resources, with a nested composite's after its own.
    pub fn paths(&self) -> Vec<String> {
        self.objects.values().map(Stored::path).collect()
    }

    /// Takes away an object's status.
    pub fn drop_status(&mut self, target: &Target) {
        self.edit_by_hand(target, |object| object.unset(&["status"]));
    }

    /// Changes an object behind Crossplane's back, as `kubectl edit` does, though its status too.
    pub fn edit_by_hand(&mut self, target: &Target, edit: impl Fn(&mut Value)) {
        match target {
            Target::Composite => _ = self.composite.update(edit),
            Target::Resource(key) => {
                let found = self.objects.values_mut().filter(|stored| stored.is_at(key));
                found.for_each(|stored| _ = stored.update(&edit));
            }
        }
    }

    /// Pauses a composed resource or resumes it. Its provider neither changes nor deletes a paused one.
    pub fn pause(&mut self, key: &str, is_paused: bool) {
        self.edit_by_hand(&Target::Resource(key.into()), |object| match is_paused {
            true => object.annotate(PAUSED, "true"),
            false => object.unset(&["metadata", "annotations", PAUSED]),
        });
    }

    /// Deletes a composed resource, as `kubectl delete` does.
    pub fn delete_by_hand(&mut self, key: &str) {
        for id in self.ids(key) {
            self.delete(&id);
        }
    }

    /// Makes Crossplane read the object as it is now, until [`Self::catch_up`].
    /// Like a real cache, this one never goes back in time.
    pub fn lag(&mut self, target: &Target) {
        match target {
            Target::Composite => {
                self.cache.composite.get_or_insert_with(|| Arc::clone(&self.composite.object));
            }
            Target::Resource(key) => {
                for (id, stored) in self.objects.iter().filter(|(_, it)| it.is_at(key)) {
                    let cached = self.cache.objects.entry(id.clone());
                    cached.or_insert_with(|| Arc::clone(&stored.object));
                }
            }
        }
    }

    /// Ends all stale reads.
    pub fn catch_up(&mut self) {
        self.cache = Cache::default();
    }

    /// Saves the cluster's objects without their status, as most tools do.
    pub fn back_up(&self) -> Backup {
        self.save(false)
    }

    /// Saves the cluster's objects with their status.
    pub fn back_up_with_status(&self) -> Backup {
        self.save(true)
    }

    fn save(&self, keeps_status: bool) -> Backup {
        let save = |stored: &Stored| {
            let mut saved = stored.clone();
            saved.update(|object| {
                if !keeps_status {
                    object.unset(&["status"]);
                }
                object.unset(&["metadata", "ownerReferences"]);
                object.set(&["metadata", "generation"], 1);
            });
            saved
        };
        let live = self.objects.iter().filter(|(_, stored)| !is_deleted(&stored.object));
        Backup {
            composite: save(&self.composite),
            objects: live.map(|(id, stored)| (id.clone(), save(stored))).collect(),
        }
    }

    /// Starts a new cluster that holds only the backup's composite, under a new uid.
    pub fn restore_composite(&mut self, backup: &Backup) {
        self.catch_up();
        self.objects.clear();
        self.creating.clear();
        self.restart_provider();
        self.composite = self.with_new_uid(backup.composite.clone());
    }

    /// Moves a composed resource from the backup to the cluster, unless one of
    /// its name is there already.
    pub fn restore_resource(&mut self, backup: &mut Backup, key: &str) {
        for (id, stored) in backup.objects.extract_if(.., |_, stored| stored.is_at(key)) {
            let stored = self.with_new_uid(stored);
            self.objects.entry(id).or_insert(stored);
        }
    }

    fn with_new_uid(&mut self, mut stored: Stored) -> Stored {
        stored.update(|object| object.set(&["metadata", "uid"], self.next_uid()));
        stored
    }
}
