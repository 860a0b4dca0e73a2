//! The promises, over random histories of three SparkJobs that are named steps of one Composition.
//!
//! Most pipelines are chains, and the rest fan in or out. Specs come and go, steps are added,
//! writes fail, and backups are restored with and without status. A step's *leaders* are those that
//! it names in `after`.
//!
//! - No cause may start two jobs.
//! - No job may start before its leaders have completed, out of order, or with another date.
//! - Only two things may be deleted: a JobRun that five newer ones have replaced, and one that was
//!   suspended before it had a job.
//! - In the end, each success of the leaders must have its run. That is excused if a stale
//!   composite hid the JobRun, or a restore left it behind.
//!
//! A restored composite waits for a person if it has no status and refers to a JobRun whose
//! creation failed. There the test removes the reference.

mod calm;
mod caught;
mod event;
mod found;
mod history;
mod judge;
mod layout;
mod milestones;
mod sabotage;
mod search;
mod surroundings;

use crate::plane::the_promises_hold;
use search::PIPELINES;

/// Each plane plays half as many. `HISTORIES=10000` is the full search.
const HISTORIES: u32 = 120;

the_promises_hold!(PIPELINES, HISTORIES, |_| milestones::ALL.into());
