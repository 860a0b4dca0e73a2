//! The grants that follow from what a job runs, so that nobody has to declare them.

use super::command::{ARGUMENTS, Command, ENTRY_POINT};
use super::output::Output;
use super::submission::OUTPUT_ANNOTATION;
use super::{JobClaim, Layout};
use crate::aws::{Grant, Mode, S3Uri};
use crate::blueprints::access::{Grants, MAX_GRANTS};
use crate::checks::{Check, Findings};
use crate::plan::Node;
use crate::spark::{Parameters, Use};
use crate::text::shown;

const SAMPLES: &str = "AWS's public samples read their input from their own bucket";

/// All that the claim's job may use.
pub fn of_claim<'a>(
    job: JobClaim<'a>,
    command: &Command,
    output: Option<&Output>,
    findings: &mut Findings,
) -> Grants<'a> {
    let JobClaim { claim, spec, layout, .. } = job;
    let is_flat = layout == Layout::Flat;
    let mut grants = Grants::new(claim);
    match output {
        Some(Output { place, is_own: true, .. }) => {
            grants.add_own_bucket(place.clone(), "the job's own output bucket");
        }
        Some(Output { place, .. }) => {
            let grant = Grant::Folder(Mode::Write, place.clone());
            grants.add(grant, "spec.outputUri", "the job's output", findings);
        }
        None => {}
    }
    if let Some(script) = &command.script {
        let (grant, reason) = match fetch(script) {
            Grant::File(_) if !is_flat => {
                (whole_bucket(script), "the entry point's bucket, as in the old layout")
            }
            Grant::File(_) if spec.access.is_none() && !claim.allowed.is_limited() => {
                (whole_bucket(script), "the entry point's bucket, since the claim has no `access`")
            }
            file @ Grant::File(_) => (file, "the entry point"),
            samples => (samples, SAMPLES),
        };
        grants.add(grant, ENTRY_POINT, reason, findings);
    }

    let mut mentioned = mentions(command);
    for (field, property) in &command.properties {
        for (usage, text) in property.s3_uris() {
            let name = &property.name;
            match if is_flat { usage } else { Use::Unknown } {
                Use::Fetches(what) => {
                    let Some(uri) = findings.parse::<S3Uri>(field, text) else { continue };
                    // Spark expands a pattern by listing its folder, which has to be declared.
                    if uri.key().contains(['*', '?']) {
                        mentioned.push((field.clone(), uri));
                    } else {
                        grants.add(fetch(&uri), field, &format!("{what} in `{name}`"), findings);
                    }
                }
                Use::Logs => {
                    let Some(uri) = findings.parse(field, text) else { continue };
                    grants.add(
                        Grant::Folder(Mode::Write, uri),
                        field,
                        "Spark's event log",
                        findings,
                    );
                }
                Use::Unknown => mentioned.extend(text.parse().ok().map(|uri| (field.clone(), uri))),
            }
        }
    }
    mentioned.truncate(MAX_GRANTS);
    for (field, uri) in mentioned.iter().filter(|(_, uri)| is_flat && uri.sample_region().is_some())
    {
        grants.add(whole_bucket(uri), field, SAMPLES, findings);
    }
    if let Some(access) = spec.access.as_ref().filter(|_| is_flat) {
        grants.declare(access, findings);
    }

    // An existing policy may grant anything, so with one there is no telling.
    let fix = match layout {
        Layout::Flat => "add it, or its folder, to `spec.access.read` or `spec.access.write`",
        Layout::Nested => {
            "move it to the entry point's bucket, or make a new claim, which can have `access`"
        }
    };
    let checkable = grants.policies().next().is_none();
    for (field, uri) in mentioned.iter().filter(|(_, uri)| checkable && !grants.cover(uri)) {
        let message = format!("no grant covers {}; {fix}", shown(&uri.to_string()));
        findings.add(Check::UNGRANTED_ARGUMENT, field, message);
    }
    grants
}

/// The grants that a submitted run may be relying on for its own files and output, whatever the
/// claim says now. Only those that the role has are kept: none is given anew.
pub fn of_run(run: &Node) -> Vec<Grant> {
    let Some(job) = run.job_run() else {
        return Vec::new();
    };
    let mut grants = Vec::new();
    if let Ok(script) = job.entry_point.parse() {
        grants.extend([fetch(&script), whole_bucket(&script)]);
    }
    let output = run.annotation(OUTPUT_ANNOTATION).and_then(|place| place.parse().ok());
    grants.extend(output.map(|place| Grant::Folder(Mode::Write, place)));
    for property in Parameters::read(&job.parameters).properties {
        grants.extend(property.s3_uris().filter_map(|(usage, text)| match usage {
            Use::Fetches(_) => Some(fetch(&text.parse().ok()?)),
            Use::Logs => Some(Grant::Folder(Mode::Write, text.parse().ok()?)),
            Use::Unknown => None,
        }));
    }
    grants
}

fn fetch(file: &S3Uri) -> Grant {
    match file.sample_region() {
        Some(_) => whole_bucket(file),
        None => Grant::File(file.clone()),
    }
}

fn whole_bucket(uri: &S3Uri) -> Grant {
    Grant::Folder(Mode::Read, uri.root())
}

/// The S3 URIs among the arguments: alone, after `--flag=`, or several in one string.
fn mentions(command: &Command) -> Vec<(String, S3Uri)> {
    let mut found = Vec::new();
    for (index, argument) in command.arguments.iter().enumerate() {
        for word in argument.split([' ', '\t', '\n', ',', '"', '\'']) {
            let after_flag = || word.split_once('=')?.1.parse().ok();
            let uri = word.parse().ok().or_else(after_flag);
            found.extend(uri.map(|uri| (format!("{ARGUMENTS}[{index}]"), uri)));
        }
    }
    found
}
