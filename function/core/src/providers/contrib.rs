//! crossplane-contrib/provider-aws, from 0.37.1.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Provider;
use super::managed::Managed;
use crate::aws::Tags;
use crate::plan::*;
use crate::text::present;
use crate::wire;

pub struct Contrib;

impl Provider for Contrib {
    fn api_version(&self, kind: Kind) -> Option<&'static str> {
        match kind {
            Kind::Role | Kind::Policy | Kind::Attachment => Some("iam.aws.crossplane.io/v1beta1"),
            Kind::Bucket => Some("s3.aws.crossplane.io/v1beta1"),
            Kind::JobRun => Some("emrcontainers.aws.crossplane.io/v1alpha1"),
        }
    }

    fn parameters(&self, node: &Node) -> Value {
        let tags = node.tags.iter();
        let list =
            || -> Value { node.tags.iter().map(|(k, v)| json!({"key": k, "value": v})).collect() };
        match &node.resource {
            Resource::Role(role) => json!({
                "assumeRolePolicyDocument": role.trust,
                "permissionsBoundary": role.boundary,
                "path": role.path,
                "tags": list(),
            }),
            Resource::Policy(policy) => json!({
                "name": policy.name,
                "document": policy.document,
                "tags": list(),
            }),
            Resource::Attachment(attachment) => json!({
                "roleName": attachment.role,
                "policyArn": attachment.policy_arn,
            }),
            Resource::Bucket(bucket) => json!({
                "locationConstraint": bucket.region,
                // Without this the provider either puts an ACL, which new buckets refuse, or
                // turns ACLs back on, depending on its version.
                "objectOwnership": "BucketOwnerEnforced",
                "publicAccessBlockConfiguration": {
                    "blockPublicAcls": true,
                    "blockPublicPolicy": true,
                    "ignorePublicAcls": true,
                    "restrictPublicBuckets": true,
                },
                "serverSideEncryptionConfiguration": {
                    "rules": [{"applyServerSideEncryptionByDefault": {"sseAlgorithm": "AES256"}}],
                },
                "tagging": {"tagSet": list()},
            }),
            Resource::JobRun(job) => json!({
                "region": job.region,
                "virtualClusterId": job.virtual_cluster,
                "executionRoleARN": job.role_arn,
                "releaseLabel": job.release,
                "jobDriver": {"sparkSubmitJobDriver": {
                    "entryPoint": job.entry_point,
                    "entryPointArguments": job.arguments,
                    "sparkSubmitParameters": job.parameters,
                }},
                "retryPolicyConfiguration": {"maxAttempts": job.max_attempts},
                "tags": Value::from_iter(tags),
            }),
        }
    }

    fn observe(
        &self,
        kind: Kind,
        object: &Managed<'_>,
    ) -> Result<Option<Observation>, wire::Error> {
        Ok(Some(match kind {
            Kind::Role => role(object)?,
            Kind::Policy => policy(object)?,
            Kind::Attachment => attachment(object)?,
            Kind::Bucket => bucket(object)?,
            Kind::JobRun => job_run(object)?,
        }))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tag {
    key: String,
    value: String,
}

fn tags(list: Vec<Tag>) -> Tags {
    list.into_iter().map(|Tag { key, value }| (key, value)).collect()
}

fn role(object: &Managed<'_>) -> Result<Observation, wire::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        assume_role_policy_document: String,
        permissions_boundary: Option<String>,
        path: Option<String>,
        tags: Vec<Tag>,
    }
    let read: Parameters = object.parameters()?;
    let role = Role {
        trust: read.assume_role_policy_document,
        boundary: present(&read.permissions_boundary).map(str::to_owned),
        // The provider fills in the default.
        path: read.path.filter(|path| path != "/"),
    };
    let mut seen = object.observation(Resource::Role(role), tags(read.tags));
    seen.node.external_name = object.external_name();
    Ok(seen)
}

fn policy(object: &Managed<'_>) -> Result<Observation, wire::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Parameters {
        name: String,
        document: String,
        tags: Vec<Tag>,
    }
    let Parameters { name, document, tags: list } = object.parameters()?;
    let mut seen = object.observation(Resource::Policy(Policy { name, document }), tags(list));
    // The external name is the ARN too, and outlasts a lost status.
    seen.arn = seen.arn.or_else(|| object.external_name());
    Ok(seen)
}

fn attachment(object: &Managed<'_>) -> Result<Observation, wire::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        role_name: String,
        policy_arn: String,
    }
    let Parameters { role_name: role, policy_arn } = object.parameters()?;
    Ok(object.observation(Resource::Attachment(Attachment { role, policy_arn }), Tags::default()))
}

fn bucket(object: &Managed<'_>) -> Result<Observation, wire::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        location_constraint: String,
        tagging: Tagging,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Tagging {
        tag_set: Vec<Tag>,
    }
    let Parameters { location_constraint: region, tagging } = object.parameters()?;
    let mut seen = object.observation(Resource::Bucket(Bucket { region }), tags(tagging.tag_set));
    seen.node.external_name = object.external_name();
    Ok(seen)
}

fn job_run(object: &Managed<'_>) -> Result<Observation, wire::Error> {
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
        id: Option<String>,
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
    };
    let mut seen = object.observation(Resource::JobRun(job), read.tags.into_iter().collect());
    let status: AtProvider = object.at_provider()?;
    let text = |value| present(&value).map(str::to_owned);
    seen.id = object.external_name().or(text(status.id));
    seen.progress = Progress {
        state: text(status.state),
        failure_reason: text(status.failure_reason),
        details: text(status.state_details),
    };
    if seen.id.is_some() {
        seen.creation = Creation::Done;
    }
    Ok(seen)
}
