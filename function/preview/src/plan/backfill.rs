//! A SparkJob's backfill. A plan submits one of its dates, and counts the others.

use function_emr_core::{Cause, Origin, api};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Action, Change};
use crate::object::Object;
use crate::step::Step;

/// A backfill, as it stands at the end of the plan.
#[derive(Clone, Debug, Serialize)]
pub struct Backfill {
    /// Its `id`.
    pub id: u32,
    /// How many dates it has in all.
    pub total: usize,
    /// The `$(time)` of the first.
    pub first: String,
    /// That of the last.
    pub last: String,
    /// How many are still to run, besides one that is running or waits for its restart.
    pub remaining: usize,
    /// The dates that have failed.
    pub failed: Vec<String>,
    /// Whether it has been taken out of the claim, so that the remaining dates never run.
    pub removed: bool,
}

impl Backfill {
    /// There is none if it has no dates, or if it had been removed before this plan.
    pub(super) fn of(step: Step<'_>, observed: Step<'_>) -> Option<Self> {
        let status = in_status(step.status())?;
        let (schedule, total) = (status.schedule()?, status.total as usize);
        let ticks = schedule.ticks_of(status.from.parse().ok()?, status.to.parse().ok()?);
        // An observed status may say anything.
        let ticks: Vec<_> = ticks.take(total.min(api::Backfill::MAX_TICKS)).collect();
        let [first, last] = [ticks.first()?, ticks.last()?].map(|it| schedule.run_time(*it));

        let remaining = remaining(&status, step.status());
        let api::Backfill { id, failed, removed, .. } = status;
        let was_removed = observed.status().at(&["backfill", "removed"]) == true;
        let is_asked = !observed.spec.at(&["backfill"]).is_null();
        let (first, last) = (first.to_string(), last.to_string());
        (is_asked || (remaining > 0 && !was_removed)).then_some(Self {
            id,
            total,
            first,
            last,
            remaining,
            failed,
            removed,
        })
    }

    /// Its dates, in a sentence.
    pub fn summary(&self) -> String {
        let Self { id, total, first, last, .. } = self;
        match total {
            1 => format!("Backfill {id} has 1 date, {first}"),
            _ => format!("Backfill {id} has {total} dates, from {first} to {last}"),
        }
    }

    /// How many dates follow the plan's changes, in words, if any do.
    pub fn to_follow(&self) -> Option<String> {
        let count = Some(self.remaining).filter(|count| *count > 0 && !self.removed)?;
        Some(format!("{count} more to backfill"))
    }
}

fn in_status(status: &Value) -> Option<api::Backfill> {
    Option::deserialize(status.at(&["backfill"])).ok()?
}

fn remaining(backfill: &api::Backfill, status: &Value) -> usize {
    let latest = status.text(&["job", "cause"]).parse().map(|cause: Cause| cause.origin);
    let has_begun = backfill.next.is_some_and(|it| latest == Ok(Origin::Backfill(backfill.id, it)));
    let unsettled = backfill.total.saturating_sub(backfill.succeeded) as usize;
    unsettled.saturating_sub(backfill.failed.len() + usize::from(has_begun))
}

/// The note on the dates of an `observed` backfill that a higher `id` leaves without a run.
pub(super) fn superseded(observed: Step<'_>, step: Step<'_>) -> Option<String> {
    let status = observed.status();
    let (old, new) = (in_status(status).filter(|it| !it.removed)?, in_status(step.status())?);
    let left = Some(remaining(&old, status)).filter(|left| *left > 0 && new.id > old.id)?;
    Some(format!("backfill {} gives way, which leaves {left} of its dates without a run", old.id))
}

/// Whether a run's cause is a date of a backfill, or the restart of one.
pub fn is_backfill(cause: &str) -> bool {
    matches!(cause.parse(), Ok(Cause { origin: Origin::Backfill(..), .. }))
}

/// Whether the latest run in `status` is for a date of a backfill, and one of the `changes` submits it.
pub(super) fn is_submitted<'a>(
    status: &Value,
    mut changes: impl Iterator<Item = &'a Change>,
) -> bool {
    let latest = status.at(&["job"]);
    is_backfill(latest.text(&["cause"]))
        && changes.any(|it| it.action == Action::Submit && it.name == latest.text(&["name"]))
}
