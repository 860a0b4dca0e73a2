//! What applying a claim does, in the words that a reviewer needs.

use std::collections::BTreeSet;

use serde_json::Value;

use super::resources::{CLUSTER, resources};
use super::verb::{Effect, Verb};
use super::{grants, removal};
use crate::object::Object;
use crate::plan::{Action, Backfill, Change, Plan, ScheduleState, StepPlan, is_backfill};
use crate::platform::ResolvedClaim;
use crate::provider::PAUSED;

/// A claim with its plan.
type Side<'a> = (&'a ResolvedClaim, &'a Plan);

/// The effects of the `new` plan, which starts from the end of the `old` one.
pub(super) fn between(old: Option<Side<'_>>, (claim, plan): Side<'_>) -> Vec<Effect> {
    let of_claim = |(verb, what): (Verb, &str)| Effect::of(&plan.unnamed, verb, what);
    if claim.is_refused() {
        return vec![of_claim((Verb::Holds, "the merge: the API server refuses this claim"))];
    }
    let was_held = old.is_some_and(|(_, old)| old.blocked);
    let held = match (was_held, plan.blocked) {
        (false, true) => Some((Verb::Holds, "the claim: it makes and starts nothing new")),
        (true, false) => Some((Verb::Releases, "the claim, which was held")),
        _ => None,
    };
    let is_paused = |it: &ResolvedClaim| it.document.object.annotation(PAUSED) == "true";
    let (was_paused, is_edited) = old.map_or((false, true), |(old, _)| {
        (is_paused(old), old.document.object != claim.document.object)
    });
    let paused = match (was_paused, is_paused(claim)) {
        (_, true) if is_edited => {
            Some((Verb::Holds, "all else here until the claim is no longer paused"))
        }
        (true, false) => {
            Some((Verb::Releases, "the paused claim, with any run that it has asked for meanwhile"))
        }
        _ => None,
    };
    let mut effects: Vec<_> = held.into_iter().chain(paused).map(of_claim).collect();

    let absent = StepPlan::default();
    for step in plan.parts() {
        let name = step.name.as_deref();
        let before = old.and_then(|(_, old)| old.parts().find(|it| it.name == step.name));
        let old_spec =
            old.filter(|_| before.is_some()).map_or(&Value::Null, |(old, _)| old.step(name).spec);
        let sides = Step {
            old: before.unwrap_or(&absent),
            new: step,
            old_spec,
            new_spec: claim.step(name).spec,
        };
        let changes: Vec<_> =
            plan.changes().filter(|it| plan.step_at(&it.key).name == step.name).collect();
        let grants = grants::between(&sides.old.grants, &step.grants);
        let all = (sides
            .runs(&changes)
            .chain(sides.later_runs())
            .chain(sides.next_run().filter(|_| !is_edited)))
        .chain(resources(&changes, !grants.is_empty()))
        .chain(sides.role())
        .chain(grants);
        effects.extend(all.map(|(verb, what)| Effect::of(step, verb, what)));
    }
    for (old, step) in old.iter().flat_map(|(old, plan)| plan.steps.iter().map(move |it| (old, it)))
    {
        if plan.steps.iter().all(|it| it.name != step.name) {
            effects.extend(removal::of_step(old, step, false));
        }
    }
    if was_held {
        // A held claim has made nothing here. In a cluster it may have done all of it before.
        effects.retain(|it| it.verb != Verb::Creates);
        let starts = effects.iter_mut().filter(|it| it.verb == Verb::Starts);
        starts.for_each(|it| it.what += ", unless it did so before it was held");
    }
    effects
}

/// The effects of deleting a claim and adding its twin. A grant that both have is no news, as long as it
/// `stays` in one namespace.
pub(super) fn of_renaming(
    mut removal: Vec<Effect>,
    mut addition: Vec<Effect>,
    stays: bool,
) -> Vec<Effect> {
    let having = |all: &[Effect], verb| -> BTreeSet<_> {
        all.iter().filter(|it| stays && it.verb == verb).map(|it| it.what.clone()).collect()
    };
    let (lost, gained) = (having(&removal, Verb::Loses), having(&addition, Verb::Gains));
    removal.retain(|it| it.verb != Verb::Loses || !gained.contains(&it.what));
    addition.retain(|it| it.verb != Verb::Gains || !lost.contains(&it.what));
    [removal, addition].concat()
}

/// One step of the pipeline, before and after.
struct Step<'a> {
    old: &'a StepPlan,
    new: &'a StepPlan,
    old_spec: &'a Value,
    new_spec: &'a Value,
}

