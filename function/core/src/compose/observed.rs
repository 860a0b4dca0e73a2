//! Sorting the observed resources into ours and other steps'.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::deleting::Deletions;
use super::requirements::Requirements;
use crate::api::AwsProvider;
use crate::blueprints::Blueprint;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Observation, Observations, PAUSED};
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

/// A composed resource's kind and name.
type Stranger<'a> = (&'a str, &'a str);

fn identity(object: &[u8]) -> Result<Stranger<'_>, wire::Error> {
    let Identity { kind, metadata } = wire::sound(wire::decode(object))?.unwrap_or_default();
    Ok((kind, metadata.name))
}

/// Reads the resources under the blueprint's keys, and names the rest. One that cannot be read
/// cannot be rebuilt either, and only a fatal result keeps it from being deleted.
pub fn read<'a>(
    blueprint: &dyn Blueprint,
    observed: &'a State,
    deletions: &Deletions,
    others: &BTreeMap<String, Resource>,
    findings: &mut Findings,
) -> Result<(Observations, Vec<Stranger<'a>>), wire::Error> {
    let kind_at = |key: &str| providers::kind_at(key, |key| blueprint.kind_at(key));
    for key in others.keys().filter(|key| kind_at(key).is_some()) {
        let message = "is a key of this step's, and an earlier step uses it; rename it there";
        findings.add_fatal(Check::KEY_CLASH, format_args!("resources[{key}]"), message);
    }
    let (mut ours, mut strangers) = (Observations::new(), Vec::new());
    for (key, Resource { resource, .. }) in &observed.resources {
        let observation = match kind_at(key) {
            Some(kind) => wire::sound(providers::observe(kind, resource))?,
            None if blueprint.rival_keys().contains(&key.as_str()) && !others.contains_key(key) => {
                Ok(None)
            }
            None => {
                strangers.push(identity(resource)?);
                continue;
            }
        };
        let field = format_args!("resources[{key}]");
        match observation {
            Ok(Some(seen)) => {
                ours.insert(key.clone(), seen);
            }
            Ok(None) => {
                let (found, name) = identity(resource)?;
                strangers.push((found, name));
                let message = format_args!(
                    "is a `{found}` that another Composition made, and this one would delete it; \
                     return to that Composition, or make a new claim"
                );
                findings.add_fatal(Check::KEY_CLASH, field, message);
            }
            Err(mismatch) => {
                strangers.push(identity(resource)?);
                let Mismatch { field, problem } = mismatch.within(&field.to_string());
                findings.add_fatal(Check::INVALID_FIELD, field, problem);
            }
        }
    }
    for (key, object) in &deletions.dropped {
        let Some(kind) = kind_at(key) else { continue };
        // A cache may not show the deletion yet.
        let dropped = |seen| Observation { dropped: true, deleting: true, ready: false, ..seen };
        let seen = wire::sound(providers::observe(kind, object))?.ok().flatten().map(dropped);
        ours.extend(seen.map(|seen| (key.clone(), seen)));
    }
    report_providers(&ours, findings);
    Ok((ours, strangers))
}

/// Reports what keeps providers from acting.
fn report_providers(observed: &Observations, findings: &mut Findings) {
    for (key, seen) in observed {
        let (kind, name) = (seen.node.kind().name(), &seen.node.name);
        let field = format_args!("resources[{key}]");
        if seen.paused {
            findings.add(Check::PAUSED_RESOURCE, field, format_args!("{kind} `{name}` {PAUSED}"));
        } else if let Some(error) = &seen.error {
            findings.add(Check::PROVIDER_ERROR, field, format_args!("{kind} `{name}`: {error}"));
        }
    }
    // One finding says it all.
    if let Some((key, _)) = observed.iter().find(|(_, it)| it.has_outdated_provider && !it.paused) {
        let message = format_args!(
            "its provider does not say which spec it has applied, so nothing starts after a change \
             to a role or policy; ask the platform team to upgrade provider-aws to 0.58.0 or later"
        );
        findings.add(Check::OUTDATED_PROVIDER, format_args!("resources[{key}]"), message);
    }
}

/// Requires every resource of `kind` in the cluster, and reads the answer once there is one.
pub fn look_up(
    kind: Kind,
    requirements: &mut Requirements<'_>,
) -> Result<Option<Vec<Observation>>, wire::Error> {
    let api_version = providers::api_version(kind, AwsProvider::default());
    let Some(answer) = requirements.all(api_version, kind.name()) else {
        return Ok(None);
    };
    let mut found = Vec::new();
    for item in answer {
        // Someone else's malformed resource is not this claim's problem.
        found.extend(wire::sound(providers::observe(kind, &item.resource))?.ok().flatten());
    }
    Ok(Some(found))
}
