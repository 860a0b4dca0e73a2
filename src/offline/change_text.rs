//! One change of a plan, for people.

use std::collections::BTreeSet;

use anstyle::Style;
use function_emr_core::spark;
use function_emr_preview::plan::{Action, Change, FieldChange};
use function_emr_preview::{Object, Plan};
use serde_json::Value;

use super::style::{BAD, FAINT, GOOD, JOB, WARNING, paint, plain};

/// Where a change's key starts, and its details under it.
const DETAIL_INDENT: usize = 12;

/// The fields whose values are never shown. The second is a template that cannot be read.
const MAY_HOLD_PASSWORDS: [&str; 8] = [
    "jobDriver",
    "configurationOverrides",
    "templateBody",
    "Cluster.BootstrapActions",
    "Cluster.Configurations",
    "Cluster.KerberosAttributes",
    "Security",
    "Step",
];

pub(super) fn lines(plan: &Plan, change: &Change, action: &str, key_width: usize) -> String {
    let key = plain(&format!("{:key_width$}", change.key));
    let name = paint(FAINT, &change.name);
    let mut text = format!("  {action} {key}  {} {name}\n", plain(&change.kind));
    let step = plan.step_at(&change.key);
    for (style, line) in details(change, step.schedule.is_some() || !step.after.is_empty()) {
        text += &format!("{:DETAIL_INDENT$}  {}\n", "", paint(style, &line));
    }
    text
}

/// An action's style, sign and verb.
pub(super) fn appearance(action: Action) -> (Style, char, &'static str) {
    match action {
        Action::Create => (GOOD, '+', "create"),
        Action::Change => (WARNING, '~', "change"),
        Action::Delete => (BAD, '-', "delete"),
        Action::Orphan => (WARNING, '-', "orphan"),
        Action::Submit => (JOB, '>', "submit"),
        Action::Cancel => (BAD, 'x', "cancel"),
        Action::Retire => (FAINT, '-', "retire"),
    }
}

/// The few values of a new resource that a reviewer looks for, or what changes
/// in an old one.
fn details(change: &Change, is_scheduled: bool) -> Vec<(Style, String)> {
    const SHOWN: [(&str, &[&str]); 9] = [
        ("boundary", &["permissionsBoundary"]),
        ("entry point", &["jobDriver", "sparkSubmitJobDriver", "entryPoint"]),
        ("SQL file", &["jobDriver", "sparkSqlJobDriver", "entryPoint"]),
        ("release", &["releaseLabel"]),
        ("virtual cluster", &["virtualClusterId"]),
        ("EKS cluster", &["containerProvider", "id"]),
        ("role", &["executionRoleARN"]),
        ("role", &["executionRoleArn"]),
        ("timeout", &["timeout"]),
    ];
    if change.action == Action::Change {
        return change.fields.iter().flat_map(field_change).collect();
    }
    if !change.shape.is_empty() {
        return change.shape.iter().map(|line| (FAINT, line.clone())).collect();
    }
    let parameters = change.manifest.at(&["spec", "forProvider"]);
    if let Some(object) = parameters.get("manifest") {
        let namespace = object.text(&["metadata", "namespace"]);
        return vec![(FAINT, format!("{} {namespace}/{}", object.kind(), object.name()))];
    }
    let name = change.manifest.at(&["metadata", "annotations", "crossplane.io/external-name"]);
    let shown = SHOWN
        .iter()
        .map(|(label, path)| (*label, parameters.at(path)))
        .chain([("name in AWS", name)]);
    let shown = shown.filter_map(|(label, value)| Some((label, value.as_str()?)));
    let cause = change.cause.iter().map(|cause| format!("cause: {cause}"));
    let dated = if is_scheduled { dated_lines(change) } else { Vec::new() };
    let lines = cause.chain(dated).chain(shown.map(|(label, value)| format!("{label}: {value}")));
    let lines = lines.chain(overrides(parameters.at(&["configurationOverrides"])));
    lines.map(|line| (FAINT, line)).collect()
}

