//! provider-aws 0.58, the Upjet provider and provider-kubernetes, and what is behind them.

mod aws;
mod kinds;
mod kubernetes;
mod managed;
pub(crate) mod virtual_cluster;

pub use aws::{Aws, Call, Job, JobState, Refusal};
pub(crate) use kinds::{apply_defaults, import, job_id, presumed_intent};
pub use kubernetes::Kubernetes;
