//! `plan --observed` without a claim: what switching a whole cluster to this function would do.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use function_emr_preview::input::Document;
use function_emr_preview::plan::Action;
use function_emr_preview::{Function, Object, Plan, Scene};

use super::inputs::Inputs;
use super::progress::Progress;
use super::style::{BAD, FAINT, JOB, STRONG, paint, plain, wrap};
use super::{Error, findings, plan_text, remark};

/// Each takes a slot in the engine's pool, and more would mostly wait for memory.
const MAX_THREADS: usize = 8;

/// A longer name does not push the rest of every line aside.
const MAX_NAME_COLUMN: usize = 56;

pub(super) struct Preview {
    pub(super) plans: Vec<Plan>,
    pub(super) left_alone: BTreeMap<String, usize>,
}

impl Preview {
    pub(super) fn of(inputs: &Inputs) -> Result<Self, Error> {
        let scene = inputs.scene()?;
        let fleet = scene.fleet();
        if fleet.composites.is_empty() && fleet.left_alone.is_empty() {
            return Err(Error::NoComposite);
        }
        if !scene.has_settings() {
            remark(&findings::note(
                "no EnvironmentConfig is given, so the settings are empty; pass yours with --settings",
            ));
        }
        let call = inputs.function()?;
        let (done, progress) = (AtomicUsize::new(0), Progress::new());
        let total = fleet.composites.len();
        let plan_all = |composites: &[Document]| {
            let plans = composites.iter().filter_map(|composite| {
                let done = done.fetch_add(1, Ordering::Relaxed);
                progress.show(format_args!("Planned {done} of {total} claims"));
                plan(&scene, composite, &mut |request| call(request)).transpose()
            });
            plans.collect::<Result<Vec<_>, _>>()
        };
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        let shares = fleet.composites.chunks(total.div_ceil(threads).max(1));
        let plans: Result<Vec<_>, _> = thread::scope(|scope| {
            let running: Vec<_> = shares.map(|share| scope.spawn(|| plan_all(share))).collect();
            let ended = running.into_iter().map(|thread| thread.join());
            ended.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        // Freeing a million small values takes a second, and the process is about to end.
        std::mem::forget(scene);
        Ok(Self { plans: plans?.into_iter().flatten().collect(), left_alone: fleet.left_alone })
    }

    pub(super) fn text(&self, details: bool) -> String {
        let mut sections = Vec::new();
        if details {
            sections.extend(self.plans.iter().map(plan_text::plan));
        }
        sections.extend([self.lines(), self.stuck(), self.others(), self.totals(details)]);
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    fn lines(&self) -> String {
        let names: Vec<_> = self.plans.iter().map(plan_text::name).collect();
        let name_width = plan_text::widest(names.iter().filter(|it| it.len() <= MAX_NAME_COLUMN));
        let kind_width = plan_text::widest(self.plans.iter().map(|plan| &plan.kind));
        let line = |(plan, name): (&Plan, &String)| {
            let mut parts = vec![
                plain(&format!("{name:name_width$}")),
                paint(FAINT, &format!("{:kind_width$}", plan.kind)),
                plan_text::tally([plan]),
            ];
            if plan.stuck {
                parts.push(paint(JOB, "stuck: its job would start"));
            }
            let (errors, warnings): (Vec<_>, Vec<_>) =
                plan.findings.iter().partition(|it| it.blocks());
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
            parts.join("  ") + "\n"
        };
        self.plans.iter().zip(&names).map(line).collect()
    }

    fn stuck(&self) -> String {
        let stuck = self.plans.iter().filter(|plan| plan.stuck);
        let names: String =
            stuck.map(|it| format!("  {}\n", plain(&plan_text::name(it)))).collect();
        if names.is_empty() {
            return names;
        }
        let advice = "Installing the package may start these, even if they are pinned. Pause their \
                      composites first, as docs/migration.md shows.";
        let heading = paint(JOB, "Stuck claims whose job would start");
        format!("{heading}\n{names}{}", wrap(FAINT, 2, advice))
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
        let incomplete = match count(|plan| !plan.missing.is_empty()) {
            0 => String::new(),
            count => format!(", {count} incomplete in the export"),
        };
        let claims =
            format!("{} {noun}, {stuck} stuck, {blocked} blocked{incomplete}:", self.plans.len());
        let mut counts = plan_text::counts(&self.plans);
        for action in [Action::Create, Action::Change, Action::Delete, Action::Submit] {
            counts.entry(action).or_default();
        }
        let mut text = format!("{} {}.\n", paint(STRONG, &claims), plan_text::spell(&counts));
        if !details && !self.plans.is_empty() {
            text += &wrap(FAINT, 0, "--details shows each change and finding.");
        }
        text
    }
}

fn plan(
    scene: &Scene,
    composite: &Document,
    function: &mut Function,
) -> Result<Option<Plan>, Error> {
    let failed = |source| Error::Run { claim: composite.object.name().to_owned(), source };
    let case = scene.exported_case(composite)?;
    case.map(|case| Plan::of_exported(&case, function).map_err(failed)).transpose()
}
