//! What a claim has its cluster run: bootstrap actions, and steps.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::command::{self, COMMAND_RUNNER};
use super::grants::RoleGrants;
use super::limits::{MAX_NAME, MAX_SPENT, MAX_TEXT};
use super::security::plain_password;
use super::template::tidy;
use crate::api::{ActionOnFailure, EmrClusterSpec};
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings};
use crate::spark::{self, Argument, Engine, Secrets};
use crate::text::{present, shown};

const MAX_BOOTSTRAP_ACTIONS: usize = 16;

/// How many steps EMR lets wait at once.
const MAX_STEPS: usize = 256;

/// EMR's limit on all the text of one step together, in characters.
const MAX_STEP_TEXT: usize = 10_240;

/// The property `BootstrapActions`.
pub fn bootstrap_actions(
    spec: &EmrClusterSpec,
    role_grants: &mut RoleGrants<'_>,
    findings: &mut Findings,
) -> Vec<Value> {
    let actions = &spec.bootstrap_actions;
    if actions.len() > MAX_BOOTSTRAP_ACTIONS {
        let message = format_args!(
            "has {} entries, and EMR takes {MAX_BOOTSTRAP_ACTIONS}; join some in one script",
            actions.len()
        );
        findings.add(Check::CLUSTER_LIMITS, "spec.bootstrapActions", message);
    }
    let mut written = Vec::new();
    for (index, action) in actions.iter().enumerate() {
        let at = |name| format!("spec.bootstrapActions[{index}].{name}");
        let name =
            present(&action.name).map_or_else(|| format!("bootstrap-{}", index + 1), str::to_owned);
        findings.fits(MAX_NAME, at("name"), &name);
        let path = findings.required_text(MAX_TEXT, &at("path"), &action.path);
        let path = verbatim::read(&at("path"), path, findings);
        if path.contains(" -") {
            let message = "seems to have options in it, and all of it is taken as the script's name; \
                           put them in `args`";
            findings.add(Check::DOUBTFUL_VALUE, at("path"), message);
        }
        role_grants.program(&at("path"), &path, "a bootstrap action's script", findings);
        let words = verbatim::command_line(&at("args"), &action.args, findings);
        if check_arguments(&at("args"), &words, findings) {
            let arguments = Argument::of_bootstrap_action(&words);
            role_grants.arguments(
                &at("args"),
                &arguments,
                None,
                "a bootstrap action names it",
                findings,
            );
        }
        written.push(json!({"Name": name, "ScriptBootstrapAction": {"Path": path, "Args": words}}));
    }
    written
}

/// A step that the claim lists.
pub struct ListedStep {
    pub name: String,
    pub field: String,
    pub every_launch: bool,
    /// Those of an `AWS::EMR::Step`, but for its cluster.
    pub properties: Value,
}

pub fn steps(
    spec: &EmrClusterSpec,
    role_grants: &mut RoleGrants<'_>,
    findings: &mut Findings,
) -> Vec<ListedStep> {
    if spec.steps.len() > MAX_STEPS {
        let message = format_args!(
            "has {} entries, and EMR takes {MAX_STEPS}; remove those that have run",
            spec.steps.len()
        );
        findings.add(Check::CLUSTER_LIMITS, "spec.steps", message);
    }
    let (mut listed, mut names) = (Vec::new(), BTreeSet::new());
    for (index, step) in spec.steps.iter().enumerate().take(MAX_SPENT) {
        let field = format!("spec.steps[{index}]");
        let at = |name| format!("{field}.{name}");
        let name = findings.required_text(MAX_NAME, &at("name"), &step.name);
        let jar = present(&step.jar).unwrap_or(COMMAND_RUNNER);
        let main_class = present(&step.main_class);
        findings.fits(MAX_TEXT, at("jar"), jar);
        findings.fits(MAX_TEXT, at("mainClass"), main_class.unwrap_or_default());
        let jar = verbatim::read(&at("jar"), jar, findings);
        role_grants.program(&at("jar"), &jar, "a step's jar", findings);
        let words = verbatim::command_line(&at("args"), &step.args, findings);
        if check_arguments(&at("args"), &words, findings) {
            let arguments = Argument::of_step(&jar, &words);
            let (engine, reason) = (Engine::of_step(&words), "a step runs it, or depends on it");
            role_grants.arguments(&at("args"), &arguments, Some(engine), reason, findings);
            if jar.rsplit('/').next() == Some(COMMAND_RUNNER) {
                command::check(&field, &words, &arguments, findings);
            }
            if engine == Engine::Spark && lacks_spark(spec) {
                let message = "runs Spark, and `spec.applications` lacks it; list `Spark` there";
                findings.add(Check::DOUBTFUL_VALUE, at("args"), message);
            }
            let texts = [&jar, main_class.unwrap_or_default()].into_iter();
            check_length(&field, texts.chain(words.iter().map(String::as_str)), findings);
        }

        let action = step.action_on_failure.unwrap_or_default();
        if action == ActionOnFailure::CancelAndWait && spec.step_concurrency > Some(1) {
            let message = "EMR refuses this while `spec.stepConcurrency` is over 1; use `CONTINUE`";
            findings.add(Check::STEP_INVALID, at("actionOnFailure"), message);
        }
        if !name.bytes().all(|b| (b.is_ascii_graphic() || b == b' ') && !matches!(b, b'"' | b'\\'))
        {
            findings.invalid(
                at("name"),
                "use ASCII letters, digits, spaces and signs other than `\"` and `\\`",
            );
        } else if !name.is_empty() && !names.insert(name) {
            let message =
                format_args!("{} is repeated, and a name runs once; rename one", shown(name));
            findings.add(Check::STEP_INVALID, at("name"), message);
        } else if !name.is_empty() {
            let properties = tidy(json!({
                "Name": name,
                "ActionOnFailure": action,
                "HadoopJarStep": {"Jar": jar, "MainClass": main_class, "Args": words},
            }));
            let every_launch = step.every_launch;
            listed.push(ListedStep { name: name.to_owned(), field, every_launch, properties });
        }
    }
    listed
}

/// Whether the cluster is sure to have no Spark. A release such as `emr-spark-8.0.0` may bring it.
fn lacks_spark(spec: &EmrClusterSpec) -> bool {
    let is_listed = spec.applications.iter().any(|it| it.trim().eq_ignore_ascii_case("spark"));
    !is_listed && !present(&spec.release).unwrap_or_default().contains("spark")
}

fn check_length<'a>(field: &str, texts: impl Iterator<Item = &'a str>, findings: &mut Findings) {
    let length: usize = texts.map(|text| text.chars().count()).sum();
    if length > MAX_STEP_TEXT {
        let message = format_args!(
            "has {length} characters in its jar, class and arguments together, and EMR takes \
             {MAX_STEP_TEXT}; move the longest into a file in S3"
        );
        findings.preflight(Check::CLUSTER_LIMITS, field, message);
    }
}

/// Checks the arguments of a step or bootstrap action. Returns whether all are within EMR's limit.
fn check_arguments(field: &str, arguments: &[String], findings: &mut Findings) -> bool {
    let mut all_fit = true;
    for (index, argument) in arguments.iter().enumerate() {
        all_fit &= findings.fits(MAX_TEXT, format_args!("{field}[{index}]"), argument);
    }
    for Secrets { holder, .. } in spark::secrets("", if all_fit { arguments } else { &[] }) {
        plain_password(field, &holder, "have the program fetch it from Secrets Manager", findings);
    }
    all_fit
}
