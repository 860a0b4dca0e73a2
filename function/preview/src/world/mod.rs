//! One composite, its resources and an AWS account.

mod faults;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::crossplane::pipeline::Pipeline;
use crate::crossplane::store::{Id, Stored, reference};
use crate::crossplane::{Error, Reconciled};
use crate::object::EPOCH;
use crate::package::Composition;
use crate::provider::{self, Aws, Kubernetes, Tracker};
use crate::{Function, Object, ResolvedClaim};
pub use faults::{Backup, Target};

/// A composite's resources, by key.
pub(crate) type Resources = BTreeMap<String, Arc<Value>>;

/// More rounds than the deepest chain of resources that a claim may have.
pub(crate) const MAX_ROUNDS: usize = 300;

/// The state of a cluster and of AWS. Nothing moves unless it is told to, and
/// a clone is a cheap fork of history.
#[derive(Clone, Debug)]
pub struct World {
    /// The AWS account, with its log of calls.
    pub aws: Aws,
    /// What provider-kubernetes has made.
    pub kubernetes: Kubernetes,
    pub(crate) pipeline: Pipeline,
    /// Those that a nested composite may select.
    pub(crate) compositions: Arc<[Composition]>,
    pub(crate) composite: Stored,
    pub(crate) objects: BTreeMap<Id, Stored>,
    pub(crate) cache: Cache,
    /// The objects, as the provider read them, whose call is under way.
    pub(crate) creating: BTreeMap<Id, Arc<Value>>,
    /// What Upjet remembers of each Stack.
    pub(crate) trackers: BTreeMap<Id, Tracker>,
    serial: u32,
}

/// The copies in Crossplane's cache that no longer follow the API server.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    pub(crate) composite: Option<Arc<Value>>,
    pub(crate) objects: BTreeMap<Id, Arc<Value>>,
}

impl World {
    /// AWS starts out with whatever the observed objects say that it has.
    pub(crate) fn new(resolved: &ResolvedClaim, aws: Aws) -> Self {
        let mut world = Self {
            aws,
            kubernetes: Kubernetes::default(),
            pipeline: Pipeline { explain: false, ..resolved.pipeline.clone() },
            compositions: Arc::clone(&resolved.library),
            composite: Stored::default(),
            objects: BTreeMap::new(),
            cache: Cache::default(),
            creating: BTreeMap::new(),
            trackers: BTreeMap::new(),
            serial: 0,
        };
        let mut composite = resolved.composite.clone();
        world.import(&mut composite, "", &resolved.observed);
        world.composite.applied = Arc::new(presumed_status(&composite));
        world.composite.object = Arc::new(composite);
        for (key, resources) in &resolved.nested {
            let Some(id) = world.ids(key).pop() else { continue };
            let Some(mut stored) = world.objects.remove(&id) else { continue };
            world.import(Arc::make_mut(&mut stored.object), key, resources);
            stored.published = Arc::new(presumed_status(&stored.object));
            world.objects.insert(id, stored);
        }
        world
    }

    fn import(&mut self, composite: &mut Value, within: &str, resources: &Resources) {
        let mut references = composite.list(&["spec", "resourceRefs"]).to_vec();
        let mut known: BTreeSet<_> = references.iter().map(Value::to_string).collect();
        for object in resources.values() {
            let mut object = Value::clone(object);
            // It is this composite's even if it comes from a file that has no uids.
            if object.controller().is_some() {
                let key = object.key().to_owned();
                crate::crossplane::claim::adopt(composite, &key, &mut object);
            }
            provider::apply_defaults(&mut object);
            provider::import(&mut self.aws, &object);
            if known.insert(reference(&object).to_string()) {
                references.push(reference(&object));
            }
            let mut stored = Stored { within: within.into(), ..Stored::default() };
            if !awaits_migration(composite) {
                stored.applied = Arc::new(provider::presumed_intent(&object));
            }
            stored.object = Arc::new(object);
            self.objects.insert(Id::of(&stored.object), stored);
        }
        if !references.is_empty() {
            composite.set(&["spec", "resourceRefs"], references);
        }
    }

