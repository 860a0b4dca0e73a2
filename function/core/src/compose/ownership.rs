//! Whose a composed resource is.
//!
//! All steps of a pipeline share one map of keys. A named step's keys begin with its name, so they are
//! plainly its own. An unnamed step's keys include whole families, such as `resource-*`, and another step
//! may well call something `resource-quota`. There the resource's name decides.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use super::composed::Composed;
use crate::api::{Compose, PREFIX};
use crate::blueprints::{Blueprint, blueprint};
use crate::plan::{Composite, CompositeId, Kind, Names, PublishedCondition};
use crate::providers;
use crate::step::split_key;
use crate::wire::Struct;

/// The keys that every other step must leave to an unnamed one. Their resources are called `BASE`, with no
/// suffix, and that is just how the names look that Crossplane 2 generates.
const RESERVED: [&str; 4] = ["role", "policy", "s3-bucket", "virtual-cluster"];

/// The keys of one step.
pub struct Keys<'a> {
    pub blueprint: &'a dyn Blueprint,
    pub step: Option<&'a str>,
    /// The composite's uid.
    uid: &'a str,
    /// The names that it has, or would have, as an unnamed step.
    unnamed: Names,
    /// The `BASE` of its resources, if they show one. It need not be derived, as when they were named by hand.
    base: Option<&'a str>,
}

impl<'a> Keys<'a> {
    pub fn new(compose: Compose, step: Option<&'a str>, composite: CompositeId<'a>) -> Self {
        let (blueprint, unnamed) = (blueprint(compose), Names::of_step(composite, None));
        Self { blueprint, step, uid: composite.uid, unnamed, base: None }
    }

    /// The same, with the `BASE` that a role, its policy and their attachment agree on.
    pub fn seeing(self, existing: Composed<'a>) -> Self {
        let name = |key| existing.get(key).map(name_of);
        let base = name("attachment-policy").and_then(|it| it.strip_suffix("-policy"));
        Self { base: base.filter(|_| name("role") == base && name("policy") == base), ..self }
    }

    /// If the step could use `key`: the key as its blueprint has it, and the kind that belongs there.
    pub fn parse<'k>(&self, key: &'k str) -> Option<(&'k str, Kind)> {
        let (_, own) = Some(split_key(key)).filter(|(step, _)| *step == self.step)?;
        Some((own, self.kind_at(own)?))
    }

    fn kind_at(&self, key: &str) -> Option<Kind> {
        providers::kind_at(key, |key| self.blueprint.kind_at(key))
    }

    /// Whether no other step may use one of its keys, even while this step does not.
    pub fn reserves(&self, key: &str) -> bool {
        self.step.is_some() || self.is_fixed(key)
    }

    fn is_fixed(&self, key: &str) -> bool {
        RESERVED.contains(&key) || self.blueprint.inherits(key)
    }

    /// Whether a key that the step could not use shows that it had another blueprint before.
    pub fn conflicts_with(&self, key: &str) -> bool {
        match self.step {
            Some(_) => split_key(key).0 == self.step,
            None => self.blueprint.conflicting_keys().contains(&key),
        }
    }

    /// Whether this step made the `object` that is under one of its keys.
    pub fn made(&self, key: &str, object: Struct<'_>) -> bool {
        let has_base = |name: &str, base| {
            name.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let is_derived = |name| match self.unnamed.suffix_of(name) {
            Some("") if RESERVED.contains(&key) => {
                self.unnamed.yields(name) || !is_generated(name, self.uid, key)
            }
            suffix => suffix.is_some_and(|suffix| !suffix.is_empty()),
        };
        self.step.is_some()
            || self.blueprint.inherits(key)
            || is_derived(name_of(object))
            || self.base.is_some_and(|base| has_base(name_of(object), base))
            || is_annotated(object)
    }

    /// Whether `object` is a named step's where this step is unnamed, or the other way round. If the
    /// step has gained or lost its name, going on would delete that object, and run the job again.
    pub fn differs_in_being_named(
        &self,
        key: &str,
        object: Struct<'_>,
        composite: &Composite<'_>,
        is_desired: bool,
    ) -> bool {
        match (self.step, split_key(key).0) {
            (None, step @ Some(_)) => {
                Names::of_step(composite.id(), step).resembles(name_of(object))
            }
            (Some(_), None) if self.kind_at(key).is_some() => {
                let (names, name) = (&self.unnamed, name_of(object));
                let had_unnamed_step = || PublishedCondition::of(composite.object, "Provisioned");
                names.yields(name)
                    || (names.resembles(name) && names.suffix_of(name) != Some(""))
                    || (!is_desired && self.is_fixed(key) && had_unnamed_step().is_some())
            }
            _ => false,
        }
    }
}

fn name_of(object: Struct<'_>) -> &str {
    object.get(&["metadata", "name"]).unwrap_or_default()
}

fn is_annotated(object: Struct<'_>) -> bool {
    let annotations: BTreeMap<&str, IgnoredAny> =
        object.get(&["metadata", "annotations"]).unwrap_or_default();
    annotations.into_keys().any(|name| name.starts_with(PREFIX))
}

/// Whether `name` is the one that Crossplane 2 gives a resource for which its step gives none.
fn is_generated(name: &str, uid: &str, key: &str) -> bool {
    let hash = Sha256::new().chain_update(uid).chain_update(key).finalize();
    name.ends_with(&hash.iter().take(6).map(|byte| format!("{byte:02x}")).collect::<String>())
}
