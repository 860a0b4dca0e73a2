//! A SparkJob's backfill. A plan submits one of its dates, and counts the others.

use function_emr_core::schedule::Schedule;
use serde::Serialize;
use serde_json::Value;

use super::{Action, Change, Plan};
use crate::object::Object;
use crate::world::{cron_and_zone, time_in};

/// The most that the function begins. An observed status may say anything.
const MAX_DATES: usize = 1000;

/// A backfill, as it stands at the end of the plan.
#[derive(Clone, Debug, Serialize)]
pub struct Backfill {
    /// Its `id`.
    pub id: u64,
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
    pub(super) fn of(plan: &Plan, observed: &Value) -> Option<Self> {
        let status = plan.status.at(&["backfill"]);
        let count = |field| status.at(&[field]).as_u64().and_then(|it| usize::try_from(it).ok());
        let (id, total) = (status.at(&["id"]).as_u64()?, count("total")?);
        let (cron, zone) = cron_and_zone(status);
        let schedule = Schedule::new(cron, zone)?;
        let [from, to] = ["from", "to"].map(|field| status.text(&[field]).parse().ok());
        let ticks: Vec<_> = schedule.ticks_of(from?, to?).take(total.min(MAX_DATES)).collect();
        let [first, last] = [ticks.first()?, ticks.last()?].map(|it| schedule.run_time(*it));

        let failed: Vec<_> =
            status.list(&["failed"]).iter().map(|it| it.text(&[]).into()).collect();
        let has_begun = time_in(status.at(&["next"])).is_some_and(|next| {
            plan.status.text(&["job", "cause"]).ends_with(&format!("Backfill/{id}/{next}"))
        });
        let settled = count("succeeded").unwrap_or_default().saturating_add(failed.len());
        let remaining = total.saturating_sub(settled).saturating_sub(has_begun.into());
        let removed = status.at(&["removed"]) == true;
        let was_removed = observed.at(&["status", "backfill", "removed"]) == true;
        let is_asked = !observed.at(&["spec", "backfill"]).is_null();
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

/// Whether a run's cause is a date of a backfill, or the restart of one.
pub fn is_backfill(cause: &str) -> bool {
    cause.split('/').any(|part| part == "Backfill")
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
