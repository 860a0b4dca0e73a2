//! IRSA, the S3 policies, the bucket and a job's old layout, on both AWS providers.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod bucket;
mod export;
mod families;
mod hand_edits;
mod irsa;
mod old_layout;
#[path = "../support/one_team.rs"]
mod one_team;
mod policies;
mod promises;
mod revocation;
mod rig;
mod stuck;
