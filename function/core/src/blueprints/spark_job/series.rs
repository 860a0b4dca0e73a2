//! A SparkJob's history, as the job model's state machine sees it.

use super::agenda::Agenda;
use super::asked::{Asked, RUN};
use super::cause::Origin;
use super::edits;
use super::history::{End, History};
use super::record::{self, Followed, Record};
use crate::api::{RUN_REQUESTED_AT, RestartTerms};
use crate::blueprints::job::{Keeper, Runs, Series, SpentRun, Stage};
use crate::blueprints::shared::ledger::{Ledger, RequestedRun};
use crate::checks::Findings;
use crate::plan::{Node, Resource};

pub struct SparkSeries<'a> {
    pub history: &'a History<'a>,
    pub asked: &'a Asked,
    /// Absent until it has been drawn up, which takes knowing how the runs so far have ended.
    pub agenda: Option<&'a Agenda>,
}

impl SparkSeries<'_> {
    /// A follower's record, with what the runs that are `counted` have spent.
    pub fn followed(&self, counted: impl Fn(u32) -> bool) -> Option<Followed> {
        let follower = self.agenda?.follower.as_ref()?;
        Some(Followed::new(&follower.status, self.history.spent_by(counted)))
    }

    /// The state machine, which is asked for the last of the history's runs.
    pub fn runs(&self, findings: &mut Findings) -> Runs<'_> {
        let (number, suspend) = (self.history.latest_number(), self.asked.suspend);
        let requested = RequestedRun {
            field: RUN,
            number,
            is_stated: true,
            suspend,
            has_spec: self.asked.has_spec,
        };
        let entries = &self.history.runs;
        let ledger = Ledger::of_status(entries.values().filter_map(|it| it.published.clone()));
        let existing = entries.iter().filter_map(|(number, it)| Some((*number, it.job_run?)));
        Runs::new(self, requested, ledger, existing.collect(), findings)
    }
}

/// Enters in `history` how each run has ended, if it has. The latest has not while its JobRun is lost.
pub fn note_ends(history: &mut History<'_>, asked: &Asked) {
    let series = SparkSeries { history, asked, agenda: None };
    let runs = series.runs(&mut Findings::default());
    let end = |number: &u32| {
        let has_ended =
            runs.stage(*number).map_or(*number < runs.highest(), |it| it == Stage::Ended);
        has_ended.then(|| End::of(runs.ledger.get(number).unwrap_or(&SpentRun::default())))
    };
    let ends: Vec<_> = history.runs.keys().map(end).collect();
    history.runs.values_mut().zip(ends).for_each(|(entry, end)| entry.end = end);
}

impl Series for SparkSeries<'_> {
    fn key(&self, number: u32) -> String {
        self.history.cause(number).key()
    }

    fn label(&self, number: u32) -> String {
        let time = self.history.runs.get(&number).and_then(|entry| entry.time);
        self.history.cause(number).label(time)
    }

    fn way_to_rerun(&self, _: u32) -> String {
        let next = u64::from(self.history.spent().number.unwrap_or(0)) + 1;
        format!("`{RUN}` to {next}, or the annotation `{RUN_REQUESTED_AT}` to the present time,")
    }

    fn sequel(&self, number: u32) -> Option<String> {
        let run = self.history.runs.get(&number)?;
        let is_stream = run.terms.is_some_and(RestartTerms::is_stream);
        let later = self.history.latest().filter(|later| later.cause != run.cause);
        match (self.agenda?.restart_at, later, run.cause.origin) {
            (Some(time), ..) => Some(format!("It restarts at {time}.")),
            (_, Some(later), origin) if later.cause.origin == origin => {
                Some("It restarts now.".into())
            }
            // A number or a request would get the latest tick's date.
            (.., Origin::Backfill(id, _)) if !self.asked.is_follower => Some(format!(
                "To run it again once the backfill has ended, raise `spec.backfill.id` above {id}, \
                 with {} among its dates.",
                run.time?.date()
            )),
            (_, Some(later), _) => Some(format!("The next is {}.", later.cause.label(later.time))),
            _ if is_stream && self.asked.suspend => {
                Some("It restarts when `suspend` is lifted.".into())
            }
            _ => {
                Some(format!("The next run starts {}.", self.agenda?.follower.as_ref()?.awaited()))
            }
        }
    }

    fn lapse(&self, number: u32, stage: Stage) -> Option<&'static str> {
        let ticks = &self.agenda?.ticks;
        self.history.cause(number).own_tick()?;
        match stage {
            Stage::Untried | Stage::Refused if ticks.has_lapsed => {
                Some("its `startingDeadline` passed")
            }
            // One that looks untried may have just started, and a pause lets an active run finish.
            Stage::Refused => ticks.stopped,
            _ => None,
        }
    }

    fn runs_again_by_itself(&self) -> bool {
        self.asked.is_follower
            || self.agenda.is_some_and(|it| it.ticks.announced.is_some() || it.restart_at.is_some())
    }

    fn job_run(&self, number: u32, mut node: Node) -> Node {
        let history = self.history;
        let Some(entry) = history.runs.get(&number) else { return node };
        node.name.clone_from(&entry.name);
        match (&entry.placement, entry.job_run, &mut node.resource) {
            // A lost JobRun must look for its job where that was, whatever the claim says by now.
            (Some(placement), None, Resource::JobRun(job)) => {
                job.region.clone_from(&placement.region);
                job.virtual_cluster.clone_from(&placement.virtual_cluster_id);
                node.provider_config.clone_from(&placement.provider_config_name);
            }
            _ => edits::note_spec(&mut node, history.snapshot.composite),
        }
        if entry.job_run.is_some() {
            // AWS has refused it so far, so it will be submitted under the claim's present policy.
            let wait_minutes = entry.terms.unwrap_or(self.asked.terms).wait_minutes;
            let terms = RestartTerms { wait_minutes, ..self.asked.terms };
            // An annotation cannot be taken off a JobRun, so `Never` is written over earlier terms.
            let is_written = entry.terms.is_some() || terms.if_any().is_some();
            record::write(&mut node, record::RESTART, is_written.then_some(terms));
            return node;
        }
        let earlier = history.runs.values().filter_map(|entry| entry.job_run);
        let record = Record {
            sequence: number,
            spent: history.spent_by(|other| other <= number),
            time: entry.time.map(|time| time.to_string()),
            earlier: earlier.map(|seen| seen.node.name.clone()).collect(),
            last_success_at: history.last_success_at,
        };
        record.write(&mut node);
        record::write(&mut node, record::RESTART, entry.terms);
        record::write(&mut node, record::BACKFILL, self.agenda.and_then(Agenda::backfill));
        record::write(&mut node, record::AFTER, self.followed(|other| other < number));
        node
    }

    fn keeper(&self) -> Keeper {
        Keeper::JobRuns
    }
}
