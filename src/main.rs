//! The `function-emr` command.

use std::process::ExitCode;

use clap::Parser;
use function_emr::server;

/// A Crossplane composition function for Spark on Amazon EMR.
#[derive(Parser)]
#[command(version = function_emr::VERSION)]
struct Cli {
    #[command(flatten)]
    serve: server::Options,
}

fn main() -> ExitCode {
    server::run(&Cli::parse().serve)
}
