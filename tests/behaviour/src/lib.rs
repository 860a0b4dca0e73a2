//! The rig for the function's behaviour tests.
//!
//! A [`Rig`] is one claim in the preview's model of Crossplane, the providers and AWS. [`claims`]
//! has the claims that tests begin with. Every call of the function goes through [`call`].

#![allow(missing_docs, reason = "only tests use this, and most of it is one-line accessors")]
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

pub mod claims;

mod aws;
mod function;
mod pipeline;
mod property;
mod rig;
mod status;
mod step;
mod values;

pub use function_emr_core::wire::proto::{self, RunFunctionRequest, RunFunctionResponse, Severity};
pub use function_emr_preview::provider::{JobState, Refusal};
pub use function_emr_preview::{Object, Target};
pub use serde_json::{Value, json};

pub use aws::*;
pub use function::*;
pub use pipeline::Pipeline;
pub use property::*;
pub use rig::*;
pub use step::{Step, Turn};
pub use values::*;
