//! `compose: JobRun`: a Spark job on EMR on EKS, with its role, policies and bucket.

mod command;
mod fingerprint;
mod flat;
mod grants;
mod ledger;
mod runs;
mod status;
mod submission;

use super::claim::{Claim, ignored};
use super::{Blueprint, Outcome, Scene, fields, iam, restore};
use crate::api::{EmrContainerSpec, EmrContainerStatus, FinishedRuns};
use crate::aws::S3Uri;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Series};
use crate::wire::{self, Mismatch};
use command::Command;
use runs::{Order, Runs};
use submission::Submission;

const BUCKET: &str = "s3-bucket";
const RUNS: Series = Series("job-run");

pub struct Job;

impl Blueprint for Job {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        match key {
            BUCKET => Some(Kind::Bucket),
            // Composing afresh would delete the nested composite that holds the job's role.
            "irsa-role-only" => Some(Kind::Role),
            _ => RUNS.number(key).map(|_| Kind::JobRun).or_else(|| iam::kind_at(key)),
        }
    }

    fn plan(&self, scene: &Scene<'_>, findings: &mut Findings) -> Result<Outcome, wire::Error> {
        let published: EmrContainerStatus = match scene.composite.field(&["status"])? {
            Ok(status) => status,
            Err(Mismatch { field, problem }) => {
                findings.add_fatal(Check::INVALID_FIELD, field, problem);
                return Ok(Outcome::default());
            }
        };
        // Upstream leaves a claim without tags stuck with a bucket, and references to nothing.
        let left_stuck = published.bucket_name.is_some() && published.role_arn.is_none();
        if published.phase.is_none() && !left_stuck {
            restore::wait_for_children(scene, findings);
        }

        let order = Order::read(scene.composite, findings)?;
        let mut runs = Runs::observe(scene.observed, iam::ROLE, &published.runs, findings);
        let mut outcome = Outcome::default();
        let mut output = None;
        if let Some(settings) = scene.settings
            && let Some(spec) =
                findings.shaped::<EmrContainerSpec>(scene.composite.field(&["spec"])?)
        {
            let claim = Claim::read(scene, settings, &spec.resource_config, findings);
            output = plan_claim(&mut outcome, &claim, &spec, order, &runs, findings);
        }

        let retire = scene.settings.is_some_and(|s| s.finished_runs != Some(FinishedRuns::Keep));
        runs.advance(&mut outcome.plan, order, retire, findings);
        let report = status::Report::of(&runs, order);
        let output = output.filter(|_| !findings.blocking());
        outcome.status = fields(&report.status(scene.observed, output));
        outcome.unfinished = !report.is_ready();
        outcome.events.extend(report.event(&published));
        outcome.conditions.push(report.into_condition());
        Ok(outcome)
    }
}

/// Plans all that the spec asks for, and returns the job's output URI.
fn plan_claim(
    outcome: &mut Outcome,
    claim: &Claim<'_>,
    spec: &EmrContainerSpec,
    order: Order,
    runs: &Runs<'_>,
    findings: &mut Findings,
) -> Option<String> {
    let derived = "a job's names are derived, so that no claim can take over another's resources";
    ignored("spec.resourceConfig.name", &spec.resource_config.name, derived, findings);
    ignored(
        "spec.eksClusterName",
        &spec.eks_cluster_name,
        "only a virtual cluster uses it",
        findings,
    );

    let command = Command::read(&spec.job_params, claim.region.as_ref(), findings);
    let output = Output::read(claim, spec, findings);
    let grants = grants::of_claim(claim, spec, &command, output.as_ref(), findings);
    let role_arn = flat::plan(&mut outcome.plan, claim, spec, &grants, runs, findings);
    outcome.grants = grants.explain();

    let submission = Submission::read(claim, spec, command, output.as_ref(), role_arn, findings);
    runs.request(&mut outcome.plan, order, submission, findings);
    output.map(|output| output.uri)
}

/// Where the job writes.
struct Output {
    /// As the job is told it.
    uri: String,
    /// What the job may write in.
    place: S3Uri,
    /// Whether a bucket is made for it.
    is_own: bool,
}

impl Output {
    fn read(claim: &Claim<'_>, spec: &EmrContainerSpec, findings: &mut Findings) -> Option<Self> {
        if let Some(uri) = crate::text::present(&spec.output_uri) {
            let place = findings.parse("spec.outputUri", uri)?;
            return Some(Self { uri: uri.to_owned(), place, is_own: false });
        }
        let scene = claim.scene;
        let name = scene.observed.get(BUCKET).map_or(scene.names.base(), |b| b.node.aws_name());
        let place = findings.parse(&format!("resources[{BUCKET}]"), &format!("s3://{name}"))?;
        Some(Self { uri: format!("s3://{name}/job_output"), place, is_own: true })
    }
}
