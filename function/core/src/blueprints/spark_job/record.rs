//! The ledger's second copy, which outlasts a restore: our annotations on a SparkJob's resources.
//!
//! A SparkJob may have no role, so its JobRuns carry this copy. The first copy is `status.spent`
//! and `status.runs`. Each annotation's name follows the prefix `emr.fn.crossplane.io/`.
//! `scheduled` holds `true`, and is the second copy of `status.hadSchedule`. Each of the others is
//! one line of JSON with `"version": 1`. One that cannot be read holds the claim, and is left as it
//! is.
//!
//! # `ledger`
//!
//! ```json
//! {"version": 1, "sequence": 3, "number": 2, "request": "2026-12-24T09:30:00Z",
//!  "ticks": [{"from": "2026-12-23T02:00:00Z", "to": "2026-12-24T02:00:00Z"}],
//!  "time": "2026-12-24T02:00:00Z", "earlier": ["BASE-run1", "BASE-run2"],
//!  "lastSuccessAt": "2026-12-23T02:14:09Z"}
//! ```
//!
//! Only `version` and `sequence` are always there. [`Record`] describes `sequence`, `time` and
//! `earlier`, and `lastSuccessAt` is as in status. The rest say what this run and the earlier ones
//! have spent:
//!
//! - `number` and `request` are the highest cause of each sort. None up to it starts a job again.
//! - `ticks` has up to four spans of time, in which no tick starts a job again. `spent.rs` says how
//!   they are made.
//! - `backfill` has the `id` and `tick` of the highest date that is spent. Only a step with `after`
//!   has it.
//!
//! All that either copy has spent is spent. A `cause` in status that this release does not know is
//! a fatal finding, so that a rollback deletes no JobRun.
//!
//! # `restart`
//!
//! It has `policy`, `backoffLimit` and `waitMinutes`, as the run's `restart` in status does. Where
//! the copies differ, the shorter wait counts. A run is never restarted if either copy is absent or
//! says `Never`.
//!
//! # `backfill`
//!
//! It has `id`, `from`, `to`, `cron`, `timeZone`, `total`, `succeeded`, `failed`, `next` and
//! `removed`, as `status.backfill` does. The copy with the higher `id` counts. Of two with the same
//! `id`, the one that has got further counts.
//!
//! # `after`
//!
//! It has `steps` and `since` from `status.after`, and `status.spent` as `spent`. All that either
//! copy has spent is spent. `steps` and `since` count only if the status is lost.
//!
//! # What has no second copy
//!
//! `status.announced` has the first `tick` that may start a run, and the composite's `uid`. Its
//! `schedule` is 12 digits of the digest of three parts: the normalized cron line, the zone's name,
//! and the deadline in seconds or `0`. It counts only while `uid` and `schedule` both match. It has
//! no second copy on purpose: without it, the next run is at the first tick after now.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::{Backfill, Following, RestartTerms, SpentCauses};
use crate::plan::{ForcedAction, Node, Observations, Plan};

/// A JobRun's [`Record`]. It is written when the JobRun is made, and never changes.
pub const LEDGER: &str = "ledger";
/// A JobRun's terms for a restart.
pub const RESTART: &str = "restart";
/// The latest backfill. The newest JobRun's copy is kept up to date.
pub const BACKFILL: &str = "backfill";
/// A follower's [`Followed`]. The newest JobRun's copy is kept up to date.
pub const AFTER: &str = "after";
/// On every resource of a job that has or had a schedule, since any one may be all that is restored.
const SCHEDULED: &str = "scheduled";

const VERSION: u32 = 1;

/// What a JobRun records of the runs up to its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// The run's place among the job's runs.
    pub sequence: u32,
    /// All that is spent, with this run's own causes.
    #[serde(flatten)]
    pub spent: SpentCauses,
    /// The run's `$(time)`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// The names of the JobRuns that there were. Their jobs had ended, so a restore need not wait
    /// for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_success_at: Option<Timestamp>,
}

