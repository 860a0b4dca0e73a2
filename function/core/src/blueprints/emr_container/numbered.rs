//! An EMRContainer's runs, which the claim numbers.

use crate::api::Run;
use crate::blueprints::handover::{PastRun, Progress};
use crate::blueprints::job::{COMPLETED, Keeper, Runs, Series, SpentRun, Stage, has_ended};
use crate::blueprints::shared::ledger::{Ledger, RequestedRun, report_if_erased};
use crate::blueprints::{Origin, Snapshot};
use crate::checks::{Check, Findings};
use crate::plan::{KeySeries, Node};

pub const RUNS: KeySeries = KeySeries("job-run");

const FIELD: &str = "spec.jobParams.run";

/// Reads the JobRuns, the ledger in status, and the ledger on the resource under `ledger_key`.
pub fn observe<'a>(
    snapshot: &Snapshot<'a>,
    ledger_key: &'static str,
    published: &[Run],
    findings: &mut Findings,
) -> Runs<'a> {
    let requested = RequestedRun::read(snapshot.composite, FIELD, findings);
    let published =
        published.iter().map(|run| SpentRun { run: run.clone(), ..SpentRun::default() });
    let has_got_going = published.clone().any(|run| run.has_got_going());
    let ledger = Ledger::read(snapshot.observed, ledger_key, published, findings);
    let mut runs =
        Runs::new(&Numbered, requested, ledger, RUNS.observed(snapshot.observed), findings);
    runs.requested = requested.or_highest(runs.highest());
    if has_got_going {
        report_if_erased::<SpentRun>(snapshot.observed, ledger_key, findings);
    }

    let (number, highest) = (runs.requested.number, runs.highest());
    if number < highest {
        let message = format_args!(
            "`{number}` is below run {highest}, so nothing starts; set it back to {highest}, or \
             to {} to run again",
            u64::from(highest) + 1
        );
        findings.add(Check::RUN_LOWERED, FIELD, message);
    }
    runs
}

/// What it tells the steps after it.
pub fn progress(runs: &Runs<'_>) -> Progress {
    let past = runs.ledger.entries().map(|entry| {
        let stage = runs.stage(entry.run.run);
        let has_ended = stage.map_or(has_ended(entry.state()), |it| it == Stage::Ended)
            || entry.run.run < runs.highest();
        PastRun {
            cause: Origin::Number(entry.run.run).into(),
            time: None,
            succeeded: has_ended.then(|| entry.state() == Some(COMPLETED)),
            finished_at: entry.finished_at,
        }
    });
    Progress { runs: past.collect(), backfill: None }
}

struct Numbered;

impl Series for Numbered {
    fn key(&self, number: u32) -> String {
        RUNS.key(number)
    }

    fn label(&self, number: u32) -> String {
        format!("run {number}")
    }

    fn way_to_rerun(&self, highest: u32) -> String {
        format!("`{FIELD}` to {}", u64::from(highest) + 1)
    }

    fn job_run(&self, number: u32, node: Node) -> Node {
        Node { name: format!("{}-run{number}", node.name), ..node }
    }

    fn other_provider(&self) -> &'static str {
        ", or to set `providers.jobs: Contrib` to use provider-aws"
    }

    fn keeper(&self) -> Keeper {
        Keeper::Role
    }
}
