//! A job's role, policies and attachments, as resources of its own composite.

use super::{JobClaim, grants};
use crate::aws::{Document, Scope, Trust};
use crate::blueprints::access::Grants;
use crate::blueprints::iam::{self, POLICIES, ROLE};
use crate::checks::Findings;
use crate::plan::{Kind, Plan};
use crate::text::present;

pub fn plan(plan: &mut Plan, job: JobClaim<'_>, grants: &Grants<'_>, findings: &mut Findings) {
    let JobClaim { claim, spec, runs, .. } = job;
    let observed = claim.scene.observed;
    let namespace = claim.namespace(findings);
    let account = claim.account(&spec.aws_account_id, findings);
    let issuer = job.issuer(findings);
    let boundary = claim.boundary(&spec.permissions_boundary_arn, findings);
    let Some(region) = &claim.region else { return };

    let scope = Scope { region, account: account.as_ref() };
    let existing = iam::documents(observed);
    let mut permissions = grants.permissions(scope);
    let in_use = runs.unended().flat_map(grants::of_run).flat_map(|grant| grant.permissions(scope));
    permissions.extend(iam::already_granted(&existing, in_use));
    if account.is_none() && observed.contains_key(ROLE) {
        // The account was known once, and a lost status must not revoke the grants that need it.
        permissions.extend(existing.values().flat_map(Document::permissions).cloned());
    }
    let documents = Document::split(permissions, &existing);
    let first_policy = POLICIES.key(documents.keys().next().copied().unwrap_or(1));
    iam::plan_policies(plan, claim, documents, grants.policies(), findings);

    // A running job renews its credentials through the trust that it started with.
    let in_use = observed.get(ROLE).filter(|_| runs.any_frozen()).and_then(|seen| seen.node.role());
    let trust = in_use.map(|role| role.trust.clone()).or_else(|| {
        let (account, issuer, namespace) = (account.as_ref()?, issuer.as_ref()?, namespace?);
        let trust = Trust { partition: region.partition(), account, issuer, namespace };
        Some(trust.emr_jobs(iam::role_name(claim, ROLE)))
    });
    let told = present(&spec.aws_account_id).is_some() || claim.settings.defaults.account.is_some();
    let waits_for = if told { Vec::new() } else { vec![first_policy] };
    plan.want(ROLE, Kind::Role, &waits_for, trust.map(|t| iam::role(claim, t, boundary.as_ref())));
}
