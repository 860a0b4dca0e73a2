//! A plan, for people.

use std::collections::BTreeSet;

use function_emr_preview::plan::Action;
use function_emr_preview::{Object, Plan};

use super::change_text::{appearance, lines};
use super::style::{BAD, FAINT, STRONG, listed, paint, plain, widest};
use super::tally::tally;
use super::{findings, later, revoked, steps};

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

fn summary(plan: &Plan) -> String {
    let blocking = plan.findings.iter().filter(|finding| finding.is_error()).count();
    let mut counts = vec![tally([plan])];
    counts.extend(later::to_backfill(plan));
    counts.extend(revoked::to_revoke(plan));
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
    let why = steps::failure(plan, step).map(|why| plain(why) + "\n").unwrap_or_default();
    format!("{verdict} {}.{ending}\n{why}", counts.join(", "))
}
