//! The promises, over random histories of three SparkJobs that are named steps of one Composition.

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

use function_emr_behaviour::histories;
use function_emr_preview::crossplane::Major;

use search::PIPELINES;

/// Each major gets half. `HISTORIES=10000` is the full search.
const HISTORIES: u32 = 120;

fn the_promises_hold(major: Major) {
    PIPELINES.assert_promises_hold(major, histories(HISTORIES) / 2, &milestones::ALL);
}

#[test]
fn the_promises_hold_on_crossplane_1() {
    the_promises_hold(Major::One);
}

#[test]
fn the_promises_hold_on_crossplane_2() {
    the_promises_hold(Major::Two);
}
