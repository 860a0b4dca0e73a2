//! A role of the job's own: the role, its policies and their attachments are resources of the job's
//! composite.

use super::grants;
use super::identity::{Identity, Usage};
use super::runs::Runs;
use super::spec::Job;
use crate::aws::{Scope, Trust};
use crate::blueprints::shared::iam::RoleKeys;
use crate::checks::Findings;
use crate::plan::{Kind, Observations, Plan};

pub struct OwnRole;

impl OwnRole {
    /// The keys of the role and of what belongs to it.
    pub const KEYS: RoleKeys = RoleKeys::SOLE;
}

impl Identity for OwnRole {
    fn role_key(&self) -> &'static str {
        Self::KEYS.role
    }

    fn policy_keys(&self, observed: &Observations) -> [String; 2] {
        let first = Self::KEYS.policies.observed(observed).into_keys().next().unwrap_or(1);
        [first, first].map(|number| Self::KEYS.policies.key(number))
    }

    fn why_reads_bucket(&self, job: &Job<'_>) -> Option<&'static str> {
        job.reads_bucket.then_some("the entry point's bucket, since the claim has no `access`")
    }

    fn fixed_grants(&self) -> Option<&'static str> {
        None
    }

    fn plan(
        &self,
        plan: &mut Plan,
        job: &Job<'_>,
        Usage { grants, .. }: Usage<'_>,
        runs: &Runs<'_>,
        findings: &mut Findings,
    ) {
        let Job { claim, account, .. } = *job;
        let observed = claim.snapshot.observed;
        let namespace = claim.namespace(findings);
        let issuer = job.issuer(findings);
        let boundary = claim.boundary(job.stated_boundary, findings);
        let Some(region) = &claim.region else { return };

        let scope = Scope { region, account };
        let in_use = grants::in_use(plan, job, runs).into_iter();
        let documents =
            Self::KEYS.documents(observed, grants, in_use, &[scope], "spec.access", findings);
        Self::KEYS.plan_policies(plan, claim, &documents, &[]);
        Self::KEYS.plan_attachments(plan, claim, grants.policies());

        let trust =
            account.zip(issuer.as_ref()).zip(namespace).map(|((account, issuer), namespace)| {
                let trust = Trust { partition: region.partition(), account, issuer, namespace };
                // A running job renews its credentials through the trust that it started with.
                let name = Self::KEYS.role_name(claim);
                let role = observed.get(Self::KEYS.role).and_then(|seen| seen.node.role());
                let in_use = role.filter(|it| {
                    runs.any_may_be_running() && trust.is_for_emr_jobs(&it.trust, &name)
                });
                in_use.map_or_else(|| trust.emr_jobs(&name), |role| role.trust.clone())
            });
        let first_policy = Self::KEYS.policies.key(documents.keys().next().copied().unwrap_or(1));
        let waits_for = claim.account_waits_for(job.stated_account, first_policy);
        let role = trust.map(|trust| Self::KEYS.role(claim, trust, boundary.as_ref()));
        plan.want(Self::KEYS.role, Kind::Role, &waits_for, role);
    }
}
