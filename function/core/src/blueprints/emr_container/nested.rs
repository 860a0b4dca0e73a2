//! The old layout: a job's role and policies in the nested composites that
//! awslabs/crossplane-on-eks made, with the same keys, kinds and effective values.

use crate::aws::{Arn, Mode, S3Uri};
use crate::blueprints::Outcome;
use crate::blueprints::job::{Identity, Job, Output, Rights, Runs, Usage};
use crate::checks::{Check, Findings};
use crate::plan::{Kind, NestedPolicy, NestedRole, Observation, Observations, Plan, Resource};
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

/// Takes out of `job`, and reports, what the nested composites cannot grant.
pub fn drop_unsupported(job: &mut Job<'_>, findings: &mut Findings) {
    let access = job.access.take().map(|_| "spec.access");
    let output = match std::mem::replace(&mut job.output, Output::OwnBucket) {
        Output::Named(output) => Some(output.path),
        Output::OwnBucket | Output::None => None,
    };
    for field in access.into_iter().chain(output) {
        let message = "has no place in the nested composites that this claim was first composed \
                       with; remove it, or make a new claim";
        findings.add(Check::UNSUPPORTED_FIELD, field, message);
    }
}

pub struct NestedComposites;

impl Identity for NestedComposites {
    fn role_arn(&self, observed: &Observations) -> Option<String> {
        observed.get(ROLE)?.arn.clone()
    }

    fn why_reads_bucket(&self, _: &Job<'_>) -> Option<&'static str> {
        Some("the entry point's bucket, as in the old layout")
    }

    fn rights(&self) -> Rights<'_> {
        Rights::Fixed(
            "the old layout grants only the claim's own bucket and reading the entry point's, so \
             make a new claim, which can have `access`",
        )
    }

    fn plan(
        &self,
        Outcome { plan, .. }: &mut Outcome,
        job: &Job<'_>,
        usage: Usage<'_>,
        runs: &Runs<'_>,
        findings: &mut Findings,
    ) {
        plan_policies(plan, job, usage, runs);
        plan_role(plan, job, runs, findings);
    }
}

fn plan_policies(plan: &mut Plan, job: &Job<'_>, usage: Usage<'_>, runs: &Runs<'_>) {
    let claim = job.claim;
    let Some(region) = &claim.region else { return };
    let (observed, names) = (claim.snapshot.observed, &claim.snapshot.names);

    let role = observed.get(ROLE).and_then(Observation::role_name);
    let bucket_arn = |uri: &S3Uri| uri.root().arn(region.partition());
    let own = usage.output.map(|output| bucket_arn(&output.place));
    // The policy stays on its bucket while a run is active, and when the entry point is not in S3.
    let granted = observed.get(ENTRY_POINT_POLICY).and_then(|seen| seen.node.nested_policy());
    let granted = granted.map(|policy| policy.bucket_arn.clone()).filter(|arn| !arn.is_empty());
    let script = usage.script.map(bucket_arn);
    let script = if runs.any_may_be_running() { granted.or(script) } else { script.or(granted) };
    for (key, suffix, mode, arn) in [
        (ENTRY_POINT_POLICY, "entrypoint", Mode::Read, script),
        (READ_POLICY, "read", Mode::Read, own.clone()),
        (WRITE_POLICY, "write", Mode::Write, own),
    ] {
        let Some(bucket_arn) = arn else { continue };
        // If the role's status is lost, its last name is kept, or its policies would be detached.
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
}

fn plan_role(plan: &mut Plan, job: &Job<'_>, runs: &Runs<'_>, findings: &mut Findings) {
    let (claim, account) = (job.claim, job.role.account);
    claim.namespace(findings);
    let issuer = job.role.issuer(claim, findings);
    let boundary = claim.boundary(job.role.stated_boundary, findings);
    let Some(region) = &claim.region else { return };
    let (observed, names) = (claim.snapshot.observed, &claim.snapshot.names);

    let existing = observed.get(ROLE).and_then(|seen| seen.node.nested_role());
    // Upstream's claims name no account. Their role keeps trusting the account that it is in, whatever
    // the platform's default or a hand edit says.
    let real = observed.get(ROLE).and_then(|seen| Arn::account_of(seen.arn.as_deref()?));
    let theirs = real.map(|it| it.to_string()).or(existing.map(|role| role.account.clone()));
    let theirs = theirs.filter(|it| !it.is_empty() && present(job.role.stated_account).is_none());
    let identity = match existing.filter(|_| runs.any_may_be_running()) {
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
