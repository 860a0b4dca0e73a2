//! A SparkJob's runs so far, from its status and its JobRuns.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::cause::{Cause, Origin};
use super::record::{self, Followed, Record};
use crate::api::{
    Backfill, BackfillDate, Following, Placement, RestartTerms, Run, SparkJobStatus, SparkRun,
    SpentCauses,
};
use crate::blueprints::Snapshot;
use crate::blueprints::job::{
    CANCEL_PENDING, CANCELLED, COMPLETED, FAILED, LOST, REPLACED, SpentRun, TIMED_OUT,
};
use crate::blueprints::shared::ledger::{ERASED, annotation_field, report_unreadable};
use crate::checks::{Check, Findings};
use crate::plan::{Node, Observation, Plan};
use crate::schedule::RunTime;
use crate::text::shown;

/// What the state machine does not know of each run, by the run's number in the sequence.
pub struct History<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub runs: BTreeMap<u32, Entry<'a>>,
    /// What is spent, with or without a run that is still here.
    published: SpentCauses,
    pub last_success_at: Option<Timestamp>,
    /// Which steps the job has followed until now.
    pub following: Option<Following>,
}

/// One run.
pub struct Entry<'a> {
    pub cause: Cause,
    /// Its JobRun's name.
    pub name: String,
    /// Absent until it has had a JobRun.
    pub placement: Option<Placement>,
    /// Its `$(date)` and `$(time)`.
    pub time: Option<RunTime>,
    /// Absent if it is never to be restarted.
    pub terms: Option<RestartTerms>,
    /// Absent unless its job is sure to have ended. `series::note_ends` works that out.
    pub end: Option<End>,
    pub job_run: Option<&'a Observation>,
    /// What the status says of it.
    pub published: Option<SpentRun>,
    /// What is spent once it has been submitted or cancelled.
    spends: SpentCauses,
}

/// A run that is due, and has no JobRun yet.
pub struct NewRun {
    pub cause: Cause,
    pub time: RunTime,
    pub terms: RestartTerms,
    pub spends: SpentCauses,
}

/// How and when a run ended.
#[derive(Clone, Copy)]
pub struct End {
    pub result: RunResult,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunResult {
    Completed,
    /// It failed, or passed its timeout.
    Failed,
    Cancelled,
    Lost,
}

impl End {
    pub fn of(entry: &SpentRun) -> Self {
        let result = match entry.state() {
            Some(COMPLETED) => RunResult::Completed,
            Some(FAILED) => RunResult::Failed,
            Some(LOST) => RunResult::Lost,
            _ if entry.run.failure_reason.as_deref() == Some(TIMED_OUT) => RunResult::Failed,
            _ => RunResult::Cancelled,
        };
        Self { result, started_at: entry.started_at, finished_at: entry.finished_at }
    }
}

impl<'a> History<'a> {
    pub fn read(
        snapshot: &'a Snapshot<'a>,
        status: &SparkJobStatus,
        findings: &mut Findings,
    ) -> Self {
        let mut job_runs = Vec::new();
        for (key, seen) in snapshot.observed {
            let Some(cause) = Cause::of_key(key) else { continue };
            let record = Record::of(&seen.node).unwrap_or_else(|| {
                report_bad_ledger(key, &seen.node, findings);
                let known = status.runs.iter().find(|run| run.name == seen.node.name);
                Record { sequence: known.map_or(0, |run| run.sequence), ..Record::default() }
            });
            record::unreadable(&seen.node).for_each(|name| report_unreadable(key, name, findings));
            job_runs.push((record, cause, seen));
        }
        job_runs.sort_by_key(|(record, ..)| record.sequence);

        let (mut published, last_success_at) = (status.spent.clone(), status.last_success_at);
        let followed: Option<Followed> =
            job_runs.last().and_then(|(.., newest)| record::read(&newest.node, record::AFTER));
        followed.iter().for_each(|it| published.include(&it.spent));
        // A status without `after` says that the job has stopped following, so it wins.
        let following = match status.phase {
            Some(_) => status.after.clone(),
            None => followed.and_then(Followed::following),
        };
        let mut history =
            Self { snapshot, runs: BTreeMap::new(), published, last_success_at, following };
        job_runs.into_iter().for_each(|(record, cause, seen)| history.enter(record, cause, seen));
        for (index, run) in status.runs.iter().enumerate().filter(|(_, run)| run.sequence > 0) {
            match run.cause.parse() {
                Ok(cause) => history.enter_published(run, cause),
                // Its JobRun has a key that is not known here, so any other answer would delete it.
                Err(()) => findings.add_fatal(
                    Check::INVALID_FIELD,
                    format_args!("status.runs[{index}].cause"),
                    format_args!(
                        "{} is not a cause that this release knows; return to the release that wrote it",
                        shown(&run.cause)
                    ),
                ),
            }
        }
        history
    }

