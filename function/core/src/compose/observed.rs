//! Sorting the observed resources into ours and other steps'.

use std::collections::BTreeMap;

use super::deleting::Deletions;
use super::input::PipelineStep;
use super::requirements::Requirements;
use crate::api::Compose;
use crate::blueprints::{self, Blueprint, ForeignResource};
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Observation, Observations, PAUSED};
use crate::providers;
use crate::wire::proto::{Resource, State};
use crate::wire::{Mismatch, Reader, Struct};

/// Whether `key` is one under which a step with this `compose` keeps a resource of its own.
pub fn is_own_key(compose: Compose, key: &str) -> bool {
    kind_at(blueprints::blueprint(compose), key).is_some()
}

fn kind_at(blueprint: &dyn Blueprint, key: &str) -> Option<Kind> {
    providers::kind_at(key, |key| blueprint.kind_at(key))
}

/// Reads the resources under the blueprint's keys, and names the rest. `earlier` is what earlier
/// steps desire.
///
/// A resource of ours that cannot be read cannot be emitted again either. It gets a fatal finding,
/// since Crossplane would delete it after any other response.
pub fn read<'a>(
    blueprint: &dyn Blueprint,
    observed: &'a State,
    deletions: &Deletions<'_>,
    earlier: &BTreeMap<String, Resource>,
    reader: &'a Reader,
    findings: &mut Findings,
) -> (Observations, Vec<ForeignResource<'a>>) {
    for key in earlier.keys().filter(|key| kind_at(blueprint, key).is_some()) {
        let message = "is a key of this step's, and an earlier step uses it; rename it there";
        findings.add_fatal(Check::KEY_CLASH, format_args!("resources[{key}]"), message);
    }
    let (mut ours, mut foreign_resources) = (Observations::new(), Vec::new());
    for (key, Resource { resource, .. }) in &observed.resources {
        let (object, kind) = (reader.object(resource), kind_at(blueprint, key));
        let mismatch = match kind.map(|kind| providers::observe(kind, object)) {
            Some(Ok(Some(seen))) => {
                ours.insert(key.clone(), seen);
                continue;
            }
            Some(Err(mismatch)) => Some(mismatch),
            Some(Ok(None)) | None => None,
        };
        let (foreign, field) = (identify(object), format!("resources[{key}]"));
        let conflicts =
            || blueprint.conflicting_keys().contains(&key.as_str()) && !earlier.contains_key(key);
        if let Some(Mismatch { field, problem }) = mismatch.map(|it| it.within(&field)) {
            findings.add_fatal(Check::INVALID_FIELD, field, problem);
        } else if kind.is_some() || conflicts() {
            let message = format_args!(
                "is a `{}` that another Composition made, and this one would delete it; \
                 return to that Composition, or make a new claim",
                foreign.kind
            );
            findings.add_fatal(Check::KEY_CLASH, field, message);
        }
        foreign_resources.push(foreign);
    }
    for (key, object) in &deletions.dropped {
        let Some(kind) = kind_at(blueprint, key) else { continue };
        // A cache may not show the deletion yet.
        let dropped =
            |seen| Observation { is_unreferenced: true, deleting: true, ready: false, ..seen };
        let seen = providers::observe(kind, *object).ok().flatten().map(dropped);
        ours.extend(seen.map(|seen| (key.clone(), seen)));
    }
    report_providers(&ours, findings);
    (ours, foreign_resources)
}

fn identify(object: Struct<'_>) -> ForeignResource<'_> {
    let text = |path| object.get(path).unwrap_or_default();
    ForeignResource { kind: text(&["kind"]), name: text(&["metadata", "name"]) }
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
    // Every resource of that provider would get the same finding, so only the first does.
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
    step: &PipelineStep,
    requirements: &mut Requirements<'_>,
) -> Option<Vec<Observation>> {
    let api = step.selection(&Observations::new()).api_for_new(kind);
    let answer = requirements.all(api.api_version, kind.name())?.into_iter();
    // Someone else's malformed resource is not this claim's problem.
    Some(answer.filter_map(|object| providers::observe(kind, object).ok().flatten()).collect())
}
