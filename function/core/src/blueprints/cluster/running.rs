//! A cluster stays as it was launched, whatever its claim says by now. A new step would run with all
//! that it has, so the allow-list must cover that.

use serde_json::Value;

use super::template::{Template, at};
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Check, Findings};
use crate::plan::Kind;
use crate::settings::List;

/// Where a cluster's properties name something that needs an entry.
const LISTED: [(&str, List); 11] = [
    ("/ServiceRole", List::ROLES),
    ("/JobFlowRole", List::ROLES),
    ("/AutoScalingRole", List::ROLES),
    ("/Instances/Ec2SubnetId", List::SUBNETS),
    ("/Instances/Ec2SubnetIds", List::SUBNETS),
    ("/Instances/EmrManagedMasterSecurityGroup", List::SECURITY_GROUPS),
    ("/Instances/EmrManagedSlaveSecurityGroup", List::SECURITY_GROUPS),
    ("/Instances/ServiceAccessSecurityGroup", List::SECURITY_GROUPS),
    ("/Instances/AdditionalMasterSecurityGroups", List::SECURITY_GROUPS),
    ("/Instances/AdditionalSlaveSecurityGroups", List::SECURITY_GROUPS),
    ("/SecurityConfiguration", List::SECURITY_CONFIGURATIONS),
];

/// Blocks the step at `field` if the cluster of `template` uses anything that the allow-list does
/// not cover.
pub fn check(claim: &Claim<'_>, template: &Template, field: &str, findings: &mut Findings) {
    let is_own = |role: &str| {
        let nodes = claim.snapshot.observed.values().map(|seen| &seen.node);
        let mut made = nodes.filter(|it| matches!(it.kind(), Kind::Role | Kind::InstanceProfile));
        made.any(|node| role.rsplit('/').next() == Some(node.aws_name()))
    };
    for (pointer, list) in LISTED {
        let found = at(template.cluster(), pointer);
        let values = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice);
        for value in values.iter().filter_map(Value::as_str) {
            if let Some(refusal) = claim.allowed.refusal(list, value).filter(|_| !is_own(value)) {
                let message =
                    format_args!("would run on the cluster as it was launched: {refusal}");
                findings.add(Check::NOT_ALLOWED, field, message);
            }
        }
    }
}
