//! crossplane-contrib's provider-aws, which waits for each call to AWS.

use std::sync::Arc;

use serde_json::Value;

use super::aws::Aws;
use super::aws_resource::AwsResource;
use super::controller::{Context, Controller, Pass};
use super::external::{self, Observation};
use super::fields::{EXTERNAL_NAME, FAILED, PENDING, SUCCEEDED};
use crate::object::Object;

pub(super) struct ProviderAws;

fn resource(object: &Value) -> Option<AwsResource> {
    Some(match (object.group(), object.kind()) {
        ("s3.aws.crossplane.io", "Bucket") => AwsResource::Bucket,
        ("iam.aws.crossplane.io", "Role") => AwsResource::Role,
        ("iam.aws.crossplane.io", "Policy") => AwsResource::Policy,
        ("iam.aws.crossplane.io", "RolePolicyAttachment") => AwsResource::Attachment,
        ("emrcontainers.aws.crossplane.io", "JobRun") => AwsResource::JobRun,
        ("emrcontainers.aws.crossplane.io", "VirtualCluster") => AwsResource::VirtualCluster,
        _ => return None,
    })
}

impl Controller for ProviderAws {
    fn serves(&self, group: &str) -> bool {
        group.ends_with(".aws.crossplane.io")
    }

    fn models(&self, object: &Value) -> bool {
        resource(object).is_some()
    }

    fn reconcile(&self, context: &mut Context<'_>, object: &mut Value) -> Result<Pass, String> {
        let kind = resource(object).ok_or("this kind is not modelled")?;
        if let Some(read) = context.memory.pending_call.take() {
            let created = external::create(kind, context.aws, &read, object);
            // AWS answers within the second, so the answer has the same time as the pending mark.
            let answer = if created.is_ok() { SUCCEEDED } else { FAILED };
            object.annotate(answer, read.annotation(PENDING));
            if let Some(name) = created.map_err(|error| format!("create failed: {error}"))? {
                object.annotate(EXTERNAL_NAME, &name);
            }
            return Ok(Pass::Done);
        }
        match external::observe(kind, context, object)? {
            Observation::Ended(pass) => Ok(pass),
            Observation::UpToDate => Ok(Pass::Done),
            Observation::Outdated => match kind.update(context.aws, &Arc::new(object.clone())) {
                Ok(()) => Ok(Pass::Done),
                Err(error) => Err(format!("update failed: {error}")),
            },
        }
    }

    fn import(&self, aws: &mut Aws, object: &Value) {
        if let Some(kind) = resource(object) {
            kind.import(aws, object);
        }
    }

    fn late_initialised(&self, object: &Value) -> Vec<(&'static str, Value)> {
        resource(object).map(|kind| kind.late_initialised(object)).unwrap_or_default()
    }
}