    fn enter(&mut self, mut record: Record, cause: Cause, seen: &'a Observation) {
        self.last_success_at = self.last_success_at.max(record.last_success_at);
        record.spent.add(cause.origin, None);
        let entry = Entry {
            cause,
            name: seen.node.name.clone(),
            placement: placement_of(&seen.node),
            time: record.time.and_then(|time| time.parse().ok()),
            terms: record::read(&seen.node, record::RESTART).and_then(RestartTerms::if_any),
            end: None,
            job_run: Some(seen),
            published: None,
            spends: record.spent,
        };
        // Each JobRun has a place of its own, even if two claim the same.
        self.runs.insert(record.sequence.max(self.next_number()), entry);
    }

    fn enter_published(&mut self, run: &SparkRun, cause: Cause) {
        let entry = self.runs.entry(run.sequence).or_insert_with(|| Entry {
            cause,
            name: run.name.clone(),
            placement: Some(run.placement.clone()).filter(|it| *it != Placement::default()),
            time: run.time.as_ref().and_then(|time| time.parse().ok()),
            terms: run.restart,
            end: None,
            job_run: None,
            published: None,
            spends: SpentCauses::default(),
        });
        if entry.name == run.name {
            let is_damaged = |seen: &Observation| record::unreadable(&seen.node).next().is_some();
            let terms =
                if entry.job_run.is_some_and(is_damaged) { run.restart } else { entry.terms };
            entry.terms = RestartTerms::narrowest(terms, run.restart);
            entry.published = Some(read_run(run, entry.job_run));
        }
    }

    /// Gives `run` the next place in the sequence.
    pub fn add(&mut self, NewRun { cause, time, terms, spends }: NewRun) {
        let entry = Entry {
            cause,
            name: self.snapshot.names.with(cause.suffix()),
            placement: None,
            time: Some(time),
            terms: terms.if_any(),
            end: None,
            job_run: None,
            published: None,
            spends,
        };
        self.runs.insert(self.next_number(), entry);
    }

    /// Spends a cause that was another step's, without a run.
    pub fn pass_over(&mut self, origin: Origin) {
        self.published.add_followed(origin);
    }

    /// The state machine asks only of these runs, and of run 0 while there is none.
    pub fn cause(&self, number: u32) -> Cause {
        self.runs.get(&number).map_or(Origin::Number(0).into(), |entry| entry.cause)
    }

    pub fn latest_number(&self) -> u32 {
        self.runs.keys().next_back().copied().unwrap_or(0)
    }

    fn next_number(&self) -> u32 {
        self.latest_number().saturating_add(1)
    }

    pub fn latest(&self) -> Option<&Entry<'a>> {
        self.runs.values().next_back()
    }

