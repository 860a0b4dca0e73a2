//! A SparkJob's status, its conditions and its events.

use super::agenda::Outlook;
use super::history::History;
use super::series::SparkSeries;
use crate::api::{Phase, Run, SparkJobPhase, SparkJobStatus, SparkRun};
use crate::blueprints::Outcome;
use crate::blueprints::job::{
    CANCEL_PENDING, COMPLETED, Report, Runs, SpentRun, Stage, is_yet_to_run,
};
use crate::blueprints::outcome::fields;
use crate::blueprints::shared::ledger::keep_unknown_fields;
use crate::text::quoted;

/// What status says that the runs do not.
#[derive(Default)]
pub struct Facts {
    pub role_arn: Option<String>,
    /// Where a new run would go.
    pub virtual_cluster: Option<String>,
    pub is_held: bool,
}

pub fn write(
    outcome: &mut Outcome,
    SparkSeries { history, asked, agenda }: &SparkSeries<'_>,
    runs: &Runs<'_>,
    facts: Facts,
    outlook: Outlook<'_>,
    published: &SparkJobStatus,
) {
    let mut report = Report::of(runs);
    let is_active = runs
        .unended()
        .any(|(_, stage, _)| !matches!(stage, Stage::Untried | Stage::Refused | Stage::Shelved));
    let follower = agenda.and_then(|it| it.follower.as_ref());
    let phase = match outlook.next_run_at {
        _ if facts.is_held && !is_active => {
            report.if_unstarted("Blocked", "No run starts until `Valid` is True.".into());
            SparkJobPhase::Blocked
        }
        Some(time) if runs.requested.number == 0 && !runs.requested.suspend => {
            report.if_unstarted("Scheduled", format!("The first run starts at {time}."));
            SparkJobPhase::Scheduled
        }
        _ if let Some(follower) = follower.filter(|_| runs.requested.number == 0) => {
            let (reason, phase, message) = match asked.suspend {
                true => (
                    "Suspended",
                    SparkJobPhase::Suspended,
                    "No run starts while `suspend` is set.".into(),
                ),
                false => (
                    "Waiting",
                    SparkJobPhase::Scheduled,
                    format!("The first run starts {}.", follower.awaited()),
                ),
            };
            report.if_unstarted(reason, message);
            phase
        }
        _ if runs.requested.number == 0 && asked.has_schedule => {
            let field = if asked.suspend { "suspend" } else { "schedule.paused" };
            report.if_unstarted("Suspended", format!("Ticks pass unused while `{field}` is set."));
            SparkJobPhase::Suspended
        }
        _ => phase_of(report.phase),
    };
    let shown: Vec<_> = runs.ledger.entries().map(|entry| show_run(entry, history, runs)).collect();
    let completed = shown.iter().filter(|run| run.state.as_deref() == Some(COMPLETED));
    let used_cluster = shown.last().map(|run| run.placement.virtual_cluster_id.clone());
    let status = SparkJobStatus {
        phase: Some(phase),
        role_arn: facts.role_arn,
        virtual_cluster_id: used_cluster.or(facts.virtual_cluster),
        next_run_at: outlook.next_run_at,
        last_success_at: completed
            .map(|run| run.finished_at)
            .fold(history.last_success_at, Option::max),
        job: shown.last().cloned(),
        spent: history.spent_by(|number| runs.ledger.get(&number).is_some()),
        runs: shown,
        announced: outlook.announced.cloned(),
        had_schedule: asked.had_schedule.then_some(true),
        backfill: outlook.backfill.cloned(),
        after: outlook.following.cloned(),
    };
    outcome.status = fields(&status);
    outcome.forget("nextRunAt");
    outcome.forget("announced");
    outcome.forget("after");
    let composite = history.snapshot.composite;
    keep_unknown_fields::<SparkRun>(&mut outcome.status, composite, ("runs", "sequence"));

    let latest = Report::of_latest(runs);
    let has_failed = latest
        .as_ref()
        .is_some_and(|it| matches!(it.phase, Phase::Failed | Phase::Cancelled | Phase::Cancelling));
    outcome.unfinished = has_failed || !outcome.awaited.is_empty();
    // Until a job runs, the event of each state would say the same.
    let progress =
        |run: &SparkRun| (run.sequence, run.state.clone().filter(|it| !is_yet_to_run(it)));
    if status.job.as_ref().map(progress) != published.job.as_ref().map(progress) {
        outcome.events.extend(latest.map(|report| report.event()));
    }
    outcome.events.extend(outlook.events);
    let mut succeeded = report.into_condition();
    if let Some(steps) = agenda.map(|it| &it.waits_for_steps).filter(|it| !it.is_empty()) {
        succeeded.message += &format!(" The backfill's next date waits for {}.", quoted(steps));
    }
    outcome.conditions.push(succeeded);
}

fn phase_of(phase: Phase) -> SparkJobPhase {
    match phase {
        Phase::Provisioning => SparkJobPhase::Provisioning,
        Phase::Suspended => SparkJobPhase::Suspended,
        Phase::Submitted => SparkJobPhase::Submitted,
        Phase::Running => SparkJobPhase::Running,
        Phase::Succeeded => SparkJobPhase::Succeeded,
        Phase::Failed => SparkJobPhase::Failed,
        Phase::Cancelling => SparkJobPhase::Cancelling,
        Phase::Cancelled => SparkJobPhase::Cancelled,
        Phase::Other => SparkJobPhase::Other,
    }
}

/// The ledger has a run as CANCELLED from the moment that is asked for. Status says so only once EMR does.
fn show_run(entry: &SpentRun, history: &History<'_>, runs: &Runs<'_>) -> SparkRun {
    let Run { run: sequence, id, state, failure_reason, state_details, logs } = entry.run.clone();
    let known = history.runs.get(&sequence);
    let is_stopping = runs.stage(sequence) == Some(Stage::Withdrawing);
    SparkRun {
        sequence,
        name: known.map(|it| it.name.clone()).unwrap_or_default(),
        cause: history.cause(sequence).to_string(),
        time: known.and_then(|it| Some(it.time?.to_string())),
        restart: known.and_then(|it| it.terms),
        placement: known.and_then(|it| it.placement.clone()).unwrap_or_default(),
        id,
        state: if is_stopping { Some(CANCEL_PENDING.into()) } else { state },
        failure_reason,
        state_details,
        started_at: entry.started_at,
        finished_at: entry.finished_at,
        logs,
    }
}
