//! Promises 1 to 5 and 7, over random histories of one job.
//!
//! The histories run under provider-emr, under provider-aws, and with the setting switched at random.
//! provider-emr may never start a run twice. Where provider-aws has a part in a run, a second start is
//! excused only where no function could prevent it:
//!
//! - AWS forgets a job under `finishedRuns: Keep`, or while the settings are missing or unreadable,
//!   or while a restore waits for something that its backup lacks.
//! - A JobRun is deleted by hand before it was seen submitted, or is read from a stale cache after.
//! - A retired JobRun is read from a stale cache just as the settings stop asking to retire it.
//! - A stale composite hides a new JobRun, and Crossplane overwrites or loses it.
//!
//! A resource that is being deleted may be taken for gone only if the composite's status was lost.
//! No history loses both copies of the ledger at once, or restores an old backup.
//!
//! The histories have edits, lost replies, tightened settings, refusals, slow deletions, pauses,
//! stale and partial readings, and restores with and without status. They are played on both majors
//! of Crossplane, under both AWS providers, and in the old layout.

mod event;
mod history;
mod judge;
mod sabotage;
mod search;

use function_emr_behaviour::{Function, SHRINKS, call, histories};
use function_emr_preview::crossplane::Major;

use crate::promises::{Promise, Violation};
use crate::search::assert_seen;
use event::Jobs;
use search::search;

/// The full number needs `--profile histories`, as in `make test`. Each major and choice of provider
/// gets a sixth.
const HISTORIES: u32 = if cfg!(debug_assertions) { 600 } else { 10_000 };

fn the_promises_hold(major: Major, jobs: Jobs) {
    let count = histories(HISTORIES) / 6;
    let seen = search(call, (major, jobs), (count, SHRINKS), |_| true);
    let seen = seen.unwrap_or_else(|failure| panic!("{failure}"));
    assert_seen(&seen, &history::milestones(jobs), count);
}

#[test]
fn the_promises_hold_under_provider_emr_on_crossplane_1() {
    the_promises_hold(Major::One, Jobs::Emr);
}

#[test]
fn the_promises_hold_under_provider_emr_on_crossplane_2() {
    the_promises_hold(Major::Two, Jobs::Emr);
}

#[test]
fn the_promises_hold_under_provider_aws_on_crossplane_1() {
    the_promises_hold(Major::One, Jobs::Contrib);
}

#[test]
fn the_promises_hold_under_provider_aws_on_crossplane_2() {
    the_promises_hold(Major::Two, Jobs::Contrib);
}

#[test]
fn the_promises_hold_across_switches_of_provider_on_crossplane_1() {
    the_promises_hold(Major::One, Jobs::Switching);
}

#[test]
fn the_promises_hold_across_switches_of_provider_on_crossplane_2() {
    the_promises_hold(Major::Two, Jobs::Switching);
}

/// Fails unless some history breaks the promise with `words` in the message, on each major and under
/// each provider.
fn is_caught(function: Function, promise: Promise, words: &str) {
    let is_wanted = |it: &Violation| it.promise == promise && it.message.contains(words);
    for platform in [(Major::One, Jobs::Contrib), (Major::Two, Jobs::Emr)] {
        let failure =
            search(function, platform, (2000, 0), is_wanted).expect_err("no history shows it");
        println!("{platform:?}: {failure}");
    }
}

#[test]
fn a_failing_history_is_shrunk() {
    let [found, shrunk] = [0, 100].map(|shrinks| {
        let is_wanted = |it: &Violation| it.message.contains("is started twice");
        let failure = search(
            sabotage::without_ledger,
            (Major::One, Jobs::Contrib),
            (2000, shrinks),
            is_wanted,
        );
        failure.expect_err("no history shows it").events.len()
    });
    assert!(shrunk < found, "{found} events became {shrunk}");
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
