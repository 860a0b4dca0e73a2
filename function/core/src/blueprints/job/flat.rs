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
    let in_use = grants::in_use(plan, job);
    let documents = JOB.documents(observed, grants, in_use, &[scope], "spec.access", findings);
    JOB.plan_policies(plan, claim, &documents, &[]);
    JOB.plan_attachments(plan, claim, grants.policies());

    let trust =
        account.zip(issuer.as_ref()).zip(namespace).map(|((account, issuer), namespace)| {
            let trust = Trust { partition: region.partition(), account, issuer, namespace };
            // A running job renews its credentials through the trust that it started with.
            let name = JOB.role_name(claim);
            let role = observed.get(JOB.role).and_then(|seen| seen.node.role());
            let in_use =
                role.filter(|it| runs.any_frozen() && trust.is_for_emr_jobs(&it.trust, &name));
            in_use.map_or_else(|| trust.emr_jobs(&name), |role| role.trust.clone())
        });
    let first_policy = JOB.policies.key(documents.keys().next().copied().unwrap_or(1));
    let waits_for = claim.account_waits_for(&spec.aws_account_id, first_policy);
    let role = trust.map(|trust| JOB.role(claim, trust, boundary.as_ref()));
    plan.want(JOB.role, Kind::Role, &waits_for, role);
}
