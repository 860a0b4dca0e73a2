//! The old layout: a job's role and policies in the nested composites that
//! awslabs/crossplane-on-eks made, with the same keys, kinds and effective values.

use super::JobClaim;
use super::command::Command;
use crate::aws::{Arn, Mode, S3Uri};
use crate::blueprints::destination::Destination;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, NestedPolicy, NestedRole, Observation, Plan, Resource};
use crate::text::present;

pub const ROLE: &str = "irsa-role-only";
pub const READ_POLICY: &str = "read-policy";
pub const WRITE_POLICY: &str = "write-policy";
const ENTRY_POINT_POLICY: &str = "read-policy-entrypoint";

/// Any EMR job in the namespace may assume such a role. Narrowing that would change what an
/// existing role allows.
const SERVICE_ACCOUNTS: &str = "emr-containers*";

pub fn kind_at(key: &str) -> Option<Kind> {
    match key {
        ROLE => Some(Kind::NestedRole),
        READ_POLICY | WRITE_POLICY | ENTRY_POINT_POLICY => Some(Kind::NestedPolicy),
        _ => None,
    }
}

pub fn plan(
    plan: &mut Plan,
    job: JobClaim<'_>,
    command: &Command,
    output: Option<&Destination>,
    findings: &mut Findings,
) {
    let JobClaim { claim, spec, account, runs, .. } = job;
    let unsupported = [
        ("spec.access", spec.access.is_some()),
        ("spec.outputUri", present(&spec.output_uri).is_some()),
    ];
    for (field, _) in unsupported.into_iter().filter(|(_, is_set)| *is_set) {
        let message = "has no place in the nested composites that this claim was first composed \
                       with; remove it, or make a new claim";
        findings.add(Check::UNSUPPORTED_FIELD, field, message);
    }
    claim.namespace(findings);
    let issuer = job.issuer(findings);
    let boundary = claim.boundary(&spec.permissions_boundary_arn, findings);
    let Some(region) = &claim.region else { return };
    let (observed, names) = (claim.scene.observed, &claim.scene.names);

    let role = observed.get(ROLE).and_then(Observation::role_name);
    let bucket_arn = |uri: &S3Uri| uri.root().arn(region.partition());
    let own = output.map(|output| bucket_arn(&output.place));
    // A run keeps the bucket of its entry point, and one that needs none changes nothing.
    let granted = observed.get(ENTRY_POINT_POLICY).and_then(|seen| seen.node.nested_policy());
    let granted = granted.map(|policy| policy.bucket_arn.clone()).filter(|arn| !arn.is_empty());
    let script = command.script.as_ref().map(bucket_arn);
    let script = if runs.any_frozen() { granted.or(script) } else { script.or(granted) };
    for (key, suffix, mode, arn) in [
        (ENTRY_POINT_POLICY, "entrypoint", Mode::Read, script),
        (READ_POLICY, "read", Mode::Read, own.clone()),
        (WRITE_POLICY, "write", Mode::Write, own),
    ] {
        let Some(bucket_arn) = arn else { continue };
        // Without the old name, a role that lost its status would have its policies detached.
        let attached = observed.get(key).and_then(|seen| seen.node.nested_policy()?.role.clone());
        let policy = NestedPolicy {
            region: region.to_string(),
            mode,
            bucket_arn,
            role: role.clone().or(attached),
        };
        plan.want(
            key,
            Kind::NestedPolicy,
            &[],
            Some(claim.node(names.with(suffix), Resource::NestedPolicy(policy))),
        );
    }

    let existing = observed.get(ROLE).and_then(|seen| seen.node.nested_role());
    // Upstream's claims name no account. Neither a platform's default nor a hand edit may move their trust.
    let real = observed.get(ROLE).and_then(|seen| Arn::account_of(seen.arn.as_deref()?));
    let theirs = real.map(|it| it.to_string()).or(existing.map(|role| role.account.clone()));
    let theirs = theirs.filter(|it| !it.is_empty() && present(&spec.aws_account_id).is_none());
    let identity = match existing.filter(|_| runs.any_frozen()) {
        Some(role) => Some((theirs.unwrap_or_else(|| role.account.clone()), role.issuer.clone())),
        None => theirs.or(account.map(ToString::to_string)).zip(issuer.map(|it| it.to_string())),
    };
    let node = identity.map(|(account, issuer)| {
        let (region, boundary) = (region.to_string(), boundary.map(|arn| arn.to_string()));
        let role = NestedRole {
            region,
            account,
            issuer,
            service_account: SERVICE_ACCOUNTS.into(),
            boundary,
        };
        claim.node(names.with("role"), Resource::NestedRole(role))
    });
    plan.want(ROLE, Kind::NestedRole, &[], node);
}
