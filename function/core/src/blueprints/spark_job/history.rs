//! A SparkJob's runs so far, from its status and its JobRuns, and the run that is due.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::asked::{Asked, RUN};
use super::cause::{Cause, union};
use super::record::{self, Record};
use super::{edits, status};
use crate::api::{Placement, RUN_REQUESTED_AT, SparkJobStatus, SpentCauses};
use crate::blueprints::Snapshot;
use crate::blueprints::job::{Keeper, Runs, Series, SpentRun};
use crate::blueprints::shared::ledger::{Ledger, RequestedRun, report_unreadable};
use crate::checks::{Check, Findings};
use crate::plan::{Node, Observation, Resource};
use crate::text::shown;

/// What the state machine does not know of each run, by the run's number in the sequence.
pub struct History<'a> {
    snapshot: &'a Snapshot<'a>,
    runs: BTreeMap<u32, Entry<'a>>,
    /// What the status records as spent.
    published: SpentCauses,
    pub last_success_at: Option<Timestamp>,
}

/// One run.
pub struct Entry<'a> {
    pub cause: Cause,
    /// Its JobRun's name.
    pub name: String,
    /// Absent until it has had a JobRun.
    pub placement: Option<Placement>,
    /// What is spent once it has been submitted or cancelled.
    spends: SpentCauses,
    job_run: Option<&'a Observation>,
    /// What the status says of it.
    published: Option<SpentRun>,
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
                report_unreadable(key, record::ANNOTATION, findings);
                let known = status.runs.iter().find(|run| run.name == seen.node.name);
                Record { sequence: known.map_or(0, |run| run.sequence), ..Record::default() }
            });
            job_runs.push((record, cause, seen));
        }
        job_runs.sort_by_key(|(record, ..)| record.sequence);

        let (published, last_success_at) = (status.spent, status.last_success_at);
        let mut history = Self { snapshot, runs: BTreeMap::new(), published, last_success_at };
        for (record, cause, seen) in job_runs {
            history.last_success_at = history.last_success_at.max(record.last_success_at);
            let entry = Entry {
                cause,
                name: seen.node.name.clone(),
                placement: placement_of(&seen.node),
                spends: union(record.spent, cause.and_lower()),
                job_run: Some(seen),
                published: None,
            };
            // Each JobRun has a place of its own, even if two claim the same.
            history.runs.insert(record.sequence.max(history.next_number()), entry);
        }
        for (index, run) in status.runs.iter().enumerate().filter(|(_, run)| run.sequence > 0) {
            let Ok(cause) = run.cause.parse() else {
                // Its JobRun has a key that is not known here, so any other answer would delete it.
                let message = format_args!(
                    "{} is not a cause that this release knows; return to the release that wrote it",
                    shown(&run.cause)
                );
                findings.add_fatal(
                    Check::INVALID_FIELD,
                    format_args!("status.runs[{index}].cause"),
                    message,
                );
                continue;
            };
            let entry = history.runs.entry(run.sequence).or_insert_with(|| Entry {
                cause,
                name: run.name.clone(),
                placement: Some(run.placement.clone()).filter(|it| *it != Placement::default()),
                spends: SpentCauses::default(),
                job_run: None,
                published: None,
            });
            entry.published =
                (entry.name == run.name).then(|| status::read_run(run, entry.job_run));
        }
        history
    }

    pub fn get(&self, number: u32) -> Option<&Entry<'a>> {
        self.runs.get(&number)
    }

    /// The state machine asks only of these runs, and of run 0 while there is none.
    pub fn cause(&self, number: u32) -> Cause {
        self.get(number).map_or(Cause::Number(0), |entry| entry.cause)
    }

    fn latest_number(&self) -> u32 {
        self.runs.keys().next_back().copied().unwrap_or(0)
    }

    fn next_number(&self) -> u32 {
        self.latest_number().saturating_add(1)
    }

    /// What is spent by the runs whose numbers are `counted`.
    pub fn spent_by(&self, counted: impl Fn(u32) -> bool) -> SpentCauses {
        let runs = self.runs.iter().filter(|(number, _)| counted(**number));
        runs.map(|(_, entry)| entry.spends).fold(self.published, union)
    }

    /// Adds one run for all of these causes, if there are any.
    pub fn add(&mut self, due: impl Iterator<Item = Cause>) {
        let mut due = due.peekable();
        let Some(&cause) = due.peek() else { return };
        let entry = Entry {
            cause,
            name: self.snapshot.names.with(cause.suffix()),
            placement: None,
            spends: due.map(Cause::and_lower).fold(SpentCauses::default(), union),
            job_run: None,
            published: None,
        };
        self.runs.insert(self.next_number(), entry);
    }

    /// The state machine, which is asked for the last of these runs.
    pub fn runs(&'a self, asked: &Asked, findings: &mut Findings) -> Runs<'a> {
        let (number, suspend) = (self.latest_number(), asked.suspend);
        let requested = RequestedRun { field: RUN, number, is_stated: true, suspend };
        let ledger = Ledger::of_status(self.runs.values().filter_map(|it| it.published.clone()));
        let existing = self.runs.iter().filter_map(|(number, it)| Some((*number, it.job_run?)));
        Runs::new(self, requested, ledger, existing.collect(), findings)
    }
}

impl Series for History<'_> {
    fn key(&self, number: u32) -> String {
        self.cause(number).key()
    }

    fn label(&self, number: u32) -> String {
        self.cause(number).label()
    }

    fn way_to_rerun(&self, _: u32) -> String {
        let next = u64::from(self.spent_by(|_| true).number.unwrap_or(0)) + 1;
        format!("`{RUN}` to {next}, or the annotation `{RUN_REQUESTED_AT}` to the present time,")
    }

    fn job_run(&self, number: u32, mut node: Node) -> Node {
        let Some(entry) = self.get(number) else { return node };
        node.name.clone_from(&entry.name);
        match (&entry.placement, entry.job_run, &mut node.resource) {
            // A lost JobRun must look for its job where that was, whatever the claim says by now.
            (Some(placement), None, Resource::JobRun(job)) => {
                job.region.clone_from(&placement.region);
                job.virtual_cluster.clone_from(&placement.virtual_cluster_id);
                node.provider_config.clone_from(&placement.provider_config_name);
            }
            _ => edits::note_spec(&mut node, self.snapshot.composite),
        }
        if entry.job_run.is_none() {
            let earlier = self.runs.values().filter_map(|entry| entry.job_run);
            let record = Record {
                sequence: number,
                spent: self.spent_by(|other| other <= number),
                earlier: earlier.map(|seen| seen.node.name.clone()).collect(),
                last_success_at: self.last_success_at,
            };
            record.write(&mut node);
        }
        node
    }

    fn keeper(&self) -> Keeper {
        Keeper::JobRuns
    }
}

fn placement_of(job_run: &Node) -> Option<Placement> {
    let job = job_run.job_run()?;
    Some(Placement {
        region: job.region.clone(),
        provider_config_name: job_run.provider_config.clone(),
        virtual_cluster_id: job.virtual_cluster.clone(),
    })
}
