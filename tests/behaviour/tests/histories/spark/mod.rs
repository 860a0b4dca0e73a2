//! The promises, over random histories of a SparkJob and of a SparkRole beside it.
//!
//! The job runs under a role of its own, the SparkRole or an existing role, and switches between
//! them. Each history ends in calm, in which all that is still due must run. `excuses.rs` has all
//! that the judge lets pass. No history loses both copies of the ledger at once, or restores an old
//! backup. A namespaced job also brings a ConfigMap. [`timed`] has the histories of schedules,
//! backfills and restarts.
//!
//! Besides the faults of any job, the histories have requests, timeouts, both concurrency policies,
//! changed defaults and a clock that jumps. The judge leaves the promise "nothing silent" to the
//! scenarios.

mod causes;
mod event;
mod excuses;
mod found;
mod history;
mod judge;
mod milestones;
mod repairs;
pub mod sabotage;
mod search;
mod timed;

use function_emr_behaviour::Function;

use crate::plane::{Plane, the_promises_hold};
use crate::promises::{Promise, Violation};
use search::SPARK;

/// Each plane plays half as many. `HISTORIES=10000` is the full search.
const HISTORIES: u32 = 300;

the_promises_hold!(SPARK, HISTORIES, milestones::on);

/// Fails unless some history on the plane breaks the promise with `words` in the message.
fn is_caught_on(plane: Plane, function: Function, promise: Promise, words: &str) {
    let is_wanted = |it: &Violation| it.promise == promise && it.message.contains(words);
    let failure = SPARK.search(function, plane, (2000, 0), is_wanted).err();
    println!("{}", failure.unwrap_or_else(|| panic!("no history on {plane:?} shows it")));
}

/// The same in each scope.
fn is_caught(function: Function, promise: Promise, words: &str) {
    for plane in Plane::OF_EACH_SCOPE {
        is_caught_on(plane, function, promise, words);
    }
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
    let words = "is given the role Forbidden";
    is_caught_on(Plane::ClaimsOn2, sabotage::trusting_labels, Promise::Guardrails, words);
}

#[test]
fn looking_in_another_namespace_gives_a_job_its_role() {
    let words = "is given the role Forbidden";
    is_caught_on(Plane::Namespaced, sabotage::looking_next_door, Promise::Guardrails, words);
}

#[test]
fn a_bucket_that_may_be_deleted_goes_with_its_object() {
    let words = "the bucket is deleted";
    is_caught_on(Plane::Namespaced, sabotage::managing_buckets_fully, Promise::NothingLost, words);
}

#[test]
fn a_teams_own_provider_config_is_out_of_scope() {
    let words = "has the wrong envelope";
    is_caught_on(Plane::Namespaced, sabotage::with_a_teams_config, Promise::Guardrails, words);
}

#[test]
fn not_waiting_for_an_edit_starts_a_run_on_the_old_content() {
    let words = "comes before its ConfigMap's content";
    is_caught_on(
        Plane::Namespaced,
        sabotage::taking_edits_for_applied,
        Promise::NothingEarly,
        words,
    );
}

#[test]
fn dropping_a_removed_entry_at_once_takes_the_config_map_from_a_run() {
    let words = "runs without its ConfigMap";
    is_caught_on(Plane::Namespaced, sabotage::tidying_at_once, Promise::NothingLost, words);
}
