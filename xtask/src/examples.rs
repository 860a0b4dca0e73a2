//! The generated files of `examples/`, which its README describes.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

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

/// The line of an example's XRD after which all is generated.
const STATUS_MARK: &str = "# The rest is from `function-emr status-schema composition.yaml`. `make generate` renews it.\n";

/// Whether a command in the docs needs this stage as a file. Tests make the others when they run.
fn is_in_the_docs(example: &str, stage: &str) -> bool {
    matches!((example, stage), ("data-access", _) | ("wordcount", "wave-3"))
}

/// The names of the folders whose `claim.yaml` is of a packaged kind. The others have an `xrd.yaml`, or a
/// folder of claims.
pub fn names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(repository().join("examples"))? {
        let entry = entry?;
        let has = |file| entry.path().join(file).exists();
        let is_packaged = has("claim.yaml") && !has("xrd.yaml");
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
    generated.0.extend(pipeline(binary)?);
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

/// What `plan` prints for each claim.
fn plans(binary: &Path, example: &str) -> Result<Vec<(String, String)>> {
    let mut plans = Vec::new();
    for (claim, plan, expected_status) in PLANS {
        let [claim, settings] =
            [claim, "settings.yaml"].map(|it| format!("examples/{example}/{it}"));
        if !repository().join(&claim).exists() {
            continue;
        }
        let arguments = ["plan", &claim, "--settings", &settings, NOW];
        plans.push((plan.to_owned(), printed(binary, &arguments, "", expected_status)?));
    }
    Ok(plans)
}

/// The plan of the example that has an XRD of its own, and that XRD with its steps' status fields.
fn pipeline(binary: &Path) -> Result<[(String, String); 2]> {
    let path = |name: &str| format!("examples/data-pipeline/{name}");
    let [claim, xrd, composition, settings, bucket] =
        ["claim", "xrd", "composition", "settings", "bucket"].map(|it| path(&format!("{it}.yaml")));

    let text = fs::read_to_string(repository().join(&xrd))?;
    let (own, _) = text.split_once(STATUS_MARK).with_context(|| format!("{xrd} lacks its mark"))?;
    let indent = own.rsplit('\n').next().unwrap_or_default();
    let schema = printed(binary, &["status-schema", &composition], "", 0)?;
    let mut definition = format!("{own}{STATUS_MARK}");
    // The lines below `status` and its `properties`.
    for line in schema.lines().filter_map(|line| line.strip_prefix("    ")) {
        definition.extend([indent, line, "\n"]);
    }

    let context = format!("apiextensions.crossplane.io/environment={}", path("environment.json"));
    let files = ["--composition", &composition, "--settings", &settings, "--observed", &bucket];
    // The XRD goes to standard input, since its file may be stale.
    let others = ["plan", &claim, NOW, "--xrd", "-", "--context-files", &context];
    let plan = printed(binary, &[&others[..], &files[..]].concat(), &definition, 0)?;
    Ok([(path("plan.txt"), plan), (xrd, definition)])
}

/// What a command prints. It must have no warning, and nothing on standard error.
pub(crate) fn printed(
    binary: &Path,
    arguments: &[&str],
    input: &str,
    expected_status: i32,
) -> Result<String> {
    // As the docs run it: from the repository's root, and with no variable that changes its output.
    let mut command = Command::new(binary);
    command
        .current_dir(repository())
        .env_remove("CLICOLOR_FORCE")
        .env_remove("TLS_SERVER_CERTS_DIR");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    child.stdin.take().context("a piped input is missing")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    let (text, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let is_clean = errors.is_empty() && !text.contains("warning[");
    ensure!(
        is_clean && output.status.code() == Some(expected_status),
        "`function-emr {}` must have no warning or note, and end with status {expected_status}; \
         it had {}:\n{text}{errors}",
        arguments.join(" "),
        output.status
    );
    Ok(text)
}
