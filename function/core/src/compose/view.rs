//! A step's view of the composite.
//!
//! A blueprint takes its spec for the composite's `spec`, and all of status and every key for its own. So
//! on the way in the composite is narrowed to the step's part, and on the way out each path that the
//! blueprint names is put back in its real place.

use super::options::{Options, Source};
use crate::api::Finding;
use crate::blueprints::Outcome;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Names};
use crate::step::whole_key;
use crate::wire::Struct;

/// The fields under `spec` that are Crossplane's, and so stay where they are.
const MACHINERY: [&str; 2] = ["spec.claimRef", "spec.resourceRefs"];

/// Narrows `composite` to the step's own spec, status and references.
pub fn narrow<'a>(
    composite: &mut Composite<'a>,
    options: &Options,
    context: Struct<'a>,
    findings: &mut Findings,
) {
    if let Some(source) = &options.source {
        composite.spec = find_spec(source, composite, context, findings);
        composite.has_own_spec = false;
        // No job has checked this spec.
        composite.belongs_to_job = false;
    }
    let Some(name) = &options.name else { return };
    composite.belongs_to_job = false;
    // Every bucket of the pipeline would take this one name.
    composite.external_name = None;
    let names = Names::of(composite);
    composite.references.retain(|reference| names.resembles(reference.name));
    if composite.status.at(&[name.as_str()]).is_err() {
        refuse_status_field(name.as_str(), findings);
    }
    composite.status = composite.status.at_or_empty(&[name.as_str()]);
}

/// Stops the pipeline, since something else writes the status field of the step `name`.
pub fn refuse_status_field(name: &str, findings: &mut Findings) {
    let message = "is written by another step, and this one would overwrite it; give each step a \
                   `name` that nothing else in status has";
    findings.add_fatal(Check::KEY_CLASH, format_args!("status.{name}"), message);
}

fn find_spec<'a>(
    source: &Source,
    composite: &Composite<'a>,
    context: Struct<'a>,
    findings: &mut Findings,
) -> Option<Struct<'a>> {
    let key = source.context_key.as_deref();
    let path = key.into_iter().chain(source.path.iter().flat_map(|path| path.segments()));
    let root = if key.is_some() { context } else { composite.object };
    let fix = match key {
        Some(_) => "have an earlier step put it in the context",
        None => "set it",
    };
    match root.at(&path.collect::<Vec<_>>()) {
        Ok(Some(spec)) => return Some(spec),
        Ok(None) => {
            let message = format_args!(
                "is missing, so the step keeps what it has and starts nothing; {fix}, or remove \
                 the step to delete its resources"
            );
            findings.add(Check::MISSING_SPEC, source, message);
        }
        Err(mismatch) => findings.invalid(source, mismatch.problem),
    }
    None
}

/// Rewrites what a blueprint has said: its `outcome`, and the findings after the first `count`.
pub fn widen(
    composite: &Composite<'_>,
    options: &Options,
    outcome: &mut Outcome,
    (findings, count): (&mut Findings, usize),
) {
    let source = options.source.as_ref().map(ToString::to_string);
    let respell = |message: &mut String| {
        source.as_ref().inspect(|it| *message = message.replace("`spec.", &format!("`{it}.")));
    };
    findings.revise_since(count, |Finding { field, message, .. }| {
        respell(message);
        let of_spec = field.strip_prefix("spec").filter(|_| !MACHINERY.contains(&field.as_str()));
        let is_of_missing_spec = of_spec.is_some() && composite.spec.is_none();
        if let Some((source, rest)) = source.as_ref().zip(of_spec) {
            *field = format!("{source}{rest}");
        } else if let Some(rest) = field.strip_prefix("resources[") {
            *field = format!("resources[{}", whole_key(options.name(), rest));
        } else if let Some((name, rest)) = options.name().zip(field.strip_prefix("status")) {
            *field = format!("status.{name}{rest}");
        }
        !is_of_missing_spec
    });
    let conditions = outcome.conditions.iter_mut().map(|it| &mut it.message);
    let events = outcome.events.iter_mut().map(|it| &mut it.message);
    conditions.chain(events).chain(&mut outcome.awaited).for_each(respell);
    let grants = outcome.grants.iter_mut().filter_map(|grant| grant.field.as_mut());
    for (field, source) in grants.zip(source.iter().cycle()) {
        *field = field.strip_prefix("spec").map_or(field.clone(), |it| format!("{source}{it}"));
    }
}
