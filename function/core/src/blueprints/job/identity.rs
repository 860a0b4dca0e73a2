//! The IAM role that a job runs as.

use super::runs::Runs;
use super::spec::Job;
use crate::api::Access;
use crate::aws::S3Uri;
use crate::blueprints::Outcome;
use crate::blueprints::shared::access::Grants;
use crate::blueprints::shared::destination::Destination;
use crate::checks::Findings;
use crate::plan::Observations;
use crate::spark::Monitoring;

/// One way for a job to have a role.
pub trait Identity {
    /// The role's ARN, once it is known.
    fn role_arn(&self, observed: &Observations) -> Option<String>;

    /// What decides the role's rights.
    fn rights(&self) -> Rights<'_>;

    /// Why the role may read the entry point's whole bucket, if it may.
    fn why_reads_bucket(&self, _: &Job<'_>) -> Option<&'static str> {
        None
    }

    /// Plans what the job's composite holds of the role.
    fn plan(
        &self,
        outcome: &mut Outcome,
        job: &Job<'_>,
        usage: Usage<'_>,
        runs: &Runs<'_>,
        findings: &mut Findings,
    );
}

/// What decides the rights of a job's role.
#[derive(Clone, Copy)]
pub enum Rights<'a> {
    /// The job does: the role is given what it needs, within the allow-list.
    Derived,
    /// The role has only the entry point and the output. This is the fix for a job that needs more.
    Fixed(&'static str),
    /// The SparkRole of this `name` does.
    Declared { name: &'a str, access: Option<&'a Access>, logs: &'a Monitoring },
    /// Someone else does, and they cannot be seen from here.
    Unknown,
}

/// What a job uses, and so what its role must allow.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub grants: &'a Grants<'a>,
    /// The entry point, if it is in S3.
    pub script: Option<&'a S3Uri>,
    pub output: Option<&'a Destination>,
}
