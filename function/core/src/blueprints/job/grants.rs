//! The grants that follow from what a job runs, so that nobody has to declare them.

use super::annotations;
use super::command::Command;
use super::identity::Identity;
use super::logs;
use super::overrides::JobOverrides;
use super::runs::{RUNS, Runs, Stage};
use super::spec::Job;
use crate::aws::{Grant, Mode, Release, S3Uri};
use crate::blueprints::shared::access::{Coverage, EVENT_LOG, Grants, Mentions};
use crate::blueprints::shared::destination::Destination;
use crate::checks::Findings;
use crate::plan::{ForcedAction, Node, Plan};
use crate::spark::{self, Argument, Clients, Place, Use};

const SAMPLES: &str = "AWS's public samples read their input from their own bucket";

/// All that the job may use. Whatever it names and is not granted gets a warning.
pub fn of_job<'a>(
    job: &Job<'a>,
    identity: &dyn Identity,
    command: &Command,
    output: Option<&Destination>,
    release: &Release,
    findings: &mut Findings,
) -> Grants<'a> {
    let Job { claim, account, access, ref application, .. } = *job;
    let mut grants = Grants::new(claim, account);
    if let Some(output) = output {
        let reason = output.field.map_or("the job's own output bucket", |_| "the job's output");
        grants.add_destination(output, write, reason, findings);
    }
    if let Some(script) = &command.script {
        let (grant, reason) = match (Grant::fetch(script), identity.why_reads_bucket(job)) {
            (Grant::File(_), Some(reason)) => (whole_bucket(script), reason),
            (file @ Grant::File(_), None) => (file, "the entry point"),
            (samples, _) => (samples, SAMPLES),
        };
        grants.add(grant, application.entry_point.path, reason, findings);
    }

    let JobOverrides { others, monitoring, .. } = &command.overrides;
    let fix_without_access = identity.fixed_grants();
    logs::grant(&mut grants, claim, monitoring, fix_without_access, findings);

    // What Spark is told wins over what the other classifications say.
    let properties = || others.iter().chain(command.effective());
    let mut clients = Clients::of(Some(release));
    properties().for_each(|(_, property)| clients.set(&property.name, &property.value));
    let arguments = Argument::of_job(&command.arguments).into_iter().enumerate();
    let field = |index| format!("{}[{index}]", application.arguments.path);
    let arguments: Vec<_> = arguments.map(|(index, argument)| (field(index), argument)).collect();

    let (clients, mut mentions) = (&clients, Mentions::default());
    for (field, argument) in &arguments {
        mentions.services(field, argument.name, argument.value, clients);
        argument.places.iter().for_each(|place| mentions.place(field, *place, clients));
    }
    properties().for_each(|(field, property)| mentions.property(field, property, clients));

    if fix_without_access.is_none() {
        let in_arguments = arguments.iter().map(|(field, it)| (field, it.places.clone()));
        let in_properties = command.properties.iter().map(|(field, it)| (field, it.places()));
        for (field, places) in in_arguments.chain(in_properties) {
            places.into_iter().for_each(|place| grant_place(&mut grants, field, place, findings));
        }
        access.inspect(|access| grants.declare(access, findings));
        grants.infer_writes(&mentions);
    }
    let release = Some(release);
    Coverage {
        grants: &grants,
        mentions: &mentions,
        clients,
        access,
        output,
        release,
        fix_without_access,
    }
    .check(findings);
    grants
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
/// now. The caller keeps those that the role already has, and adds none.
pub fn in_use(plan: &mut Plan, job: &Job<'_>, runs: &Runs<'_>) -> Vec<Grant> {
    let mut grants = Vec::new();
    for (number, stage, seen) in runs.unended() {
        grants.extend(of_run(&seen.node));
        let script = seen.node.job_run().and_then(|run| run.entry_point.parse::<S3Uri>().ok());
        let Some(script) = script.filter(|_| stage != Stage::Refused) else { continue };
        match seen.node.annotation(annotations::READS_BUCKET) {
            Some("false") => {}
            // An earlier release wrote no such annotation. If the claim declares the bucket, the run
            // has it for that reason, and loses it when the claim stops declaring it.
            None if declares(job, &script.root()) => {
                plan.force(
                    &RUNS.key(number),
                    ForcedAction::Annotate(annotations::READS_BUCKET, false.to_string()),
                );
            }
            _ => grants.push(whole_bucket(&script)),
        }
    }
    grants
}

fn declares(job: &Job<'_>, place: &S3Uri) -> bool {
    let mut declared = job.access.iter().flat_map(|it| it.read.iter().chain(&it.write));
    declared.any(|uri| uri.trim().parse().as_ref() == Ok(place))
}

/// The grants for what a run names.
fn of_run(run: &Node) -> Vec<Grant> {
    let Some(job) = run.job_run() else {
        return Vec::new();
    };
    let mut grants = Vec::from_iter(job.entry_point.parse().ok().as_ref().map(Grant::fetch));
    grants.extend(run.annotation(annotations::OUTPUT).and_then(|it| it.parse().ok()).map(write));
    let JobOverrides { defaults, monitoring, .. } = JobOverrides::of_run(&job.overrides);
    grants.extend(logs::needs(&monitoring).map(|(grant, ..)| grant));
    let defaults = defaults.into_iter().map(|(_, property)| property);
    for property in defaults.chain(spark::properties_in(&job.parameters)) {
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
