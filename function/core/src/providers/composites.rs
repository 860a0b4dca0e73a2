//! The composites that are nested in a job's in the old layout. Crossplane itself makes these.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::codec::Codec;
use super::envelope::Envelope;
use super::managed::{Managed, from_tag_list, tag_list};
use crate::api::{Finding, IamPolicySpec, IrsaSpec, ResourceConfig};
use crate::aws::Mode;
use crate::checks::Check;
use crate::plan::{Creation, Kind, NestedPolicy, NestedRole, Node, Observation, Resource};
use crate::text::present;
use crate::wire::{Draft, Mismatch, draft};

pub struct Composites;

const POLICY_TYPE: &str = "iam.awsblueprints.io/policy-type";

/// The warnings that can keep a composite from applying a change.
const BLOCKERS: [Check; 3] =
    [Check::PROVIDER_ERROR, Check::OUTDATED_PROVIDER, Check::PAUSED_RESOURCE];

impl Codec for Composites {
    fn spec<'a>(&self, node: &'a Node, _: Envelope) -> Draft<'a> {
        let config = |region: &'a str| {
            draft! {
                "region": region,
                "providerConfigName": &node.provider_config,
                "deletionPolicy": node.deletion.as_str(),
                "tags": tag_list(&node.tags),
            }
        };
        match &node.resource {
            Resource::NestedRole(role) => draft! {
                "compositionSelector": draft! {"matchLabels": draft! {
                    "awsblueprints.io/environment": "dev",
                    "awsblueprints.io/type": "role-only",
                }},
                "resourceConfig": config(&role.region),
                "awsAccountID": &role.account,
                "eksOIDC": &role.issuer,
                "serviceAccountName": &role.service_account,
                "permissionsBoundaryArn": &role.boundary,
            },
            Resource::NestedPolicy(policy) => draft! {
                "compositionSelector": draft! {"matchLabels": draft! {
                    POLICY_TYPE: if policy.mode == Mode::Write { "write" } else { "read" },
                    "iam.awsblueprints.io/service": "s3-bucket",
                    "iam.awsblueprints.io/attach-policy": "true",
                }},
                "resourceConfig": config(&policy.region),
                "resourceArn": &policy.bucket_arn,
                "roleName": &policy.role,
            },
            _ => Draft::Absent,
        }
    }

    fn observe(&self, kind: Kind, object: &Managed<'_>) -> Result<Option<Observation>, Mismatch> {
        let status: Status = object.field(&["status"])?;
        let mut seen = match kind {
            Kind::NestedRole => role(object)?,
            _ => policy(object)?,
        };
        seen.arn = present(&status.role_arn).or(present(&status.policy_arn)).map(str::to_owned);
        if seen.arn.is_some() {
            seen.creation = Creation::Done;
        }
        // Under upstream's Composition there is no such field, and Ready is all there is to go by.
        let generation: Option<i64> = object.field(&["metadata", "generation"])?;
        seen.synced &=
            status.applied_generation.zip(generation).is_none_or(|(applied, now)| applied == now);
        // Users do not look at a nested composite, so whatever stops it is shown on the claim.
        let stops = |f: &&Finding| f.blocks() || BLOCKERS.iter().any(|it| it.name == f.check);
        seen.error = status.findings.iter().find(stops).map(Finding::to_string).or(seen.error);
        Ok(Some(seen))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    role_arn: Option<String>,
    policy_arn: Option<String>,
    applied_generation: Option<i64>,
    findings: Vec<Finding>,
}

fn role(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    let spec: IrsaSpec = object.field(&["spec"])?;
    let role = NestedRole {
        region: spec.resource_config.region.clone().unwrap_or_default(),
        account: spec.aws_account_id.unwrap_or_default(),
        issuer: spec.eks_oidc.unwrap_or_default(),
        service_account: spec.service_account_name.unwrap_or_default(),
        boundary: present(&spec.permissions_boundary_arn).map(str::to_owned),
    };
    Ok(observation(object, Resource::NestedRole(role), spec.resource_config))
}

fn policy(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    let spec: IamPolicySpec = object.field(&["spec"])?;
    let labels: BTreeMap<&str, &str> =
        object.field(&["spec", "compositionSelector", "matchLabels"])?;
    let policy = NestedPolicy {
        region: spec.resource_config.region.clone().unwrap_or_default(),
        mode: if labels.get(POLICY_TYPE) == Some(&"write") { Mode::Write } else { Mode::Read },
        bucket_arn: spec.resource_arn.unwrap_or_default(),
        role: present(&spec.role_name).map(str::to_owned),
    };
    Ok(observation(object, Resource::NestedPolicy(policy), spec.resource_config))
}

fn observation(object: &Managed<'_>, resource: Resource, config: ResourceConfig) -> Observation {
    let mut seen = object.unversioned_observation(resource, from_tag_list(config.tags));
    seen.node.provider_config = config.provider_config_name.unwrap_or(seen.node.provider_config);
    seen.node.deletion = config.deletion_policy.unwrap_or_default();
    seen
}
