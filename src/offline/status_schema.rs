//! `function-emr status-schema`.

use std::path::PathBuf;

use function_emr_core::yaml;
use function_emr_preview::{Object, status_schema};

use super::files::{quoted_names, read_all, read_some, stdin_once};
use super::{Error, Verdict, emit, findings, report};

/// Print the status schema that your XRD needs for a Composition's function-emr steps
///
/// Paste it beside `spec`, under `openAPIV3Schema.properties`, or add its properties to the
/// `status` that you have. Print it again when you add or rename a step, or upgrade the function.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP)]
pub struct Command {
    /// The Compositions of one XRD; `-` is standard input
    #[arg(value_name = "COMPOSITION", required = true)]
    files: Vec<PathBuf>,
}

const AFTER_HELP: &str = "\
Examples:
  function-emr status-schema examples/data-pipeline/composition.yaml

Exit status: 0 fine, 2 unreadable input or usage.";

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        stdin_once(&self.files)?;
        let schema = status_schema::for_documents(&read_all(&self.files, read_some)?)?;
        let schema = schema.ok_or_else(|| Error::NoComposition(quoted_names(&self.files)))?;
        if schema.at(&["status", "properties"]).is_null() {
            report(&findings::note("no step has `compose`, so none writes a status field"));
        }
        emit(&yaml::to_string(&schema)).map(|()| Verdict::Fine)
    }
}
