//! Access, guardrails and checks, from a claim to what reaches AWS.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod allow;
mod checks;
mod earlier_steps;
mod folders;
mod no_escape;
#[path = "../cluster/of_clusters.rs"]
mod of_clusters;
#[path = "../support/one_team.rs"]
mod one_team;
mod policies;
mod reads;
mod revocation;
mod rig;
mod secrets;
mod services;
mod settings;
mod verbatim;
mod writes;
