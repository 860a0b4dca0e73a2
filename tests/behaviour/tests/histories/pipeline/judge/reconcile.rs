//! What a reconcile may delete, and the notes by which the jobs that it leads to are judged.

use std::collections::BTreeMap;

use function_emr_behaviour::{JobState, Object, Value};
use function_emr_preview::Timestamp;
use function_emr_preview::crossplane::Reconciled;

use super::{Judge, Run};
use crate::pipeline::layout::{JOBS, ROLE, Roles, Step};
use crate::pipeline::milestones::*;
use crate::promises::{Promise, Verdict, frozen, is_submitted, require};

/// How many JobRuns of a step stay.
pub const KEPT: usize = 5;

/// What one reconcile was shown.
pub struct Look<'a> {
    pub reconciled: &'a Reconciled,
    pub now: Timestamp,
    /// The spec of each step that had one.
    pub specs: BTreeMap<Step, &'a Value>,
    pub is_landing_ready: bool,
    /// Whether the composite was not as the API server had it.
    pub is_stale: bool,
}

impl Look<'_> {
    fn is_suspended(&self, step: Step) -> bool {
        self.specs.get(step).is_some_and(|spec| spec["suspend"] == true)
    }

    fn replaces(&self, step: Step) -> bool {
        self.specs.get(step).is_some_and(|spec| spec["concurrencyPolicy"] == "Replace")
    }

    fn job_run(&self, run: &Run) -> Option<&Value> {
        self.reconciled.observed.get(&run.key).map(|it| &**it)
    }

    fn state(&self, run: &Run) -> &str {
        self.job_run(run).map_or("", |it| it.text(&["status", "atProvider", "state"]))
    }
}

impl Judge {
    /// Judges a reconcile that was not fatal.
    pub fn reconcile(&mut self, look: &Look) -> Verdict {
        self.note_runs(look);
        self.layout.followers().for_each(|step| self.note_follower(look, step));
        self.reach(look);
        self.specified.extend(look.specs.keys());
        for write in &look.reconciled.writes {
            let key = &write.key;
            match (look.reconciled.observed.get(key), &write.after) {
                (Some(observed), Some(_)) => {
                    frozen(key, observed, &look.reconciled.outcome.resources[key])?;
                }
                (None, Some(new)) if new.kind() == "JobRun" => self.made(look, key)?,
                _ => {}
            }
        }
        let mut deleted = look.reconciled.writes.iter().filter(|write| write.after.is_none());
        deleted.try_for_each(|write| self.deleted(look, &write.key))
    }

    fn note_runs(&mut self, look: &Look) {
        for run in &mut self.runs {
            let Some(job_run) = look.job_run(run) else { continue };
            run.is_seen_ended |= ["COMPLETED", "FAILED", "CANCELLED"].contains(&look.state(run));
            run.is_shelved |= look.is_suspended(run.step) && !is_submitted(job_run);
            // One that seems to have no job gives way to a newer cause, and may have just got one.
            let is_followed_date =
                run.date().is_some() && !self.layout.leaders(run.step).is_empty();
            let is_replaceable = look.replaces(run.step) && !is_followed_date;
            run.may_be_cancelled |=
                look.is_suspended(run.step) || is_replaceable || !is_submitted(job_run);
        }
    }

    fn note_follower(&mut self, look: &Look, step: Step) {
        let has_record = !look.reconciled.composite["status"][step]["after"]["since"].is_null()
            || self.runs_of(step).any(|run| look.job_run(run).is_some());
        if !has_record {
            self.following_since.insert(step, look.now);
        }
        let is_first = look.specs.contains_key(step) && !self.specified.contains(step);
        let (leaders, mut has_early) = (self.layout.leaders(step), false);
        for run in &mut self.runs {
            if !leaders.contains(&run.step) || !run.is(JobState::Completed) {
                continue;
            }
            let is_past = run.finished_at().is_some_and(|time| time < look.now);
            if is_first && (is_past || look.state(run) == "COMPLETED") {
                run.too_early_for.insert(step);
                has_early = true;
            }
            let passes = look.is_suspended(step) && run.cause.starts_with("tick");
            if passes || look.replaces(step) && run.date().is_none() {
                run.waived_by.insert(step);
            }
        }
        self.reach_if(has_early, TOO_EARLY);
    }

    fn reach(&mut self, look: &Look) {
        for step in JOBS {
            if self.specified.contains(step) && !look.specs.contains_key(step) {
                let is_active = self.runs_of(step).any(Run::is_active);
                self.reach_if(is_active, VANISHED);
                self.note(step, RETURNED);
            }
        }
        for step in self.layout.followers().filter(|step| look.specs.contains_key(step)) {
            let has_unused = self.unused(step).next().is_some();
            let has_date = self.runs_of(step).any(|it| it.is_active() && it.date().is_some());
            self.reach_if(has_unused && self.layout.waits(step) && !look.is_landing_ready, UNREADY);
            self.reach_if(has_unused && look.is_suspended(step), SUSPENDED);
            self.reach_if(has_date, DATE_WAITS);
        }
    }

    /// Takes note of a JobRun that the function desired and did not observe.
    fn made(&mut self, look: &Look, key: &str) -> Verdict {
        let new = Run::of(key).ok_or(Promise::AtMostOnce.broken(format!("`{key}` is no key")))?;
        if self.run(key).is_some_and(|run| run.job.is_some()) {
            return Ok(());
        }
        let step = new.step;
        let lacks_role = self.layout.roles == Roles::Shared && !look.specs.contains_key(ROLE);
        let objections = [
            (!look.specs.contains_key(step), "while its step has no spec"),
            (lacks_role, "while its role's step has no spec"),
            (look.is_suspended(step), "while its step is suspended"),
            (
                self.layout.waits(step) && !look.is_landing_ready,
                "while what it waits for is unready",
            ),
        ];
        let objection = objections.into_iter().find(|it| it.0).map(|it| it.1);
        let run = self.runs.extract_if(.., |run| run.key == key).next().unwrap_or(new);
        let is_follower = !self.layout.leaders(step).is_empty();
        let id = |run: &Run| run.date().map(|(id, _)| id);
        let has_begun =
            |root| self.runs_of(root).any(|it| id(it) == id(&run) && look.job_run(it).is_some());
        let is_alone = !self.layout.roots().filter(|root| *root != step).all(has_begun);
        self.runs.push(Run { objection, is_alone, ..run });
        self.reach_if(is_follower && look.is_stale, STALE);
        Ok(())
    }

    fn deleted(&mut self, look: &Look, key: &str) -> Verdict {
        let run =
            self.run(key).ok_or(Promise::NothingLost.broken(format!("`{key}` is deleted")))?;
        if run.is_shelved && run.job.is_none() {
            // It makes room for the JobRun that its cause gets once `suspend` is lifted.
            self.runs.retain(|run| run.key != key);
            return Ok(());
        }
        let later = self.runs_of(run.step).skip_while(|it| it.key != key);
        let kept = later.filter(|it| look.reconciled.outcome.resources.contains_key(&it.key));
        let is_old = kept.count() >= KEPT && !run.is_active();
        require!(NothingLost, is_old, "`{key}` is deleted, and is among the last five");
        self.reach_if(true, PRUNED);
        Ok(())
    }
}
