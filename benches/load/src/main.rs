//! Measures the runner beside a Go function that only echoes and a bare HTTP/2 server.
//! `benches/run` builds them all and runs this.
//!
//! Four servers are measured: the release binary with each engine, the Go function and the bare
//! server. The goals are ratios within one run, since times vary with the machine.
//!
//! - Calls go over one loopback connection without TLS, eight at a time unless a row says
//!   otherwise. The load generator shares the cores with the server.
//! - There are seven rounds, each with new processes. `--rounds N` gives another number. In a round
//!   the servers take turns at each request, for about 0.4 s each.
//! - A figure is the median of the rounds, ± half of the distance between their quartiles. p99 is
//!   over the calls of all rounds.
//! - CPU is the server's user and system time. Memory is its `VmHWM`.
//! - Every answer of ours must equal core's, byte for byte. Core's must keep every resource and
//!   refuse nothing. A wrong answer ends the run.
//!
//! The Go function decodes the whole request and composes nothing. So it gains on us where the
//! objects are small and the work is large, as with many grants. Much of that work is revocation,
//! which reads each policy back and checks it against the allow-list.

mod caller;
mod measure;
mod report;
mod requests;
mod samples;
mod server;
mod soak;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use crate::measure::Figures;
use crate::server::Programs;

#[derive(Parser)]
enum Command {
    /// Print every figure, and each goal's ratio
    Compare {
        #[command(flatten)]
        programs: Programs,
        #[arg(long, default_value_t = 7)]
        rounds: u16,
    },
    /// Print the runner's resident memory over a million calls
    Soak(Programs),
    /// Write each request to FOLDER/NAME.binpb
    Requests { folder: PathBuf },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let command = Command::parse();
    let requests = requests::all()?;
    match command {
        Command::Compare { programs, rounds } => {
            let mut figures = Figures::default();
            for round in 1..=rounds {
                eprintln!("round {round} of {rounds}");
                figures.round(&programs, &requests).await?;
            }
            figures.print(&requests);
        }
        Command::Soak(programs) => soak::run(&programs, &requests).await?,
        Command::Requests { folder } => {
            fs::create_dir_all(&folder)?;
            for request in requests {
                fs::write(folder.join(format!("{}.binpb", request.name)), request.bytes)?;
            }
        }
    }
    Ok(())
}
