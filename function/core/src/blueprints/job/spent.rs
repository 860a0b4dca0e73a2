//! A run as the ledger has it.
//!
//! An EMRContainer's ledger has its last five runs, oldest first. No number up to the highest is
//! ever started again. One copy is `status.runs`. The other is the annotation
//! `emr.fn.crossplane.io/runs` on the Role, or on the XIRSA in the old layout:
//!
//! ```json
//! {"version": 1, "runs": [{"run": 1, "id": "00000003standin0001", "state": "COMPLETED"}]}
//! ```
//!
//! An entry has these fields, of which only `run` is always there:
//!
//! - `run` is the value of `jobParams.run`.
//! - `id` is EMR's ID for the job. A run that was withdrawn before EMR accepted it has none.
//! - `state` is EMR's state as last seen. It is `CANCELLED` from when cancelling was asked for, and
//!   `LOST` if AWS forgot an active job.
//! - `failureReason` and `stateDetails` are EMR's own, without the job's secrets. For a cancelled
//!   run, `stateDetails` says why it was cancelled.
//! - `logs` says where the run's logs are.
//! - `fingerprint` says what the run was given. `fingerprint.rs` has its format.
//! - `unanswered` is the name of any job that a try without an answer has started.
//! - `outputUri` is where the run was told to write.
//!
//! The last three are only in the annotation.
//!
//! Where two copies differ on a run, the state that is further on wins. The order is: no state,
//! `PENDING`, `SUBMITTED` or an unknown state, `RUNNING`, `CANCEL_PENDING`, `CANCELLED`, `LOST`,
//! and last `COMPLETED` or `FAILED`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::{annotations, logs};
use crate::api::Run;
use crate::blueprints::shared::ledger::{Entry, Ledger};
use crate::plan::{Creation, Observation};

pub const RUNNING: &str = "RUNNING";
pub const COMPLETED: &str = "COMPLETED";
pub const FAILED: &str = "FAILED";
pub const CANCEL_PENDING: &str = "CANCEL_PENDING";
pub const CANCELLED: &str = "CANCELLED";
/// AWS forgot the job while it was active.
pub const LOST: &str = "LOST";

/// The reason for the failure of a run that was cancelled for passing its timeout.
pub const TIMED_OUT: &str = "TimedOut";

/// Why a run was cancelled that had to make room for a newer one.
pub const REPLACED: &str = "a newer run replaced it";

/// A run that was submitted or cancelled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpentRun {
    #[serde(flatten)]
    pub run: Run,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    #[serde(default, rename = "outputUri", skip_serializing_if = "Option::is_none")]
    pub output_uri: Option<String>,
    /// The name that a job would have in EMR, if an unanswered try has started one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unanswered: Option<String>,
    /// Only a SparkJob's status keeps the times.
    #[serde(skip)]
    pub started_at: Option<Timestamp>,
    #[serde(skip)]
    pub finished_at: Option<Timestamp>,
}

impl SpentRun {
    /// What a JobRun shows. Its fingerprint and logs are only worked out if the `ledger` lacks them
    /// and would keep them.
    pub fn of(number: u32, seen: &Observation, ledger: &Ledger<Self>) -> Self {
        let known = ledger.get(&number);
        let locate = || logs::locate(seen.node.job_run()?, seen.id.as_ref()?);
        // A job may still complete or fail by itself while it is being cancelled.
        let timed_out =
            seen.job.timed_out && !matches!(seen.job.state.as_deref(), Some(COMPLETED | FAILED));
        let run = Run {
            run: number,
            id: seen.id.clone(),
            state: seen.job.state.clone(),
            failure_reason: timed_out.then(|| TIMED_OUT.into()).or(seen.job.failure_reason.clone()),
            state_details: seen.job.details.clone().filter(|_| seen.creation == Creation::Done),
            logs: known.and_then(|entry| entry.run.logs.clone()).or_else(locate),
        };
        let known = known.and_then(|entry| entry.fingerprint.clone());
        let output_uri = seen.node.annotation(annotations::OUTPUT_URI).map(str::to_owned);
        let unanswered = is_unanswered(seen).then(|| seen.node.name.clone());
        Self {
            run,
            unanswered,
            fingerprint: known
                .or_else(|| ledger.writes_annotation().then(|| Fingerprint::of(&seen.node))?),
            output_uri,
            started_at: seen.job.started_at,
            finished_at: seen.job.finished_at,
        }
    }

    pub fn state(&self) -> Option<&str> {
        self.run.state.as_deref()
    }

    /// Whether it is past the states in which a run is first seen.
    pub fn has_got_going(&self) -> bool {
        self.progress() > 2 && self.run.id.is_some()
    }

    /// How far the run has got. `CANCELLED` ranks below the other endings, because it is written when
    /// cancelling is asked for, and the job may still finish first.
    fn progress(&self) -> u8 {
        match self.state() {
            None => 0,
            Some("PENDING") => 1,
            Some(RUNNING) => 3,
            Some(CANCEL_PENDING) => 4,
            Some(CANCELLED) => 5,
            Some(LOST) => 6,
            Some(COMPLETED | FAILED) => 7,
            Some(_) => 2,
        }
    }
}

impl Entry for SpentRun {
    type Key = u32;
    const NAME: &'static str = "runs";
    const LENGTH: usize = 5;

    fn key(&self) -> Option<u32> {
        Some(self.run.run).filter(|number| *number > 0)
    }

    fn merged(self, other: Self) -> Self {
        let (mut ahead, behind) =
            if self.progress() > other.progress() { (self, other) } else { (other, self) };
        if behind.state() == Some(CANCELLED) && ahead.state() == Some(CANCELLED) {
            // Why it was cancelled is written when that is asked for, and EMR does not know.
            ahead.run.state_details = behind.run.state_details.or(ahead.run.state_details);
            ahead.run.failure_reason = ahead.run.failure_reason.or(behind.run.failure_reason);
            ahead.finished_at = behind.finished_at.or(ahead.finished_at);
        }
        ahead.started_at = ahead.started_at.or(behind.started_at);
        ahead.finished_at = ahead.finished_at.or(behind.finished_at);
        ahead.run.logs = ahead.run.logs.or(behind.run.logs);
        ahead.run.id = ahead.run.id.or(behind.run.id);
        ahead.fingerprint = ahead.fingerprint.or(behind.fingerprint);
        ahead.output_uri = ahead.output_uri.or(behind.output_uri);
        ahead.unanswered = ahead.unanswered.or(behind.unanswered);
        ahead
    }

    fn covers(&self, other: &Self) -> bool {
        self.state() == other.state()
    }
}

/// Whether this is one of EMR's two states for a job that it has accepted and not begun.
pub fn is_yet_to_run(state: &str) -> bool {
    matches!(state, "PENDING" | "SUBMITTED")
}

pub fn has_ended(state: Option<&str>) -> bool {
    matches!(state, Some(COMPLETED | FAILED | CANCELLED | LOST))
}

/// Whether some try to submit a JobRun may have started a job that nobody knows the ID of.
pub fn is_unanswered(seen: &Observation) -> bool {
    seen.creation == Creation::Unanswered || seen.node.annotation(annotations::UNANSWERED).is_some()
}
