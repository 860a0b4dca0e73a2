//! The grants that follow from what a job runs, so that nobody has to declare them.

use super::command::{ARGUMENTS, Command, ENTRY_POINT};
use super::submission::OUTPUT_ANNOTATION;
use super::{JobClaim, Layout};
use crate::aws::{Grant, Mode, S3Uri};
use crate::blueprints::access::{DECLARE_IT, Grants, MAX_GRANTS};
use crate::blueprints::destination::Destination;
use crate::checks::Findings;
use crate::plan::Node;
use crate::spark::{Parameters, Use};

const SAMPLES: &str = "AWS's public samples read their input from their own bucket";

/// All that the claim's job may use.
pub fn of_claim<'a>(
    job: JobClaim<'a>,
    command: &Command,
    output: Option<&Destination>,
    findings: &mut Findings,
) -> Grants<'a> {
    let JobClaim { claim, spec, layout, .. } = job;
    let is_flat = layout == Layout::Flat;
    let mut grants = Grants::new(claim);
    if let Some(output) = output {
        let reason = output.field.map_or("the job's own output bucket", |_| "the job's output");
        grants.add_destination(output, reason, findings);
    }
    if let Some(script) = &command.script {
        let (grant, reason) = match Grant::fetch(script) {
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

    let mut mentioned = Vec::new();
    for (index, argument) in command.arguments.iter().enumerate() {
        mentioned.extend(S3Uri::all_in(argument).map(|uri| (format!("{ARGUMENTS}[{index}]"), uri)));
    }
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
                        grants.add(
                            Grant::fetch(&uri),
                            field,
                            &format!("{what} in `{name}`"),
                            findings,
                        );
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

    let fix = match layout {
        Layout::Flat => DECLARE_IT,
        Layout::Nested => {
            "move it to the entry point's bucket, or make a new claim, which can have `access`"
        }
    };
    grants.check_cover(&mentioned, fix, findings);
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
        grants.extend([Grant::fetch(&script), whole_bucket(&script)]);
    }
    let output = run.annotation(OUTPUT_ANNOTATION).and_then(|place| place.parse().ok());
    grants.extend(output.map(|place| Grant::Folder(Mode::Write, place)));
    for property in Parameters::read(&job.parameters).properties {
        grants.extend(property.s3_uris().filter_map(|(usage, text)| match usage {
            Use::Fetches(_) => Some(Grant::fetch(&text.parse().ok()?)),
            Use::Logs => Some(Grant::Folder(Mode::Write, text.parse().ok()?)),
            Use::Unknown => None,
        }));
    }
    grants
}

fn whole_bucket(uri: &S3Uri) -> Grant {
    Grant::Folder(Mode::Read, uri.root())
}