    /// The run that `origin` caused, or its latest restart.
    pub fn latest_of(&self, origin: Origin) -> Option<&Entry<'a>> {
        self.runs.values().rfind(|entry| entry.cause.origin == origin)
    }

    /// The newest run that has a JobRun.
    pub fn newest_made(&self) -> Option<&Entry<'a>> {
        self.runs.values().rfind(|entry| entry.job_run.is_some())
    }

    /// The backfills' dates from the oldest run on whose end is not known.
    pub fn unsettled_dates(&self) -> impl Iterator<Item = BackfillDate> {
        let unsettled = self.runs.values().skip_while(|entry| entry.end.is_some());
        unsettled.filter_map(|entry| entry.cause.origin.backfill_date())
    }

    /// The tick of the newest JobRun, if it is a tick's own and has no job yet.
    pub fn unsubmitted_tick(&self) -> Option<Timestamp> {
        self.newest_made().filter(|it| it.published.is_none() && it.end.is_none())?.cause.own_tick()
    }

    /// Whether every run has ended.
    pub fn is_idle(&self) -> bool {
        self.runs.values().all(|entry| entry.end.is_some())
    }

    /// If the latest run in status was cancelled for a newer one: when it ended, or now if it has not.
    pub fn made_room_at(&self) -> Option<Timestamp> {
        let latest = self.runs.values().rfind(|entry| entry.published.is_some())?;
        latest.published.as_ref().filter(|it| it.run.state_details.as_deref() == Some(REPLACED))?;
        latest.end.map_or(Some(self.snapshot.now), |end| end.finished_at)
    }

    pub fn spent(&self) -> SpentCauses {
        self.spent_by(|_| true)
    }

    /// What is spent by the runs whose numbers are `counted`.
    pub fn spent_by(&self, counted: impl Fn(u32) -> bool) -> SpentCauses {
        let mut spent = self.published.clone();
        let runs = self.runs.iter().filter(|(number, _)| counted(**number));
        runs.for_each(|(_, entry)| spent.include(&entry.spends));
        spent
    }

    /// Writes to the JobRuns what has changed since they were made. This happens on a held claim too.
    pub fn update_records(
        &self,
        plan: &mut Plan,
        backfill: Option<&Backfill>,
        followed: Option<&Followed>,
    ) {
        let newest = self.newest_made().map(|entry| entry.cause);
        for Entry { cause, terms, job_run, .. } in self.runs.values() {
            let Some(Observation { node, .. }) = job_run else { continue };
            record::update_terms(plan, &cause.key(), node, *terms);
            if Some(*cause) == newest {
                record::update_newest(plan, &cause.key(), node, backfill, followed);
            }
        }
    }
}

/// A run in status as the ledger has it, which is the reverse of `status::show_run`. EMR has the state
/// CANCEL_PENDING after a timeout too, and after a cancellation from its console, so the `job_run` says
/// whether it was we who asked.
fn read_run(run: &SparkRun, job_run: Option<&Observation>) -> SpentRun {
    let SparkRun { sequence, id, state, failure_reason, state_details, logs, .. } = run.clone();
    let was_told =
        |seen: &Observation| seen.deleting || seen.node.job_run().is_some_and(|job| job.cancel);
    // EMR says nothing of a run that has no job, whatever a stale reading of its JobRun shows.
    let is_ours = id.is_none() || job_run.is_none_or(was_told);
    let is_withdrawn = state.as_deref() == Some(CANCEL_PENDING) && is_ours;
    let state = if is_withdrawn { Some(CANCELLED.into()) } else { state };
    SpentRun {
        run: Run { run: sequence, id, state, failure_reason, state_details, logs },
        started_at: run.started_at,
        finished_at: run.finished_at,
        ..SpentRun::default()
    }
}

fn report_bad_ledger(key: &str, job_run: &Node, findings: &mut Findings) {
    if job_run.annotation(record::LEDGER).is_some() {
        return report_unreadable(key, record::LEDGER, findings);
    }
    let message =
        format_args!("is missing, {ERASED}, and then delete this JobRun once its job has ended");
    findings.add(Check::LEDGER_LOST, annotation_field(key, record::LEDGER), message);
}

fn placement_of(job_run: &Node) -> Option<Placement> {
    let job = job_run.job_run()?;
    Some(Placement {
        region: job.region.clone(),
        provider_config_name: job_run.provider_config.clone(),
        virtual_cluster_id: job.virtual_cluster.clone(),
    })
}
