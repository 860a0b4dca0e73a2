//! Crossplane's composite reconciler, as of 1.20. [`Major`] says what differs on 2.4.

pub(crate) mod claim;
mod error;
mod pipeline;
mod reconcile;
mod requirements;
mod status;

pub use error::Error;
pub(crate) use pipeline::Resources;
pub use pipeline::{Event, Outcome};
pub(crate) use reconcile::Crossplane;
pub use reconcile::{Reconciled, Write};
pub use requirements::Major;
