//! The logic of provider-emr, with no I/O and no clock.
//!
//! A *run* is one JobRun object, and its *job* is what EMR starts for it. A *pass* is one reconcile.
//! During a pass the provider asks [`next`] what to do, does it, adds what it learnt to the pass's
//! [`Facts`], and asks again. All that outlasts a pass is the [`Record`] on the object.
//!
//! A ClusterWatch starts nothing, and so needs no record. Its status holds its [`Sighting`].

pub mod api;
mod decision;
mod group;
mod record;
mod redaction;
mod report;
mod run;
mod sighting;

pub use decision::{Facts, Obstacle, Reading, START_TIMEOUT, Search, Step, next};
pub use group::Member;
pub use record::{ANNOTATIONS, Answer, Attempt, Intent, Record, Setback};
pub use redaction::{is_plain_place, redact, redact_values};
pub use report::{Verdict, conditions};
pub use run::{Permissions, Run, client_token, digest};
pub use sighting::Sighting;
