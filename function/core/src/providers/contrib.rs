//! crossplane-contrib/provider-aws, from 0.58.0.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::codec::Codec;
use super::envelope::Envelope;
use super::managed::{Managed, from_tag_list, tag_list};
use crate::api::KeyValue;
use crate::aws::Tags;
use crate::plan::*;
use crate::text::present;
use crate::wire::{Draft, Mismatch, draft};

pub struct Contrib;

impl Codec for Contrib {
    fn capabilities(&self) -> Capabilities {
        let alternative = "ask the platform team to install provider-emr and set \
                           `providers.jobs: EMR`, which applies from the next run";
        Capabilities { label: "provider-aws", alternative, ..Capabilities::default() }
    }

    fn spec<'a>(&self, node: &'a Node, envelope: Envelope) -> Draft<'a> {
        let list = || tag_list(&node.tags);
        let map = || Draft::object(node.tags.iter());
        let parameters = match &node.resource {
            Resource::Role(role) => draft! {
                "assumeRolePolicyDocument": &role.trust,
                "permissionsBoundary": &role.boundary,
                "path": &role.path,
                "tags": list(),
            },
            Resource::Policy(policy) => draft! {
                "name": &policy.name,
                "document": &policy.document,
                "tags": list(),
            },
            Resource::Attachment(attachment) => draft! {
                "roleName": &attachment.role,
                "policyArn": &attachment.policy_arn,
            },
            Resource::Bucket(bucket) => draft! {
                "locationConstraint": &bucket.region,
                // Without this the provider turns ACLs back on.
                "objectOwnership": (!bucket.has_acls).then_some("BucketOwnerEnforced"),
                "acl": bucket.has_acls.then_some("private"),
                "publicAccessBlockConfiguration": draft! {
                    "blockPublicAcls": true,
                    "blockPublicPolicy": true,
                    "ignorePublicAcls": true,
                    "restrictPublicBuckets": true,
                },
                "serverSideEncryptionConfiguration": draft! {
                    "rules": Draft::list([draft! {"applyServerSideEncryptionByDefault": draft! {"sseAlgorithm": "AES256"}}]),
                },
                "tagging": draft! {"tagSet": list()},
            },
            Resource::JobRun(job) => draft! {
                "region": &job.region,
                "virtualClusterId": &job.virtual_cluster,
                "executionRoleARN": &job.role_arn,
                "releaseLabel": &job.release,
                "jobDriver": draft! {"sparkSubmitJobDriver": draft! {
                    "entryPoint": &job.entry_point,
                    "entryPointArguments": Draft::list(&job.arguments),
                    "sparkSubmitParameters": &job.parameters,
                }},
                "retryPolicyConfiguration": draft! {"maxAttempts": job.max_attempts},
                "tags": map(),
            },
            Resource::VirtualCluster(cluster) => draft! {
                "region": &cluster.region,
                "containerProvider": draft! {
                    "id": &cluster.eks_cluster,
                    "type_": "EKS",
                    "info": draft! {"eksInfo": draft! {"namespace": &cluster.namespace}},
                },
                "tags": map(),
            },
            _ => Draft::Absent,
        };
        envelope.spec(node, parameters)
    }

    fn observe(&self, kind: Kind, object: &Managed<'_>) -> Result<Option<Observation>, Mismatch> {
        Ok(Some(match kind {
            Kind::Role => role(object)?,
            Kind::Policy => policy(object)?,
            Kind::Attachment => attachment(object)?,
            Kind::Bucket => bucket(object)?,
            Kind::JobRun => job_run(object)?,
            Kind::VirtualCluster => virtual_cluster(object)?,
            _ => return Ok(None),
        }))
    }
}

/// Has the provider look again at a bucket that it has just set up. It makes a bucket in one reconcile,
/// applies its settings in the next, and calls it Ready only in a third. That one would wait for its poll,
/// a minute by default, unless an annotation changes.
pub fn hasten_buckets(plan: &mut Plan, observed: &Observations) {
    for (key, _) in observed.iter().filter(|(_, seen)| seen.is_set_up) {
        plan.force(key, ForcedAction::Annotate("set-up", true.to_string()));
    }
}

