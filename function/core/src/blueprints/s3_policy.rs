//! `compose: S3ReadPolicy` and `compose: S3WritePolicy`: one policy for one bucket, on a role.

use std::collections::BTreeMap;

use super::outcome::fields;
use super::shared::access::Grants;
use super::shared::claim::{Claim, ignore_name};
use super::shared::{iam, restore, upstream, verbatim};
use super::{Blueprint, Outcome, Snapshot};
use crate::api::{IamPolicySpec, IamPolicyStatus};
use crate::aws::{
    BucketArn, Document, Grant, Mode, Packed, Permissions, RoleName, standalone_policy,
};
use crate::checks::{Check, Findings};
use crate::plan::{ForcedAction, Kind, Plan, Policy, Resource};
use crate::text::present;

const ATTACHMENT: &str = "policy-attachment";
const RESOURCE: &str = "spec.resourceArn";

pub struct S3Policy(pub Mode);

impl Blueprint for S3Policy {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        match key {
            ATTACHMENT => Some(Kind::Attachment),
            _ => (key == self.key()).then_some(Kind::Policy),
        }
    }

    fn conflicting_keys(&self) -> &'static [&'static str] {
        match self.0 {
            Mode::Read => &["write-policy"],
            Mode::Write => &["read-policy"],
        }
    }

    fn inherits(&self, _: &str) -> bool {
        true
    }

    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome {
        restore::wait_for_all(snapshot, findings);
        let mut outcome = Outcome::default();
        if let Some((settings, spec)) = snapshot.spec::<IamPolicySpec>(findings) {
            let claim = Claim::read(snapshot, settings, &spec.resource_config, findings);
            ignore_name(&spec.resource_config, findings);
            self.plan_policy(&mut outcome, &claim, &spec, findings);
            let role = findings.optional::<RoleName>("spec.roleName", &spec.role_name);
            self.plan_attachment(&mut outcome.plan, &claim, role.as_ref());
        }
        let policy_arn = snapshot.ready(self.key()).and_then(|policy| policy.arn.clone());
        let applied_generation = snapshot.applied_generation(&mut outcome, findings);
        outcome.status = fields(&IamPolicyStatus { policy_arn, applied_generation });
        outcome
    }
}

impl S3Policy {
    fn key(&self) -> &'static str {
        match self.0 {
            Mode::Read => "read-policy",
            Mode::Write => "write-policy",
        }
    }

    fn plan_policy(
        &self,
        outcome: &mut Outcome,
        claim: &Claim<'_>,
        spec: &IamPolicySpec,
        findings: &mut Findings,
    ) {
        let bucket = findings.required(RESOURCE, &spec.resource_arn, "give a bucket's ARN");
        let (Some(BucketArn(uri)), Some(region)) = (bucket, &claim.region) else { return };
        let mut grants = Grants::new(&claim.allowed, None);
        grants.add(
            Grant::Folder(self.0, uri.clone()),
            RESOURCE,
            "the composite asks for it",
            findings,
        );

        let arn = present(&spec.resource_arn).unwrap_or_default();
        let existing = claim.snapshot.observed.get(self.key()).and_then(|seen| seen.node.policy());
        findings.set_all_submitted(existing.is_some());
        verbatim::check_characters(RESOURCE, arn, findings);
        let upstreams = existing
            .map(|policy| policy.document.clone())
            .filter(|text| upstream::is_s3_policy(text, self.0, arn));
        let document = upstreams.unwrap_or_else(|| {
            if self.0 == Mode::Read {
                grants.check_listings(findings);
            }
            let permissions = match uri.non_bucket_kind() {
                None => standalone_policy(
                    self.0,
                    &uri,
                    region.partition(),
                    claim.allowed.visibility(&uri),
                ),
                Some(_) => Permissions::default(),
            };
            only_document(permissions, findings)
        });
        outcome.grants = grants.explain();
        let name = claim.snapshot.names.base();
        let node = claim.node(name, Resource::Policy(Policy { name: name.into(), document }));
        outcome.plan.want(self.key(), Kind::Policy, &[], Some(node));
    }

    fn plan_attachment(&self, plan: &mut Plan, claim: &Claim<'_>, role: Option<&RoleName>) {
        let snapshot = claim.snapshot;
        let existing = snapshot.observed.get(ATTACHMENT).and_then(|seen| seen.node.attachment());
        let Some(role) = role.map(RoleName::as_str) else {
            if snapshot.composite.is_nested_in_job() {
                // This is how a job revokes the policy, so it is not held back.
                plan.force(ATTACHMENT, ForcedAction::Delete);
            }
            return plan.unwanted.extend(existing.map(|_| ATTACHMENT.to_owned()));
        };
        let arn = snapshot.observed.get(self.key()).and_then(|policy| policy.arn.as_deref());
        let node = arn.map(|arn| iam::attachment(claim, snapshot.names.for_text(role), role, arn));
        iam::want_attachment(plan, snapshot, ATTACHMENT, &[self.key().into()], node);
    }
}

/// The text of one policy with `permissions`. Only a folder with a very long name overfills it.
fn only_document(permissions: Permissions, findings: &mut Findings) -> String {
    let Packed { documents, left_out, is_overfull } = permissions.pack(BTreeMap::new(), 1);
    if is_overfull {
        findings.invalid(RESOURCE, "is too long for one policy; name a folder above it");
    } else if !left_out.is_empty() {
        let message = "is so long that the policy has no room for the listing that Spark needs to \
                       open it; name a folder above it";
        findings.add(Check::POLICIES_FULL, RESOURCE, message);
    }
    documents.values().next().map(Document::to_json).unwrap_or_default()
}
