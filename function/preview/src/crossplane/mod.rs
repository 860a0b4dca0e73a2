//! Crossplane 1.20's composite reconciler, and the API server under it.

pub(crate) mod claim;
mod nested;
pub(crate) mod pipeline;
pub(crate) mod reconcile;
pub(crate) mod store;

pub use pipeline::{Error, Event, Outcome};
pub use reconcile::{Reconciled, Write};