fn role(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        assume_role_policy_document: String,
        permissions_boundary: Option<String>,
        path: Option<String>,
        tags: Vec<KeyValue>,
    }
    let read: Parameters = object.parameters()?;
    let role = Role {
        trust: read.assume_role_policy_document,
        boundary: present(&read.permissions_boundary).map(str::to_owned),
        // The provider fills in the default.
        path: read.path.filter(|path| path != "/"),
    };
    let mut seen = object.observation(Resource::Role(role), from_tag_list(read.tags));
    seen.node.external_name = object.external_name();
    Ok(seen)
}

fn policy(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Parameters {
        name: String,
        document: String,
        tags: Vec<KeyValue>,
    }
    let Parameters { name, document, tags: list } = object.parameters()?;
    let mut seen =
        object.observation(Resource::Policy(Policy { name, document }), from_tag_list(list));
    // The external name is the ARN too, and outlasts a lost status.
    seen.arn = seen.arn.or_else(|| object.external_name());
    Ok(seen)
}

fn attachment(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        role_name: String,
        policy_arn: String,
    }
    let Parameters { role_name: role, policy_arn } = object.parameters()?;
    Ok(object.observation(Resource::Attachment(Attachment { role, policy_arn }), Tags::default()))
}

fn bucket(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        location_constraint: String,
        acl: Option<String>,
        object_ownership: Option<String>,
        tagging: Tagging,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Tagging {
        tag_set: Vec<KeyValue>,
    }
    let read: Parameters = object.parameters()?;
    let has_acls = read.acl.as_deref() == Some("private") && read.object_ownership.is_none();
    let bucket = Bucket { region: read.location_constraint, has_acls };
    let mut seen =
        object.observation(Resource::Bucket(bucket), from_tag_list(read.tagging.tag_set));
    seen.is_set_up =
        object.reason("Ready").0 == Some("Creating") && seen.arn.is_some() && seen.synced;
    seen.node.external_name = object.external_name();
    Ok(seen)
}

fn job_run(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        region: String,
        virtual_cluster_id: String,
        #[serde(rename = "executionRoleARN")]
        execution_role_arn: String,
        release_label: String,
        job_driver: Driver,
        retry_policy_configuration: Retries,
        tags: BTreeMap<String, String>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Driver {
        spark_submit_job_driver: Spark,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Spark {
        entry_point: String,
        entry_point_arguments: Vec<String>,
        spark_submit_parameters: String,
    }
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Retries {
        max_attempts: Option<i64>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct AtProvider {
        state: Option<String>,
        failure_reason: Option<String>,
        state_details: Option<String>,
    }

    let read: Parameters = object.parameters()?;
    let spark = read.job_driver.spark_submit_job_driver;
    let job = JobRun {
        region: read.region,
        virtual_cluster: read.virtual_cluster_id,
        role_arn: read.execution_role_arn,
        release: read.release_label,
        entry_point: spark.entry_point,
        arguments: spark.entry_point_arguments,
        parameters: spark.spark_submit_parameters,
        max_attempts: read.retry_policy_configuration.max_attempts,
        ..JobRun::default()
    };
    let mut seen = object.observation(Resource::JobRun(job), read.tags.into_iter().collect());
    let status: AtProvider = object.at_provider()?;
    let text = |value| present(&value).map(str::to_owned);
    seen.job = JobStatus {
        state: text(status.state),
        failure_reason: text(status.failure_reason),
        details: text(status.state_details),
        ..JobStatus::default()
    };
    object.identified(seen)
}

fn virtual_cluster(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    let tags: BTreeMap<String, String> = object.field(&["spec", "forProvider", "tags"])?;
    let resource = Resource::VirtualCluster(object.virtual_cluster()?);
    object.identified(object.observation(resource, tags.into_iter().collect()))
}
