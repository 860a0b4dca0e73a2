//! The generated files of `examples/`, which its README describes.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use function_emr_preview::Object;
use function_emr_preview::plan::presumed_objects;
use serde_json::json;

use crate::stages::{self, claim_of, yaml_file};
use crate::{Generated, repository};

/// A claim that an example may have, the file for its plan, and the exit status of `plan`.
const PLANS: [(&str, &str, i32); 3] =
    [("claim.yaml", "plan.txt", 0), ("job.yaml", "job.txt", 0), ("refused.yaml", "refused.txt", 1)];

/// The time of every plan, so that a schedule's ticks are the same on any day.
const NOW: &str = "--now=2026-12-23T12:00:00Z";

/// Whether a command in the docs needs this stage as a file. Tests make the others when they run.
fn is_in_the_docs(example: &str, stage: &str) -> bool {
    matches!((example, stage), ("data-access", _) | ("wordcount", "wave-3"))
}

/// The names of the folders whose claims are of a packaged kind. The others have an `xrd.yaml`.
pub fn names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(repository().join("examples"))? {
        let entry = entry?;
        let is_packaged = entry.path().is_dir() && !entry.path().join("xrd.yaml").exists();
        names.extend(is_packaged.then(|| entry.file_name().display().to_string()));
    }
    names.sort();
    Ok(names)
}

/// The generated files of every example. `binary` is the function-emr that prints the plans.
pub fn generate(binary: &Path) -> Result<Generated> {
    let mut generated = Generated::default();
    for example in names()? {
        let mut files = render_arguments(&example)?;
        files.extend(plans(binary, &example)?);
        let stages = stages::of(&example)?.into_iter();
        let shown = stages.filter(|stage| is_in_the_docs(&example, &stage.name));
        files.extend(shown.map(|stage| (format!("observed/{}.yaml", stage.name), stage.observed)));
        let in_folder = |(name, text)| (format!("examples/{example}/{name}"), text);
        generated.0.extend(files.into_iter().map(in_folder));
    }
    Ok(generated)
}

/// The three files that `crossplane render` takes, and stand-ins for what the claim looks up.
fn render_arguments(example: &str) -> Result<Vec<(String, String)>> {
    let claim = claim_of(example)?;
    let composition = claim.composition().object();
    let step = composition.list(&["spec", "pipeline"]).first().context("a pipeline is empty")?;
    let function = json!({
        "apiVersion": "pkg.crossplane.io/v1beta1",
        "kind": "Function",
        "metadata": {
            "name": step.text(&["functionRef", "name"]),
            "annotations": {"render.crossplane.io/runtime": "Development"},
        },
        "spec": {"package": "function-emr"},
    });
    let mut files = vec![
        ("composite.yaml".to_owned(), yaml_file([claim.composite()])),
        ("composition.yaml".to_owned(), yaml_file([composition])),
        ("functions.yaml".to_owned(), yaml_file([&function])),
    ];
    let required = presumed_objects(&claim);
    files
        .extend((!required.is_empty()).then(|| ("required.yaml".to_owned(), yaml_file(&required))));
    Ok(files)
}

/// What `plan` prints for each claim. An example with a warning or a note is refused.
fn plans(binary: &Path, example: &str) -> Result<Vec<(String, String)>> {
    let mut plans = Vec::new();
    for (claim, plan, expected_status) in PLANS {
        let [claim, settings] =
            [claim, "settings.yaml"].map(|it| format!("examples/{example}/{it}"));
        if !repository().join(&claim).exists() {
            continue;
        }
        let output =
            command(binary).args(["plan", &claim, "--settings", &settings, NOW]).output()?;
        let (text, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        let is_clean = errors.is_empty() && !text.contains("warning[");
        ensure!(
            is_clean && output.status.code() == Some(expected_status),
            "the plan of {claim} must have no warning or note, and end with status \
             {expected_status}; it had {}:\n{text}{errors}",
            output.status
        );
        plans.push((plan.to_owned(), text));
    }
    Ok(plans)
}

/// The binary as the docs run it: from the repository's root, and without colours.
pub(crate) fn command(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    command.current_dir(repository()).env_remove("CLICOLOR_FORCE");
    command
}
