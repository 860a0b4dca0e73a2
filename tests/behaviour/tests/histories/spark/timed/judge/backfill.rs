//! Which dates a backfill has, and what must become of them.

use std::sync::Arc;

use function_emr_behaviour::{JobState, Object, Value};

use super::look::Look;
use super::run::{Cause, Run};
use crate::promises::{Promise, Verdict, require};
use crate::spark::timed::line::{DAY, Line, date};

#[derive(Clone)]
pub struct Backfill {
    pub id: u64,
    pub line: Line,
    /// Its ticks, oldest first.
    ticks: Vec<i64>,
    /// How many of them were past when it began. A stale composite may make it begin more than once.
    totals: Vec<usize>,
    /// The composite that it began with.
    composite: Arc<Value>,
    pub is_removed: bool,
}

/// Takes note of a reconcile, which may begin a backfill or end one.
pub fn note(backfill: &mut Option<Backfill>, look: &Look) {
    let (given, composite) = (&look.spec["backfill"], &look.reconciled.composite);
    let id = given["id"].as_u64();
    // To go back to a lower `id` is to remove the higher.
    backfill.iter_mut().for_each(|it| it.is_removed |= id < Some(it.id));
    let (Some(id), Some(line), false) = (id, look.line, look.is_held) else { return };
    let total = || line.past_ticks(given, look.now).len();
    match backfill {
        Some(begun) if id == begun.id && *composite == begun.composite => {
            begun.totals.push(total())
        }
        Some(begun) if id <= begun.id => {}
        _ => {
            let (ticks, composite) = (line.past_ticks(given, i64::MAX), Arc::clone(composite));
            let totals = vec![total()];
            *backfill = Some(Backfill { id, line, ticks, totals, composite, is_removed: false });
        }
    }
}

impl Backfill {
    fn run_of<'a>(&self, tick: i64, runs: &'a [Run]) -> Option<&'a Run> {
        runs.iter().find(|run| run.causes[0] == Cause::Date(self.id, tick))
    }

    /// How many of its dates have had no JobRun, of the first `total`.
    fn left_of(&self, total: Option<&usize>, runs: &[Run]) -> usize {
        let ticks = self.ticks[..*total.unwrap()].iter().filter(|_| !self.is_removed);
        ticks.filter(|tick| self.run_of(**tick, runs).is_none()).count()
    }

    /// Whether a run is for a date of an older backfill, or of this one once it is removed.
    pub fn has_left(&self, run: &Run) -> bool {
        matches!(Cause::of(run.first()), Some(Cause::Date(id, _)) if id < self.id || self.is_removed)
    }

    /// How many dates may still be to come.
    pub fn dates_left(&self, runs: &[Run]) -> usize {
        let harmed = runs.iter().filter(|run| run.is_harmed && run.key.starts_with("backfill"));
        self.left_of(self.totals.iter().max(), runs) + harmed.count()
    }

    pub fn owes_a_date(&self, runs: &[Run]) -> bool {
        self.left_of(self.totals.iter().min(), runs) > 0
    }

    /// Judges a new JobRun for a date.
    pub fn may_start(&self, key: &str, (id, tick): (u64, i64), runs: &[Run]) -> Verdict {
        let ticks = &self.ticks[..*self.totals.iter().max().unwrap()];
        let is_its_date = id == self.id && ticks.contains(&tick);
        require!(AtMostOnce, is_its_date, "`{key}` is no date that the backfill began with");
        require!(AtMostOnce, !self.is_removed, "`{key}` is a date of a removed backfill");
        let skipped = ticks.iter().find(|it| **it < tick && self.run_of(**it, runs).is_none());
        require!(NothingLost, skipped.is_none(), "`{key}` comes before the date {skipped:?}");
        Ok(())
    }

    /// Compares what the user is told in the end with what AWS saw. Returns how many dates succeeded,
    /// and how many failed.
    pub fn counts_are_true(&self, shown: &Value, runs: &[Run]) -> Result<[usize; 2], String> {
        let total = self.totals.iter().find(|total| shown["total"] == **total);
        let total = *total.ok_or_else(|| format!("its total is {:?}", self.totals))?;
        let (named, mut succeeded, mut failed, mut unsure) = (shown.list(&["failed"]), 0, 0, 0);
        for tick in &self.ticks[..total] {
            let (time, first) = (self.line.time(*tick), self.run_of(*tick, runs));
            let name = if self.line.period < DAY { &time } else { date(&time) };
            let is_named = named.iter().any(|it| it == name);
            let tries = || runs.iter().filter(|run| first.is_some_and(|it| it.key == run.first()));
            let has_succeeded = tries().any(|run| run.state() == Some(JobState::Completed));
            if tries().any(|run| run.is_harmed) {
                // Its success may have gone unseen, and a removed backfill may leave it out.
                succeeded += usize::from(has_succeeded && !is_named && !self.is_removed);
                unsure += usize::from(has_succeeded && !is_named && self.is_removed);
                if !is_named && !has_succeeded && !self.is_removed {
                    return Err(format!("{name} has failed"));
                }
            } else if has_succeeded || first.is_none() {
                succeeded += usize::from(has_succeeded);
                if is_named {
                    return Err(format!("{name} has not failed"));
                }
            } else if !is_named && (!self.is_removed || tries().any(|run| run.job.is_some())) {
                return Err(format!("{name} has failed"));
            }
            failed += usize::from(is_named);
        }
        let counted = usize::try_from(shown["succeeded"].as_u64().unwrap_or(0)).unwrap();
        match (succeeded..=succeeded + unsure).contains(&counted) && failed == named.len() {
            true => Ok([succeeded, failed]),
            false => Err(format!("{succeeded} dates have succeeded and {failed} have failed")),
        }
    }
}
