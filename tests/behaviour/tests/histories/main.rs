//! The promises, over random histories of each kind of job, of a pipeline of jobs and of a cluster.
//! All but an EMRContainer's are played on each [`plane::Plane`].
//!
//! `HISTORIES=N` tries another number of them. A failure prints the simplest history that proptest
//! found to show it.
//!
//! A *history* is a random series of edits and faults, played on the preview's model. A *judge*
//! checks the promises along the way. A *sabotaged* function is the real one with a part of its
//! request or response altered, and shows that a judge can fail. Each module says what its
//! histories play, and what its judge excuses.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod cluster;
mod draw;
mod faults;
mod job;
mod pipeline;
mod plane;
mod promises;
mod search;
mod spark;
