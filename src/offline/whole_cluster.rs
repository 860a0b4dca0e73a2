//! `plan --observed` without a claim: what switching a whole cluster to this function would do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use function_emr_preview::plan::Action;
use function_emr_preview::{Function, Object, Plan, Platform, ResolvedClaim};

use super::inputs::Sources;
use super::progress::Progress;
use super::style::{BAD, FAINT, JOB, STRONG, heading, paint, plain, widest, wrap};
use super::{Error, findings, later, plan_text, report, revoked, tally, threads};

/// A longer name does not push the rest of every line aside.
const MAX_NAME_COLUMN: usize = 56;

pub(super) struct Preview {
    pub(super) plans: Vec<Plan>,
    pub(super) left_alone: BTreeMap<String, usize>,
}

impl Preview {
    pub(super) fn of(platform: Platform, sources: &Sources) -> Result<Self, Error> {
        let exported = platform.exported_composites();
        if exported.composites.is_empty() && exported.left_alone.is_empty() {
            return Err(Error::NoComposite);
        }
        let call = sources.function()?;
        let (done, progress) = (AtomicUsize::new(0), Progress::new());
        let presumes_settings = AtomicBool::new(false);
        let total = exported.composites.len();
        let plans = threads::map(&exported.composites, |composite| {
            let done = done.fetch_add(1, Ordering::Relaxed);
            progress.show(format_args!("Planned {done} of {total} claims"));
            let Some(resolved) = platform.resolve_exported(composite)? else { return Ok(None) };
            presumes_settings.fetch_or(resolved.presumes_settings(), Ordering::Relaxed);
            plan(&resolved, &mut |request| call(request)).map(Some)
        });
        drop(progress);
        if presumes_settings.into_inner() {
            report(&findings::no_settings());
        }
        // Freeing a million small values takes a second, and the process is about to end.
        std::mem::forget(platform);
        Ok(Self { plans: plans?.into_iter().flatten().collect(), left_alone: exported.left_alone })
    }

