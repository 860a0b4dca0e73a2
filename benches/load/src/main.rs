//! Measures the runner beside a Go function that only echoes and a bare HTTP/2 server.
//! `benches/run` builds them all and runs this.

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
