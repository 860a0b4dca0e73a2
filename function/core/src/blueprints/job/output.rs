//! Where a job writes.

use super::{BUCKET, JobClaim, Layout};
use crate::api::DeletionPolicy;
use crate::aws::S3Uri;
use crate::blueprints::claim::Claim;
use crate::checks::Findings;
use crate::plan::{Bucket, Kind, Node, Plan, Resource};
use crate::text::present;

pub struct Output {
    /// As the job is told it.
    pub uri: String,
    /// What the job may write in.
    pub place: S3Uri,
    /// Whether a bucket is made for it.
    pub is_own: bool,
}

impl Output {
    pub fn read(job: JobClaim<'_>, findings: &mut Findings) -> Option<Self> {
        if let Some(uri) = present(&job.spec.output_uri).filter(|_| job.layout == Layout::Flat) {
            let place = findings.parse("spec.outputUri", uri)?;
            return Some(Self { uri: uri.to_owned(), place, is_own: false });
        }
        let scene = job.claim.scene;
        let name = scene.observed.get(BUCKET).map_or(scene.names.base(), |b| b.node.aws_name());
        let place = findings.parse(&format!("resources[{BUCKET}]"), &format!("s3://{name}"))?;
        Some(Self { uri: format!("s3://{name}/job_output"), place, is_own: true })
    }

    /// Wants the job's own bucket. It holds the job's results, so it outlives the claim.
    pub fn plan_bucket(&self, plan: &mut Plan, claim: &Claim<'_>) {
        if let (true, Some(region)) = (self.is_own, &claim.region) {
            let bucket = Resource::Bucket(Bucket::new(region));
            let bucket = Node {
                deletion: DeletionPolicy::Orphan,
                ..claim.node(claim.scene.names.base(), bucket)
            };
            plan.want(BUCKET, Kind::Bucket, &[], Some(bucket));
        }
    }
}
