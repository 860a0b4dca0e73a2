//! A plan, for people.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;
use function_emr_preview::plan::{Action, Change, FieldChange, StepPlan};
use function_emr_preview::{Object, Plan};
use serde_json::Value;

use super::style::{BAD, FAINT, GOOD, JOB, STRONG, WARNING, heading, paint, plain, widest};
use super::{findings, later, steps};

/// Where a change's key starts, and its details under it.
const DETAIL_INDENT: usize = 12;

pub(super) const REVOKED: &str = "Revoked, since the allow-list no longer covers it";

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

pub(super) fn plans(plans: &[Plan]) -> String {
    let mut parts: Vec<_> = plans.iter().map(plan).collect();
    if plans.len() > 1 {
        let blocked = plans.iter().filter(|plan| plan.blocked).count();
        let total = format!("{} claims, {blocked} blocked:", plans.len());
        let changes = tally(plans);
        parts.push(format!("{} {changes}.\n", paint(STRONG, &total)));
    }
    parts.join("\n")
}

pub(super) fn name(plan: &Plan) -> String {
    let slash = if plan.namespace.is_empty() { "" } else { "/" };
    format!("{}{slash}{}", plan.namespace, plan.name)
}

pub(super) fn plan(plan: &Plan) -> String {
    let title = format!("{} {}", plan.kind, name(plan));
    let title = format!("{}  {}\n", paint(STRONG, &title), paint(FAINT, &plan.composition));
    let mut sections = vec![title, steps::overview(plan), waves(plan)];
    sections.extend(steps::sections(plan));
    sections.extend(plan.findings.iter().map(findings::finding));
    sections.push(plan.notes.iter().map(|note| findings::note(note)).collect());
    sections.push(summary(plan));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn waves(plan: &Plan) -> String {
    let key_width = widest(plan.changes().map(|change| &change.key));
    let stacks = plan.changes().filter(|it| it.kind == "Stack" && it.action != Action::Change);
    let stacks: BTreeSet<_> = stacks.map(|it| it.key.as_str()).collect();
    let mut text = String::new();
    for (index, wave) in plan.waves.iter().enumerate() {
        let awaited: BTreeSet<_> = wave.changes.iter().flat_map(|it| &it.waits_for).collect();
        let mut awaited: Vec<_> = awaited.into_iter().map(String::as_str).collect();
        // A Stack has waited for all the rest.
        if awaited.iter().any(|key| stacks.contains(key)) {
            awaited.retain(|key| stacks.contains(key));
        }
        let submitted = wave.changes.iter().filter(|it| it.action == Action::Submit);
        let submitters: Vec<_> = submitted.map(|it| plan.step_at(&it.key)).collect();
        awaited.extend(submitters.iter().flat_map(|it| &it.wait_for).map(String::as_str));
        awaited.sort_unstable();
        awaited.dedup();
        let leaders: BTreeSet<_> = submitters.iter().flat_map(|it| it.after.clone()).collect();
        let leaders = Vec::from_iter(leaders);
        let when = match awaited.as_slice() {
            _ if leaders.len() == 1 => format!("  once {} has succeeded", listed(&leaders)),
            _ if leaders.len() > 1 => format!("  once {} have succeeded", listed(&leaders)),
            _ if wave.after_job_ends => "  once the job has ended".to_owned(),
            [] => String::new(),
            [one] => format!("  once {one} is Ready"),
            [_, _, _, _, _, ..] => format!("  once {} resources are Ready", awaited.len()),
            [many @ .., last] => format!("  once {} and {last} are Ready", many.join(", ")),
        };
        text +=
            &format!("{}{}\n", paint(STRONG, &format!("Wave {}", index + 1)), paint(FAINT, &when));
        for change in &wave.changes {
            let (style, sign, verb) = appearance(change.action);
            text += &lines(plan, change, &paint(style, &format!("{sign} {verb:<7}")), key_width);
        }
    }
    text
}

/// Names as a sentence lists them.
pub(super) fn listed(names: &[String]) -> String {
    match names {
        [many @ .., last] if !many.is_empty() => format!("{} and {last}", many.join(", ")),
        one => one.concat(),
    }
}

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

fn appearance(action: Action) -> (Style, char, &'static str) {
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
    let dated = if is_scheduled { later::dated_lines(change) } else { Vec::new() };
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

pub(super) fn revoked(plan: &Plan) -> String {
    if plan.revoked.is_empty() { String::new() } else { heading(REVOKED) + &revoked_lines(plan, 2) }
}

/// A line for each thing that is revoked.
pub(super) fn revoked_lines(plan: &Plan, indent: usize) -> String {
    plan.revoked.iter().map(|loss| format!("{:indent$}{}\n", "", paint(BAD, loss))).collect()
}

/// How many resources each action applies to.
pub(super) fn counts<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> BTreeMap<Action, usize> {
    counts_where(plans, |_| true)
}

/// The same, for the keys that `is_counted` picks.
pub(super) fn counts_where<'a>(
    plans: impl IntoIterator<Item = &'a Plan>,
    is_counted: impl Fn(&str) -> bool,
) -> BTreeMap<Action, usize> {
    let mut counts = BTreeMap::new();
    for plan in plans {
        // A resource that changes in two waves counts once.
        let changes: BTreeSet<_> = plan.changes().map(|it| (it.action, &it.key)).collect();
        for (action, key) in changes.iter().filter(|(_, key)| is_counted(key)) {
            // Retiring a job is part of submitting it, unless it is there already.
            if *action != Action::Retire || !changes.contains(&(Action::Submit, key)) {
                *counts.entry(*action).or_default() += 1;
            }
        }
    }
    counts
}

pub(super) fn counts_in_words(counts: &BTreeMap<Action, usize>) -> String {
    let counts =
        counts.iter().map(|(action, count)| format!("{count} to {}", appearance(*action).2));
    let counts: Vec<_> = counts.collect();
    if counts.is_empty() { "no changes".to_owned() } else { counts.join(", ") }
}

pub(super) fn tally<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> String {
    counts_in_words(&counts(plans))
}

/// How many things are revoked, in words, if any are.
pub(super) fn to_revoke(plan: &Plan) -> Option<String> {
    (!plan.revoked.is_empty()).then(|| format!("{} to revoke", plan.revoked.len()))
}

fn summary(plan: &Plan) -> String {
    let blocking = plan.findings.iter().filter(|finding| finding.is_error()).count();
    let mut counts = vec![tally([plan])];
    counts.extend(later::to_backfill(plan));
    counts.extend(to_revoke(plan));
    if !plan.unchanged.is_empty() {
        counts.push(format!("{} unchanged", plan.unchanged.len()));
    }
    for (count, noun) in [(blocking, "error"), (plan.findings.len() - blocking, "warning")] {
        match count {
            0 => {}
            1 => counts.push(format!("1 {noun}")),
            _ => counts.push(format!("{count} {noun}s")),
        }
    }
    let verdict = if plan.blocked { paint(BAD, "Blocked:") } else { paint(STRONG, "Plan:") };
    let step = &plan.unnamed;
    let goes_on = step.schedule.is_some() || step.stream.is_some();
    let verb = if goes_on || step.upcoming.as_ref().is_some_and(|it| it.at.is_some()) {
        "is then"
    } else {
        "ends"
    };
    let ending = match plan.status.text(&["phase"]) {
        // Beside steps with names, a `phase` is another function's.
        phase if phase.is_empty() || !plan.steps.is_empty() => String::new(),
        phase => format!(" The claim {verb} in the phase {}.", paint(STRONG, phase)),
    };
    let why = failure(plan, step).map(|why| plain(why) + "\n").unwrap_or_default();
    format!("{verdict} {}.{ending}\n{why}", counts.join(", "))
}

/// Why a step has not succeeded, or is not applied, in the end.
pub(super) fn failure<'a>(plan: &'a Plan, step: &StepPlan) -> Option<&'a str> {
    // A message with the reason `Held` would only repeat the findings.
    let outcomes = ["Succeeded", "Applied"].map(|kind| plan.condition_of(step, kind));
    let is_failure =
        |it: &&Value| it.text(&["status"]) == "False" && it.text(&["reason"]) != "Held";
    outcomes.into_iter().find(is_failure).map(|it| it.text(&["message"]))
}
