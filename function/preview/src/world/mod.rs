//! A control plane with any number of composites, and the AWS account behind it.

mod faults;
mod import;
mod providers;
mod runs;
mod state;
mod steps;

pub use faults::{Backup, Target};
pub(crate) use import::awaits_migration;
pub use runs::Awaited;
pub(crate) use runs::{MAX_WAITS, cron_and_zone, time_in};
pub(crate) use state::MAX_ROUNDS;
pub use state::World;
