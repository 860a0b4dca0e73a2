//! A control plane with any number of composites, and the AWS account behind it.

mod faults;
mod import;
mod providers;
mod state;

pub use faults::{Backup, Target};
pub(crate) use import::awaits_migration;
pub(crate) use state::MAX_ROUNDS;
pub use state::World;