impl Step<'_> {
    /// What starts or ends at once.
    fn runs(&self, changes: &[&Change]) -> impl Iterator<Item = (Verb, String)> {
        let run = |change: &&Change| match (change.action, change.cause.as_deref()) {
            (Action::Submit, Some(cause)) if is_backfill(cause) => None,
            (Action::Submit, Some(cause)) => {
                Some((Verb::Starts, format!("a run, with the cause {cause}")))
            }
            (Action::Submit, None) if change.kind == "Stack" => {
                Some((Verb::Starts, format!("the step `{}`", change.key)))
            }
            (Action::Submit, None) => Some((Verb::Starts, "a run".into())),
            (Action::Cancel, _) => Some((Verb::Cancels, "the run that is under way".into())),
            (Action::Create, _) if change.kind == "Stack" => {
                Some((Verb::Starts, "a cluster".into()))
            }
            (Action::Delete, _) if change.kind == "Stack" => Some((Verb::Cancels, CLUSTER.into())),
            _ => None,
        };
        let mut runs: Vec<_> = changes.iter().filter_map(run).collect();
        // The old tree's batch jobs are taken to have ended, and a real one may not have.
        let suspends = |spec: &Value| {
            spec.at(&["suspend"]) == true || spec.at(&["jobParams", "suspend"]) == true
        };
        let is_suspended =
            suspends(self.new_spec) && !suspends(self.old_spec) && !self.old_spec.is_null();
        if is_suspended && runs.iter().all(|(verb, _)| *verb != Verb::Cancels) {
            runs.push((Verb::Cancels, "any run that is under way".into()));
        }
        runs.into_iter()
    }

    /// What becomes of its schedule, its backfill and a run that is requested for later.
    fn later_runs(&self) -> impl Iterator<Item = (Verb, String)> {
        let ticks = |step: &StepPlan| {
            let ticks = step.schedule.as_ref().filter(|it| it.state == ScheduleState::Active)?;
            Some((format!("`{}` in {}", ticks.cron, ticks.time_zone), ticks.ticks.first().cloned()))
        };
        let schedule = match (ticks(self.old), ticks(self.new)) {
            (old, Some((line, next))) if old.as_ref().is_none_or(|(old, _)| *old != line) => {
                let next = next.map(|time| format!(", first at {time}")).unwrap_or_default();
                Some((Verb::Schedules, format!("a run at each tick of {line}{next}")))
            }
            (Some((line, _)), None) => Some((Verb::Stops, format!("the schedule {line}"))),
            _ => None,
        };
        let is_same =
            |it: &&Backfill| self.old.backfill.as_ref().is_some_and(|old| old.id == it.id);
        let backfill = self.new.backfill.as_ref().and_then(|it| match is_same(&it) {
            true => it
                .removed
                .then(|| (Verb::Stops, format!("backfill {}, if it has not ended", it.id))),
            false => Some((
                Verb::Starts,
                format!(
                    "backfill {}, with {} dates from {} to {}",
                    it.id, it.total, it.first, it.last
                ),
            )),
        });
        let requested = |step: &StepPlan| step.upcoming.as_ref()?.at.clone();
        let request = requested(self.new).filter(|time| requested(self.old).as_ref() != Some(time));
        schedule
            .into_iter()
            .chain(backfill)
            .chain(request.map(|time| (Verb::Schedules, format!("a run at {time}"))))
    }

    /// What new settings change in the run of the next tick. An edit of the claim shows by itself.
    fn next_run(&self) -> Option<(Verb, String)> {
        let [old, new] = [self.old, self.new].map(|it| {
            Some(
                it.schedule
                    .as_ref()?
                    .prospect
                    .change
                    .as_ref()?
                    .manifest
                    .at(&["spec", "forProvider"]),
            )
        });
        let (old, new) = old.zip(new)?;
        let fields = old.entries(&[]).chain(new.entries(&[])).map(|(field, _)| field);
        let fields: BTreeSet<_> =
            fields.filter(|it| old.get(it) != new.get(it)).map(|it| format!("`{it}`")).collect();
        (!fields.is_empty()).then(|| {
            (Verb::Changes, format!("{} of later runs", Vec::from_iter(fields).join(", ")))
        })
    }

    /// A role that the job does not make brings all of its own rights.
    fn role(&self) -> impl Iterator<Item = (Verb, String)> {
        let [old, new] = [self.old, self.new].map(|it| {
            it.borrowed_role.as_ref().map(|role| format!("the rights of {}", role.name()))
        });
        // A claim whose settings cannot be read does not say whose role it has.
        let differ = old != new && !(self.new.blocked && new.is_none());
        let both = [(Verb::Loses, old), (Verb::Gains, new)].into_iter();
        both.filter_map(move |(verb, role)| Some((verb, role.filter(|_| differ)?)))
    }
}
