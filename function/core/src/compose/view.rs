//! A step's view of the composite.
//!
//! A blueprint takes its spec for the composite's `spec`, and all of status and every key for its own. So
//! on the way in the composite is narrowed to the step's part, and on the way out each path that the
//! blueprint names is put back in its real place.

use super::options::Options;
use crate::api::Finding;
use crate::blueprints::Outcome;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Names};
use crate::step::{Source, whole_key};
use crate::wire::Struct;

/// Narrows `composite` to the step's own spec, status and references.
pub fn narrow<'a>(
    mut composite: Composite<'a>,
    options: &Options,
    context: Struct<'a>,
    findings: &mut Findings,
) -> Composite<'a> {
    if let Some(source) = &options.source {
        composite.spec = find_spec(source, &composite, context, findings);
        composite.has_own_spec = false;
        // No job has checked this spec.
        composite.belongs_to_job = false;
    }
    let Some(name) = &options.name else { return composite };
    composite.step = Some(name.clone());
    composite.belongs_to_job = false;
    // Every bucket of the pipeline would take this one name.
    composite.external_name = None;
    let names = Names::of(&composite);
    composite.references.retain(|reference| names.resembles(reference.name));
    composite.status = composite.status.at_or_empty(&[name.as_str()]);
    composite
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

/// Runs a blueprint's `plan`, and rewrites the paths in what it says.
pub fn widened(
    composite: &Composite<'_>,
    options: &Options,
    findings: &mut Findings,
    plan: impl FnOnce(&mut Findings) -> Outcome,
) -> Outcome {
    let count = findings.count();
    let mut outcome = plan(findings);
    let source = options.source.as_ref().map(ToString::to_string);
    let source = source.as_deref();
    findings.revise_since(count, |Finding { field, message, check, .. }| {
        // It is about `spec.resourceRefs`, which is Crossplane's and stays where it is.
        if check == Check::RESTORE_INCOMPLETE.name {
            return true;
        }
        // Whatever is said of a missing spec is said of its defaults.
        let is_of_missing_spec = within_spec(field).is_some() && composite.spec.is_none();
        source.inspect(|source| respell(message, source));
        if let Some((source, rest)) = source.zip(within_spec(field)) {
            *field = [source, rest].concat();
        } else if let Some(rest) = field.strip_prefix("resources[") {
            *field = format!("resources[{}", whole_key(options.name(), rest));
        } else if let Some((name, rest)) = options.name().zip(field.strip_prefix("status")) {
            *field = format!("status.{name}{rest}");
        }
        !is_of_missing_spec
    });
    if let Some(source) = source {
        let conditions = outcome.conditions.iter_mut().map(|it| &mut it.message);
        let events = outcome.events.iter_mut().map(|it| &mut it.message);
        conditions.chain(events).chain(&mut outcome.awaited).for_each(|it| respell(it, source));
        for field in outcome.grants.iter_mut().filter_map(|grant| grant.field.as_mut()) {
            *field = within_spec(field).map_or(field.clone(), |rest| [source, rest].concat());
        }
    }
    outcome
}

/// What follows `spec` in a path that begins with it.
fn within_spec(path: &str) -> Option<&str> {
    path.strip_prefix("spec").filter(|it| it.is_empty() || it.starts_with('.'))
}

/// Rewrites each such path that `message` has in backticks.
fn respell(message: &mut String, source: &str) {
    let pieces = message.split('`').map(|piece| match within_spec(piece) {
        Some(rest) if !rest.is_empty() => [source, rest].concat(),
        _ => piece.to_owned(),
    });
    *message = pieces.collect::<Vec<_>>().join("`");
}
