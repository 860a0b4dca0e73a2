//! crossplane-contrib/provider-upjet-aws, with its cluster-scoped resources.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::managed::{self, Managed};
use super::{Provider, causes};
use crate::api::DeletionPolicy;
use crate::aws::{Tags, is_same_policy};
use crate::plan::*;
use crate::text::present;
use crate::wire::{self, Draft, draft};

pub struct Upjet;

type Setting = fn(BucketSetting) -> Resource;

/// What makes a bucket private is three more resources here, each with the end of its key and name.
const BUCKET_SETTINGS: [(&str, Kind, Setting); 3] = [
    ("-public-access", Kind::PublicAccess, Resource::PublicAccess),
    ("-ownership", Kind::Ownership, Resource::Ownership),
    ("-encryption", Kind::Encryption, Resource::Encryption),
];

/// The kind under `key`: one of a blueprint's own, or a setting of one of its buckets.
pub fn kind_at(key: &str, own: impl Fn(&str) -> Option<Kind>) -> Option<Kind> {
    let of_bucket = |end| key.strip_suffix(end).and_then(&own) == Some(Kind::Bucket);
    own(key).or_else(|| {
        BUCKET_SETTINGS.iter().find(|(end, ..)| of_bucket(*end)).map(|(_, kind, _)| *kind)
    })
}

/// Wants the settings of the bucket under `key`. Whatever waits for the bucket waits for them too.
pub fn add_bucket_settings(plan: &mut Plan, key: &str, observed: Option<&Observation>) {
    let wanted = plan.wanted.get(key).and_then(|want| want.node.clone());
    let bucket = wanted.map(|node| observed.map_or(node.clone(), |seen| seen.changed_to(node)));
    for want in
        plan.wanted.values_mut().filter(|want| want.waits_for.iter().any(|other| other == key))
    {
        want.waits_for.extend(BUCKET_SETTINGS.map(|(end, ..)| format!("{key}{end}")));
    }
    for (end, kind, resource) in BUCKET_SETTINGS {
        // Deleting one would open a bucket that stays, as one that is not empty does. A bucket
        // that goes takes its settings along.
        let node = bucket.as_ref().and_then(|bucket| {
            let region = bucket.bucket()?.region.clone();
            Some(Node {
                name: format!("{}{end}", bucket.name),
                external_name: None,
                deletion: DeletionPolicy::Orphan,
                tags: Tags::default(),
                resource: resource(BucketSetting { bucket: bucket.aws_name().into(), region }),
                ..bucket.clone()
            })
        });
        plan.want(&format!("{key}{end}"), kind, &[key.into()], node);
    }
}

