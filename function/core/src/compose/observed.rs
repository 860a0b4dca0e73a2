//! Sorting the observed resources into ours and other steps'.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::blueprints::Blueprint;
use crate::checks::{Check, Findings};
use crate::plan::Observations;
use crate::providers;
use crate::wire::proto::{Resource, State};
use crate::wire::{self, Mismatch};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Identity<'a> {
    kind: &'a str,
    metadata: Name<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Name<'a> {
    name: &'a str,
}

/// The kind and name of each composed resource.
type Existing<'a> = Vec<(&'a str, &'a str)>;

/// Reads the resources under the blueprint's keys. One that cannot be read cannot be rebuilt
/// either, and only a fatal result keeps it from being deleted.
pub fn read<'a>(
    blueprint: &dyn Blueprint,
    observed: &'a State,
    others: &BTreeMap<String, Resource>,
    findings: &mut Findings,
) -> Result<(Observations, Existing<'a>), wire::Error> {
    for key in others.keys().filter(|key| blueprint.kind_at(key).is_some()) {
        let message = "is a key of this step's, and an earlier step uses it; rename it there";
        findings.add_fatal(Check::KEY_CLASH, format_args!("resources[{key}]"), message);
    }
    let (mut ours, mut existing) = (Observations::new(), Existing::new());
    for (key, Resource { resource, .. }) in &observed.resources {
        let Identity { kind: found, metadata } =
            wire::sound(wire::decode(resource))?.unwrap_or_default();
        existing.push((found, metadata.name));
        let Some(kind) = blueprint.kind_at(key) else { continue };
        let field = format_args!("resources[{key}]");
        match wire::sound(providers::observe(kind, resource))? {
            Ok(Some(seen)) => {
                if let Some(error) = &seen.error {
                    let message = format_args!("{} `{}`: {error}", kind.name(), seen.node.name);
                    findings.add(Check::PROVIDER_ERROR, field, message);
                }
                ours.insert(key.clone(), seen);
            }
            Ok(None) => {
                let message = format_args!(
                    "is a `{found}` that another Composition made, and this one would delete it; \
                     return to that Composition, or make a new claim"
                );
                findings.add_fatal(Check::KEY_CLASH, field, message);
            }
            Err(mismatch) => {
                let Mismatch { field, problem } = mismatch.within(&field.to_string());
                findings.add_fatal(Check::INVALID_FIELD, field, problem);
            }
        }
    }
    Ok((ours, existing))
}
