//! `compose: SparkRole`: a role and nothing else, for jobs that anyone in the namespace submits.

use serde_json::Value;

use super::handover::StepRole;
use super::job::{self, InUse, Logging, ROLE_KEYS, RoleSpec};
use super::outcome::fields;
use super::shared::claim::Claim;
use super::shared::restore;
use super::{Blueprint, Outcome, Snapshot};
use crate::api::{SparkRoleSpec, SparkRoleStatus};
use crate::checks::Findings;
use crate::plan::{Composite, Kind, Observation};
use crate::settings::{ObjectName, Settings};
use crate::spark::Monitoring;

/// IAM's limit on the characters of a role's name.
const MAX_NAME: usize = 64;

pub struct SparkRole;

impl Blueprint for SparkRole {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        ROLE_KEYS.kind_at(key)
    }

    fn attaches_listed(&self, key: &str) -> bool {
        ROLE_KEYS.attaches_existing(key)
    }

    fn looks_up(&self, _: &Composite<'_>, _: Option<&Settings>, _: bool) -> Option<Kind> {
        Some(Kind::VirtualCluster)
    }

    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome {
        restore::wait_for_all(snapshot, findings);
        let (mut outcome, role) = (Outcome::default(), snapshot.ready(ROLE_KEYS.role));
        let mut status = SparkRoleStatus {
            role_arn: role.and_then(|role| role.arn.clone()),
            role_name: role.and_then(Observation::role_name),
            ..SparkRoleStatus::default()
        };
        let mut logs = Value::Null;
        let read = snapshot.spec::<SparkRoleSpec>(findings);
        if let Some((settings, spec)) = &read {
            let SparkRoleSpec { region, provider_config_name, tags, .. } = spec;
            let claim =
                Claim::read_flat(snapshot, settings, region, provider_config_name, tags, findings);
            logs = plan_role(&mut outcome, &claim, spec, findings).json.into();
            status.virtual_cluster_id = job::sole_virtual_cluster(&claim, findings);
        }
        status.applied_generation = snapshot.applied_generation(&mut outcome, findings);
        // A request that is pasted together from status must work, so a new place waits for its grant.
        if !outcome.unfinished {
            status.monitoring_configuration = logs;
        }
        outcome.status = fields(&status);
        if !findings.is_held() {
            outcome.forget("virtualClusterId");
        }
        outcome.handover.role = snapshot.composite.step().map(|_| StepRole {
            namespace: snapshot.composite.namespace.clone(),
            spec: read.and_then(|_| snapshot.composite.stated(&[])),
            ready: !outcome.unfinished,
        });
        outcome
    }
}

/// Plans the role, and returns the log settings of its jobs.
fn plan_role(
    outcome: &mut Outcome,
    claim: &Claim<'_>,
    spec: &SparkRoleSpec,
    findings: &mut Findings,
) -> Monitoring {
    let mut logs = Monitoring::default();
    Logging::read(claim, &spec.logs, findings).apply(&mut logs, findings);
    let account = claim.account(&spec.aws_account_id, findings);
    let grants = job::declared_grants(
        claim,
        &claim.allowed,
        account.as_ref(),
        spec.access.as_ref(),
        &logs,
        findings,
    );
    grants.check_listings(findings);

    let name = name(claim, findings);
    let role = RoleSpec {
        account: account.as_ref(),
        stated_account: &spec.aws_account_id,
        stated_issuer: &spec.eks_oidc,
        stated_boundary: &None,
        name: name.as_deref(),
    };
    role.plan(&mut outcome.plan, claim, &grants, InUse::default(), findings);
    name.inspect(|name| await_predecessor(outcome, claim.snapshot, name, findings));
    outcome.grants = grants.explain();
    logs
}

/// A namespaced composite is gone before its resources are. The next of its name would adopt a role that is
/// being deleted, and that still has the old grants.
fn await_predecessor(
    outcome: &mut Outcome,
    Snapshot { composite, observed, surroundings, .. }: &Snapshot<'_>,
    name: &str,
    findings: &mut Findings,
) {
    if !composite.is_namespaced || observed.contains_key(ROLE_KEYS.role) {
        return;
    }
    let Some(roles) = surroundings.resources(Kind::Role) else { return findings.hold() };
    let is_earlier = |it: &&Observation| it.controller.as_deref() != Some(composite.uid);
    if let Some(earlier) = roles.iter().filter(is_earlier).find(|it| it.node.aws_name() == name) {
        let object = &earlier.node.name;
        outcome
            .awaited
            .push(format!("Role `{object}` of an earlier SparkRole still has `{name}`."));
        outcome.plan.postpone(ROLE_KEYS.role, Kind::Role, "that one to be deleted");
    }
}

/// `PREFIX_NAMESPACE_NAME`, with `_m` after it if the composite is namespaced, or the name that the role
/// has. Providers adopt a role by its name. None of the parts can hold a `_`, so no claim can arrive at
/// another's. A named step's role is not its composite's only one, so it gets a derived name.
fn name(claim: &Claim<'_>, findings: &mut Findings) -> Option<String> {
    let Snapshot { composite, observed, .. } = claim.snapshot;
    if let Some(role) = observed.get(ROLE_KEYS.role) {
        return role.role_name();
    }
    if composite.step.is_some() {
        return None;
    }
    let defaults = &claim.settings.job_defaults;
    let Some(prefix) = &defaults.role_prefix else {
        let message = "is required for a SparkRole; ask the platform team to set it to a word that no \
                       other control plane on the AWS account uses, such as `prod`";
        findings.invalid(format_args!("{}.rolePrefix", defaults.root), message);
        return None;
    };
    let own: ObjectName = findings.parse("metadata.name", composite.claim_name)?;
    let ending = if composite.is_namespaced { "_m" } else { "" };
    let name = format!("{prefix}_{}_{own}{ending}", claim.namespace(findings)?);
    if name.len() > MAX_NAME {
        let message = format_args!(
            "makes the role `{name}`, and IAM takes {MAX_NAME} characters; shorten it by {}",
            name.len() - MAX_NAME
        );
        findings.invalid("metadata.name", message);
    }
    Some(name)
}