impl Provider for Upjet {
    fn api_version(&self, kind: Kind) -> Option<&'static str> {
        match kind {
            Kind::Role | Kind::Policy | Kind::Attachment | Kind::InstanceProfile => {
                Some("iam.aws.upbound.io/v1beta1")
            }
            Kind::Bucket | Kind::Ownership | Kind::Encryption => Some("s3.aws.upbound.io/v1beta2"),
            Kind::PublicAccess => Some("s3.aws.upbound.io/v1beta1"),
            _ => None,
        }
    }

    fn spec<'a>(&self, node: &'a Node) -> Draft<'a> {
        let tags = Draft::object(node.tags.iter());
        let parameters = match &node.resource {
            Resource::Role(role) => draft! {
                "assumeRolePolicy": &role.trust,
                "permissionsBoundary": &role.boundary,
                "path": &role.path,
                "tags": tags,
            },
            Resource::Policy(policy) => draft! {"policy": &policy.document, "tags": tags},
            Resource::Attachment(attachment) => {
                draft! {"role": &attachment.role, "policyArn": &attachment.policy_arn}
            }
            Resource::InstanceProfile(InstanceProfile { role, path }) => {
                draft! {"role": role, "path": path, "tags": tags}
            }
            Resource::Bucket(bucket) => draft! {"region": &bucket.region, "tags": tags},
            Resource::PublicAccess(BucketSetting { bucket, region }) => draft! {
                "bucket": bucket,
                "region": region,
                "blockPublicAcls": true,
                "blockPublicPolicy": true,
                "ignorePublicAcls": true,
                "restrictPublicBuckets": true,
            },
            Resource::Ownership(BucketSetting { bucket, region }) => draft! {
                "bucket": bucket,
                "region": region,
                "rule": draft! {"objectOwnership": "BucketOwnerEnforced"},
            },
            Resource::Encryption(BucketSetting { bucket, region }) => draft! {
                "bucket": bucket,
                "region": region,
                "rule": Draft::list([draft! {"applyServerSideEncryptionByDefault": draft! {"sseAlgorithm": "AES256"}}]),
            },
            _ => Draft::Absent,
        };
        managed::spec(node, parameters)
    }

    fn observe(
        &self,
        kind: Kind,
        object: &Managed<'_>,
    ) -> Result<Option<Observation>, wire::Error> {
        let read: Parameters = object.parameters()?;
        let setting = || BucketSetting { bucket: read.bucket.clone(), region: read.region.clone() };
        // The provider fills in the default.
        let path = read.path.filter(|path| path != "/");
        let resource = match kind {
            Kind::Role => Resource::Role(Role {
                trust: read.assume_role_policy,
                boundary: present(&read.permissions_boundary).map(str::to_owned),
                path,
            }),
            Kind::Policy => {
                Resource::Policy(Policy { name: object.aws_name(), document: read.policy })
            }
            Kind::Attachment => {
                Resource::Attachment(Attachment { role: read.role, policy_arn: read.policy_arn })
            }
            Kind::InstanceProfile => {
                Resource::InstanceProfile(InstanceProfile { role: read.role, path })
            }
            Kind::Bucket => Resource::Bucket(Bucket::new(read.region)),
            Kind::PublicAccess => Resource::PublicAccess(setting()),
            Kind::Ownership => Resource::Ownership(setting()),
            Kind::Encryption => Resource::Encryption(setting()),
            _ => return Ok(None),
        };
        let mut seen = observation(object, resource, read.tags);
        if matches!(kind, Kind::Role | Kind::Policy) {
            seen.synced &= object.at_provider::<InForce>()?.agrees_with(&seen.node.resource);
        }
        if matches!(kind, Kind::Role | Kind::Policy | Kind::InstanceProfile | Kind::Bucket) {
            seen.node.external_name = object.external_name();
        }
        Ok(Some(seen))
    }
}

/// Calls to AWS run in the background, and `Synced` may be True before they end or fail.
pub fn observation(
    object: &Managed<'_>,
    resource: Resource,
    tags: BTreeMap<String, String>,
) -> Observation {
    let mut seen = object.observation(resource, tags.into_iter().collect());
    let failure = object.complaint("LastAsyncOperation");
    // It leaves the generation out for a moment after each call.
    seen.has_outdated_provider = false;
    seen.synced &= failure.is_none() && object.complaint("AsyncOperation").is_none();
    if let (None, Some(failure)) = (&seen.error, failure) {
        (seen.error, seen.is_rejected) = (Some(failure.into()), causes::is_rejection(failure));
    }
    if seen.creation != Creation::Untried && !seen.ready && seen.arn.is_none() {
        // Its stamps only say that a call was begun.
        seen.creation = managed::after_failure(failure.or(seen.error.as_deref()));
    }
    seen
}

/// What Upjet last read of a role or policy. Nothing else tells that an update is still under way.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InForce {
    assume_role_policy: Option<String>,
    permissions_boundary: Option<String>,
    policy: Option<String>,
}

impl InForce {
    fn agrees_with(&self, spec: &Resource) -> bool {
        match (spec, &self.assume_role_policy, &self.policy) {
            (Resource::Role(role), Some(trust), _) => {
                let has = |boundary: &str| present(&self.permissions_boundary) == Some(boundary);
                is_same_policy(trust, &role.trust) && role.boundary.as_deref().is_none_or(has)
            }
            (Resource::Policy(policy), _, Some(document)) => {
                is_same_policy(document, &policy.document)
            }
            _ => true,
        }
    }
}

/// The parameters that we write, of all kinds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    assume_role_policy: String,
    permissions_boundary: Option<String>,
    path: Option<String>,
    policy: String,
    role: String,
    policy_arn: String,
    bucket: String,
    region: String,
    tags: BTreeMap<String, String>,
}
