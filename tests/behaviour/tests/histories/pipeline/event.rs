//! What can happen to a pipeline of jobs, and how often it does.

use function_emr_behaviour::claims::spark::HOUR;
use function_emr_behaviour::{JobState, Target, Value, choose, json};
use proptest::prelude::Strategy;
use proptest::sample::select;

use super::history::History;
use super::layout::{JOBS, LANDING, ROLE, Roles, Step};
use crate::draw::Draw;

/// An event that makes no sense when its turn comes does nothing. The clock stalls through all that
/// do not move it.
#[derive(Clone, Debug)]
pub enum Event {
    Reconcile,
    Provide(String),
    /// A reconcile, and then the providers on every resource.
    Round,
    /// A round, and a minute later every job completes. This takes a success one step further.
    Work,
    /// Rounds, with fresh reads, until nothing changes.
    Settle,
    /// Every fault ends and every spec is back. Then all that is owed must run, and a new cause too.
    Calm,
    /// A step's active job ends, at once.
    End(Step, JobState),
    /// Patches a step's spec, even while that is missing.
    Edit(Step, Value),
    /// Gives the jobs that are after no other a nightly schedule.
    Schedule,
    /// Raises their `run`.
    Number,
    /// Gives them a new backfill, of so many dates, if they have a schedule.
    Backfill(i64),
    /// Requests a run for now.
    Request,
    /// Moves the clock to the next night's tick.
    Tick,
    /// Moves the clock on by this many seconds.
    Jump(i64),
    /// A step's spec goes from its source.
    Vanish(Step),
    Return(Step),
    /// The Composition is without these steps. Only a history's first events may say so.
    Without(&'static [Step]),
    /// It gains the first of them.
    Add,
    /// The other function's resource turns Ready or unready.
    Landing(bool),
    /// That function marks it as ready, as unready, or neither way.
    Mark(Option<bool>),
    /// From now on, AWS forgets each job as soon as the function has seen its end.
    ForgetJobs,
    /// A reconcile, after which AWS refuses each JobRun that has no job.
    Refuse,
    /// Two turns of the provider on a JobRun, in which a start gets no answer.
    LoseReply(String),
    /// The same, with a restart of the providers between them.
    Crash(String),
    /// Ends all refusals.
    ClearFaults,
    /// A reconcile in which some of Crossplane's writes fail.
    Fail(Writes),
    /// This takes a second, and so does a restore.
    DropStatus(Target),
    Lag(Target),
    CatchUp,
    /// A backup, and its composite restored to a cluster that has lost the claim.
    Restore,
    RestoreWithStatus,
    RestoreResource(String),
    /// Restores all that is still in the backup.
    RestoreRest,
    /// A reconcile. Unless that waits for the restore, the rest of the backup never comes.
    Abandon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    Status,
    /// The creation of JobRuns. The references to them are written.
    NewRuns,
    Both,
}

pub fn draw() -> impl Strategy<Value = Draw<Step>> {
    Draw::among(128, 40, select(&JOBS[..]), 0.6)
}

fn edit(draw: &Draw<Step>, spec: &Value) -> Value {
    let pick = |values: &[Value]| draw.value.get(values).clone();
    match draw.field {
        0..16 => json!({"suspend": spec["suspend"] != true}),
        16..24 => json!({"concurrencyPolicy": pick(&[json!("Forbid"), json!("Replace")])}),
        24..36 => json!({"restartPolicy": "OnFailure", "backoffLimit": 1 + draw.value.index(2)}),
        _ => json!({"restartPolicy": null, "backoffLimit": null}),
    }
}

/// The end of something that holds a step back, so that most histories keep moving.
fn relief(draw: &Draw<Step>, history: &History) -> Event {
    let suspended = JOBS.into_iter().filter(|step| history.specs[step]["suspend"] == true);
    let mut reliefs: Vec<_> = (history.vanished.iter().map(|step| Event::Return(step)))
        .chain(suspended.map(|step| Event::Edit(step, json!({"suspend": null}))))
        .collect();
    reliefs.extend(history.surroundings.to_come.first().map(|_| Event::Add));
    reliefs.extend((!history.is_landing_ready).then_some(Event::Landing(true)));
    reliefs.extend((history.surroundings.mark == Some(false)).then_some(Event::Mark(None)));
    reliefs.extend((!history.world.aws.refusals.is_empty()).then_some(Event::ClearFaults));
    choose(&reliefs, &draw.value).cloned().unwrap_or(Event::CatchUp)
}

/// The next event. One about a JobRun mostly takes the newest.
pub fn next(draw: &Draw<Step>, history: &History) -> Event {
    use JobState::{Cancelled, Completed, Failed};

    if let Some(key) = choose(&history.unrestored(), &draw.resource).filter(|_| draw.restores) {
        return match draw.field {
            0..14 => Event::RestoreRest,
            14..18 => Event::Abandon,
            _ => Event::RestoreResource(key.clone()),
        };
    }
    let newest = history.judge.runs.iter().rev().map(|run| run.key.clone());
    let key = newest.take(*draw.resource.get(&[1, 1, 1, 2, 3])).next_back();
    let key = key.unwrap_or(LANDING.into());
    let target = match draw.field {
        _ if draw.targets_composite => Target::Composite,
        0..8 => Target::Resource(LANDING.into()),
        _ => Target::Resource(key.clone()),
    };
    let step = draw.claim;
    let active = history.judge.runs.iter().filter(|run| run.is_active()).map(|run| run.step);
    let active = choose(&active.collect::<Vec<_>>(), &draw.resource).copied().unwrap_or(step);
    match draw.event {
        0..4 => Event::Reconcile,
        4..7 => Event::Provide(key),
        7..21 => Event::Round,
        21..39 => Event::Work,
        39 => Event::Settle,
        40..52 => Event::End(
            active,
            *draw.value.get(&[Completed, Completed, Failed, Failed, Failed, Cancelled]),
        ),
        52..60 => Event::Edit(step, edit(draw, &history.specs[step])),
        60..64 => Event::Number,
        64..66 => Event::Backfill(*draw.value.get(&[2, 2, 3])),
        66..69 => Event::Request,
        69..74 => Event::Tick,
        74..79 => Event::Jump(*draw.value.get(&[1, 60, 120, 120, HOUR])),
        79 if history.layout.roles == Roles::Shared => Event::Vanish(ROLE),
        79..86 => Event::Vanish(step),
        86..100 => relief(draw, history),
        100..102 => Event::Landing(false),
        102 => Event::Mark(*draw.value.get(&[Some(false), Some(true)])),
        103..105 => Event::ForgetJobs,
        105 => Event::Refuse,
        106 => Event::LoseReply(key),
        107 => Event::Crash(key),
        108..113 => Event::Fail(*draw.value.get(&[Writes::Status, Writes::NewRuns, Writes::Both])),
        113..115 => Event::DropStatus(target),
        115..119 => Event::Lag(target),
        119..122 => Event::CatchUp,
        122..125 => Event::Restore,
        _ => Event::RestoreWithStatus,
    }
}
