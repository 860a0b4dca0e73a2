//! The judge's own record of one run.

use function_emr_behaviour::{JobState, Object, Value};
use function_emr_preview::provider::Job;

use super::restarts::Terms;
use crate::promises::parameters;

/// Why a run starts. Times are seconds since 1970.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Number(i64),
    Request(i64),
    Tick(i64),
    /// A backfill's `id`, and one of its ticks.
    Date(u64, i64),
    /// Which restart it is, and the key of the first run.
    Restart(u64, String),
}

impl Cause {
    /// The cause that a JobRun's key claims.
    pub fn of(key: &str) -> Option<Self> {
        let (sort, rest) = key.split_once('-')?;
        Some(match (sort, rest.split_once('-')) {
            ("run", None) => Self::Number(rest.parse().ok()?),
            ("request", None) => Self::Request(rest.parse().ok()?),
            ("tick", None) => Self::Tick(rest.parse().ok()?),
            ("backfill", Some((id, tick))) => Self::Date(id.parse().ok()?, tick.parse().ok()?),
            ("restart", Some((nth, first))) => Self::Restart(nth.parse().ok()?, first.to_owned()),
            _ => return None,
        })
    }

    /// Whether a run for this cause leaves nothing for `other` to start.
    pub fn spends(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(own), Self::Number(other))
            | (Self::Request(own), Self::Request(other)) => other <= own,
            _ => self == other,
        }
    }
}

#[derive(Clone, Default)]
pub struct Run {
    pub key: String,
    /// The cause that names it, and then those that waited with it.
    pub causes: Vec<Cause>,
    /// What its `$(time)` may be.
    pub times: Vec<String>,
    /// Its job as AWS last had it.
    pub job: Option<Job>,
    /// Whether the function has been shown that it has a job.
    pub is_seen: bool,
    pub is_seen_ended: bool,
    /// Whether AWS forgot the job before its end.
    pub is_lost: bool,
    /// Whether its JobRun was deleted by hand, or hidden by a stale composite.
    pub is_harmed: bool,
    pub is_hidden: bool,
    /// Whether that was before the function had seen its job. If AWS has forgotten the job too,
    /// nothing can tell that there was one.
    pub is_unrecorded: bool,
    /// Whether `suspend` or a newer cause has been a reason to stop it.
    pub is_withdrawn: bool,
    pub is_overdue: bool,
    pub terms: Terms,
}

impl Run {
    pub fn spends(&self, cause: &Cause) -> bool {
        self.causes.iter().any(|own| own.spends(cause))
    }

    pub fn state(&self) -> Option<JobState> {
        self.job.as_ref().map(|job| job.state)
    }

    pub fn is_active(&self) -> bool {
        !self.is_lost && self.state().is_some_and(|state| !state.has_ended())
    }

    /// Whether the function must know of its job.
    pub fn is_recorded(&self) -> bool {
        self.is_seen && !self.is_unrecorded
    }

    /// The `$(time)` that its job was given.
    pub fn time(&self) -> Option<String> {
        Some(arguments(&self.job.as_ref()?.object)[1].as_str()?.to_owned())
    }

    /// Its record once it has a new JobRun, after a stale read, a deletion or `suspend`.
    pub fn made_again(self, mut new: Self) -> Self {
        new.times.extend(self.times.clone());
        if self.is_harmed {
            new.causes.extend(self.causes.clone());
            new.terms.include(&self.terms);
        }
        let is_withdrawn = self.is_withdrawn && self.is_harmed;
        Self { causes: new.causes, times: new.times, terms: new.terms, is_withdrawn, ..self }
    }

    /// The key of the run that it restarts, through any number of restarts, or else its own.
    pub fn first(&self) -> &str {
        match &self.causes[0] {
            Cause::Restart(_, first) => first,
            _ => &self.key,
        }
    }
}

/// The arguments of a JobRun, which are `$(date)` and `$(time)` in every history.
pub fn arguments(job_run: &Value) -> &Value {
    &parameters(job_run)["jobDriver"]["sparkSubmitJobDriver"]["entryPointArguments"]
}

pub fn is_refused(job_run: &Value) -> bool {
    job_run.condition("Synced")["status"] == "False"
}
