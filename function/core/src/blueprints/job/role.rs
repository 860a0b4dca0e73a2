//! A role that EMR's jobs in one namespace may assume, with its policies and their attachments.

use crate::aws::{Account, Grant, Issuer, Scope, Trust};
use crate::blueprints::shared::access::Grants;
use crate::blueprints::shared::claim::Claim;
use crate::blueprints::shared::iam::RoleKeys;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Node, Plan};

/// The keys of the role and of what belongs to it.
pub const ROLE_KEYS: RoleKeys = RoleKeys::SOLE;

/// What a claim says of such a role.
#[derive(Clone, Copy)]
pub struct RoleSpec<'a> {
    /// The role's account, once that is known.
    pub account: Option<&'a Account>,
    /// `spec.awsAccountID`.
    pub stated_account: &'a Option<String>,
    /// `spec.eksOIDC`.
    pub stated_issuer: &'a Option<String>,
    /// `spec.permissionsBoundaryArn`.
    pub stated_boundary: &'a Option<String>,
    /// Its name in IAM, where that is not derived like the others.
    pub name: Option<&'a str>,
}

/// What the jobs that are known to use the role rely on, whatever the claim says now.
#[derive(Default)]
pub struct InUse {
    pub grants: Vec<Grant>,
    /// A running job renews its credentials through the trust that it started with.
    pub trust: bool,
}

impl RoleSpec<'_> {
    /// The OIDC issuer that the role trusts. A virtual cluster is in its EKS cluster's region, so a
    /// job in another region could not assume the role.
    pub fn issuer(&self, claim: &Claim<'_>, findings: &mut Findings) -> Option<Issuer> {
        let issuer = claim.issuer(self.stated_issuer, findings)?;
        if let Some((theirs, ours)) =
            issuer.region().zip(claim.region.as_ref()).filter(|(a, b)| a != *b)
        {
            let message = format_args!(
                "is `{ours}`, and the EKS cluster that the role trusts is in `{theirs}`; correct it, or `spec.eksOIDC`"
            );
            findings.add(Check::REGION_MISMATCH, claim.region_field, message);
        }
        Some(issuer)
    }

    /// Plans the role, with `grants`.
    pub fn plan(
        &self,
        plan: &mut Plan,
        claim: &Claim<'_>,
        grants: &Grants<'_>,
        in_use: InUse,
        findings: &mut Findings,
    ) {
        let (observed, account) = (claim.snapshot.observed, self.account);
        let namespace = claim.namespace(findings);
        let issuer = self.issuer(claim, findings);
        let boundary = claim.boundary(self.stated_boundary, findings);
        let Some(region) = &claim.region else { return };

        let (kept, scopes) = (in_use.grants.into_iter(), [Scope { region, account }]);
        let documents =
            ROLE_KEYS.documents(observed, grants, kept, &scopes, "spec.access", findings);
        ROLE_KEYS.plan_policies(plan, claim, &documents, &[]);
        ROLE_KEYS.plan_attachments(plan, claim, grants.policies());

        let name = self.name.map_or_else(|| ROLE_KEYS.role_name(claim), str::to_owned);
        let trust =
            account.zip(issuer.as_ref()).zip(namespace).map(|((account, issuer), namespace)| {
                let trust = Trust { partition: region.partition(), account, issuer, namespace };
                let role = observed.get(ROLE_KEYS.role).and_then(|seen| seen.node.role());
                let kept =
                    role.filter(|it| in_use.trust && trust.is_for_emr_jobs(&it.trust, &name));
                kept.map_or_else(|| trust.emr_jobs(&name), |role| role.trust.clone())
            });
        let role = trust.map(|trust| Node {
            external_name: self.name.map(Into::into),
            ..ROLE_KEYS.role(claim, trust, boundary.as_ref())
        });
        let first_policy = ROLE_KEYS.policies.key(documents.keys().next().copied().unwrap_or(1));
        let waits_for = claim.account_waits_for(self.stated_account, first_policy);
        plan.want(ROLE_KEYS.role, Kind::Role, &waits_for, role);
    }
}
