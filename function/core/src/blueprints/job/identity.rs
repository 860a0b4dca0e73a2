//! The IAM role that a job runs as.

use super::runs::Runs;
use super::spec::Job;
use crate::aws::S3Uri;
use crate::blueprints::shared::access::Grants;
use crate::blueprints::shared::destination::Destination;
use crate::checks::Findings;
use crate::plan::{Observations, Plan};

/// One way for a job to have a role.
pub trait Identity {
    /// The key of the role, or of the composite that holds it. That resource carries the ledger.
    fn role_key(&self) -> &'static str;

    /// The role's ARN, once it is known.
    fn role_arn(&self, observed: &Observations) -> Option<String> {
        observed.get(self.role_key())?.arn.clone()
    }

    /// The keys of the policies that read and that write the job's output.
    fn policy_keys(&self, observed: &Observations) -> [String; 2];

    /// Why the role may read the entry point's whole bucket, if it may.
    fn why_reads_bucket(&self, job: &Job<'_>) -> Option<&'static str>;

    /// Absent if the role can be given any grant that the job needs. Otherwise it has only the entry
    /// point and the output, and this is the fix for a job that needs more.
    fn fixed_grants(&self) -> Option<&'static str>;

    /// Plans the role and its policies.
    fn plan(
        &self,
        plan: &mut Plan,
        job: &Job<'_>,
        usage: Usage<'_>,
        runs: &Runs<'_>,
        findings: &mut Findings,
    );
}

/// What a job uses, and so what its role must allow.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub grants: &'a Grants<'a>,
    /// The entry point, if it is in S3.
    pub script: Option<&'a S3Uri>,
    pub output: Option<&'a Destination>,
}
