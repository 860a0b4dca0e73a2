//! `function-emr plan`.

use function_emr_core::yaml;
use function_emr_preview::Plan;
use serde_json::json;

use super::inputs::Inputs;
use super::{Error, Verdict, emit, plan_text, show};

/// Show what a claim would create, in which order, and what its job may reach
///
/// Runs the claim to its end against a stand-in for Crossplane and AWS. With --observed, shows what
/// would be created, changed, deleted or submitted in that cluster.
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,

    /// How to print the plan; yaml and json include the manifests
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

const AFTER_HELP: &str = "\
Examples:
  function-emr plan examples/wordcount/claim.yaml
  function-emr plan claim.yaml --settings settings.yaml
  kubectl get composite,managed -o yaml | function-emr plan claim.yaml --observed -

Exit status: 0 fine, 1 blocking findings, 2 unreadable input or usage.";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Yaml,
    Json,
}

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let plans: Vec<_> = self.inputs.run(Plan::of)?.into_iter().map(|(_, plan)| plan).collect();
        let data = || serde_json::to_value(&plans).map(|plans| json!({"plans": plans}));
        match self.output {
            Format::Text => show(&plan_text::plans(&plans))?,
            Format::Yaml => emit(&yaml::to_string(&data()?))?,
            Format::Json => emit(&format!("{:#}\n", data()?))?,
        }
        Ok(if plans.iter().any(|plan| plan.blocked) { Verdict::Blocked } else { Verdict::Fine })
    }
}
