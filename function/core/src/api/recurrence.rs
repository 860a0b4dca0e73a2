//! How a SparkJob runs again by itself: its schedule, its backfills and its restarts.

use jiff::Timestamp;
#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::present;

/// The times at which a job runs. Each is called a tick.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["cron"])))]
#[serde(default, rename_all = "camelCase")]
pub struct ScheduleSpec {
    /// The minute, hour, day of the month, month and day of the week, as in a CronJob. `0 2 * * *`
    /// is every day at 02:00.
    ///
    /// - `@hourly`, `@daily`, `@weekly`, `@monthly` and `@yearly` work too.
    /// - Sunday is 0. A line that restricts both kinds of day fires on either.
    /// - `@every`, `TZ=` and a line that never fires are refused.
    pub cron: Option<String>,
    /// The IANA zone that `cron` goes by, such as `Europe/Dublin`. If absent, UTC.
    ///
    /// When the clocks change, a skipped local time runs once, at the change. A repeated one runs
    /// only the first time. So an hourly job has one two-hour wait a year.
    pub time_zone: Option<String>,
    /// How late a tick may start, such as `30m`. At least `10s`. If absent, there is no limit.
    ///
    /// - A later tick is skipped. The time that `Replace` takes to cancel a run does not count.
    /// - A run that AWS has not been seen to accept by then is cancelled, even if it has just
    ///   begun.
    /// - Without Crossplane's realtime compositions, keep it above `--poll-interval`.
    pub starting_deadline: Option<String>,
    /// Lets ticks pass unused. An active run, its restarts and a backfill go on. If absent, false.
    pub paused: Option<bool>,
}

impl ScheduleSpec {
    /// The name of its time zone.
    pub fn zone_name(&self) -> &str {
        present(&self.time_zone).unwrap_or("UTC")
    }
}

/// Dates whose ticks are to be run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["id", "from", "to"])))]
#[serde(default)]
pub struct BackfillSpec {
    /// A backfill begins when this is higher than ever before, and replaces what remains of the
    /// last. Its ticks are fixed then, so later edits do not change them.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub id: Option<i64>,
    /// The first date, in the schedule's zone, such as `2026-12-01`.
    pub from: Option<String>,
    /// The last date. The dates may have up to 1,000 past ticks.
    pub to: Option<String>,
}

/// Whether a run that has ended is started again. One that AWS has lost never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum RestartPolicy {
    /// It is not.
    #[default]
    Never,
    /// If it failed or timed out, up to `backoffLimit` times.
    OnFailure,
    /// However it ended, even if cancelled in EMR's console. This is for streams, and is refused
    /// beside `schedule`.
    Always,
}

/// The terms on which one run is restarted. The claim's present policy must agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct RestartTerms {
    /// The `restartPolicy` that it was submitted with.
    pub policy: RestartPolicy,
    /// The `backoffLimit` that it was submitted with.
    pub backoff_limit: u32,
    /// How long its restart waits. If the run lasts 10 minutes, the wait is a minute at most. It is
    /// 0 for a stream that was suspended.
    pub wait_minutes: u32,
}

/// The first tick that may start a run. It counts only for the composite and the schedule that it
/// names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub struct AnnouncedTick {
    /// The tick.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub tick: Timestamp,
    /// The composite's uid.
    #[serde(default)]
    pub uid: String,
    /// A digest of the schedule.
    #[serde(default)]
    pub schedule: String,
}

/// A span of time in which no tick starts a run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub struct SpentTicks {
    /// Its first tick.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub from: Timestamp,
    /// Its last tick.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub to: Timestamp,
}

/// A backfill that has begun.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Backfill {
    /// Its `id`.
    pub id: u32,
    /// Its first date.
    pub from: String,
    /// Its last date.
    pub to: String,
    /// The schedule's cron line when it began.
    pub cron: String,
    /// The schedule's time zone when it began.
    pub time_zone: String,
    /// How many ticks it runs.
    pub total: u32,
    /// How many of them have succeeded.
    pub succeeded: u32,
    /// The dates that failed or were cancelled. If a day has several ticks, each is given with its
    /// time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    /// The tick that it is running, or runs next. Absent once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub next: Option<Timestamp>,
    /// True if it was removed from the claim before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}
