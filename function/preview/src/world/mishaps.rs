//! What can befall a cluster's objects: a lost status, a stale cache, a deletion by hand, a restore.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Cache, World, is_deleted};
use crate::Object;
use crate::crossplane::store::{Id, Stored};

/// An object that an event befalls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The composite.
    Composite,
    /// The composed resource with this key.
    Resource(String),
}

/// The cluster's objects as a tool like Velero saves them: without status, uid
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
    /// Takes away an object's status.
    pub fn drop_status(&mut self, target: &Target) {
        let drop = |stored: &mut Stored| _ = stored.update(|object| object.unset(&["status"]));
        match target {
            Target::Composite => drop(&mut self.composite),
            Target::Resource(key) => {
                (self.objects.values_mut()).filter(|stored| stored.is_at(key)).for_each(drop)
            }
        }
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

    /// Saves the cluster's objects.
    pub fn back_up(&self) -> Backup {
        let save = |stored: &Stored| {
            let mut saved = stored.clone();
            saved.update(|object| {
                object.unset(&["status"]);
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
