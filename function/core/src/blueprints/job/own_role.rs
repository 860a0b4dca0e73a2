//! A role of the job's own: the role, its policies and their attachments are resources of the job's
//! composite.

use super::identity::{Identity, Rights, Usage};
use super::in_use;
use super::role::{InUse, ROLE_KEYS};
use super::runs::Runs;
use super::spec::Job;
use crate::blueprints::{Outcome, Snapshot};
use crate::checks::Findings;
use crate::plan::{Kind, Observations, Plan};

pub struct OwnRole;

impl OwnRole {
    /// The ARN for status, once the role is Ready. While its attachments are on their way it waits for
    /// them, so that status changes once for both, unless a later step may be waiting for it.
    pub fn shown_arn(plan: &Plan, snapshot: &Snapshot<'_>) -> Option<String> {
        let mut attachments = plan.wanted.iter().filter(|(_, it)| it.kind == Kind::Attachment);
        let waits = attachments.any(|(key, _)| snapshot.ready(key).is_none())
            && snapshot.composite.step.is_none()
            && snapshot.is_iam_on_time();
        snapshot.ready(ROLE_KEYS.role).filter(|_| !waits)?.arn.clone()
    }

    /// Gives up the role of a job that has come to run as another, once no run is using it. IAM deletes
    /// no role or policy that is still attached.
    pub fn give_up(plan: &mut Plan, observed: &Observations, runs: &Runs<'_>) {
        let arn = Self.role_arn(observed);
        let mut roles =
            runs.unended().filter_map(|(.., seen)| Some(&seen.node.job_run()?.role_arn));
        if roles.any(|used| arn.as_ref().is_none_or(|own| own == used)) {
            return;
        }
        let is_attached = observed.values().any(|seen| seen.node.kind() == Kind::Attachment);
        plan.drop_others(observed, |_, kind| match kind {
            Kind::Role | Kind::Policy => !is_attached,
            other => other == Kind::Attachment,
        });
    }
}

impl Identity for OwnRole {
    fn role_arn(&self, observed: &Observations) -> Option<String> {
        observed.get(ROLE_KEYS.role)?.arn.clone()
    }

    fn rights(&self) -> Rights<'_> {
        Rights::Derived
    }

    fn why_reads_bucket(&self, job: &Job<'_>) -> Option<&'static str> {
        job.reads_bucket.then_some("the entry point's bucket, since the claim has no `access`")
    }

    fn plan(
        &self,
        Outcome { plan, .. }: &mut Outcome,
        job: &Job<'_>,
        usage: Usage<'_>,
        runs: &Runs<'_>,
        findings: &mut Findings,
    ) {
        let in_use =
            InUse { grants: in_use::grants(plan, job, runs), trust: runs.any_may_be_running() };
        job.role.plan(plan, job.claim, usage.grants, in_use, findings);
    }
}
