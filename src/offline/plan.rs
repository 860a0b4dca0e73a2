//! `function-emr plan`.

use function_emr_core::yaml;
use function_emr_preview::{Finding, Object, Plan, Platform};
use serde_json::{Value, json};

use super::inputs::Inputs;
use super::style::{BAD, paint};
use super::whole_cluster::Preview;
use super::{Error, Verdict, emit, emit_json, findings, plan_text, settings, show};

/// Show what a claim would create, in which order, and what its job may reach
///
/// Runs the claim to its end against a stand-in for Crossplane and AWS. A schedule is shown by its
/// next three ticks, and a stream is left running. With --observed, shows what would be created,
/// changed, deleted, submitted or revoked in that cluster. With --observed and no claim, does so
/// for every claim in that cluster. With settings alone, checks them. Passwords are shown as
/// `[hidden]`.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
#[command(mut_arg("claims", |claims| claims.required(false).required_unless_present_any(["observed", "settings"])))]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,

    /// How to print the plan; yaml and json include the manifests
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value = "text")]
    output: Format,

    /// In the preview of a whole cluster, also show each claim's plan
    #[arg(long)]
    details: bool,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("help/plan.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr plan examples/smallest/claim.yaml --settings examples/smallest/settings.yaml
  function-emr plan examples/platform --fail-on warn
  function-emr plan role.yaml job.yaml --settings settings.yaml --now 2026-12-24T02:00:00Z
  function-emr plan claim.yaml --composition composition.yaml --xrd xrd.yaml --context-files acme.io/load=load.json
  kubectl get composite,managed -A -o yaml | function-emr plan claim.yaml --observed -
  kubectl get composite,managed,environmentconfigs -A -o yaml | function-emr plan --observed -

Exit status: 0 fine, 1 blocking findings, 2 unreadable input or usage.";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Yaml,
    Json,
}

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let (platform, claims) = self.inputs.load()?;
        if claims.is_empty() && self.inputs.observed.is_empty() {
            return self.check_settings(&platform);
        }
        if claims.is_empty() {
            let preview = Preview::of(platform, &self.inputs.sources)?;
            let data = json!({"leftAlone": preview.left_alone});
            return self.print(&preview.plans, data, || preview.text(self.details));
        }
        let plans = self.inputs.run_each(claims.iter(), &claims, Plan::of)?.into_iter();
        let plans: Vec<_> = plans.map(|(resolved, plan)| plan.without_secrets(&resolved)).collect();
        self.print(&plans, json!({}), || plan_text::plans(&plans))
    }

    fn check_settings(&self, platform: &Platform) -> Result<Verdict, Error> {
        let found = settings::check(platform);
        let blocked = found.iter().any(Finding::is_error);
        self.write(&json!({"plans": [], "findings": found}), || {
            let verdict = match blocked {
                true => paint(BAD, "Blocked:") + " these settings would hold every claim.\n",
                false => "The settings are valid. No claim is given.\n".to_owned(),
            };
            Vec::from_iter(found.iter().map(findings::finding).chain([verdict])).join("\n")
        })?;
        Ok(self.inputs.sources.fail_on.verdict(blocked, !found.is_empty()))
    }

    fn print(
        &self,
        plans: &[Plan],
        mut data: Value,
        text: impl FnOnce() -> String,
    ) -> Result<Verdict, Error> {
        if !matches!(self.output, Format::Text) {
            data.set(&["plans"], serde_json::to_value(plans)?);
        }
        self.write(&data, text)?;
        let blocked = plans.iter().any(|plan| plan.blocked || !plan.missing.is_empty());
        Ok(self
            .inputs
            .sources
            .fail_on
            .verdict(blocked, plans.iter().any(|it| !it.findings.is_empty())))
    }

    fn write(&self, data: &Value, text: impl FnOnce() -> String) -> Result<(), Error> {
        match self.output {
            Format::Text => show(&text()),
            Format::Yaml => emit(&yaml::to_string(data)),
            Format::Json => emit_json(data),
        }
    }
}
