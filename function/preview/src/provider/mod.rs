//! provider-aws 0.58 and the AWS account behind it.

mod aws;
mod kinds;
mod managed;

pub use aws::{Aws, Call, Job, JobState, Refusal};
pub(crate) use kinds::{apply_defaults, import, job_id, presumed_intent};