    /// The composite. Its status is what the claim shows.
    pub fn composite(&self) -> &Value {
        &self.composite.object
    }

    /// The composed resources, with those that are being deleted.
    pub fn resources(&self) -> impl Iterator<Item = &Value> {
        self.objects.values().map(|stored| &*stored.object)
    }

    /// The composed resource with this key, or with two, as in `irsa-role-only/iam-role`.
    pub fn resource(&self, key: &str) -> Option<&Value> {
        self.objects.values().find(|stored| stored.is_at(key)).map(|stored| &*stored.object)
    }

    /// Reconciles and lets the provider act until neither has anything to do.
    /// Jobs stay in the state that they are in. Returns the last reconcile.
    pub fn settle(&mut self, function: &mut Function) -> Result<Reconciled, Error> {
        for _ in 0..MAX_ROUNDS {
            let reconciled = self.reconcile(function)?;
            let mut is_quiet = reconciled.is_quiet();
            for key in self.nested_keys() {
                is_quiet &= self.reconcile_nested(&key, function)?.is_some_and(|it| it.is_quiet());
            }
            if !self.provide_all() && is_quiet {
                return Ok(reconciled);
            }
        }
        Err(Error::NeverSettles)
    }

    /// Edits the claim's spec, which Crossplane copies to the composite.
    pub fn edit_spec(&mut self, edit: impl FnOnce(&mut Value)) {
        self.composite.update(|composite| edit(composite.at_mut(&["spec"])));
    }

    /// Replaces the data of the settings' EnvironmentConfig, or deletes it.
    pub fn set_settings(&mut self, data: Option<&Value>) {
        let composition = &self.pipeline.composition;
        self.pipeline.settings =
            data.map_or_else(Vec::new, |it| crate::platform::settings(composition, it));
    }

    /// Replaces the objects that a step may look up, such as other claims' virtual clusters.
    pub fn set_others(&mut self, objects: impl IntoIterator<Item = Value>) {
        self.pipeline.others = objects.into_iter().map(Arc::new).collect();
    }

    /// Returns the object, unless it was gone or going already. One that the
    /// provider has seen stays until the provider lets it go.
    pub(crate) fn delete(&mut self, id: &Id) -> Option<Arc<Value>> {
        let stored = self.objects.get_mut(id).filter(|stored| !is_deleted(&stored.object))?;
        let before = Arc::clone(&stored.object);
        if before.list(&["metadata", "finalizers"]).is_empty() {
            self.objects.remove(id);
        } else {
            stored.update(|object| object.set(&["metadata", "deletionTimestamp"], EPOCH));
        }
        Some(before)
    }

    pub(crate) fn ids(&self, key: &str) -> Vec<Id> {
        self.objects.iter().filter(|(_, it)| it.is_at(key)).map(|(id, _)| id.clone()).collect()
    }

    pub(crate) fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    pub(crate) fn next_uid(&mut self) -> String {
        format!("00000000-0000-4000-8000-{:012x}", self.next_serial())
    }
}

pub(crate) fn is_deleted(object: &Value) -> bool {
    !object.at(&["metadata", "deletionTimestamp"]).is_null()
}

/// Whether Crossplane has reconciled the composite, but never through this function. On the
/// switch from Resources mode it gives up every field, so one that is left out then stays.
pub(crate) fn awaits_migration(composite: &Value) -> bool {
    !composite.condition("Synced").is_null() && composite.condition("Valid").is_null()
}

fn presumed_status(composite: &Value) -> Value {
    if awaits_migration(composite) {
        return Value::Null;
    }
    let mut applied = json!({"status": composite.at(&["status"])});
    applied.unset(&["status", "conditions"]);
    applied
}
