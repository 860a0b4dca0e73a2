//! The end of every history: all is put right, what is owed runs, and a new cause must reach every job.

use function_emr_behaviour::claims::spark::HOUR;
use function_emr_behaviour::json;
use function_emr_preview::Function;

use super::event::Event::{self, *};
use super::history::History;
use super::layout::JOBS;
use crate::promises::{Promise, Verdict, require, settled};

/// Far more than all that a history can leave to do.
const MAX_ROUNDS: usize = 100;

pub fn play(history: &mut History, function: &mut Function) -> Verdict {
    let mut repairs: Vec<Event> =
        vec![RestoreRest, CatchUp, ClearFaults, Landing(true), Mark(None), Add, Add];
    repairs.extend(history.vanished.iter().map(|step| Return(step)));
    repairs.extend(JOBS.map(|step| Edit(step, json!({"suspend": null}))));
    repairs.iter().try_for_each(|event| history.play(event, function))?;
    history.drop_references_to_uncreated();
    history.judge.calm();
    run_all(history, function)?;
    history.judge.all_owed_has_run()?;
    history.judge.backfill_has_ended(history.backfill_id(), &history.dates)?;

    let cause = if history.has_schedule() {
        history.play(&Tick, function)?;
        format!("tick-{}", history.now())
    } else {
        history.play(&Number, function)?;
        format!("run-{}", history.number())
    };
    // Each round takes a success one step further.
    JOBS.iter().try_for_each(|_| history.play(&Work, function))?;
    history.judge.has_reached_every_job(&cause)
}

/// Completes each job and waits for each restart, until nothing changes.
fn run_all(history: &mut History, function: &mut Function) -> Verdict {
    for _ in 0..MAX_ROUNDS {
        let (reconciled, moved) = history.round(function)?;
        let fatal = &reconciled.outcome.fatal;
        require!(NothingLost, fatal.is_none(), "the pipeline stays stopped: {fatal:?}");
        let may_restart = history.judge.has_failed_within(HOUR, history.world.clock.now());
        if history.world.aws.has_active_job() {
            history.complete_jobs()?;
        } else if !moved && may_restart {
            history.play(&Jump(HOUR), function)?;
        } else if !moved {
            return settled(&history.world, &reconciled);
        }
    }
    Err(Promise::SameBytes.broken("the claim never settles"))
}
