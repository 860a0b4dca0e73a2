//! Access, guardrails and checks, from a claim to what reaches AWS.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod allow;
mod checks;
mod earlier_steps;
mod no_escape;
mod policies;
mod reads;
mod rig;
mod secrets;
mod settings;
