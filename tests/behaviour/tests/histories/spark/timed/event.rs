//! What can happen to a job that runs by the clock, and how often it does.

use function_emr_behaviour::claims::spark::HOUR;
use function_emr_behaviour::{JobState, Object, Target, Value, choose, json};
use proptest::prelude::{Just, Strategy};

use super::history::History;
use super::line::*;
use crate::draw::Draw;
use crate::spark::event::{NONSENSE, SCRIPT, Settings};

/// How far ahead a very wrong clock is.
pub const YEARS: i64 = 3650 * DAY;

/// An event that makes no sense when its turn comes does nothing. The clock stalls through all that
/// do not move it.
#[derive(Clone, Debug)]
pub enum Event {
    Reconcile,
    Provide(String),
    /// A reconcile, and then the providers on every resource.
    Round,
    /// Rounds, with fresh reads, until nothing changes.
    Settle,
    /// Every fault ends and every mistake is put right. Then the job must go on as its claim says.
    Calm,
    /// Patches the spec.
    Edit(Value),
    /// Requests a run for this many seconds from now.
    Request(i64),
    Configure(Settings),
    /// Moves every clock by this many seconds.
    Jump(i64),
    /// Moves every clock to this many seconds after the schedule's next tick.
    Tick(i64),
    /// Sets the function's clock alone this many seconds ahead.
    Skew(i64),
    EndJobs(JobState),
    /// From now on, AWS forgets each job as soon as the function has seen its end.
    ForgetJobs,
    /// AWS forgets the active job.
    LoseJob,
    /// A reconcile, after which AWS refuses each JobRun that has no job.
    Refuse,
    /// Two turns of the provider on a JobRun, in which a start gets no answer.
    LoseReply(String),
    /// The same, with a restart of the providers between them.
    Crash(String),
    /// The provider takes long over cancelling it.
    Slow(String),
    Pause(String),
    /// Ends all refusals, slowness and pauses.
    ClearFaults,
    DropStatus(Target),
    DeleteByHand(String),
    Lag(Target),
    CatchUp,
    /// A backup, and its composite restored to a cluster that has lost the claim.
    Restore,
    RestoreWithStatus,
    /// A backup for later, with or without status.
    BackUp(bool),
    /// That backup's composite restored, whatever has happened since.
    RestoreOld,
    RestoreResource(String),
    /// Restores all that is still in the backup.
    RestoreRest,
}

pub fn draw() -> impl Strategy<Value = Draw> {
    Draw::among(131, 40, Just(()), 0.6)
}

/// The patch for a backfill from and to these numbers of days after `now`.
pub fn backfill(id: u64, days: [i64; 2], now: i64) -> Value {
    let [from, to] = days.map(|it| date(&Line::UTC.time(now + it * DAY)).to_owned());
    json!({"backfill": {"id": id, "from": from, "to": to}})
}

