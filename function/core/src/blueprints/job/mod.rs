//! `compose: JobRun`: a Spark job on EMR on EKS, with its role, policies and bucket.

mod command;
mod fingerprint;
mod flat;
mod grants;
mod nested;
mod placement;
mod release;
mod runs;
mod spent;
mod status;
mod stuck;
mod submission;

use super::claim::{Claim, ignore_name, ignored};
use super::destination::{BUCKET, Destination};
use super::ledger::{Order, keep_later_fields};
use super::{Blueprint, Outcome, Scene, fields, objects, restore};
use crate::api::{EmrContainerSpec, EmrContainerStatus, FinishedRuns, Run};
use crate::aws::{Account, Issuer};
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Kind, Observation, Observations, Series};
use crate::settings::Settings;
use crate::text::present;
use crate::wire;
use command::Command;
use flat::JOB;
use runs::{RUN, Runs};
use submission::Submission;

const RUNS: Series = Series("job-run");

pub struct Job;

/// How a job's role and policies are composed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    /// As resources of the job's own composite.
    Flat,
    /// In nested composites, as awslabs/crossplane-on-eks made them.
    Nested,
}

impl Layout {
    /// A layout never changes: flattening a nested composite deletes all that is in it.
    fn of(observed: &Observations) -> Self {
        if observed.keys().any(|key| nested::kind_at(key).is_some()) {
            Self::Nested
        } else {
            Self::Flat
        }
    }

    fn role(self) -> &'static str {
        match self {
            Self::Flat => JOB.role,
            Self::Nested => nested::ROLE,
        }
    }
}

impl Blueprint for Job {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        let own =
            if key == BUCKET { Some(Kind::Bucket) } else { RUNS.number(key).map(|_| Kind::JobRun) };
        own.or_else(|| JOB.kind_at(key))
            .or_else(|| nested::kind_at(key))
            .or_else(|| objects::kind_at(key))
    }

    fn attaches_listed(&self, key: &str) -> bool {
        JOB.attaches_existing(key)
    }

    fn looks_up(
        &self,
        composite: &Composite<'_>,
        settings: Option<&Settings>,
    ) -> Result<Option<Kind>, wire::Error> {
        Ok(placement::must_search(composite, settings)?.then_some(Kind::VirtualCluster))
    }

    fn plan(&self, scene: &Scene<'_>, findings: &mut Findings) -> Result<Outcome, wire::Error> {
        let Some(published) = scene.published::<EmrContainerStatus>(findings)? else {
            return Ok(Outcome::default());
        };
        let is_active = |run: &Observation| !spent::has_ended(run.progress.state.as_deref());
        let has_active_run = RUNS.observed(scene.observed).into_values().any(is_active);
        restore::wait_for_witnesses(scene, &published, has_active_run, findings);

        let layout = Layout::of(scene.observed);
        let order = Order::read(scene.composite, RUN, findings)?;
        let mut runs = Runs::observe(scene.observed, layout.role(), &published.runs, findings);
        runs.is_stuck = !order.is_stated && stuck::check(scene, layout, &runs, findings);
        findings.set_all_submitted(!runs.is_open(order.number));
        let mut outcome = Outcome::default();
        let mut output = None;
        if let Some((settings, spec)) = scene.spec::<EmrContainerSpec>(findings)? {
            let claim = Claim::read(scene, settings, &spec.resource_config, findings);
            let account = claim.account(&spec.aws_account_id, findings);
            let account = account.as_ref();
            let job = JobClaim { claim: &claim, spec: &spec, account, layout, runs: &runs };
            output = job.plan(&mut outcome, order, findings);
        }

        let retire = scene.finished_runs == Some(FinishedRuns::Retire);
        let held = scene.is_held(findings);
        runs.advance(&mut outcome.plan, order, retire, scene.deletion(held)?, held, findings);
        runs.report_unanswered(findings);
        let report = status::Report::of(&runs, order);
        let output = output.filter(|_| !findings.blocking());
        outcome.status = fields(&report.status(scene, layout, output, &published));
        keep_later_fields::<Run>(&mut outcome.status, scene.composite, ("runs", "run"))?;
        outcome.unfinished = !report.is_ready();
        outcome.events.extend(report.event(&published));
        outcome.conditions.push(report.into_condition());
        Ok(outcome)
    }
}

/// A job's claim, with what is known of its past.
#[derive(Clone, Copy)]
struct JobClaim<'a> {
    claim: &'a Claim<'a>,
    spec: &'a EmrContainerSpec,
    /// The account of its role, once that is known.
    account: Option<&'a Account>,
    layout: Layout,
    runs: &'a Runs<'a>,
}

impl JobClaim<'_> {
    /// A virtual cluster is in its EKS cluster's region, so a job elsewhere cannot assume its role.
    fn issuer(self, findings: &mut Findings) -> Option<Issuer> {
        let issuer = self.claim.issuer(&self.spec.eks_oidc, findings)?;
        if let Some((theirs, ours)) =
            issuer.region().zip(self.claim.region.as_ref()).filter(|(a, b)| a != *b)
        {
            let message = format_args!(
                "is `{ours}`, and the EKS cluster that the role trusts is in `{theirs}`; correct it, or `spec.eksOIDC`"
            );
            findings.add(Check::REGION_MISMATCH, "spec.resourceConfig.region", message);
        }
        Some(issuer)
    }

    /// Plans all that the spec asks for, and returns the job's output URI.
    fn plan(self, outcome: &mut Outcome, order: Order, findings: &mut Findings) -> Option<String> {
        let Self { claim, spec, layout, runs, .. } = self;
        ignore_name(&spec.resource_config, findings);
        ignored(
            "spec.eksClusterName",
            &spec.eks_cluster_name,
            "this claim's Composition makes a job, which does not use it (a virtual cluster's claim \
             selects `awsblueprints.io/type: virtual-cluster`)",
            findings,
        );

        let command = Command::read(&spec.job_params, claim.region.as_ref(), findings);
        let output = match present(&spec.output_uri).filter(|_| layout == Layout::Flat) {
            Some(uri) => Destination::named("spec.outputUri", uri, findings),
            None => Destination::own(claim, "job_output", "", findings),
        };
        let release = release::read(self, findings);
        let grants = grants::of_claim(self, &command, output.as_ref(), &release, findings);
        let plan = &mut outcome.plan;
        output.iter().for_each(|output| output.plan_bucket(plan, claim));
        match layout {
            Layout::Flat => flat::plan(plan, self, &grants, findings),
            Layout::Nested => nested::plan(plan, self, &command, output.as_ref(), findings),
        }
        objects::plan(plan, claim, &spec.resources, runs.unended().next().is_some(), findings);

        let cluster = placement::virtual_cluster(self, &mut outcome.awaited, findings);
        let submission =
            Submission::read(self, command, output.as_ref(), &release, cluster, findings);
        runs.request(plan, order, submission, findings);
        outcome.grants = grants.explain();
        output.map(|output| output.uri)
    }
}
