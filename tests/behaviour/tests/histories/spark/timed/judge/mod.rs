//! The promises about time, as checks on what the user asked for, the JobRuns that were made and the
//! jobs in AWS. None reads the ledger, `status.spent` or `status.announced`.

mod aws;
mod backfill;
mod deadline;
mod look;
mod reconcile;
mod rest;
mod restarts;
mod run;
mod spent;
mod ticks;

use std::collections::BTreeSet;

use super::milestones::ROLLED_BACK;
use crate::search::Milestones;
use backfill::Backfill;
pub use look::Look;
use run::Run;
use ticks::Ticks;

#[derive(Clone, Default)]
pub struct Judge {
    /// Every run that has had a JobRun, oldest first.
    pub runs: Vec<Run>,
    pub ticks: Ticks,
    /// The backfill with the highest `id` that has begun.
    pub backfill: Option<Backfill>,
    pub milestones: Milestones,
    had_schedule: bool,
    /// The tick for which `Replace` may have cancelled a run. It may start after its deadline.
    replacing: Option<i64>,
    judged_calls: usize,
}

impl Judge {
    pub fn run(&self, key: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.key == key)
    }

    pub fn run_mut(&mut self, key: &str) -> Option<&mut Run> {
        self.runs.iter_mut().find(|run| run.key == key)
    }

    /// The keys of the runs whose job the function has been shown.
    pub fn seen(&self) -> BTreeSet<String> {
        self.runs.iter().filter(|run| run.is_seen).map(|run| run.key.clone()).collect()
    }

    /// Takes note of a JobRun that is deleted by hand, or hidden by a stale composite.
    pub fn harm(&mut self, key: &str, was_seen: bool, is_hidden: bool) {
        if let Some(run) = self.run_mut(key) {
            run.is_harmed = true;
            run.is_unrecorded |= !was_seen;
            run.is_hidden |= is_hidden;
        }
    }

    /// Takes note of the restore of an old backup. The function can know only what it knew `then`.
    pub fn roll_back(&mut self, then: &Self) {
        (self.backfill, self.had_schedule) = (then.backfill.clone(), then.had_schedule);
        let mut has_lost_a_tick = false;
        for run in &mut self.runs {
            let old = then.run(&run.key);
            has_lost_a_tick |= old.is_none() && run.job.is_some() && run.key.starts_with("tick");
            if let Some(old) = old {
                run.terms.roll_back(&old.terms);
            }
            if !old.is_some_and(|old| old.is_seen_ended) {
                (run.is_harmed, run.is_unrecorded) = (true, true);
                run.is_hidden |= old.is_none();
            }
        }
        self.reach_if(has_lost_a_tick, ROLLED_BACK);
    }

    pub fn reach_if(&mut self, is_reached: bool, milestone: &'static str) {
        self.milestones.extend(is_reached.then_some(milestone));
    }
}
