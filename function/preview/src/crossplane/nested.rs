//! Composites that are composed by the claim's own, as in a job's old layout.
//!
//! Crossplane reconciles each by itself, under its own Composition. A resource
//! of one is known here by both keys, as in `read-policy/policy-attachment`.

use std::mem::swap;
use std::sync::Arc;

use serde_json::Value;

use super::store::Id;
use super::{Error, Reconciled};
use crate::package::Composition;
use crate::world::is_deleted;
use crate::{Function, Object, World};

impl World {
    /// The keys of the nested composites whose Composition calls the function.
    pub fn nested_keys(&self) -> Vec<String> {
        let own = self.objects.values().filter(|stored| stored.within.is_empty());
        let nested = own.filter(|stored| self.composition_of(&stored.object).is_some());
        nested.map(|stored| stored.object.key().to_owned()).collect()
    }

    /// Lets Crossplane reconcile a nested composite once. `None` if there is
    /// none under the key, or if it is being deleted.
    pub fn reconcile_nested(
        &mut self,
        key: &str,
        function: &mut Function,
    ) -> Result<Option<Reconciled>, Error> {
        let Some((id, mut stored, mut composition)) = self.ids(key).into_iter().find_map(|id| {
            let stored = self.objects.get(&id)?;
            Some((id, stored.clone(), self.composition_of(&stored.object)?.clone()))
        }) else {
            return Ok(None);
        };
        if is_deleted(&stored.object) {
            self.collect_garbage(&id, &stored.object);
            return Ok(None);
        }

        // It takes the place of the claim's composite for the length of one reconcile.
        let mut cached = self.cache.objects.get(&id).cloned();
        swap(&mut stored.applied, &mut stored.published);
        let mut trade_places = |world: &mut Self| {
            swap(&mut world.composite, &mut stored);
            swap(&mut world.pipeline.composition, &mut composition);
            swap(&mut world.cache.composite, &mut cached);
        };
        trade_places(self);
        let reconciled = self.reconcile(function);
        trade_places(self);
        swap(&mut stored.applied, &mut stored.published);

        for reference in stored.object.list(&["spec", "resourceRefs"]) {
            if let Some(child) = self.objects.get_mut(&Id::referred_to(reference)) {
                child.within = Arc::from(key);
            }
        }
        if stored.object.list(&["metadata", "finalizers"]).is_empty() {
            let finalizers = vec!["composite.apiextensions.crossplane.io"];
            stored.update(|object| object.set(&["metadata", "finalizers"], finalizers));
        }
        self.objects.insert(id, stored);
        reconciled.map(Some)
    }

    /// A nested composite and its resources.
    pub(crate) fn objects_under(&self, key: &str) -> Vec<Arc<Value>> {
        let under = self.objects.values().filter(|it| *it.within == *key || it.is_at(key));
        under.map(|stored| Arc::clone(&stored.object)).collect()
    }

    /// Whether Crossplane reconciles the object, where otherwise a provider would.
    pub(crate) fn is_nested(&self, id: &Id) -> bool {
        self.objects.get(id).is_some_and(|stored| self.composition_of(&stored.object).is_some())
    }

    fn composition_of(&self, object: &Value) -> Option<&Composition> {
        self.compositions.iter().find(|composition| composition.composes(object))
    }

    fn collect_garbage(&mut self, id: &Id, composite: &Value) {
        self.objects.remove(id);
        for reference in composite.list(&["spec", "resourceRefs"]) {
            self.delete(&Id::referred_to(reference));
        }
    }
}
