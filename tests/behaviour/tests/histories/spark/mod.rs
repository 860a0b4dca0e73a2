//! The promises, over random histories of a SparkJob and of a SparkRole beside it.
//!
//! The job runs under a role of its own, the SparkRole or an existing role, and switches between
//! them. Each history ends in calm, in which all that is still due must run. `excuses.rs` has all
//! that the judge lets pass. No history loses both copies of the ledger at once, or restores an old
//! backup. [`timed`] has the histories of schedules, backfills and restarts.

mod causes;
mod event;
mod excuses;
mod history;
mod judge;
mod milestones;
mod repairs;
pub mod sabotage;
mod search;
mod timed;

use function_emr_behaviour::{Function, histories};
use function_emr_preview::crossplane::Major;

use crate::promises::{Promise, Violation};
use search::SPARK;

/// Each major gets half. `HISTORIES=10000` is the full search.
const HISTORIES: u32 = 300;

fn the_promises_hold(major: Major) {
    SPARK.assert_promises_hold(major, histories(HISTORIES) / 2, &milestones::ALL);
}

#[test]
fn the_promises_hold_on_crossplane_1() {
    the_promises_hold(Major::One);
}

#[test]
fn the_promises_hold_on_crossplane_2() {
    the_promises_hold(Major::Two);
}

/// Fails unless some history breaks the promise with `words` in the message.
fn is_caught(function: Function, promise: Promise, words: &str) {
    let is_wanted = |it: &Violation| it.promise == promise && it.message.contains(words);
    let failure = SPARK.search(function, Major::Two, (2000, 0), is_wanted);
    println!("{}", failure.expect_err("no history shows it"));
}

#[test]
fn without_the_status_a_deleted_run_starts_twice() {
    is_caught(sabotage::without_status, Promise::AtMostOnce, "is started twice");
}

#[test]
fn a_request_that_is_not_spent_with_its_number_starts_a_second_job() {
    is_caught(sabotage::without_merging, Promise::AtMostOnce, "starts with no cause");
}

#[test]
fn a_clock_that_is_ahead_starts_a_future_request() {
    is_caught(sabotage::hasty, Promise::AtMostOnce, "starts with no cause");
}

#[test]
fn a_request_that_is_not_heard_never_runs() {
    is_caught(sabotage::deaf, Promise::NothingLost, "is due and never runs");
}

#[test]
fn replacing_under_forbid_cancels_with_no_reason() {
    is_caught(sabotage::always_replacing, Promise::NothingLost, "is cancelled with no reason");
}

#[test]
fn a_cancellation_that_is_taken_for_the_end_brings_the_next_run_early() {
    is_caught(sabotage::impatient, Promise::NothingEarly, "comes before the end of");
}

#[test]
fn without_the_serial_group_a_run_starts_beside_one_that_a_stale_composite_hid() {
    is_caught(sabotage::without_serial_group, Promise::AtMostOnce, "are active at once");
}

#[test]
fn a_policy_that_shrinks_takes_a_right_from_the_running_job() {
    is_caught(sabotage::stingy, Promise::NothingLost, "runs without s3:GetObject");
}

#[test]
fn a_role_without_the_boundary_is_ungoverned() {
    is_caught(sabotage::without_boundary, Promise::Guardrails, "lacks the boundary");
}

#[test]
fn without_the_gate_a_resource_comes_early() {
    is_caught(sabotage::without_gate, Promise::NothingEarly, "is Ready");
}

#[test]
fn trusting_labels_gives_a_job_another_namespaces_role() {
    is_caught(sabotage::trusting_labels, Promise::Guardrails, "is given the role Forbidden");
}
