//! The checks, and what they find.
//!
//! # Adding a check
//!
//! 1. Add it to `catalog.rs`, and run `make generate`, which writes the reference of checks.
//! 2. Call `findings.add` where the value is read.
//! 3. Add a case to `tests/behaviour/tests/scenarios/access/checks.rs`, or for a cluster to
//!    `cluster/checks.rs` among the same scenarios. A test fails until the check has one.

mod catalog;
mod fields;
mod findings;
mod placeholder;

pub use catalog::Check;
pub(crate) use findings::{Findings, Levels};
pub(crate) use placeholder::placeholder;
