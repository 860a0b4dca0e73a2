//! `compose: Cluster`: an EMR cluster on EC2, with its roles, log bucket and steps.
//!
//! No provider has such a cluster, so each launch is one CloudFormation stack, and each step another.
//! provider-emr only reports on them.

mod ascii;
mod causes;
mod command;
mod configurations;
mod edits;
mod events;
mod grants;
mod instances;
mod launches;
mod limits;
mod network;
mod programs;
mod properties;
mod roles;
mod running;
mod screen;
mod security;
mod spent;
mod status;
mod steps;
mod strategies;
mod template;
mod volumes;
mod watched;
mod watches;

use super::outcome::fields;
use super::shared::claim::{Claim, ignore_name};
use super::shared::destination::Destination;
use super::shared::ledger::{RequestedRun, keep_unknown_fields, report_if_erased};
use super::shared::restore;
use super::snapshot::BUCKET;
use super::{Blueprint, Outcome, Snapshot};
use crate::api::{EmrClusterSpec, EmrClusterStatus, Launch, StepStatus};
use crate::aws::{Account, Arn};
use crate::checks::Findings;
use crate::plan::Kind;
use crate::step::split_cluster_step_key;
use crate::text::present;
use grants::RoleGrants;
use launches::{LAUNCH, Launches};
use programs::ListedStep;
use roles::{INSTANCE, LEDGER_KEY, Roles};
use status::Report;
use steps::Steps;

pub struct Cluster;

impl Blueprint for Cluster {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        match key {
            BUCKET => Some(Kind::Bucket),
            _ if launches::number(key).is_some() || split_cluster_step_key(key).is_some() => {
                Some(Kind::Stack)
            }
            _ if watched::number(key).is_some() => Some(Kind::ClusterWatch),
            _ => roles::kind_at(key),
        }
    }

    fn attaches_listed(&self, key: &str) -> bool {
        INSTANCE.attaches_existing(key)
    }

    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome {
        let Some(published) = snapshot.published::<EmrClusterStatus>(findings) else {
            return Outcome::default();
        };
        restore::wait_for_all(snapshot, findings);

        let requested = RequestedRun::read(snapshot.composite, LAUNCH, findings);
        let protection = snapshot.composite.stated(&["terminationProtection"]);
        let mut launches =
            Launches::observe(snapshot.observed, requested, protection, &published, findings);
        let mut steps = Steps::observe(snapshot, &launches, &published, findings);
        steps.terminated_clusters().for_each(|id| launches.note_terminated(id));
        let mut outcome = Outcome::default();
        let mut summary = SpecSummary::default();
        if let Some((settings, spec)) = snapshot.spec::<EmrClusterSpec>(findings) {
            let claim = Claim::read(snapshot, settings, &spec.resource_config, findings);
            note_submitted(&spec, &launches, &steps, findings);
            let account = account(&claim, &spec, &launches, findings);
            let account = account.as_ref();
            let cluster = ClusterClaim { claim: &claim, spec: &spec, account, launches: &launches };
            summary = cluster.plan(&mut outcome, &steps, findings);
        }

        launches.check_lowered(findings);
        if published.launches.iter().any(|launch| launch.id.is_some()) {
            report_if_erased::<Launch>(snapshot.observed, LEDGER_KEY, findings);
        }
        let held = findings.is_held();
        launches.lift_protection(&mut outcome.plan, held, findings);
        launches.advance(&mut outcome.plan, snapshot.deletion(held), held);
        steps.advance(&mut outcome.plan, &launches, &summary, held);
        watches::plan(&mut outcome, snapshot, &launches, &steps, findings);
        let report = Report::of(snapshot, &launches, &steps, &summary, &outcome.plan, held);
        outcome.status = fields(&report.status);
        let (status, composite) = (&mut outcome.status, snapshot.composite);
        keep_unknown_fields::<Launch>(status, composite, ("launches", "launch"));
        if published.launches.last().is_some_and(|it| it.launch == launches.highest()) {
            keep_unknown_fields::<StepStatus>(status, composite, ("steps", "name"));
        }
        outcome.unfinished = !report.is_ready();
        outcome.awaited.extend(report.awaited());
        outcome.events = report.events(&published);
        outcome.conditions.push(report.applied(&outcome.plan));
        outcome
    }
}

