//! Where a cluster runs. Networks are the platform's to give.

use std::fmt::Display;
use std::str::FromStr;

use serde_json::Value;

use super::ClusterClaim;
use crate::aws::{Invalid, SecurityGroupId, SubnetId};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::text::present;

pub const SUBNETS: &str = "spec.subnetIds";
const SECURITY_GROUPS: &str = "spec.securityGroups";

/// How many additional security groups EMR takes for the primary nodes, and for the others.
const MAX_ADDITIONAL: usize = 4;

/// The subnets' IDs.
pub fn subnets(cluster: ClusterClaim<'_>, findings: &mut Findings) -> Vec<String> {
    if cluster.spec.subnet_ids.is_empty() {
        let message = "is required, since EMR would choose a public subnet of the default VPC, which \
                       no allow-list can cover; list one, such as `[subnet-0a1b2c3d]`";
        findings.invalid(SUBNETS, message);
    }
    listed::<SubnetId>(cluster, List::SUBNETS, SUBNETS, &cluster.spec.subnet_ids, findings)
}

/// The IDs at `field`, which must be in `list`. They are sorted, so that a new order is no edit.
fn listed<Id: FromStr<Err = Invalid> + Display>(
    cluster: ClusterClaim<'_>,
    list: List,
    field: &str,
    ids: &[String],
    findings: &mut Findings,
) -> Vec<String> {
    let read = |(index, id): (usize, &String)| {
        let field = format!("{field}[{index}]");
        let id = findings.parse::<Id>(&field, id)?.to_string();
        cluster.claim.allowed.require(list, &field, &id, findings);
        Some(id)
    };
    let mut ids: Vec<_> = ids.iter().enumerate().filter_map(read).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Each of the properties for security groups, with its value.
pub fn security_groups(
    cluster: ClusterClaim<'_>,
    findings: &mut Findings,
) -> Vec<(&'static str, Value)> {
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
    let managed = [
        ("EmrManagedMasterSecurityGroup", "primary", &groups.primary),
        ("EmrManagedSlaveSecurityGroup", "core", &groups.core),
        ("ServiceAccessSecurityGroup", "serviceAccess", &groups.service_access),
    ]
    .map(|(property, name, id)| {
        let field = format!("{SECURITY_GROUPS}.{name}");
        let id = findings.optional::<SecurityGroupId>(&field, id).map(|id| id.to_string());
        let require = |id: &String| allowed.require(List::SECURITY_GROUPS, &field, id, findings);
        (property, id.inspect(require).into())
    });
    let additional = [
        ("AdditionalMasterSecurityGroups", "additionalPrimary", &groups.additional_primary),
        ("AdditionalSlaveSecurityGroups", "additionalCore", &groups.additional_core),
    ]
    .map(|(property, name, ids)| {
        let (field, list) = (format!("{SECURITY_GROUPS}.{name}"), List::SECURITY_GROUPS);
        if ids.len() > MAX_ADDITIONAL {
            let message = format_args!(
                "has {} entries, and EMR takes {MAX_ADDITIONAL}; put the rules in fewer groups",
                ids.len()
            );
            findings.preflight(Check::CLUSTER_LIMITS, &field, message);
        }
        (property, listed::<SecurityGroupId>(cluster, list, &field, ids, findings).into())
    });
    managed.into_iter().chain(additional).collect()
}
