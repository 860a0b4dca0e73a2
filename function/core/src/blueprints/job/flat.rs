//! A job's role, policies and attachments, as resources of its own composite.

use super::{JobClaim, grants};
use crate::aws::{Scope, Trust};
use crate::blueprints::access::Grants;
use crate::blueprints::iam::Principal;
use crate::checks::Findings;
use crate::plan::{Kind, Plan};

pub const JOB: Principal = Principal::SOLE;

pub fn plan(plan: &mut Plan, job: JobClaim<'_>, grants: &Grants<'_>, findings: &mut Findings) {
    let JobClaim { claim, spec, account, runs, .. } = job;
    let observed = claim.scene.observed;
    let namespace = claim.namespace(findings);
    let issuer = job.issuer(findings);
    let boundary = claim.boundary(&spec.permissions_boundary_arn, findings);
    let Some(region) = &claim.region else { return };

    let scope = Scope { region, account };
    let in_use = runs.unended().flat_map(grants::of_run);
    let documents = JOB.documents(observed, grants, in_use, &[scope], findings);
    JOB.plan_policies(plan, claim, &documents, &[]);
    JOB.plan_attachments(plan, claim, grants.policies(), "spec.access", findings);

    // A running job renews its credentials through the trust that it started with.
    let in_use = observed.get(JOB.role).filter(|_| runs.any_frozen());
    let trust = in_use.and_then(|seen| Some(seen.node.role()?.trust.clone())).or_else(|| {
        let (account, issuer, namespace) = (account?, issuer.as_ref()?, namespace?);
        let trust = Trust { partition: region.partition(), account, issuer, namespace };
        Some(trust.emr_jobs(&JOB.role_name(claim)))
    });
    let first_policy = JOB.policies.key(documents.keys().next().copied().unwrap_or(1));
    let waits_for = claim.account_waits_for(&spec.aws_account_id, first_policy);
    let role = trust.map(|trust| JOB.role(claim, trust, boundary.as_ref()));
    plan.want(JOB.role, Kind::Role, &waits_for, role);
}
