//! What must hold of the ConfigMap that a namespaced job brings, and that Crossplane composes directly.
//!
//! The ConfigMap is edited and removed. No run may be made before its present content is applied.
//! It may not go while a job is active, and a held job may not change it.

use std::collections::BTreeSet;

use function_emr_behaviour::{Object, Value};
use function_emr_preview::crossplane::Reconciled;

use super::aws::active;
use crate::promises::*;
use crate::spark::causes::may_start;
use crate::spark::event::{CONFIG_MAP, Claim, Settings};
use crate::spark::history::History;

/// The data that a composite asks for, if it has the entry.
fn asked(composite: &Value) -> Option<&Value> {
    Some(&composite.list(&["spec", "resources"]).first()?["manifest"]["data"])
}

/// Notes whether each JobRun that a reconcile has made is for a spec with the entry.
pub fn note_readers(readers: &mut BTreeSet<String>, reconciled: &Reconciled) {
    let new = reconciled.writes.iter().filter(|it| it.before.is_none());
    for run in new.filter(|it| it.after.as_deref().is_some_and(may_start)) {
        match asked(&reconciled.composite) {
            Some(_) => readers.insert(run.key.clone()),
            None => readers.remove(&run.key),
        };
    }
}

/// Judges a reconcile of the job that was not fatal.
pub fn turn(history: &History, reconciled: &Reconciled) -> Verdict {
    let Reconciled { composite, observed, outcome, .. } = reconciled;
    let (asked, is_held) = (asked(composite), outcome.conditions.iter().any(is_held));
    let seen = observed.get(CONFIG_MAP).map(|it| &it["data"]);
    let given = outcome.resources.get(CONFIG_MAP).map(|it| &it["data"]);
    if given != seen {
        require!(NothingLost, !is_held, "the ConfigMap of a held job changes");
        require!(NothingLost, given == asked, "the ConfigMap is given {given:?}");
        let is_allowed = given.is_none() || history.settings != Settings::Tightened;
        require!(Guardrails, is_allowed, "the ConfigMap is written, and not allowed");
    }
    for (key, run) in outcome.resources.iter().filter(|(_, it)| may_start(it)) {
        // An edit to a run that AWS has refused is another try.
        let driver = |run| &parameters(run)["jobDriver"];
        let starts = observed.get(key).is_none_or(|it| driver(it) != driver(run));
        let is_applied = asked.is_none() || seen == asked && given == asked;
        require!(
            NothingEarly,
            !starts || is_applied,
            "`{key}` comes before its ConfigMap's content"
        );
    }
    Ok(())
}

/// A run that was made with the ConfigMap has it for as long as its job is active.
pub fn active_jobs(history: &History) -> Verdict {
    let History { world, readers, excuses, .. } = history;
    let is_in_backup = || history.unrestored().contains(&(Claim::Job, CONFIG_MAP.to_owned()));
    for key in active(&world.aws).map(|(_, job)| job.object.key()) {
        if readers.contains(key) && !excuses.is_hidden(key) {
            let exists = world.resource(CONFIG_MAP).is_some() || is_in_backup();
            require!(NothingLost, exists, "`{key}` runs without its ConfigMap");
        }
    }
    Ok(())
}

/// Judges a job that is not held, once nothing moves.
pub fn at_rest(history: &History, reconciled: &Reconciled) -> Verdict {
    let (world, asked) = (&history.world, asked(&reconciled.composite));
    let data = reconciled.observed.get(CONFIG_MAP).map(|it| &it["data"]);
    let may_linger = asked.is_none() && active(&world.aws).next().is_some();
    require!(NothingLost, data == asked || may_linger, "the ConfigMap stays at {data:?}");
    Ok(())
}
