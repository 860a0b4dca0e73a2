//! The commands that need no cluster.

mod change_text;
pub mod completions;
mod context;
pub mod diff;
mod diff_text;
mod files;
mod findings;
mod grants;
pub mod iam;
pub mod import;
mod inputs;
mod later;
mod observed_files;
pub mod plan;
mod plan_text;
mod progress;
pub mod rbac;
pub mod render;
mod revoked;
pub mod schema;
mod settings;
pub mod status_schema;
mod steps;
mod style;
mod tally;
mod threads;
pub mod who_can;
mod whole_cluster;

use std::error::Error as _;
use std::io::{self, Write};
use std::process::ExitCode;

use function_emr::{client, engine};
use function_emr_core::text::visible;
use function_emr_preview::{crossplane, input};

use style::{BAD, paint};

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing blocks.
    Fine,
    /// A finding holds at least one claim, or is of the level that `--fail-on` names.
    Blocked,
}

/// The flag that says which findings make a command fail.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct FailOn {
    /// The least level of finding that gives the exit status 1
    #[arg(long = "fail-on", value_enum, value_name = "LEVEL", default_value = "block")]
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Level {
    #[value(alias = "error")]
    Block,
    #[value(alias = "warning")]
    Warn,
}

impl FailOn {
    fn verdict(self, is_blocked: bool, has_findings: bool) -> Verdict {
        match is_blocked || (has_findings && self.level == Level::Warn) {
            true => Verdict::Blocked,
            false => Verdict::Fine,
        }
    }
}

/// Why a command did not run to its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read `{file}`")]
    Read { file: String, source: io::Error },
    #[error("`-` is given twice, but standard input can be read only once")]
    StdinTwice,
    #[error("`{0}` holds no object")]
    Empty(String),
    #[error("found no claim or composite in {files}; the kinds of claim are {kinds}")]
    NoClaim { files: String, kinds: String },
    #[error("found no composite; export them with `kubectl get composite,managed -A -o yaml`")]
    NoComposite,
    #[error("found no Composition that calls function-emr in {0}")]
    NoComposition(String),
    #[error("{0}")]
    Usage(String),
    #[error("found no StartJobRun request in `{0}`; one has `jobDriver` and `virtualClusterId`")]
    NoRequest(String),
    #[error(transparent)]
    Input(#[from] input::Error),
    #[error(transparent)]
    Rbac(#[from] function_emr_preview::rbac::Error),
    #[error(transparent)]
    Diff(#[from] function_emr_preview::diff::Error),
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error(transparent)]
    Client(#[from] client::Error),
    #[error("cannot run `{claim}`")]
    Run { claim: String, source: crossplane::Error },
    #[error("cannot encode the output")]
    Encode(#[from] serde_json::Error),
    #[error("cannot write `{file}`")]
    WriteFile { file: String, source: io::Error },
    #[error("cannot write the output")]
    Write(#[source] io::Error),
}

/// Reports an error, if there is one, and gives the exit status.
pub fn finish(result: Result<Verdict, Error>) -> ExitCode {
    match result {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Blocked) => ExitCode::from(1),
        Err(error) => {
            report_error(&error);
            ExitCode::from(2)
        }
    }
}

fn report_error(error: &Error) {
    let causes = std::iter::successors(error.source(), |cause| (*cause).source());
    let message = causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}"));
    report(&format!("{} {}\n", paint(BAD, "error:"), style::plain(&message)));
}

/// Writes text that has colours, which are dropped unless a terminal shows them.
fn show(text: &str) -> Result<(), Error> {
    write(anstream::stdout(), text)
}

/// Writes YAML or JSON, byte for byte.
fn emit(text: &str) -> Result<(), Error> {
    write(io::stdout(), text)
}

/// Writes JSON, with escapes for invisible characters.
fn emit_json(value: &impl serde::Serialize) -> Result<(), Error> {
    emit(&visible(&(serde_json::to_string_pretty(value)? + "\n")))
}

/// Writes to standard error. If that fails there is nowhere left to say so.
fn report(text: &str) {
    _ = write(anstream::stderr(), text);
}

/// A closed pipe, as under `head`, is not an error and does not change the exit status.
fn write(mut to: impl Write, text: &str) -> Result<(), Error> {
    match to.write_all(text.as_bytes()).and_then(|()| to.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write(error)),
        _ => Ok(()),
    }
}
