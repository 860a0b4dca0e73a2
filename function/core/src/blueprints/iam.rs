//! A role, its policies and their attachments, as part of a plan.

use std::collections::{BTreeMap, BTreeSet};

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
    let is_hash = |of: &str| of.len() == ARN_DIGITS && of.bytes().all(|b| b.is_ascii_hexdigit());
    match key.strip_prefix(ATTACHMENT) {
        Some(of) => (POLICIES.number(of).is_some() || is_hash(of)).then_some(Kind::Attachment),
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
    let attachment = |suffix: &str, arn: &str| {
        let attachment = Attachment { role: role_name(claim, ROLE).into(), policy_arn: arn.into() };
        claim.node(names.with(suffix), Resource::Attachment(attachment))
    };
    for (number, document) in documents {
        let key = POLICIES.key(number);
        let name = if number == 1 { names.base().to_owned() } else { names.with(number) };
        let policy = Policy { name: name.clone(), document: document.to_json() };
        plan.want(&key, Kind::Policy, &[], Some(claim.node(name, Resource::Policy(policy))));

        let arn = observed.get(&key).and_then(|policy| policy.arn.as_deref());
        let node = arn.map(|arn| attachment(&key, arn));
        plan.want(&format!("{ATTACHMENT}{key}"), Kind::Attachment, &[key, ROLE.into()], node);
    }
    // The key follows the ARN, not its place in the list: a changed attachment attaches the new
    // policy and leaves the old one on the role.
    for arn in existing {
        let hash = digest([arn.as_str()], ARN_DIGITS);
        let node = attachment(&hash, arn.as_str());
        plan.want(&format!("{ATTACHMENT}{hash}"), Kind::Attachment, &[ROLE.into()], Some(node));
    }

    let count = plan.wanted.values().filter(|want| want.kind == Kind::Attachment).count();
    if count > MAX_ATTACHMENTS {
        let message = format_args!(
            "needs {count} policies, and IAM attaches {MAX_ATTACHMENTS} to a role; grant common \
             folders, or list fewer `policyArns`"
        );
        findings.invalid("spec.access", message);
    }
    plan.unwanted.extend(leftovers(plan, observed));
}

/// The attachments and policies that are no longer wanted. A policy goes after its attachment.
fn leftovers(plan: &Plan, observed: &Observations) -> BTreeSet<String> {
    let goes = |key: &&String| match kind_at(key) {
        Some(Kind::Attachment) => true,
        Some(Kind::Policy) => !observed.contains_key(&format!("{ATTACHMENT}{key}")),
        _ => false,
    };
    observed.keys().filter(|key| !plan.wanted.contains_key(*key)).filter(goes).cloned().collect()
}

/// Those of `permissions` that the role has now.
pub fn already_granted(
    documents: &BTreeMap<u32, Document>,
    permissions: impl Iterator<Item = Permission>,
) -> impl Iterator<Item = Permission> {
    permissions
        .filter(|permission| documents.values().any(|document| document.contains(permission)))
}
