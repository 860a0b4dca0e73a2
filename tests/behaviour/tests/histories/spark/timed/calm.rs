//! The end of every history: all is put right, what is due runs, and the job must go on.

use function_emr_behaviour::claims::spark::REQUESTED_AT;
use function_emr_behaviour::{JobState, Object, Value};
use function_emr_preview::Function;

use super::event::Event;
use super::history::History;
use super::judge::Look;
use super::line::{Line, NIGHTLY};
use super::milestones;
use crate::promises::{Promise, Verdict, Violation, require};
use crate::spark::event::{NONSENSE, Settings};
use crate::spark::judge::aws::active;
use crate::spark::repairs;

/// A backfill with more dates to go is removed, to keep a history short.
const MAX_DATES: usize = 4;
const MAX_RUNS: usize = 20;

pub fn play(history: &mut History, function: &mut Function) -> Verdict {
    for event in
        [Event::RestoreRest, Event::ClearFaults, Event::Skew(0), Event::Configure(Settings::Plain)]
    {
        history.play(&event, function)?;
    }
    correct(history);
    let is_working = run_all(history, function)?;
    match Line::of(&history.world.composite()["spec"]).filter(|_| is_working) {
        Some(line) => fires_again(history, line, function),
        None => Ok(()),
    }
}

fn correct(history: &mut History) {
    let (now, begun) = (history.now(), history.judge.backfill.as_ref());
    let left = begun.map_or(0, |it| it.dates_left(&history.judge.runs));
    let id = begun.map_or(0, |it| it.id);
    history.world.edit_spec(|spec| {
        repairs::correct(spec);
        if !spec["schedule"].is_null() {
            spec.unset(&["schedule", "paused"]);
            if spec["schedule"]["cron"] == NONSENSE {
                spec.set(&["schedule", "cron"], NIGHTLY);
            }
            if spec["restartPolicy"] == "Always" {
                spec.unset(&["restartPolicy"]);
            }
        }
        let dates = |line: Line, backfill: &Value| match backfill["id"].as_u64() > Some(id) {
            true => line.past_ticks(backfill, now).len(),
            false => left,
        };
        if Line::of(spec).is_none_or(|line| dates(line, &spec["backfill"]) > MAX_DATES) {
            spec.unset(&["backfill"]);
        }
    });
}

/// Completes each job, and waits for each restart. A stream's job fails once, and must come back.
/// Returns false if a restore can never end.
fn run_all(history: &mut History, function: &mut Function) -> Result<bool, Violation> {
    let is_stream = history.world.composite()["spec"]["restartPolicy"] == "Always";
    let (outcome, mut has_ended_one) =
        (if is_stream { JobState::Failed } else { JobState::Completed }, false);
    for _ in 0..MAX_RUNS {
        let reconciled = history.settle(function)?;
        let (look, judge) = (Look::new(&reconciled, history.now(), true), &mut history.judge);
        if let Some(fatal) = &reconciled.outcome.fatal {
            // A restore waits for a person if its backup lacks something that the composite refers to.
            let is_excused =
                fatal.contains("restore-incomplete") && judge.runs.iter().any(|it| it.is_harmed);
            require!(NothingLost, is_excused, "the job stays stopped: {fatal}");
            return Ok(false);
        }
        let valid = history.world.composite().condition("Valid");
        require!(NothingLost, !look.is_held, "the valid job stays held: {valid}");

        if active(&history.world.aws).next().is_some() {
            if is_stream && has_ended_one {
                judge.reach_if(true, milestones::STREAM_GOES_ON);
                return Ok(true);
            }
            has_ended_one = true;
            history.play(&Event::EndJobs(outcome), function)?;
        } else if let Some(time) = judge.end_of_wait(&look) {
            history.jump(time - look.now);
        } else {
            return judge.in_calm(&look).map(|()| true);
        }
    }
    Err(Promise::AtMostOnce.broken("jobs start without end"))
}

fn fires_again(history: &mut History, line: Line, function: &mut Function) -> Verdict {
    // A request to come would name the tick's run.
    history.world.annotate(REQUESTED_AT, None);
    let tick = history.judge.ticks.next_sure(line, history.now());
    history.jump(tick - history.now());
    history.play(&Event::Round, function)?;
    let has_fired = history.judge.run(&format!("tick-{tick}")).is_some_and(|it| it.job.is_some());
    require!(NothingLost, has_fired, "the schedule does not fire again at {}", line.time(tick));
    history.judge.reach_if(true, milestones::FIRES_AGAIN);
    Ok(())
}
