//! `function-emr import`.

mod files;

use std::path::PathBuf;

use function_emr_core::aws::Namespace;
use function_emr_preview::import::{Import, Options};

use super::{Error, Verdict, emit, findings, report};

/// Turn StartJobRun requests into SparkJobs
///
/// Reads the JSON or YAML that `aws emr-containers start-job-run` takes, or that `describe-job-run`
/// prints, and writes a claim for each request to standard output. Each job gets a role of its own,
/// with access to what its request shows. Passwords are left out. Standard error names all that is
/// left out, and shows what the platform team must allow.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
pub struct Command {
    /// Files of requests, or folders of such files; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The namespace of the claims
    #[arg(short, long, value_name = "NAME")]
    namespace: Namespace,

    /// Write Crossplane 2's namespaced SparkJobs, in place of claims
    #[arg(long)]
    namespaced: bool,

    /// Run each job as its request's execution role, in place of a role of its own
    #[arg(long)]
    keep_role: bool,

    /// Leave out `run: 0`, so that applying a claim starts its job, unless the job lacks something
    #[arg(long)]
    start: bool,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("../help/import.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr import request.json --namespace sales > claim.yaml
  function-emr import requests/ --namespace sales --keep-role
  aws emr-containers describe-job-run --virtual-cluster-id ID --id ID | function-emr import - -n sales

Exit status: 0 the claims are written, 2 unreadable input or usage.";

impl Command {
    /// Writes no claim unless all the input can be read.
    pub fn run(&self) -> Result<Verdict, Error> {
        let Self { namespaced, keep_role, start, .. } = *self;
        let options = Options { namespace: self.namespace.clone(), namespaced, keep_role, start };
        let Import { claims, notes, needs } = Import::of(&files::requests(&self.files)?, &options)?;
        report(&findings::notes(&notes));
        emit(&claims)?;
        report(&(findings::notes(&needs.notes) + &needs.entries));
        Ok(Verdict::Fine)
    }
}
