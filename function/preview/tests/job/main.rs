//! What a job claim does, one example at a time, on the model of Crossplane and provider-aws.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod claim;
mod command;
mod cost;
mod deleting;
mod findings;
mod harness;
mod in_use;
mod later_releases;
#[path = "../support/one_team.rs"]
mod one_team;
mod packing;
mod preflight;
mod provider_errors;
mod provisioning;
mod restore;
mod runs;
mod settings;
mod step;
mod stored;
mod suspend;
mod unanswered;
mod upgrade;
