//! The checks, and what they find.

mod catalog;
mod fields;
mod findings;
mod placeholder;

pub use catalog::Check;
pub(crate) use findings::{Findings, Levels};
pub(crate) use placeholder::placeholder;
