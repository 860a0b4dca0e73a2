//! What a SparkJob does after the end of its plan, for people: its backfill, its ticks, its restarts
//! and its runs after other steps.

use anstyle::Style;
use function_emr_core::Cause;
use function_emr_preview::Plan;
use function_emr_preview::plan::{Backfill, Prospect, ScheduleState, StepPlan, Stream, Ticks};

use super::change_text;
use super::style::{BAD, FAINT, heading, listed, paint, plain, wrap};

/// How many failed dates are named. A backfill may have a thousand.
const MAX_FAILED: usize = 10;

pub(super) fn sections(plan: &Plan, step: &StepPlan) -> impl Iterator<Item = String> {
    let sections = [
        step.backfill.as_ref().map(|it| backfill(step, it)),
        step.stream.as_ref().map(stream),
        step.upcoming.as_ref().map(|it| heading(&it.summary()) + &prospect(plan, &it.prospect)),
        step.schedule.as_ref().map(|it| schedule(plan, it)),
        step.following.as_ref().map(|it| following(step, it) + &prospect(plan, it)),
    ];
    sections.into_iter().flatten()
}

/// How many dates of each backfill follow the plan's changes, in words, if any do.
pub(super) fn to_backfill(plan: &Plan) -> impl Iterator<Item = String> {
    let going = plan.parts().filter(|step| !is_stopped(step));
    going.filter_map(|step| step.backfill.as_ref()?.to_follow())
}

fn is_stopped(step: &StepPlan) -> bool {
    let stops = |it: &Ticks| it.state == ScheduleState::Suspended || it.prospect.obstacle.is_some();
    step.blocked || step.schedule.as_ref().is_some_and(stops)
}

fn following(step: &StepPlan, next: &Prospect) -> String {
    let leaders = listed(&step.after);
    let when = match step.after.len() {
        1 => format!("after each success of {leaders}"),
        _ => format!("whenever {leaders} have succeeded for the same cause"),
    };
    heading(&match next {
        Prospect { change: Some(_), .. } => format!("A run starts {when}"),
        Prospect { obstacle: Some(_), .. } => {
            format!("A run is due {when}, and would not start yet")
        }
        _ => format!("A run is due {when}, and none is in sight"),
    })
}

fn prospect(plan: &Plan, Prospect { change, obstacle }: &Prospect) -> String {
    let change =
        change.iter().map(|it| change_text::lines(plan, it, &paint(FAINT, "would run"), 0));
    change.chain(obstacle.iter().map(|why| wrap(FAINT, 2, why))).collect()
}

fn schedule(plan: &Plan, schedule: &Ticks) -> String {
    let ticks = format!("  next ticks: {}\n", plain(&schedule.ticks.join(", ")));
    heading(&schedule.summary()) + &ticks + &prospect(plan, &schedule.prospect)
}

fn stream(stream: &Stream) -> String {
    const WAIT: &str =
        "The wait doubles up to 30 minutes, and starts over after a run of 10 minutes.";
    let Prospect { change, obstacle } = &stream.prospect;
    let detail = match change.as_ref().and_then(|it| it.cause.as_deref()) {
        Some(cause) if cause.parse().is_ok_and(|it: Cause| it.restart > 0) => Some(WAIT.to_owned()),
        Some(cause) => Some(format!("Its cause is {cause}.")),
        // The function's words would be about a failure that has not happened.
        None if stream.wait_seconds.is_none() => Some(
            "A run is restarted only if it was submitted under `restartPolicy: Always`. Raise \
             `spec.run` to replace this one."
                .to_owned(),
        ),
        None => obstacle.clone(),
    };
    heading(&stream.summary()) + &detail.map(|it| wrap(FAINT, 2, &it)).unwrap_or_default()
}

fn backfill(step: &StepPlan, backfill: &Backfill) -> String {
    let Backfill { remaining, failed, .. } = backfill;
    let rest = match remaining {
        0 => "No more are to start.".to_owned(),
        _ if backfill.removed => format!("It is removed, which leaves {remaining} without a run."),
        _ if is_stopped(step) => format!("{remaining} more will run once the job may run again."),
        _ => format!("{remaining} more will run, one at a time. A tick goes ahead of them."),
    };
    let mut text = heading(&backfill.summary()) + &wrap(Style::new(), 2, &rest);
    if !failed.is_empty() {
        let named: Vec<_> = failed.iter().take(MAX_FAILED).map(String::as_str).collect();
        let more = match failed.len() - named.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        text += &wrap(BAD, 2, &format!("Failed: {}{more}", named.join(", ")));
    }
    text
}
