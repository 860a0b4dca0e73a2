//! The grants that follow from what a job runs, so that nobody has to declare them.

use super::command::{ARGUMENTS, Command, ENTRY_POINT};
use super::runs::Life;
use super::submission::{OUTPUT_ANNOTATION, READS_BUCKET_ANNOTATION};
use super::{JobClaim, Layout, RUNS};
use crate::aws::{Grant, Mode, Release, S3Uri};
use crate::blueprints::access::{Coverage, EVENT_LOG, Grants, Mentions};
use crate::blueprints::destination::Destination;
use crate::checks::Findings;
use crate::plan::{Duty, Node, Plan};
use crate::spark::{self, Argument, Clients, Place, Use};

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
    let JobClaim { claim, spec, layout, account, .. } = job;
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

    let mut clients = Clients::of(Some(release));
    command.effective().for_each(|(_, property)| clients.set(&property.name, &property.value));

    let (clients, mut mentions) = (&clients, Mentions::default());
    for (index, argument) in Argument::of_job(&command.arguments).into_iter().enumerate() {
        let field = format!("{ARGUMENTS}[{index}]");
        mentions.services(&field, argument.name, argument.value, clients);
        for place in argument.places {
            mentions.place(&field, place, clients);
            if is_flat {
                grant_place(&mut grants, &field, place, findings);
            }
        }
    }
    for (field, property) in command.properties.iter().filter(|_| is_flat) {
        property.places().into_iter().for_each(|it| grant_place(&mut grants, field, it, findings));
    }
    command.effective().for_each(|(field, property)| mentions.property(field, property, clients));

    let access = spec.access.as_ref().filter(|_| is_flat);
    access.inspect(|access| grants.declare(access, findings));
    if is_flat {
        grants.infer_writes(&mentions);
    }
    let only_fix = (!is_flat).then_some(OLD_LAYOUT_FIX);
    let release = Some(release);
    Coverage { grants: &grants, mentions: &mentions, clients, access, output, release, only_fix }
        .check(findings);
    grants
}

/// Whether a new run is given its entry point's whole bucket without asking.
pub fn reads_bucket(job: JobClaim<'_>) -> bool {
    job.spec.access.is_none() && !job.claim.allowed.is_limited()
}

fn for_entry_point(job: JobClaim<'_>, script: &S3Uri) -> (Grant, &'static str) {
    match Grant::fetch(script) {
        Grant::File(_) if job.layout == Layout::Nested => {
            (whole_bucket(script), "the entry point's bucket, as in the old layout")
        }
        Grant::File(_) if reads_bucket(job) => {
            (whole_bucket(script), "the entry point's bucket, since the claim has no `access`")
        }
        file @ Grant::File(_) => (file, "the entry point"),
        samples => (samples, SAMPLES),
    }
}

/// Grants a place if the job cannot start without it, or if it is among AWS's samples.
fn grant_place(grants: &mut Grants<'_>, field: &str, place: Place<'_>, findings: &mut Findings) {
    let uri: Option<S3Uri> = match place.usage {
        Use::Fetched(_) | Use::EventLog => findings.parse(field, place.uri()),
        _ => place.uri().parse().ok(),
    };
    let Some(uri) = uri else { return };
    match place.usage {
        // Spark expands a pattern by listing its folder, which has to be declared.
        Use::Fetched(what) if !uri.key().contains(['*', '?']) => {
            let reason = format!("{what} in `{}`", place.name);
            grants.add(Grant::fetch(&uri), field, &reason, findings);
        }
        Use::EventLog => grants.add(write(uri), field, EVENT_LOG, findings),
        _ if uri.sample_region().is_some() => {
            grants.add(whole_bucket(&uri), field, SAMPLES, findings);
        }
        _ => {}
    }
}

/// The grants that runs may be relying on for their own files and output, whatever the claim says
/// now. Only those that the role has are kept: none is given anew.
pub fn in_use(plan: &mut Plan, job: JobClaim<'_>) -> impl Iterator<Item = Grant> {
    let mut grants = Vec::new();
    for (number, life, seen) in job.runs.unended() {
        grants.extend(of_run(&seen.node));
        let script = seen.node.job_run().and_then(|run| run.entry_point.parse::<S3Uri>().ok());
        let Some(script) = script.filter(|_| life != Life::Refused) else { continue };
        match seen.node.annotation(READS_BUCKET_ANNOTATION) {
            Some("false") => {}
            // Not every release has said so. A bucket that is declared was not given unasked.
            None if declares(job, &script.root()) => {
                plan.duty(
                    &RUNS.key(number),
                    Duty::Annotate(READS_BUCKET_ANNOTATION, false.to_string()),
                );
            }
            _ => grants.push(whole_bucket(&script)),
        }
    }
    grants.into_iter()
}

fn declares(job: JobClaim<'_>, place: &S3Uri) -> bool {
    let mut declared = job.spec.access.iter().flat_map(|it| it.read.iter().chain(&it.write));
    declared.any(|uri| uri.trim().parse().as_ref() == Ok(place))
}

/// The grants for what a run names.
fn of_run(run: &Node) -> Vec<Grant> {
    let Some(job) = run.job_run() else {
        return Vec::new();
    };
    let mut grants = Vec::from_iter(job.entry_point.parse().ok().as_ref().map(Grant::fetch));
    grants.extend(run.annotation(OUTPUT_ANNOTATION).and_then(|it| it.parse().ok()).map(write));
    for property in spark::properties_in(&job.parameters) {
        grants.extend(property.places().into_iter().filter_map(|place| match place.usage {
            Use::Fetched(_) => Some(Grant::fetch(&place.uri().parse().ok()?)),
            _ => place.always_written().map(write),
        }));
    }
    grants
}

fn write(folder: S3Uri) -> Grant {
    Grant::Folder(Mode::Write, folder)
}

fn whole_bucket(uri: &S3Uri) -> Grant {
    Grant::Folder(Mode::Read, uri.root())
}
