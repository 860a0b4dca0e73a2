//! provider-aws 0.58, the Upjet provider and provider-kubernetes, and what is behind them.

mod aws;
mod cloudformation;
mod kinds;
mod kubernetes;
mod managed;
mod stack;
mod upjet;
pub(crate) mod virtual_cluster;

pub use aws::{Aws, Call, Job, JobState, Refusal};
pub(crate) use cloudformation::{CLUSTER, MadeUp, STEP, properties};
pub use cloudformation::{Stack, create_only, template};
pub(crate) use kinds::{EXTERNAL_NAME, apply_defaults, import, job_id, presumed_intent};
pub use kubernetes::Kubernetes;
pub(crate) use managed::PAUSED;
pub(crate) use stack::{Tracker, is_stack, stack_id};
