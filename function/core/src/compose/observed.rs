//! Sorting the observed resources into ours and other steps'.

use std::collections::BTreeMap;

use super::composed::Composed;
use super::deleting::Deletions;
use super::ownership::Keys;
use crate::blueprints::ForeignResource;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Observation, Observations, PAUSED, Plan};
use crate::providers;
use crate::step::whole_key;
use crate::wire::Mismatch;
use crate::wire::proto::Resource;

const TAKEN: &str = "is a key of this step's, and another step uses it; rename it there, or give \
                     this step a `name` of its own";

/// The composed resources, as one step sees them.
pub struct Sorted<'a> {
    /// By the keys that the blueprint has for them.
    pub ours: Observations,
    pub foreign: Vec<ForeignResource<'a>>,
    /// The keys that the step could use, and that another step does.
    taken: Vec<String>,
}

impl<'a> Sorted<'a> {
    /// Reads the step's own resources, and names the rest. `earlier` is what earlier steps desire.
    ///
    /// A resource of ours that cannot be read cannot be emitted again either. It gets a fatal finding,
    /// since Crossplane would delete it after any other response.
    pub fn read(
        keys: &Keys<'_>,
        composite: &Composite<'_>,
        existing: Composed<'a>,
        earlier: &BTreeMap<String, Resource>,
        findings: &mut Findings,
    ) -> Self {
        refuse_mixed_steps(keys, composite, existing, earlier, findings);
        let mut sorted = Self { ours: Observations::new(), foreign: vec![], taken: vec![] };
        for (key, object) in existing.iter() {
            let field = format_args!("resources[{key}]");
            let text = |path| object.get(path).unwrap_or_default();
            let foreign = || ForeignResource {
                key,
                kind: text(&["kind"]),
                name: text(&["metadata", "name"]),
                object,
            };
            let is_of_other_composition = match keys.parse(key) {
                Some((own, kind)) if keys.made(own, object) => {
                    match providers::observe(kind, object, composite) {
                        Ok(Some(seen)) => {
                            sorted.ours.insert(own.to_owned(), seen);
                            continue;
                        }
                        Ok(None) => true,
                        Err(mismatch) => {
                            let Mismatch { field, problem } = mismatch.within(&field.to_string());
                            findings.add_fatal(Check::INVALID_FIELD, field, problem);
                            false
                        }
                    }
                }
                Some((own, kind)) if keys.reserves(own) && foreign().kind != kind.name() => true,
                Some((own, _)) => {
                    sorted.note_taken(keys, own, findings);
                    false
                }
                None => keys.conflicts_with(key),
            };
            if is_of_other_composition && !earlier.contains_key(key) {
                let message = format_args!(
                    "is a `{}` that another Composition or `compose` made, and this step would delete \
                     it; return to that one, or make a new claim; if a later step makes it, give it \
                     another key",
                    foreign().kind
                );
                findings.add_fatal(Check::KEY_CLASH, field, message);
            }
            sorted.foreign.push(foreign());
        }
        for (own, _) in earlier.keys().filter_map(|key| keys.parse(key)) {
            sorted.note_taken(keys, own, findings);
        }
        sorted
    }

    /// Takes note that another step uses one of this step's keys.
    fn note_taken(&mut self, keys: &Keys<'_>, key: &str, findings: &mut Findings) {
        match keys.reserves(key) || self.ours.contains_key(key) {
            true => refuse_key(&whole_key(keys.step, key), findings),
            false => self.taken.push(key.to_owned()),
        }
    }

    /// Adds the resources that Crossplane has forgotten and that still exist.
    pub fn add_dropped(
        &mut self,
        keys: &Keys<'_>,
        composite: &Composite<'_>,
        deletions: &Deletions<'_>,
    ) {
        for (key, object) in &deletions.dropped {
            let Some((own, kind)) = keys.parse(key) else { continue };
            // A cache may not show the deletion yet.
            let dropped =
                |seen| Observation { is_unreferenced: true, deleting: true, ready: false, ..seen };
            let seen = providers::observe(kind, *object, composite).ok().flatten().map(dropped);
            self.ours.extend(seen.map(|seen| (own.to_owned(), seen)));
        }
    }

    /// Stops the pipeline if `plan` needs a key that another step uses.
    pub fn refuse_taken_keys(&self, plan: &Plan, findings: &mut Findings) {
        let taken = self.taken.iter().filter(|key| plan.wanted.contains_key(*key));
        taken.for_each(|key| refuse_key(key, findings));
    }
}

fn refuse_key(key: &str, findings: &mut Findings) {
    findings.add_fatal(Check::KEY_CLASH, format_args!("resources[{key}]"), TAKEN);
}

/// Named and unnamed steps do not mix, since neither could tell the other from its own former self.
fn refuse_mixed_steps(
    keys: &Keys<'_>,
    composite: &Composite<'_>,
    existing: Composed<'_>,
    earlier: &BTreeMap<String, Resource>,
    findings: &mut Findings,
) {
    let desired = Composed { resources: earlier, ..existing };
    let found = existing.iter().chain(desired.iter()).find(|(key, object)| {
        keys.differs_in_being_named(key, *object, composite, earlier.contains_key(*key))
    });
    let Some((key, _)) = found else { return };
    let (theirs, ours) = if keys.step.is_some() { ("no", "one") } else { ("a", "none") };
    let message = format_args!(
        "is of a step with {theirs} `name`, and this step has {ours}; a step cannot gain or lose its \
         name, so undo that edit, or name every step and make a new composite"
    );
    findings.add_fatal(Check::KEY_CLASH, format_args!("resources[{key}]"), message);
}

/// Reports what keeps providers from acting.
pub fn report_providers(observed: &Observations, findings: &mut Findings) {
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
