//! What a cluster's claim does, on the model of Crossplane, Upjet and CloudFormation.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod checks;
mod edits;
mod frozen;
mod grants;
mod harness;
mod histories;
mod in_use;
mod injection;
#[allow(dead_code, unused_imports)]
#[path = "../job/harness.rs"]
mod job;
mod judge;
mod launches;
mod misreadings;
mod model;
mod networks;
mod of_clusters;
#[path = "../support/one_team.rs"]
mod one_team;
mod protection;
mod restore;
mod roles;
mod secrets;
mod steps;
mod stored;
mod template;
