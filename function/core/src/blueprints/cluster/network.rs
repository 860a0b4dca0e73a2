//! Where a cluster runs. Networks are the platform's to give.

use serde_json::Value;

use super::ClusterClaim;
use crate::aws::{SecurityGroupId, SubnetId};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::text::present;

pub const SUBNETS: &str = "spec.subnetIds";
pub const SECURITY_GROUPS: &str = "spec.securityGroups";

/// The subnets' IDs, sorted, so that a new order is no edit.
pub fn subnets(cluster: ClusterClaim<'_>, findings: &mut Findings) -> Vec<String> {
    let ClusterClaim { claim, spec, .. } = cluster;
    if spec.subnet_ids.is_empty() {
        findings.invalid(SUBNETS, "is required; list one, such as `[subnet-0a1b2c3d]`");
    }
    let read = |(index, id): (usize, &String)| {
        let field = format!("{SUBNETS}[{index}]");
        let id: SubnetId = findings.parse(&field, id)?;
        claim.allowed.require(List::SUBNETS, &field, id.as_str(), findings);
        Some(id.to_string())
    };
    let mut ids: Vec<_> = spec.subnet_ids.iter().enumerate().filter_map(read).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Each of the properties for a security group, with its ID or null.
pub fn security_groups(
    cluster: ClusterClaim<'_>,
    findings: &mut Findings,
) -> [(&'static str, Value); 3] {
    let (allowed, groups) = (&cluster.claim.allowed, &cluster.spec.security_groups);
    match (present(&groups.primary), present(&groups.core)) {
        (Some(_), None) | (None, Some(_)) => {
            let message =
                "EMR takes `primary` and `core` together or not at all; they may be the same";
            findings.invalid(SECURITY_GROUPS, message);
        }
        (None, None) if allowed.is_limited() => {
            let message = "is required for a new launch, since EMR's default groups are open to \
                           every cluster in the VPC; set `primary` and `core` to groups that \
                           `guardrails.allow[].securityGroupIds` lists";
            findings.preflight(Check::NOT_ALLOWED, SECURITY_GROUPS, message);
        }
        _ => {}
    }
    [
        ("EmrManagedMasterSecurityGroup", "primary", &groups.primary),
        ("EmrManagedSlaveSecurityGroup", "core", &groups.core),
        ("ServiceAccessSecurityGroup", "serviceAccess", &groups.service_access),
    ]
    .map(|(property, name, id)| {
        let field = format!("{SECURITY_GROUPS}.{name}");
        let id = findings.optional::<SecurityGroupId>(&field, id).map(|id| id.to_string());
        let require = |id: &String| allowed.require(List::SECURITY_GROUPS, &field, id, findings);
        (property, id.inspect(require).into())
    })
}
