//! Access, guardrails and checks, from a claim to what reaches AWS.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod allow;
mod checks;
mod earlier_steps;
mod folders;
mod no_escape;
#[path = "../cluster/of_clusters.rs"]
mod of_clusters;
mod policies;
mod reads;
mod rig;
mod secrets;
mod services;
mod settings;
mod writes;
