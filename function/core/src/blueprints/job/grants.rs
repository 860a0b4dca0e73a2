//! The grants that follow from what a job runs, so that nobody has to declare them.

use super::command::Command;
use super::identity::{Identity, Rights};
use super::logs;
use super::overrides::JobOverrides;
use super::spec::Job;
use crate::api::Access;
use crate::aws::{Account, Grant, Mode, Release, S3Uri};
use crate::blueprints::shared::access::{Coverage, EVENT_LOG, Grants, Mentions};
use crate::blueprints::shared::claim::Claim;
use crate::blueprints::shared::destination::Destination;
use crate::checks::Findings;
use crate::settings::Allowed;
use crate::spark::{Argument, Clients, Monitoring, Place, Property, Use};

const SAMPLES: &str = "AWS's public samples read their input from their own bucket";

/// All that the job may use. Whatever it names and is not granted gets a warning.
pub fn of_job<'a>(
    job: &Job<'a>,
    allowed: &'a Allowed<'a>,
    identity: &dyn Identity,
    command: &Command,
    output: Option<&Destination>,
    release: &Release,
    findings: &mut Findings,
) -> Grants<'a> {
    let Job { claim, role, access, ref application, .. } = *job;
    let mut grants = Grants::new(allowed, role.account);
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
    let fixed = if let Rights::Fixed(fix) = identity.rights() { Some(fix) } else { None };
    logs::grant(&mut grants, claim, monitoring, fixed, findings);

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
    for entry @ (field, property) in properties() {
        match application.platform_conf.iter().any(|(platforms, _)| platforms == field) {
            true => mention_default(&mut mentions, entry, clients),
            false => mentions.property(field, property, clients),
        }
    }

    if fixed.is_none() {
        let in_arguments = arguments.iter().map(|(field, it)| (field, it.places.clone()));
        let in_properties = command.properties.iter().map(|(field, it)| (field, it.places()));
        for (field, places) in in_arguments.chain(in_properties) {
            places.into_iter().for_each(|place| grant_place(&mut grants, field, place, findings));
        }
        access.inspect(|access| grants.declare(access, findings));
        grants.infer_writes(&mentions);
    }

    let (mentions, release) = (&mentions, Some(release));
    let coverage = Coverage {
        grants: &grants,
        mentions,
        clients,
        access,
        output,
        release,
        fix_without_access: fixed,
    };
    match identity.rights() {
        Rights::Derived | Rights::Fixed(_) => coverage.check(findings),
        Rights::Declared { name, access, logs } => {
            // The SparkRole's own claim reports what is wrong with it.
            let unreported = &mut Findings::default();
            let mut declared =
                declared_grants(claim, allowed, role.account, access, logs, unreported);
            declared.meet(&grants, name, findings);
            let fix_without_access = Some("add it to `access` of the job's SparkRole");
            Coverage { grants: &declared, access, fix_without_access, ..coverage }.check(findings);
        }
        Rights::Unknown => {}
    }
    grants
}

/// The grants of a role whose jobs are not known: its `access`, its `logs`, and what the platform's
/// Spark properties have every SparkJob use.
pub fn declared_grants<'a>(
    claim: &Claim<'_>,
    allowed: &'a Allowed<'a>,
    account: Option<&'a Account>,
    access: Option<&Access>,
    logs: &Monitoring,
    findings: &mut Findings,
) -> Grants<'a> {
    let (mut grants, mut mentions) = (Grants::new(allowed, account), Mentions::default());
    logs::grant(&mut grants, claim, logs, None, findings);
    let namespace = claim.namespace(findings).map_or("", |it| it.as_str());
    for entry @ (field, property) in &claim.settings.job_defaults.spark_conf(namespace) {
        mention_default(&mut mentions, entry, &Clients::of(None));
        property
            .places()
            .into_iter()
            .for_each(|place| grant_place(&mut grants, field, place, findings));
    }
    access.inspect(|access| grants.declare(access, findings));
    grants.infer_writes(&mentions);
    grants
}

/// Notes what one of the platform's properties has Spark write. That it names a catalog or a warehouse
/// does not show that this job uses one.
fn mention_default(
    mentions: &mut Mentions,
    (field, property): &(String, Property),
    clients: &Clients<'_>,
) {
    let written = property.places().into_iter().filter(|place| place.always_written().is_some());
    written.for_each(|place| mentions.place(field, place, clients));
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

pub fn write(folder: S3Uri) -> Grant {
    Grant::Folder(Mode::Write, folder)
}

pub fn whole_bucket(uri: &S3Uri) -> Grant {
    Grant::Folder(Mode::Read, uri.root())
}
