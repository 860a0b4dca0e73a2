//! The grants that follow from what a job runs, so that nobody has to declare them.

use super::command::{ARGUMENTS, Command, ENTRY_POINT};
use super::submission::OUTPUT_ANNOTATION;
use super::{JobClaim, Layout};
use crate::aws::{Grant, Mode, Release, S3Uri};
use crate::blueprints::access::{Coverage, EVENT_LOG, Grants, Mentions};
use crate::blueprints::destination::Destination;
use crate::checks::Findings;
use crate::plan::Node;
use crate::spark::{Argument, Parameters, Place, Use};

const SAMPLES: &str = "AWS's public samples read their input from their own bucket";

const OLD_LAYOUT_FIX: &str = "the old layout grants only the claim's own bucket and reading the \
                              entry point's, so make a new claim, which can have `access`";

/// All that the claim's job may use.
pub fn of_claim<'a>(
    job: JobClaim<'a>,
    command: &Command,
    output: Option<&Destination>,
    release: &Release,
    findings: &mut Findings,
) -> Grants<'a> {
    let JobClaim { claim, spec, layout, account, runs } = job;
    let is_flat = layout == Layout::Flat;
    let mut grants = Grants::new(claim, account);
    if let Some(output) = output {
        let reason = output.field.map_or("the job's own output bucket", |_| "the job's output");
        grants.add_destination(output, write, reason, findings);
    }
    if let Some(script) = &command.script {
        let (grant, reason) = for_entry_point(job, script);
        grants.add(grant, ENTRY_POINT, reason, findings);
    }

    let mut mentions = Mentions::default();
    let mut note = |field: &str, place: Place<'_>| {
        if !(is_flat && grant_place(&mut grants, field, place, findings)) {
            mentions.place(field, place);
        }
    };
    let arguments = Argument::of_job(&command.arguments);
    let arguments = || arguments.iter().zip(0..).map(|(it, n)| (format!("{ARGUMENTS}[{n}]"), it));
    for (field, argument) in arguments().filter(|(_, it)| !it.places.is_empty()) {
        argument.places.iter().for_each(|place| note(&field, *place));
    }
    for (field, property) in &command.properties {
        property.places().into_iter().for_each(|place| note(field, place));
    }
    arguments().for_each(|(field, it)| mentions.services(&field, it.name, it.value));
    command.effective().for_each(|(field, it)| mentions.services(field, &it.name, &it.value));

    let access = spec.access.as_ref().filter(|_| is_flat);
    access.inspect(|access| grants.declare(access, findings));
    if is_flat {
        grants.infer_writes(&mentions);
        if access.is_some_and(|access| !access.kms_key_arns.is_empty()) {
            runs.unended().for_each(|run| grants.infer_encryption(&services_of(run)));
        }
    }
    let only_fix = (!is_flat).then_some(OLD_LAYOUT_FIX);
    let release = Some(release);
    Coverage { grants: &grants, mentions: &mentions, access, output, release, only_fix }
        .check(findings);
    grants
}

fn for_entry_point(job: JobClaim<'_>, script: &S3Uri) -> (Grant, &'static str) {
    match Grant::fetch(script) {
        Grant::File(_) if job.layout == Layout::Nested => {
            (whole_bucket(script), "the entry point's bucket, as in the old layout")
        }
        Grant::File(_) if job.spec.access.is_none() && !job.claim.allowed.is_limited() => {
            (whole_bucket(script), "the entry point's bucket, since the claim has no `access`")
        }
        file @ Grant::File(_) => (file, "the entry point"),
        samples => (samples, SAMPLES),
    }
}

/// Grants a place that the job cannot start without. Returns whether there is no more to check.
fn grant_place(
    grants: &mut Grants<'_>,
    field: &str,
    place: Place<'_>,
    findings: &mut Findings,
) -> bool {
    match place.usage {
        Use::Fetched(what) => {
            let Some(uri) = findings.parse::<S3Uri>(field, place.uri()) else { return true };
            // Spark expands a pattern by listing its folder, which has to be declared.
            if !uri.key().contains(['*', '?']) {
                let reason = format!("{what} in `{}`", place.name);
                grants.add(Grant::fetch(&uri), field, &reason, findings);
                return true;
            }
        }
        Use::EventLog => {
            let Some(uri) = findings.parse(field, place.uri()) else { return true };
            grants.add(write(uri), field, EVENT_LOG, findings);
        }
        _ => {}
    }
    if let Some(uri) = place.uri().parse().ok().filter(|uri: &S3Uri| uri.sample_region().is_some())
    {
        grants.add(whole_bucket(&uri), field, SAMPLES, findings);
    }
    false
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
    grants.extend(run.annotation(OUTPUT_ANNOTATION).and_then(|it| it.parse().ok()).map(write));
    for property in Parameters::read(&job.parameters).properties {
        grants.extend(property.places().into_iter().filter_map(|place| match place.usage {
            Use::Fetched(_) => Some(Grant::fetch(&place.uri().parse().ok()?)),
            Use::EventLog | Use::Written(_) => place.uri().parse().ok().map(write),
            Use::Warehouse | Use::Output | Use::Unknown => None,
        }));
    }
    grants
}

/// The services that a submitted run's properties name. It goes on writing with their keys.
fn services_of(run: &Node) -> Mentions {
    let mut mentions = Mentions::default();
    let properties = Parameters::read(run.job_run().map_or("", |job| &job.parameters)).properties;
    properties.iter().for_each(|it| mentions.services("", &it.name, &it.value));
    mentions
}

fn write(folder: S3Uri) -> Grant {
    Grant::Folder(Mode::Write, folder)
}

fn whole_bucket(uri: &S3Uri) -> Grant {
    Grant::Folder(Mode::Read, uri.root())
}
