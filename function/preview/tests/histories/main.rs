//! Promises 1 to 5 and 7, over random histories of one claim.
//!
//! `HISTORIES=N` tries more of them. A failure prints the shortest history
//! that was found to show it.
//!
//! A second start is excused only where no function could prevent it:
//!
//! - AWS forgets a job under `finishedRuns: Keep`, or while the settings are missing or unreadable,
//!   or while a restore waits for something that its backup lacks.
//! - A JobRun is deleted by hand before it was seen submitted, or is read from a stale cache after.
//! - A retired JobRun is read from a stale cache just as the settings stop asking to retire it.
//! - A stale composite hides a new JobRun, and Crossplane overwrites or loses it.
//!
//! A resource that is being deleted may be taken for gone only if the composite's status was lost.
//! No history loses both copies of the ledger at once, or restores an old backup.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod event;
mod history;
mod judge;
#[path = "../support/one_team.rs"]
mod one_team;
mod sabotage;
mod search;
mod setup;

use bytes::Bytes;
use function_emr_preview::{CallError, native};

use judge::{Promise, Violation};
use search::search;

type Function = fn(Bytes) -> Result<Bytes, CallError>;

/// `make test` runs this once more with `--profile histories`, for the full number.
const HISTORIES: u64 = if cfg!(debug_assertions) { 200 } else { 10_000 };

#[test]
fn the_promises_hold_whatever_happens() {
    let count = std::env::var("HISTORIES").map_or(HISTORIES, |count| count.parse().unwrap());
    let seen = search(native, count, &|_| true).unwrap_or_else(|failure| panic!("{failure}"));
    println!("{count} histories: {seen:#?}");

    // Doing nothing would keep every promise, and so would a generator that tries nothing.
    for milestone in history::MILESTONES {
        let times = seen.get(milestone).copied().unwrap_or(0);
        assert!(times >= count / 200, "only {times} of {count} histories saw {milestone}");
    }
}

/// Fails unless some history shows the function up in these words.
fn is_caught(function: Function, promise: Promise, words: &str) {
    let is_wanted = |it: &Violation| it.promise == promise && it.message.contains(words);
    println!("{}", search(function, 2000, &is_wanted).expect_err("no history shows it"));
}

#[test]
fn without_the_ledger_a_run_starts_twice() {
    is_caught(sabotage::without_ledger, Promise::AtMostOnce, "is started twice");
}

#[test]
fn without_the_record_of_what_was_allowed_nothing_is_revoked() {
    is_caught(sabotage::without_record, Promise::Guardrails, "is not revoked");
}

#[test]
fn without_the_gate_the_job_comes_early() {
    is_caught(sabotage::without_gate, Promise::NothingEarly, "`job-run` comes before");
}

#[test]
fn a_gate_that_forgets_what_exists_drops_it() {
    is_caught(sabotage::forgetful, Promise::NothingLost, "`attachment-policy` is dropped");
}

#[test]
fn without_sight_of_what_was_dropped_a_run_comes_before_the_detachment() {
    is_caught(sabotage::blind_to_dropped, Promise::NothingEarly, "is detached");
}

#[test]
fn without_sight_of_what_was_dropped_a_running_job_is_taken_for_cancelled() {
    is_caught(sabotage::blind_to_dropped, Promise::NothingEarly, "shown cancelled while it runs");
    is_caught(sabotage::blind_to_dropped, Promise::AtMostOnce, "starts beside");
}

#[test]
fn a_function_that_trusts_a_restored_status_abandons_the_job() {
    is_caught(sabotage::trusting_status, Promise::NothingLost, "is abandoned");
}
