//! The clock of a SparkJob, and the ways to move it.

use function_emr_preview::{Awaited, Timestamp};
use serde::Serialize;

use super::Offer;
use crate::UserStep;
use crate::walk::Walk;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Clock {
    /// In RFC 3339, with the offset of the schedule's zone.
    now: String,
    /// The step to the next tick, request or restart, and its time.
    next: Option<(Offer, String)>,
    /// Why the latest step was left out, if it names no time.
    problem: Option<&'static str>,
}

impl Clock {
    pub fn of(walk: &Walk, steps: &[UserStep]) -> Self {
        let next = walk.world.awaited().first().map(|(time, what)| {
            let label = match what {
                Awaited::Tick => "Next tick",
                Awaited::Request => "Requested run",
                Awaited::Restart => "Next restart",
            };
            (Offer { label, step: UserStep::Wait }, local(walk, *time))
        });
        let is_unreadable =
            |step: &&UserStep| matches!(step, UserStep::SetTime(_)) && !walk.allows(step);
        let problem = "Write a date, a time and an offset, as in 2026-12-24T02:00:00Z.";
        let problem = steps.last().filter(is_unreadable).map(|_| problem);
        Self { now: local(walk, walk.world.clock.now()), next, problem }
    }
}

/// A time as the job's zone has it.
pub fn local(walk: &Walk, time: Timestamp) -> String {
    walk.world.schedule().map_or_else(|| time.to_string(), |it| it.run_time(time).to_string())
}
