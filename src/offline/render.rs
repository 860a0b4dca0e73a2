//! `function-emr render`.

use function_emr_core::yaml;
use function_emr_preview::{Object, Render};

use super::inputs::Inputs;
use super::{Error, Verdict, emit, findings, report};

/// Reconcile a claim once, and print the result as `crossplane render` does
///
/// Needs no Docker and no cluster. Findings go to standard error.
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,

    /// Also print the function's results, as objects of the kind Result
    #[arg(short = 'r', long)]
    include_function_results: bool,

    /// Print the composite with its metadata and spec, for `crossplane beta validate`
    #[arg(short = 'x', long)]
    include_full_xr: bool,
}

const AFTER_HELP: &str = "\
Examples:
  function-emr render examples/wordcount/claim.yaml
  function-emr render examples/wordcount/claim.yaml --observed examples/wordcount/observed/wave-3.yaml

Exit status: 0 fine, 1 blocking findings, 2 unreadable input or usage.";

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let mut verdict = Verdict::Fine;
        for (resolved, mut render) in self.inputs.run(Render::of)? {
            if let Some(composite) = render.composite.as_mut().filter(|_| self.include_full_xr) {
                for part in ["metadata", "spec"] {
                    composite.set(&[part], resolved.composite().at(&[part]).clone());
                }
            }
            let results = render.results.iter().filter(|_| self.include_function_results);
            for object in render.composite.iter().chain(&render.resources).chain(results) {
                emit(&format!("---\n{}", yaml::to_string(object)))?;
            }
            render.findings.iter().for_each(|finding| report(&findings::finding(finding)));
            resolved.notes().iter().for_each(|note| report(&findings::note(note)));
            if render.blocked {
                verdict = Verdict::Blocked;
            }
        }
        Ok(verdict)
    }
}
