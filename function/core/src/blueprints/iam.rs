//! A role, its policies and their attachments, as part of a plan.

use std::collections::BTreeMap;

use super::claim::Claim;
use crate::aws::{Document, MAX_ATTACHMENTS, Permission, PolicyArn};
use crate::checks::Findings;
use crate::plan::{
    Attachment, Kind, Node, Observation, Observations, Plan, Policy, Resource, Role, Series,
};
use crate::text::digest;

pub const ROLE: &str = "role";
pub const POLICIES: Series = Series("policy");
const ATTACHMENT: &str = "attachment-";
const ARN_DIGITS: usize = 12;

/// The kind under a key of this module's.
pub fn kind_at(key: &str) -> Option<Kind> {
    match key.strip_prefix(ATTACHMENT) {
        Some(of) => (POLICIES.number(of).is_some() || is_existing_attachment(key))
            .then_some(Kind::Attachment),
        None if key == ROLE => Some(Kind::Role),
        None => POLICIES.number(key).map(|_| Kind::Policy),
    }
}

/// What the policies that exist grant now, by number.
pub fn documents(observed: &Observations) -> BTreeMap<u32, Document> {
    let read = |seen: &Observation| Some(Document::read(&seen.node.policy()?.document));
    POLICIES.observed(observed).into_iter().filter_map(|(n, seen)| Some((n, read(seen)?))).collect()
}

/// What AWS calls the role under `key`, or will.
pub fn role_name<'a>(claim: &Claim<'a>, key: &str) -> &'a str {
    claim.scene.observed.get(key).map_or(claim.scene.names.base(), |role| role.node.aws_name())
}

pub fn role(claim: &Claim<'_>, trust: String, boundary: Option<&PolicyArn>) -> Node {
    let boundary = boundary.map(ToString::to_string);
    let path = claim.settings.role_path.as_ref().map(ToString::to_string);
    claim.node(claim.scene.names.base(), Resource::Role(Role { trust, boundary, path }))
}

/// Plans `documents` as policies, and the attachment of each, and of each of `existing`, to the role.
pub fn plan_policies<'a>(
    plan: &mut Plan,
    claim: &Claim<'_>,
    documents: BTreeMap<u32, Document>,
    existing: impl Iterator<Item = &'a PolicyArn>,
    findings: &mut Findings,
) {
    let (observed, names) = (claim.scene.observed, &claim.scene.names);
    for (number, document) in documents {
        let key = POLICIES.key(number);
        let name = if number == 1 { names.base().to_owned() } else { names.with(number) };
        let policy = Policy { name: name.clone(), document: document.to_json() };
        plan.want(&key, Kind::Policy, &[], Some(claim.node(name, Resource::Policy(policy))));

        let arn = observed.get(&key).and_then(|policy| policy.arn.as_deref());
        let node = arn.map(|arn| attachment(claim, names.with(&key), role_name(claim, ROLE), arn));
        plan.want(&format!("{ATTACHMENT}{key}"), Kind::Attachment, &[key, ROLE.into()], node);
    }
    attach_existing(plan, claim, ROLE, existing);
    check_quota(plan, "spec.access", findings);
    // A policy goes after its attachment.
    plan.drop_others(observed, |key, kind| match kind {
        Kind::Policy => !observed.contains_key(&format!("{ATTACHMENT}{key}")),
        kind => kind == Kind::Attachment,
    });
}

/// Plans the attachment of each of `arns` to the role under `role`.
///
/// A key follows its ARN, not a place in a list: a changed attachment attaches the new policy and
/// leaves the old one on the role. So one that exists for the ARN keeps whatever key it has.
pub fn attach_existing<'a>(
    plan: &mut Plan,
    claim: &Claim<'_>,
    role: &str,
    arns: impl Iterator<Item = &'a PolicyArn>,
) {
    let scene = claim.scene;
    for arn in arns.map(PolicyArn::as_str) {
        let attaches =
            |seen: &Observation| seen.node.attachment().is_some_and(|a| a.policy_arn == arn);
        let existing = scene.observed.iter().filter(|(_, seen)| attaches(seen));
        let mut keys: Vec<_> = existing.map(|(key, _)| key.clone()).collect();
        if keys.is_empty() {
            keys.push(format!("{ATTACHMENT}{}", digest([arn], ARN_DIGITS)));
        }
        // Upstream's two fixed attachments may have one ARN, and deleting either detaches it.
        for key in keys {
            let node = attachment(claim, scene.names.for_text(arn), role_name(claim, role), arn);
            plan.want(&key, Kind::Attachment, &[role.into()], Some(node));
        }
    }
}

/// Whether `key` is one that [`attach_existing`] makes.
pub fn is_existing_attachment(key: &str) -> bool {
    let hash = key.strip_prefix(ATTACHMENT).unwrap_or_default();
    hash.len() == ARN_DIGITS && hash.bytes().all(|b| b.is_ascii_hexdigit())
}

pub fn attachment(claim: &Claim<'_>, name: String, role: &str, arn: &str) -> Node {
    claim.node(name, Resource::Attachment(Attachment { role: role.into(), policy_arn: arn.into() }))
}

/// Reports a plan with more attachments than IAM gives a role.
pub fn check_quota(plan: &Plan, field: &str, findings: &mut Findings) {
    let count = plan.wanted.values().filter(|want| want.kind == Kind::Attachment).count();
    if count > MAX_ATTACHMENTS {
        let message = format_args!(
            "needs {count} policies, and IAM attaches {MAX_ATTACHMENTS} to a role; grant common \
             folders, or list fewer `policyArns`"
        );
        findings.invalid(field, message);
    }
}

/// Those of `permissions` that the role has now.
pub fn already_granted(
    documents: &BTreeMap<u32, Document>,
    permissions: impl Iterator<Item = Permission>,
) -> impl Iterator<Item = Permission> {
    permissions
        .filter(|permission| documents.values().any(|document| document.contains(permission)))
}
