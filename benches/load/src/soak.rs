//! Whether the runner's memory stays flat over a million calls.
//!
//! Two job requests take turns on one process. The run fails if the resident memory grows by more
//! than 0.5 MiB after the first 100,000 calls.

use anyhow::{Context, Result, ensure};

use crate::caller::Load;
use crate::measure::CALLERS;
use crate::report::verdict;
use crate::requests::{JOBS, Request};
use crate::server::{Contender, Programs, Server};

const STAGES: usize = 10;
const CALLS_A_STAGE: usize = 100_000;

/// In MiB. A leak of one byte a call is more.
const FLAT: f64 = 0.5;

pub async fn run(programs: &Programs, requests: &[Request]) -> Result<()> {
    let jobs: Vec<_> = requests.iter().filter(|it| JOBS.contains(&it.name)).collect();
    let first = jobs.first().context("no job request")?;
    let (server, _) = Server::start(programs, Contender::Wasm, first).await?;
    let load = Load { callers: CALLERS, calls: CALLS_A_STAGE / CALLERS / jobs.len() };

    let mut resident = Vec::new();
    for stage in 1..=STAGES {
        eprintln!("stage {stage} of {STAGES}");
        for request in &jobs {
            server.caller.load(&request.bytes, &server.check(request).await?, load).await?;
        }
        resident.push(server.resident_memory()?);
    }

    let stages: Vec<_> = (1..=STAGES).map(|n| (n * CALLS_A_STAGE / 1000).to_string()).collect();
    let sizes: Vec<_> = resident.iter().map(|size| format!("{size:.1}")).collect();
    println!("| Thousands of calls | {} |\n|---|{}", stages.join(" | "), "--:|".repeat(STAGES));
    println!("| Resident, MiB | {} |", sizes.join(" | "));
    let growth = resident.iter().copied().fold(0.0, f64::max) - resident.first().unwrap_or(&0.0);
    let verdict = verdict(growth <= FLAT);
    println!("\nGrowth after the first column: {growth:.2} MiB, of at most {FLAT}: {verdict}.");
    ensure!(growth <= FLAT, "the runner's memory grew");
    Ok(())
}