/// The classifications that a job overrides, without their properties, and where its logs go.
fn overrides(overrides: &Value) -> Vec<String> {
    const LOGS: [(&str, [&str; 2]); 2] = [
        ("logs", ["s3MonitoringConfiguration", "logUri"]),
        ("log group", ["cloudWatchMonitoringConfiguration", "logGroupName"]),
    ];
    let classifications = overrides.list(&["applicationConfiguration"]).iter();
    let names: Vec<_> = classifications.map(|it| it.text(&["classification"])).collect();
    let monitoring = overrides.at(&["monitoringConfiguration"]);
    let logs = LOGS.map(|(label, path)| (label, monitoring.text(&path).to_owned()));
    let all = [("overrides", names.join(", "))].into_iter().chain(logs);
    all.filter(|(_, it)| !it.is_empty()).map(|(label, it)| format!("{label}: {it}")).collect()
}

fn field_change(change: &FieldChange) -> Vec<(Style, String)> {
    let field = change.field.trim_start_matches("spec.").trim_start_matches("forProvider.");
    let field = field.trim_start_matches("templateBody.");
    let mut lines = vec![(Style::new(), field.to_owned())];
    if !MAY_HOLD_PASSWORDS.iter().any(|start| field.starts_with(start)) {
        let (from, to) = (parts(&change.from), parts(&change.to));
        lines.extend(from.difference(&to).map(|part| (BAD, format!("  - {part}"))));
        lines.extend(to.difference(&from).map(|part| (GOOD, format!("  + {part}"))));
    }
    lines
}

/// A value as a set of short lines: a tag each, or each resource of a policy
/// document with what is allowed on it.
fn parts(value: &Value) -> BTreeSet<String> {
    match value {
        Value::Null => BTreeSet::new(),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(document @ Value::Object(_)) => parts(&document),
            _ => [text.clone()].into(),
        },
        Value::Array(items) => items.iter().flat_map(parts).collect(),
        Value::Object(map) if map.contains_key("key") => {
            [format!("{}={}", value.text(&["key"]), value.text(&["value"]))].into()
        }
        Value::Object(map) if map.contains_key("Key") => {
            [format!("{}={}", value.text(&["Key"]), value.text(&["Value"]))].into()
        }
        Value::Object(map) if map.contains_key("Resource") => {
            let words = |field| Vec::from_iter(parts(value.at(&[field]))).join(", ");
            let grant = format!("{} {}", words("Effect"), words("Action"));
            let mut conditions: Vec<_> =
                parts(value.at(&["Condition"])).iter().map(|it| format!(" if {it}")).collect();
            conditions.resize(conditions.len().max(1), String::new());
            let lines = |resource| {
                Vec::from_iter(conditions.iter().map(|it| format!("{grant} on {resource}{it}")))
            };
            parts(value.at(&["Resource"])).into_iter().flat_map(lines).collect()
        }
        Value::Object(map) => (map.iter())
            .flat_map(|(key, value)| parts(value).into_iter().map(move |it| format!("{key}: {it}")))
            .map(|line| line.trim_start_matches("Statement: ").to_owned())
            .collect(),
        other => [other.to_string()].into(),
    }
}

/// A run's arguments, and those of its parameters that hold its date.
fn dated_lines(change: &Change) -> Vec<String> {
    let Some((date, _)) = change.time.as_ref().and_then(|time| time.split_once('T')) else {
        return Vec::new();
    };
    let drivers = change.manifest.at(&["spec", "forProvider", "jobDriver"]);
    let (submit, sql) = (drivers.at(&["sparkSubmitJobDriver"]), drivers.at(&["sparkSqlJobDriver"]));
    let arguments = submit.list(&["entryPointArguments"]).iter().map(|it| quoted(it.text(&[])));
    let lines = [submit.text(&["sparkSubmitParameters"]), sql.text(&["sparkSqlParameters"])];
    let parameters = lines.into_iter().flat_map(|line| spark::words(line).0);
    let parameters = parameters.filter(|word| word.contains(date)).map(|word| quoted(&word));
    let all = [
        ("arguments", Vec::from_iter(arguments)),
        ("parameters with its date", parameters.collect()),
    ];
    let all = all.into_iter().filter(|(_, words)| !words.is_empty());
    all.map(|(label, words)| format!("{label}: {}", words.join(" "))).collect()
}

/// In quotes where its ends would not show.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c == '"');
    if is_plain { word.to_owned() } else { format!("{word:?}") }
}
