//! `function-emr diff`.

use std::path::PathBuf;

use function_emr_preview::diff::{Comparison, Tree};
use function_emr_preview::{Files, Finding};
use serde_json::json;

use super::diff_text::Report;
use super::files::{read_all, read_some, read_tree, stdin_once};
use super::inputs::Sources;
use super::{Error, Verdict, emit, emit_json, findings, report, settings, show, threads};

/// Show what merging a change to claims or settings would do, with no cluster
///
/// Names the grants that roles gain and lose, the jobs that start or are cancelled, and the claims
/// that are deleted, renamed or held. The old tree is taken to have been applied, and its jobs to
/// have succeeded.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
pub struct Command {
    /// The files or folders after the change, which may hold the settings too; `-` is standard input
    #[arg(value_name = "NEW", required = true)]
    new: Vec<PathBuf>,

    /// The file or folder before the change
    #[arg(long, value_name = "OLD", required = true)]
    base: Vec<PathBuf>,

    /// The EnvironmentConfig before the change [default: the one in OLD, or else that of --settings]
    #[arg(long, value_name = "FILE")]
    base_settings: Vec<PathBuf>,

    #[command(flatten)]
    sources: Sources,

    /// How to print it; markdown is for a comment on a pull request
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("help/diff.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr diff --base examples/platform/teams examples/platform/teams --settings examples/platform/settings.yaml
  git show main:claim.yaml | function-emr diff --base - claim.yaml --settings settings.yaml
  function-emr diff --base teams teams --base-settings old.yaml --settings new.yaml -o markdown

Exit status: 0 fine, 1 blocking findings, 2 unreadable input or usage.";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let comparison = self.comparison()?;
        let (tree, namespaces) = (comparison.new_tree(), comparison.namespaces());
        let mut claims = Vec::new();
        if !namespaces.is_empty() {
            if tree.platform.settings().is_empty() && !comparison.platform_differs {
                report(&findings::no_settings());
            }
            let call = self.sources.function()?;
            let all = threads::map(&namespaces, |it| {
                comparison.compare(it, &mut |request| call(request))
            })?;
            claims = comparison.merge(all.into_iter().flatten());
        }
        let findings =
            if comparison.platform_differs { settings::check(&tree.platform) } else { Vec::new() };
        // A mistake in the settings is told once, and not for each claim that it holds.
        let is_told = |it: &Finding| {
            findings.iter().any(|told| (&told.check, &told.field) == (&it.check, &it.field))
        };
        claims.iter_mut().for_each(|claim| claim.findings.retain(|it| !is_told(it)));
        let result = Report {
            settings: comparison.settings(),
            objects: comparison.objects(),
            findings,
            claims,
        };
        match self.output {
            Format::Text => show(&result.text())?,
            Format::Markdown => emit(&result.markdown())?,
            Format::Json => emit_json(&json!({
                "settings": result.settings,
                "objects": result.objects,
                "findings": result.findings,
                "claims": result.claims,
            }))?,
        }
        let Report { settings, findings, claims, .. } = result;
        let blocked = claims.iter().any(|it| it.blocked) || findings.iter().any(Finding::is_error);
        let warned = !findings.is_empty()
            || settings.iter().any(|it| it.loosens)
            || claims.iter().any(|it| !it.findings.is_empty());
        Ok(self.sources.fail_on.verdict(blocked, warned))
    }

    fn comparison(&self) -> Result<Comparison, Error> {
        stdin_once(
            self.new
                .iter()
                .chain(&self.base)
                .chain(&self.base_settings)
                .chain(&self.sources.paths()),
        )?;
        let files = self.sources.files()?;
        let (old, settings) =
            (read_all(&self.base, read_tree)?, read_all(&self.base_settings, read_some)?);
        let base = Tree::new(old.clone(), Files { settings, ..files.clone() })?;
        let base = match base.platform.settings() {
            [] if !files.settings.is_empty() => Tree::new(old, files.clone())?,
            _ => base,
        };
        let new = Tree::new(read_all(&self.new, read_tree)?, files)?;
        if !self.base_settings.is_empty() && new.platform.settings().is_empty() {
            return Err(Error::Usage(
                "--base-settings needs the new settings too; give --settings".into(),
            ));
        }
        Ok(Comparison::new(base, new))
    }
}
