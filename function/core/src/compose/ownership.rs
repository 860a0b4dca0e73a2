//! Whose a composed resource is.
//!
//! All steps of a pipeline share one map of keys. A named step's keys begin with its name, so they are
//! plainly its own. An unnamed step's keys include whole families, such as `resource-*`, and another step
//! may well call something `resource-quota`. There the resource's name decides.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use crate::api::PREFIX;
use crate::blueprints::Blueprint;
use crate::plan::{Composite, Kind, Names, PublishedCondition};
use crate::providers;
use crate::step::{StepName, split_key};
use crate::wire::Struct;

/// The keys that every other step must leave to an unnamed one. Their resources are called `BASE`, with no
/// suffix, and that is just how the names look that Crossplane 2 generates.
const RESERVED: [&str; 4] = ["role", "policy", "s3-bucket", "virtual-cluster"];

/// The keys of one step.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub blueprint: &'a dyn Blueprint,
    pub step: Option<&'a str>,
}

impl Keys<'_> {
    /// If the step could use `key`: the key as its blueprint has it, and the kind that belongs there.
    pub fn parse(self, key: &str) -> Option<(&str, Kind)> {
        let (_, own) = Some(split_key(key)).filter(|(step, _)| *step == self.step)?;
        Some((own, providers::kind_at(own, |key| self.blueprint.kind_at(key))?))
    }

    /// Whether no other step may use one of its keys, even while this step does not.
    pub fn reserves(self, key: &str) -> bool {
        self.step.is_some() || RESERVED.contains(&key) || self.blueprint.inherits(key)
    }

    /// Whether a key that the step could not use shows that it had another blueprint before.
    pub fn conflicts_with(self, key: &str) -> bool {
        match self.step {
            Some(_) => split_key(key).0 == self.step,
            None => self.blueprint.conflicting_keys().contains(&key),
        }
    }

    /// Whether this step made the `object` that is under one of its keys. `uid` is the composite's.
    pub fn made(self, key: &str, object: Struct<'_>, uid: &str) -> bool {
        let name = name_of(object);
        let is_derived = match Names::suffix_of(name) {
            Some("") => RESERVED.contains(&key) && !is_generated(name, uid, key),
            suffix => suffix.is_some(),
        };
        self.step.is_some() || is_derived || self.blueprint.inherits(key) || is_annotated(object)
    }

    /// Whether `object` is a named step's where this step is unnamed, or the other way round. If the
    /// step has gained or lost its name, going on would delete that object, and run the job again.
    pub fn is_of_other_sort(
        self,
        key: &str,
        object: Struct<'_>,
        composite: &Composite<'_>,
        is_desired: bool,
    ) -> bool {
        let name = name_of(object);
        match (self.step, split_key(key).0) {
            (None, Some(step)) => (step.parse::<StepName>().ok())
                .is_some_and(|step| Names::of_step(composite, Some(&step)).resembles(name)),
            (Some(_), None) => {
                let unnamed = Self { step: None, ..self };
                if unnamed.parse(key).is_none() {
                    return false;
                }
                let names = Names::of_step(composite, None);
                let has_suffix = Names::suffix_of(name).is_some_and(|it| !it.is_empty());
                let had_unnamed_step = || PublishedCondition::of(composite.object, "Provisioned");
                names.yields(name)
                    || (names.resembles(name) && has_suffix)
                    || (!is_desired && unnamed.reserves(key) && had_unnamed_step().is_some())
            }
            (None, None) | (Some(_), Some(_)) => false,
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
