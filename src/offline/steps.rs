//! What a plan says of each step of the pipeline, for people.

use function_emr_preview::plan::StepPlan;
use function_emr_preview::{Object, Plan};
use serde_json::Value;

use super::style::{FAINT, JOB, STRONG, heading, listed, paint, plain, widest, wrap};
use super::{grants, later, revoked, tally};

/// A line for each step with a name: its blueprint, its changes and its phase in the end.
pub(super) fn overview(plan: &Plan) -> String {
    if plan.steps.is_empty() {
        return String::new();
    }
    let row = |step: &StepPlan| {
        let counts = tally::counts_where([plan], |key| step.has_key(key));
        let end = match plan.status_of(step).text(&["phase"]) {
            _ if step.blocked => "blocked".to_owned(),
            _ if step.lacks_spec => "has no spec".to_owned(),
            "" => String::new(),
            phase => format!("then {phase}"),
        };
        let parts = [tally::counts_in_words(&counts), end].into_iter();
        let outcome = Vec::from_iter(parts.filter(|it| !it.is_empty())).join(", ");
        let [name, compose] = [&step.name, &step.compose].map(|it| it.clone().unwrap_or_default());
        (name, compose, outcome, order(step))
    };
    let rows: Vec<_> = plan.steps.iter().map(row).collect();
    let name_width = widest(rows.iter().map(|(name, ..)| name));
    let compose_width = widest(rows.iter().map(|(_, compose, ..)| compose));
    let mut text = heading("Steps");
    for (name, compose, outcome, order) in rows {
        let start = format!("  {name:name_width$}  {compose:compose_width$}  {outcome}");
        text += &plain(&start);
        if !order.is_empty() {
            text += &format!("  {}", paint(FAINT, &format!("({order})")));
        }
        text.push('\n');
    }
    text
}

/// What a step follows and waits for.
fn order(step: &StepPlan) -> String {
    let all = [("runs after", &step.after), ("waits for", &step.wait_for)];
    let all = all.into_iter().filter(|(_, names)| !names.is_empty());
    let all: Vec<_> = all.map(|(verb, names)| format!("{verb} {}", listed(names))).collect();
    all.join("; ")
}

/// The sections of each step. Those of one with a name stand indented under it.
pub(super) fn sections(plan: &Plan) -> Vec<String> {
    let mut all = Vec::new();
    for step in plan.parts() {
        let mut own: Vec<_> = later::sections(plan, step).collect();
        own.push(withheld(plan, step));
        own.extend(step.name.is_none().then(|| revoked::section(plan)));
        own.extend(grants::sections(step));
        own.retain(|section| !section.is_empty());
        let Some(name) = &step.name else {
            all.extend(own);
            continue;
        };
        own.extend(failure(plan, step).map(|why| wrap(STRONG, 0, why)));
        if !own.is_empty() {
            let indent =
                |line: &str| format!("{}{line}\n", if line.is_empty() { "" } else { "  " });
            let body: String = own.join("\n").lines().map(indent).collect();
            all.push(format!("{}\n{body}", paint(JOB.bold(), &format!("Step {name}"))));
        }
    }
    all
}

fn withheld(plan: &Plan, step: &StepPlan) -> String {
    let keys = plan.withheld.iter().map(|node| node.key.as_str());
    let keys: Vec<_> = keys.filter(|key| plan.step_at(key).name == step.name).collect();
    if keys.is_empty() {
        return String::new();
    }
    let why = plan.condition_of(step, "Provisioned").text(&["message"]);
    let why = if why.is_empty() { String::new() } else { wrap(FAINT, 2, why) };
    heading("Held back") + &wrap(anstyle::Style::new(), 2, &keys.join(", ")) + &why
}

/// Why a step has not succeeded, or is not applied, in the end.
pub(super) fn failure<'a>(plan: &'a Plan, step: &StepPlan) -> Option<&'a str> {
    // A message with the reason `Held` would only repeat the findings.
    let outcomes = ["Succeeded", "Applied"].map(|kind| plan.condition_of(step, kind));
    let is_failure =
        |it: &&Value| it.text(&["status"]) == "False" && it.text(&["reason"]) != "Held";
    outcomes.into_iter().find(is_failure).map(|it| it.text(&["message"]))
}
