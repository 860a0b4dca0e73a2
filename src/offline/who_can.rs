//! `function-emr who-can`.

use std::path::PathBuf;

use function_emr_core::audit::Asset;
use function_emr_core::aws::Mode;
use function_emr_preview::who_can::{Audit, Ending, Extent, Holder};
use function_emr_preview::{ClaimId, Object, Platform, ResolvedClaim};
use serde_json::json;

use super::inputs::{Inputs, Sources};
use super::style::{FAINT, WARNING, heading, paint, plain, widest};
use super::{Error, Verdict, emit_json, findings, report, settings, show};

/// Show who can read or write an S3 URI, a key, a secret or a Glue database
///
/// With --observed, it goes by the policies in that cluster. Otherwise it runs the claims that are
/// given, and goes by the policies that they end with. The settings add the namespaces that could
/// ask.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
#[command(group = clap::ArgGroup::new("input").args(["claims", "observed", "settings"]).required(true).multiple(true))]
pub struct Command {
    /// For a key, reading is decrypting and writing is encrypting
    #[arg(value_enum)]
    access: Access,

    /// An S3 URI with all below it, the ARN of a KMS key or a secret, glue:NAME or glue:ACCOUNT:NAME
    #[arg(value_parser = str::parse::<Asset>)]
    resource: Asset,

    /// Files or folders of claims, which may hold the settings too; `-` is standard input
    #[arg(value_name = "CLAIM", conflicts_with = "observed")]
    claims: Vec<PathBuf>,

    /// What the cluster holds, as `kubectl get composite,managed,environmentconfigs -A -o yaml` prints it
    #[arg(long, value_name = "FILE")]
    observed: Vec<PathBuf>,

    #[command(flatten)]
    sources: Sources,

    /// How to print the answer
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("help/who-can.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr who-can write s3://acme-sales/ examples/platform
  function-emr who-can read glue:sales examples/platform -o json
  kubectl get composite,managed,environmentconfigs -A -o yaml | function-emr who-can read s3://acme-hr/ --observed -

Exit status: 0 fine, 1 invalid settings, 2 unreadable input or usage. --fail-on warn also gives 1 if any rights are unknown.";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let (mode, access) = match self.access {
            Access::Read => (Mode::Read, "read"),
            Access::Write => (Mode::Write, "write"),
        };
        let inputs = Inputs {
            claims: self.claims.clone(),
            observed: self.observed.clone(),
            sources: self.sources.clone(),
        };
        let (platform, claims) = inputs.load()?;
        let audit = self.audit(mode, &inputs, &platform, &claims)?;
        let has_settings = !platform.settings().is_empty();
        let rules = if has_settings { settings::rules(&platform)? } else { None };
        let askers = rules.as_ref().map(|rules| rules.askers(mode, &self.resource));
        let is_in_doubt = audit.as_ref().is_some_and(|it| !it.unknown.is_empty());
        match self.output {
            Format::Text => show(&text(
                &format!("{access} {}", self.resource),
                audit.as_ref(),
                askers.as_deref(),
            ))?,
            Format::Json => {
                let mut answer = json!(audit.unwrap_or_default());
                answer.set(&["access"], access);
                answer.set(&["resource"], self.resource.to_string());
                askers.into_iter().for_each(|askers| answer.set(&["couldAsk"], askers));
                emit_json(&answer)?;
            }
        }
        if !has_settings {
            report(&findings::note("to see which namespaces could ask, pass --settings"));
        }
        Ok(self.sources.fail_on.verdict(has_settings && rules.is_none(), is_in_doubt))
    }

    /// There is none if only settings are given.
    fn audit(
        &self,
        mode: Mode,
        inputs: &Inputs,
        platform: &Platform,
        claims: &[ResolvedClaim],
    ) -> Result<Option<Audit>, Error> {
        if !self.observed.is_empty() {
            if !platform.observed().any(|it| it.group().starts_with("iam.aws.")) {
                let message = "found no IAM resource in --observed; export them with `kubectl get \
                               composite,managed -A -o yaml`, or give claims without the flag";
                return Err(Error::Usage(message.into()));
            }
            return Ok(Some(Audit::of(platform.observed(), mode, &self.resource)));
        }
        let endings = inputs.run_each(claims.iter(), claims, Ending::of)?;
        let endings: Vec<_> = endings.into_iter().map(|(_, ending)| ending).collect();
        Ok((!claims.is_empty()).then(|| Audit::of_claims(&endings, mode, &self.resource)))
    }
}

fn text(question: &str, audit: Option<&Audit>, askers: Option<&[String]>) -> String {
    let mut sections = Vec::new();
    if let Some(audit) = audit {
        sections.push(section(&format!("Can {question}"), can(&audit.can), "no role"));
    }
    if let Some(askers) = askers {
        let lines = askers.iter().map(|it| {
            format!("  {}\n", if it == "*" { "every namespace".into() } else { plain(it) })
        });
        sections.push(section(
            &format!("Could ask to {question}"),
            lines.collect(),
            "no namespace",
        ));
    }
    if let Some(unknown) = audit.map(|it| &it.unknown).filter(|it| !it.is_empty()) {
        let lines = unknown.iter().map(|doubt| {
            let role = if doubt.role.is_empty() {
                String::new()
            } else {
                format!("  {}", paint(FAINT, &doubt.role))
            };
            format!(
                "  {}{role}\n    {}\n",
                plain(&title(&doubt.owner)),
                paint(WARNING, &doubt.reason)
            )
        });
        sections.push(heading("Unknown") + &lines.collect::<String>());
    }
    sections.join("\n")
}

fn section(title: &str, lines: String, none: &str) -> String {
    heading(title) + &if lines.is_empty() { format!("  {none}\n") } else { lines }
}

fn title(owner: &ClaimId) -> String {
    format!("{} {owner}", owner.kind)
}

fn can(holders: &[Holder]) -> String {
    let titles: Vec<_> = holders.iter().map(|holder| title(&holder.owner)).collect();
    let width = widest(titles.iter());
    let lines = |(holder, title): (&Holder, &String)| {
        let extent = if holder.extent == Extent::All { "all " } else { "part" };
        let mut lines = format!(
            "  {}  {extent}  {}\n",
            plain(&format!("{title:width$}")),
            paint(FAINT, &holder.role)
        );
        let through = holder.through.iter().filter(|_| holder.extent == Extent::Part);
        lines.extend(through.map(|resource| format!("    {}\n", paint(FAINT, resource))));
        if !holder.used_by.is_empty() {
            let users = Vec::from_iter(holder.used_by.iter().cloned()).join(", ");
            lines += &format!("    {}\n", plain(&format!("and so can {users}")));
        }
        lines
    };
    holders.iter().zip(&titles).map(lines).collect()
}
