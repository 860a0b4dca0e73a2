//! What a job owes the steps that run after it. `follower` has the terms.

use super::history::{History, RunResult};
use crate::api::{BackfillDate, Following};
use crate::blueprints::handover::{PastRun, Progress};
use crate::plan::Composite;

/// What it tells its followers. `next` is the earliest date of a backfill that it has still to run.
pub fn progress(history: &History<'_>, next: Option<BackfillDate>) -> Progress {
    let runs = history.runs.values().map(|run| PastRun {
        cause: run.cause,
        time: run.time,
        succeeded: run.end.map(|end| end.result == RunResult::Completed),
        finished_at: run.end.and_then(|end| end.finished_at),
    });
    Progress { runs: runs.collect(), backfill: history.unsettled_dates().chain(next).min() }
}

/// The steps after this one, directly or not, that are not finished with the dates before `date`.
///
/// They run later in the pipeline, so only their published status can be seen. That is never too hopeful:
/// a follower names a date from the moment that its leader begins it.
pub fn lagging_followers<'a>(composite: &Composite<'a>, date: BackfillDate) -> Vec<&'a str> {
    let Some(own) = composite.step() else { return Vec::new() };
    let steps = composite.object.at_or_empty(&["status"]).objects();
    let mut others: Vec<(&str, Following)> =
        steps.filter_map(|(step, status)| Some((step, status.get(&["after"])?))).collect();
    let (mut leaders, mut lagging) = (vec![own], Vec::new());
    while let Some(leader) = leaders.pop() {
        for (step, its) in others.extract_if(.., |(_, its)| its.steps.iter().any(|it| it == leader))
        {
            leaders.push(step);
            lagging.extend(its.backfill.filter(|open| *open < date).map(|_| step));
        }
    }
    lagging.sort_unstable();
    lagging
}