fn edit(draw: &Draw, history: &History) -> Value {
    let spec = &history.world.composite()["spec"];
    let pick = |values: Value| draw.value.get(values.list(&[])).clone();
    let (number, id) = (spec["run"].as_u64().unwrap_or(1), spec["backfill"]["id"].as_u64());
    let days = *draw.resource.get(&[[-3, -1], [-2, -1], [-2, -1], [-1, -1], [-1, 0], [1, 2]]);
    let lines = json!([NIGHTLY, NIGHTLY, MIDNIGHT, TWICE_DAILY, HOURLY, EVERY_MINUTE, NONSENSE]);
    let policies = json!([null, "Never", "OnFailure", "OnFailure", "Always", "Always"]);
    match draw.field {
        0..5 => json!({"suspend": spec["suspend"] != true}),
        5..9 => json!({"run": pick(json!([null, 0, 1, number + 1, number + 1, number + 1]))}),
        9..12 => json!({"concurrencyPolicy": pick(json!([null, "Forbid", "Replace"]))}),
        12..14 => json!({"backoffLimit": pick(json!([null, 0, 1, 2]))}),
        14 => json!({"timeout": pick(json!([null, "10m", "1h"]))}),
        15..17 => json!({"entryPoint": pick(json!([SCRIPT, "s3://sales-jobs/b.py", NONSENSE]))}),
        17 => json!({"restartPolicy": pick(policies)}),
        field if spec["schedule"].is_null() => match field {
            ..28 => json!({"restartPolicy": pick(policies)}),
            28..31 => json!({"schedule": {"cron": NIGHTLY}, "restartPolicy": null}),
            31..36 => json!({"suspend": null, "entryPoint": SCRIPT, "backfill": null}),
            _ => json!({"run": number + 1}),
        },
        18..20 => json!({"restartPolicy": pick(json!([null, "OnFailure", "OnFailure"]))}),
        20..24 => json!({"schedule": {"cron": pick(lines)}}),
        24..26 => json!({"schedule": {"timeZone": pick(json!([null, EAST, WEST]))}}),
        26..29 => {
            json!({"schedule": {"startingDeadline": pick(json!([null, "10m", "10m", "2h"]))}})
        }
        29..32 => json!({"schedule": {"paused": spec["schedule"]["paused"] != true}}),
        32 => json!({"schedule": null}),
        33..35 => json!({"backfill": null}),
        35..37 => backfill(draw.value.index(2) as u64 + 1, days, history.now()),
        _ => backfill(id.unwrap_or(0) + 1, days, history.now()),
    }
}

/// The next event. One about a JobRun mostly takes the newest.
pub fn next(draw: &Draw, history: &History) -> Event {
    use JobState::{Cancelled, Completed, Failed};
    use Settings::{Invalid, Missing, Plain};

    if let Some(key) = choose(&history.unrestored(), &draw.resource).filter(|_| draw.restores) {
        return if draw.field < 20 {
            Event::RestoreRest
        } else {
            Event::RestoreResource(key.clone())
        };
    }
    let newest = history.judge.runs.iter().rev().map(|run| run.key.clone());
    let key = newest.take(*draw.resource.get(&[1, 1, 1, 2, 3])).next_back().unwrap_or_default();
    let target =
        if draw.targets_composite { Target::Composite } else { Target::Resource(key.clone()) };
    let has_schedule = Line::of(&history.world.composite()["spec"]).is_some();
    match draw.event {
        0..12 => Event::Reconcile,
        12..17 => Event::Provide(key),
        17..35 => Event::Round,
        35..42 => Event::Settle,
        42..64 => Event::Edit(edit(draw, history)),
        64..66 => Event::Request(*draw.value.get(&[0, 0, -MINUTE, HOUR])),
        66 => Event::Configure(*draw.value.get(&[Plain, Invalid, Missing])),
        67..79 if has_schedule => {
            Event::Tick(*draw.value.get(&[0, 0, 0, 1, -1, 30, 11 * MINUTE, 3 * HOUR, 2 * DAY]))
        }
        67..82 => Event::Jump(*draw.value.get(&[59, 60, 60, 119, 120, 240, 600, HOUR])),
        82..86 => Event::Jump(*draw.value.get(&[-1, -30, -2 * MINUTE, -HOUR, -DAY, -3 * DAY])),
        86..89 => Event::Skew(*draw.value.get(&[0, 0, 0, YEARS, YEARS, DAY, -HOUR])),
        89..103 => Event::EndJobs(
            *draw.value.get(&[Completed, Completed, Failed, Failed, Failed, Cancelled]),
        ),
        103..105 => Event::ForgetJobs,
        105 => Event::LoseJob,
        106..108 => Event::Refuse,
        108 => Event::LoseReply(key),
        109 => Event::Crash(key),
        110 if draw.targets_composite => Event::Slow(key),
        110 => Event::Pause(key),
        111 => Event::ClearFaults,
        112..115 => Event::DropStatus(target),
        115..117 => Event::DeleteByHand(key),
        117..122 => Event::Lag(target),
        122..124 => Event::CatchUp,
        124..126 => Event::Restore,
        126..128 => Event::RestoreWithStatus,
        _ if history.old_backup.is_some() => Event::RestoreOld,
        _ => Event::BackUp(draw.targets_composite),
    }
}