    pub(super) fn text(&self, details: bool) -> String {
        let mut sections = Vec::new();
        if details {
            sections.extend(self.plans.iter().map(plan_text::plan));
        }
        sections.extend([self.lines(), self.stuck(), self.starting(), self.revoked()]);
        sections.extend([self.others(), self.totals(details)]);
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    fn lines(&self) -> String {
        let names: Vec<_> = self.plans.iter().map(plan_text::name).collect();
        let name_width = widest(names.iter().filter(|it| it.len() <= MAX_NAME_COLUMN));
        let kind =
            |it: &Plan| it.kind.clone() + if it.is_namespaced { " (namespaced)" } else { "" };
        let kind_width = widest(Vec::from_iter(self.plans.iter().map(kind)).iter());
        let line = |(plan, name): (&Plan, &String)| {
            let mut parts = vec![
                plain(&format!("{name:name_width$}")),
                paint(FAINT, &format!("{:kind_width$}", kind(plan))),
                tally::tally([plan]),
            ];
            parts.extend(later::to_backfill(plan));
            parts.extend(revoked::to_revoke(plan).map(|count| paint(BAD, &count)));
            if plan.stuck {
                parts.push(paint(JOB, "stuck: its job waits"));
            } else if plan.starts_job {
                parts.push(paint(JOB, "its job would start"));
            }
            let (errors, warnings): (Vec<_>, Vec<_>) =
                plan.findings.iter().partition(|it| it.is_error());
            // A nested composite repeats its claim's mistake, at a field that nobody can edit.
            if let Some(finding) = errors.iter().min_by_key(|it| it.field.starts_with("resources["))
            {
                parts.push(paint(BAD, &format!("blocked: {} {}", finding.check, finding.field)));
            } else if !warnings.is_empty() {
                let checks: BTreeSet<_> = warnings.iter().map(|it| it.check.as_str()).collect();
                parts.push(paint(
                    FAINT,
                    &format!("warnings: {}", Vec::from_iter(checks).join(", ")),
                ));
            }
            if !plan.missing.is_empty() {
                parts.push(paint(BAD, &format!("not in the export: {}", plan.missing.join(", "))));
            }
            if !plan.unmodelled.is_empty() {
                let kinds = Vec::from_iter(plan.unmodelled.iter().cloned()).join(", ");
                parts.push(paint(BAD, &format!("cut short by: {kinds}")));
            }
            parts.join("  ") + "\n"
        };
        self.plans.iter().zip(&names).map(line).collect()
    }

    fn stuck(&self) -> String {
        let advice = "crossplane-on-eks never started these. Each waits until its claim sets \
                      `spec.jobParams.run`.";
        self.listed("Stuck claims, which wait", |plan| plan.stuck, advice)
    }

    fn starting(&self) -> String {
        let advice = "A run of each would start, and none is known to be stuck. If a job is not \
                      wanted, delete its claim before you install the package.";
        self.listed("Claims whose job would start", |plan| plan.starts_job, advice)
    }

    fn listed(&self, heading: &str, is: fn(&Plan) -> bool, advice: &str) -> String {
        let plans = self.plans.iter().filter(|plan| is(plan));
        match plans.map(name_line).collect::<String>() {
            names if names.is_empty() => names,
            names => format!("{}\n{names}{}", paint(JOB, heading), wrap(FAINT, 2, advice)),
        }
    }

    fn revoked(&self) -> String {
        let plans = self.plans.iter().filter(|plan| !plan.revoked.is_empty());
        match plans.map(|it| name_line(it) + &revoked::lines(it, 4)).collect::<String>() {
            lines if lines.is_empty() => lines,
            lines => heading(revoked::HEADING) + &lines,
        }
    }

    fn others(&self) -> String {
        let lines =
            self.left_alone.iter().map(|(why, count)| format!("  {count}  {}\n", plain(why)));
        match lines.collect::<String>() {
            lines if lines.is_empty() => lines,
            lines => format!("{}\n{lines}", paint(STRONG, "Left alone")),
        }
    }

    /// The actions that a migration should not have are named even when there are none.
    fn totals(&self, details: bool) -> String {
        let count = |is: fn(&Plan) -> bool| self.plans.iter().filter(|plan| is(plan)).count();
        let (stuck, blocked) = (count(|plan| plan.stuck), count(|plan| plan.blocked));
        let noun = if self.plans.len() == 1 { "claim" } else { "claims" };
        let rare = [
            (count(|plan| !plan.revoked.is_empty()), "losing access"),
            (count(|plan| !plan.missing.is_empty()), "incomplete in the export"),
            (count(|plan| !plan.unmodelled.is_empty()), "cut short"),
        ];
        let rare = rare.iter().filter(|(count, _)| *count > 0);
        let rare: String = rare.map(|(count, what)| format!(", {count} {what}")).collect();
        let claims =
            format!("{} {noun}, {stuck} stuck, {blocked} blocked{rare}:", self.plans.len());
        let mut counts = tally::counts(&self.plans);
        for action in [Action::Create, Action::Change, Action::Delete, Action::Submit] {
            counts.entry(action).or_default();
        }
        let mut text = format!("{} {}.\n", paint(STRONG, &claims), tally::counts_in_words(&counts));
        if !details && !self.plans.is_empty() {
            text += &wrap(FAINT, 0, "--details shows each change and finding.");
        }
        text
    }
}

fn name_line(plan: &Plan) -> String {
    format!("  {}\n", plain(&plan_text::name(plan)))
}

fn plan(resolved: &ResolvedClaim, function: &mut Function) -> Result<Plan, Error> {
    let failed = |source| Error::Run { claim: resolved.composite().name().to_owned(), source };
    Ok(Plan::of_exported(resolved, function).map_err(failed)?.without_secrets(resolved))
}
