//! Where a job writes its output, or a cluster its logs.

use super::claim::Claim;
use super::verbatim;
use crate::api::DeletionPolicy;
use crate::aws::S3Uri;
use crate::blueprints::snapshot::BUCKET;
use crate::checks::Findings;
use crate::plan::{Bucket, Kind, Node, Plan, Resource};

pub struct Destination {
    /// As the job or cluster is told it.
    pub uri: String,
    /// What its role may write in.
    pub place: S3Uri,
    /// The field that names it, unless a bucket is made for it.
    pub field: Option<&'static str>,
}

impl Destination {
    /// The place that `field` names.
    pub fn named(field: &'static str, uri: &str, findings: &mut Findings) -> Option<Self> {
        let uri = verbatim::read(field, uri, findings);
        Some(Self { place: findings.parse(field, &uri)?, uri, field: Some(field) })
    }

    /// A `folder` in the claim's own bucket, whose role may write below `granted`.
    pub fn own(
        claim: &Claim<'_>,
        folder: &str,
        granted: &str,
        findings: &mut Findings,
    ) -> Option<Self> {
        let name = claim.snapshot.own_bucket();
        let place = findings.parse("resources[s3-bucket]", &format!("s3://{name}/{granted}"))?;
        Some(Self { uri: format!("s3://{name}/{folder}"), place, field: None })
    }

    /// Wants the claim's own bucket, if this is in it.
    pub fn plan_bucket(&self, plan: &mut Plan, claim: &Claim<'_>) {
        if self.field.is_none() {
            plan_own_bucket(plan, claim);
        }
    }
}

/// Wants the claim's own bucket. It holds results or logs, so it outlives the claim.
pub fn plan_own_bucket(plan: &mut Plan, claim: &Claim<'_>) {
    let Some(region) = &claim.region else { return };
    let bucket = claim.node(claim.snapshot.names.base(), Resource::Bucket(Bucket::new(region)));
    plan.want(BUCKET, Kind::Bucket, &[], Some(Node { deletion: DeletionPolicy::Orphan, ..bucket }));
}
