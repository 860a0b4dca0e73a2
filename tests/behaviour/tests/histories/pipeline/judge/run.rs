//! The judge's own record of one run.

use std::collections::BTreeSet;

use function_emr_behaviour::{JobState, Value};
use function_emr_preview::Timestamp;
use function_emr_preview::provider::Job;

use crate::pipeline::layout::{JOBS, Step};
use crate::promises::parameters;

#[derive(Clone, Default)]
pub struct Run {
    /// Its JobRun's key, such as `load/restart-1-run-2`.
    pub key: String,
    pub step: Step,
    /// What it shares with the runs of other steps, such as `run-2`.
    pub cause: String,
    /// Which restart it is. The first run of a cause has 0.
    pub restart: u32,
    /// Why its JobRun should not have been made, by what that reconcile was shown.
    pub objection: Option<&'static str>,
    /// Its job as AWS last had it.
    pub job: Option<Job>,
    /// The place of its start in AWS's log of calls.
    pub started: Option<usize>,
    pub is_seen_ended: bool,
    /// Whether it was made for a backfill that the other leader of a fan-in had not begun.
    pub is_alone: bool,
    pub is_refused: bool,
    /// Whether its step was suspended while it seemed to have no job.
    pub is_shelved: bool,
    /// Whether its step has given a reason to stop it.
    pub may_be_cancelled: bool,
    /// Whether a stale composite hid its JobRun, which Crossplane then overwrote or lost.
    pub is_hidden: bool,
    /// The followers for which its success came before their first spec.
    pub too_early_for: BTreeSet<Step>,
    /// The followers that may leave its success unused.
    pub waived_by: BTreeSet<Step>,
}

impl Run {
    /// The run that a JobRun's key stands for.
    pub fn of(key: &str) -> Option<Self> {
        let (step, own) = key.split_once('/')?;
        let (restart, cause) = match own.strip_prefix("restart-") {
            Some(rest) => rest.split_once('-')?,
            None => ("0", own),
        };
        Some(Self {
            key: key.to_owned(),
            step: JOBS.into_iter().find(|it| *it == step)?,
            cause: cause.to_owned(),
            restart: restart.parse().ok()?,
            ..Self::default()
        })
    }

    pub fn is(&self, state: JobState) -> bool {
        self.job.as_ref().is_some_and(|job| job.state == state)
    }

    pub fn is_active(&self) -> bool {
        self.job.as_ref().is_some_and(|job| !job.state.has_ended())
    }

    pub fn finished_at(&self) -> Option<Timestamp> {
        self.job.as_ref()?.finished_at
    }

    /// The `$(date)` and `$(time)` that its job was given.
    pub fn arguments(&self) -> &Value {
        let request = parameters(&self.job.as_ref().unwrap().object);
        &request["jobDriver"]["sparkSubmitJobDriver"]["entryPointArguments"]
    }

    /// For a backfill's run, the backfill's `id` and the tick.
    pub fn date(&self) -> Option<(u64, i64)> {
        let (id, tick) = self.cause.strip_prefix("backfill-")?.split_once('-')?;
        id.parse().ok().zip(tick.parse().ok())
    }

    /// Whether a follower's run is for an earlier date of the same backfill.
    pub fn must_wait_for(&self, follower: &Self) -> bool {
        let dates = self.date().zip(follower.date()).filter(|_| !self.is_alone);
        dates.is_some_and(|(own, other)| own.0 == other.0 && own > other)
    }
}