/// Tells `findings` which fields have been submitted already. A problem in one of those only warns.
fn note_submitted(
    spec: &EmrClusterSpec,
    launches: &Launches<'_>,
    steps: &Steps<'_>,
    findings: &mut Findings,
) {
    const AT_LAUNCH: &str = "bootstrapActions configurations core kerberos keyName logUri name primary \
        scaleDownBehavior securityConfiguration securityConfigurationName securityGroups task";

    let (is_launched, spent) =
        (!launches.is_editable(), steps.spent(launches.requested.number, spec));
    findings.set_all_submitted(is_launched && spent.len() == spec.steps.len());
    let launched = AT_LAUNCH.split(' ').filter(|_| is_launched).map(|name| format!("spec.{name}"));
    findings.set_submitted(spent.iter().map(|n| format!("spec.steps[{n}]")).chain(launched));
}

/// The account of the cluster's roles, once that is known.
fn account(
    claim: &Claim<'_>,
    spec: &EmrClusterSpec,
    launches: &Launches<'_>,
    findings: &mut Findings,
) -> Option<Account> {
    let stated = claim.account(&spec.aws_account_id, findings);
    if launches.existing.is_empty() {
        return stated;
    }
    // A wrong account in the claim must not lock EMR out of a running cluster.
    Arn::account_of(claim.snapshot.observed.get(LEDGER_KEY)?.arn.as_deref()?)
}

/// What the status needs to know of the spec. It is empty if the spec could not be read.
#[derive(Default)]
struct SpecSummary {
    steps: Vec<ListedStep>,
    log_uri: Option<String>,
    /// The fields that differ from what a launch or step was given, and cannot be applied to it.
    frozen_edits: Vec<String>,
}

/// A cluster's claim, with what is known of its past.
#[derive(Clone, Copy)]
struct ClusterClaim<'a> {
    claim: &'a Claim<'a>,
    spec: &'a EmrClusterSpec,
    account: Option<&'a Account>,
    launches: &'a Launches<'a>,
}

impl ClusterClaim<'_> {
    /// Plans all that the spec asks for.
    fn plan(
        self,
        outcome: &mut Outcome,
        steps: &Steps<'_>,
        findings: &mut Findings,
    ) -> SpecSummary {
        let Self { claim, spec, account, launches } = self;
        ignore_name(&spec.resource_config, findings);
        let Some(documents) = screen::screen(claim, &spec.access, findings) else {
            return SpecSummary::default();
        };
        let logs = match present(&spec.log_uri) {
            Some(uri) => Destination::named("spec.logUri", uri, findings),
            None => Destination::own(claim, "logs/", "logs/", findings),
        };
        let release = present(&spec.release).and_then(|label| label.parse().ok());
        let mut role_grants = RoleGrants::new(claim, account, release, logs.as_ref(), findings);
        let roles = Roles::read(self, findings);
        let mut template = properties::template(
            self,
            &documents,
            &roles,
            logs.as_ref(),
            &mut role_grants,
            findings,
        );
        let listed = programs::steps(spec, &mut role_grants, findings);
        role_grants.declare(&spec.access, findings);

        let plan = &mut outcome.plan;
        logs.iter().for_each(|logs| logs.plan_bucket(plan, claim));
        let in_use: Vec<_> = launches.templates().chain(steps.templates()).collect();
        roles.plan(plan, &mut role_grants, &in_use, findings);
        let is_unsized = spec.core.as_ref().is_some_and(|core| core.count.is_none());
        if let Some(running) = launches.current().filter(|it| is_unsized && it.is_up()) {
            template.keep_core_size(&running.template);
        }
        let prerequisites = plan.keys();
        let mut frozen_edits = launches.request(plan, claim, template, &prerequisites, findings);
        frozen_edits.extend(steps.request(plan, self, &listed, &prerequisites, findings));

        outcome.grants = role_grants.explain();
        SpecSummary {
            steps: listed,
            log_uri: logs.map(|logs| logs.place.to_string()),
            frozen_edits,
        }
    }
}
