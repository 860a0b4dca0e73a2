//! Writes the files of this repository that are generated. `make generate` runs it.
//!
//! Each generator returns its files as [`Generated`]. The command writes them, and a test only asks
//! whether those on disk are the same.

pub mod definitions;
pub mod examples;
mod generated;
pub mod manual;
mod prose;
mod provider_crds;
pub mod stages;
mod structural;
pub mod tag_table;
pub mod ticks;
pub mod typescript;

pub use generated::{Generated, repository};
