//! What can go wrong with a cluster's objects: a lost status, a stale cache, an edit or deletion by
//! hand, a pause, a restore.

use std::collections::BTreeMap;

use serde_json::Value;

use super::state::World;
use crate::crossplane::claim::CREATED;
use crate::object::Object;
use crate::provider::{PAUSED, admits};
use crate::store::{Id, Stored};

/// The object that a fault is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The selected composite.
    Composite,
    /// Its composed resource with this key.
    Resource(String),
}

/// A composite and its resources as a tool like Velero saves them: without uid
/// or owner, and without those that are being deleted.
#[derive(Clone, Debug)]
pub struct Backup {
    composite: Option<(Id, Stored)>,
    resources: BTreeMap<Id, Stored>,
}

impl Backup {
    /// The keys of the composed resources that are still to be restored.
    pub fn keys(&self) -> Vec<String> {
        self.resources.values().map(Stored::path).collect()
    }
}

impl World {
    /// Takes away an object's status.
    pub fn drop_status(&mut self, target: &Target) {
        self.edit_by_hand(target, |object| object.unset(&["status"]));
    }

    /// Changes an object without Crossplane, as `kubectl edit` does. The edit may change its status too.
    /// One that the CRD forbids is not made.
    pub fn edit_by_hand(&mut self, target: &Target, edit: impl Fn(&mut Value)) {
        for id in self.targeted(target) {
            self.store.update(&id, |object| {
                let mut edited = object.clone();
                edit(&mut edited);
                if admits(object, &edited) {
                    *object = edited;
                }
            });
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
            self.store.delete(&id, self.clock);
        }
    }

    /// Makes Crossplane read the object as it is now, until [`Self::catch_up`].
    /// Like a real cache, this one never goes back in time.
    pub fn lag(&mut self, target: &Target) {
        for id in self.targeted(target) {
            if let Some(stored) = self.store.get(&id) {
                self.crossplane.stale.entry(id).or_insert_with(|| stored.object.clone());
            }
        }
    }

    /// Ends all stale reads.
    pub fn catch_up(&mut self) {
        self.crossplane.stale.clear();
    }

    /// Saves the selected composite and its resources without their status, as most tools do.
    pub fn back_up(&self) -> Backup {
        self.save(false)
    }

    /// Saves them with their status.
    pub fn back_up_with_status(&self) -> Backup {
        self.save(true)
    }

    /// Restarts Crossplane and the providers on a cluster that has lost the backup's composite and
    /// all of its resources. Then restores the composite alone, under a new uid and time of creation.
    pub fn restore_composite(&mut self, backup: &Backup) {
        let Some((id, composite)) = backup.composite.clone() else { return };
        self.catch_up();
        self.crossplane.caller.restart();
        self.store.retain(|stored| stored.root() != Some(&id));
        self.provider_memory.retain(|id, _| self.store.get(id).is_some());
        self.restart_provider();
        let mut composite = self.with_new_uid(composite);
        composite.update(|object| object.set(&CREATED, self.clock.stamp()));
        self.store.insert(id, composite);
    }

    /// Moves a composed resource from the backup to the cluster, unless one of
    /// its name is there already.
    pub fn restore_resource(&mut self, backup: &mut Backup, key: &str) {
        for (id, stored) in backup.resources.extract_if(.., |_, stored| stored.is_at(key)) {
            let stored = self.with_new_uid(stored);
            if self.store.get(&id).is_none() {
                self.store.insert(id, stored);
            }
        }
    }

    fn targeted(&self, target: &Target) -> Vec<Id> {
        match target {
            Target::Composite => vec![self.selected.clone()],
            Target::Resource(key) => self.ids(key),
        }
    }

    fn save(&self, keeps_status: bool) -> Backup {
        let save = |(id, stored): (&Id, &Stored)| {
            let mut saved = stored.clone();
            saved.update(|object| {
                if !keeps_status {
                    object.unset(&["status"]);
                }
                object.unset(&["metadata", "ownerReferences"]);
                object.set(&["metadata", "generation"], 1);
            });
            (id.clone(), saved)
        };
        let live = self.composed().filter(|(_, stored)| !stored.object.is_deleted());
        Backup {
            composite: self.store.get(&self.selected).map(|it| save((&self.selected, it))),
            resources: live.map(save).collect(),
        }
    }

    fn with_new_uid(&mut self, mut stored: Stored) -> Stored {
        stored.update(|object| object.set(&["metadata", "uid"], self.store.next_uid()));
        stored
    }
}
