//! The logic of provider-emr, with no I/O and no clock.
//!
//! A *run* is one JobRun object, and its *job* is what EMR starts for it. A *pass* is one reconcile.
//! During a pass the provider asks [`next`] what to do, does it, adds what it learnt to the pass's
//! [`Facts`], and asks again. All that outlasts a pass is the [`Record`] on the object.

pub mod api;
mod decision;
mod group;
mod record;
mod redaction;
mod report;
mod run;

pub use decision::{Facts, Obstacle, Reading, START_TIMEOUT, Search, Step, next};
pub use group::Member;
pub use record::{ANNOTATIONS, Answer, Attempt, Intent, Record, Setback};
pub use redaction::redact;
pub use report::{Verdict, conditions};
pub use run::{Permissions, Run, client_token, digest};
