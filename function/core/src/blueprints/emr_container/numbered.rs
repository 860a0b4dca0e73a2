//! An EMRContainer's runs, which the claim numbers.

use crate::api::Run;
use crate::blueprints::Snapshot;
use crate::blueprints::job::{Keeper, Runs, Series, SpentRun};
use crate::blueprints::shared::ledger::{Ledger, RequestedRun};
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
    let ledger = Ledger::read(snapshot.observed, ledger_key, published, findings);
    let runs = Runs::new(&Numbered, requested, ledger, RUNS.observed(snapshot.observed), findings);

    let (number, highest) = (requested.number, runs.highest());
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