/// Which steps a job follows, and which of their causes it has spent. Some are spent without a run.
#[derive(Serialize, Deserialize)]
pub struct Followed {
    /// It is empty once the job has stopped following.
    steps: Vec<String>,
    since: Timestamp,
    pub spent: SpentCauses,
}

impl Followed {
    pub fn new(following: &Following, spent: SpentCauses) -> Self {
        Self { steps: following.steps.clone(), since: following.since, spent }
    }

    pub fn following(self) -> Option<Following> {
        let Self { steps, since, .. } = self;
        (!steps.is_empty()).then_some(Following { steps, since, next: None, backfill: None })
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    value: T,
}

impl Record {
    pub fn of(job_run: &Node) -> Option<Self> {
        read::<Self>(job_run, LEDGER).filter(|record| record.sequence > 0)
    }

    pub fn write(&self, job_run: &mut Node) {
        write(job_run, LEDGER, Some(self));
    }
}

/// The annotation `name`, unless it is missing, damaged or of a later version.
pub fn read<T: DeserializeOwned>(job_run: &Node, name: &str) -> Option<T> {
    let Versioned { version, value } = serde_json::from_str(job_run.annotation(name)?).ok()?;
    (version == VERSION).then_some(value)
}

/// Those of the annotations that a JobRun may lack which it has, and which cannot be read.
pub fn unreadable(job_run: &Node) -> impl Iterator<Item = &'static str> {
    let readable = [
        (RESTART, read::<RestartTerms>(job_run, RESTART).is_some()),
        (AFTER, read::<Followed>(job_run, AFTER).is_some()),
        (BACKFILL, read::<Backfill>(job_run, BACKFILL).is_some()),
    ];
    let unread = readable.into_iter().filter(|(_, is_read)| !is_read).map(|(name, _)| name);
    unread.filter(|name| job_run.annotation(name).is_some())
}

pub fn write(job_run: &mut Node, name: &str, value: Option<impl Serialize>) {
    job_run.annotations.extend(value.and_then(text).map(|text| (name.into(), text)));
}

fn text(value: impl Serialize) -> Option<String> {
    serde_json::to_string(&Versioned { version: VERSION, value }).ok()
}

/// Has the JobRun at `key` record these `terms`, unless it does.
pub fn update_terms(plan: &mut Plan, key: &str, job_run: &Node, terms: Option<RestartTerms>) {
    if read(job_run, RESTART).and_then(RestartTerms::if_any) != terms {
        annotate(plan, key, job_run, RESTART, text(terms.unwrap_or_default()));
    }
}

/// Brings up to date the copies that only the newest JobRun keeps so.
pub fn update_newest(
    plan: &mut Plan,
    key: &str,
    job_run: &Node,
    backfill: Option<&Backfill>,
    followed: Option<&Followed>,
) {
    if read::<Backfill>(job_run, BACKFILL).as_ref() != backfill {
        annotate(plan, key, job_run, BACKFILL, backfill.and_then(text));
    }
    let stopped = || Some(Followed { steps: Vec::new(), ..read(job_run, AFTER)? });
    annotate(plan, key, job_run, AFTER, followed.map_or_else(|| text(stopped()?), text));
}

/// An annotation that cannot be read is left as it is.
fn annotate(plan: &mut Plan, key: &str, job_run: &Node, name: &'static str, text: Option<String>) {
    if let Some(text) = text.filter(|_| unreadable(job_run).all(|other| other != name)) {
        plan.force(key, ForcedAction::Annotate(name, text));
    }
}

/// Whether some resource says that its job has had a schedule.
pub fn shows_schedule(observed: &Observations) -> bool {
    observed.values().any(|seen| seen.node.annotation(SCHEDULED).is_some())
}

/// Has every resource say so.
pub fn note_schedule(plan: &mut Plan, observed: &Observations) {
    for key in plan.keys().iter().chain(observed.keys()) {
        plan.force(key, ForcedAction::Annotate(SCHEDULED, true.to_string()));
    }
}
