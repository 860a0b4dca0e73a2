//! Reconciling a claim until nothing is left to do, and noting each change on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::{Action, Change, Plan, Wave, backfill, chain, obstacles, stack};
use crate::crossplane::{Error, Outcome, Reconciled, Write};
use crate::function::Function;
use crate::object::Object;
use crate::platform::ResolvedClaim;
use crate::provider::{Aws, JobState, job_id, stack_id};
use crate::step::{Step, name_in};
use crate::world::MAX_ROUNDS;
use crate::world::World;

/// How a run gets through the waves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// It takes the waves of a long chain together.
    SkipsAhead,
    /// It reconciles for each.
    EachWave,
    /// It also keeps the world in which each was due.
    KeepsEachWave,
}

/// The worlds that a run keeps on its way.
#[derive(Default)]
pub(super) struct Seen {
    /// As the first job ends, if anything was observed.
    pub(super) running: Option<World>,
    /// Before each wave, under [`Pace::KeepsEachWave`].
    pub(super) starts: Vec<World>,
}

impl Plan {
    pub(super) fn run(
        &mut self,
        resolved: &ResolvedClaim,
        world: &mut World,
        pace: Pace,
        function: &mut Function,
    ) -> Result<Seen, Error> {
        let mut seen = Seen::default();
        let mut after_job_ends = false;
        let mut last_inputs = BTreeMap::new();
        let is_submitted = |object: &Value| job_id(object).or(stack_id(object)).is_some();
        let runs = world.resources().filter(|it| it.kind() == "JobRun" || stack::is_step(it));
        let unsubmitted = runs.filter(|it| !is_submitted(it));
        let mut unsubmitted: BTreeSet<_> = unsubmitted.map(|it| it.name().to_owned()).collect();
        world.aws.refusals.extend(obstacles::refusals(resolved));
        // Each step may wait for the whole of the one before it.
        for _ in 0..MAX_ROUNDS * self.steps.len().max(1) {
            let start = (pace == Pace::KeepsEachWave).then(|| world.clone());
            let reconciled = world.reconcile(function)?;
            resolved.gather_findings(&reconciled.outcome, &mut self.findings);
            self.blocked |= resolved.is_blocked_by(&reconciled.outcome);
            let is_stopped = resolved.is_refused() || reconciled.outcome.fatal.is_some();
            self.record_steps(resolved, &reconciled.outcome, is_stopped);
            if is_stopped {
                if resolved.is_refused() {
                    // The model has applied a claim that would never reach the cluster.
                    *world = resolved.world();
                }
                return Ok(seen);
            }
            let mut changes = self.record(&reconciled, &world.aws);
            let mut is_quiet = reconciled.is_quiet();
            for key in world.nested_keys() {
                // Skip a nested composite whose objects have not changed, as its response would be
                // the same. Such calls would be most of those for a cluster's export.
                let inputs = world.objects_under(&key);
                if last_inputs.insert(key.clone(), inputs.clone()).as_ref() == Some(&inputs) {
                    continue;
                }
                let nested = world.reconcile_nested(&key, function)?;
                if nested.is_none() {
                    changes.extend(collected(&key, inputs, &world.aws));
                }
                is_quiet &= nested.as_ref().is_some_and(Reconciled::is_quiet);
                changes
                    .extend(nested.iter().flat_map(|it| self.record_nested(&key, it, &world.aws)));
            }
            changes.sort_by(|a, b| a.key.cmp(&b.key));
            let wave_count = self.waves.len();
            if !changes.is_empty() {
                self.waves.push(Wave { after_job_ends, changes });
                after_job_ends = false;
            }
            while world.aws.advance_jobs() {}
            is_quiet &= !world.settle_providers()?;
            let started =
                world.resources().filter(|it| is_submitted(it) && unsubmitted.remove(it.name()));
            let changes: Vec<_> = started.map(Change::submission).collect();
            if !changes.is_empty() {
                self.waves.push(Wave { after_job_ends: false, changes });
            }
            if let Some(start) = start {
                seen.starts.resize(self.waves.len(), start);
            }
            if pace == Pace::SkipsAhead
                && let Some([latest]) = self.waves.get(wave_count..)
            {
                let (outcome, latest) = (&reconciled.outcome, &latest.changes);
                let waves = chain::skip_ahead(world, outcome, latest, &self.withheld, function)?;
                let wave = |changes| Wave { after_job_ends: false, changes };
                self.waves.extend(waves.into_iter().map(wave));
            }
            if !is_quiet || !std::mem::take(&mut world.aws.refusals).is_empty() {
                continue;
            }
            // Each further date of a backfill would only repeat this one.
            let stays = |step: Step<'_>| {
                step.is_stream()
                    || step.status().text(&["job", "restart", "policy"]) == "Always"
                    || backfill::is_submitted(step.status(), self.changes())
            };
            after_job_ends = world.end_jobs(JobState::Completed, |step| !stays(step));
            if after_job_ends && !resolved.observed.is_empty() {
                seen.running.get_or_insert_with(|| world.clone());
            }
            if !after_job_ends && !world.aws.advance_jobs() {
                self.status = world.composite().at(&["status"]).clone();
                return Ok(seen);
            }
            world.provide_all();
        }
        Err(Error::NeverSettles)
    }

    /// Notes which steps are held, what each asks for, and whose role it runs as.
    fn record_steps(&mut self, resolved: &ResolvedClaim, outcome: &Outcome, is_stopped: bool) {
        let inputs: Vec<_> = resolved.composition().steps().map(|step| step.input).collect();
        for step in self.parts_mut() {
            let is_own =
                |index: usize| inputs.get(index).and_then(|it| name_in(it)) == step.name.as_deref();
            let own = outcome.explanations.iter().filter(|(index, _)| is_own(*index));
            let own: Vec<_> = own.map(|(_, explanation)| explanation).collect();
            let is_held = own.iter().any(|explanation| explanation.is_held());
            step.blocked |= is_held || is_stopped;
            // A step that is held from the start is not stopped, and gets nothing all the same.
            let is_empty = is_held && !outcome.resources.keys().any(|key| step.has_key(key));
            if !(is_stopped || is_empty) || resolved.observed.keys().any(|key| step.has_key(key)) {
                step.asked = own.iter().flat_map(|it| it.grants.iter().cloned()).collect();
                step.borrowed_role =
                    own.iter().find_map(|it| it.borrowed_role.clone()).map(Into::into);
            }
        }
    }

    fn record(&mut self, reconciled: &Reconciled, aws: &Aws) -> Vec<Change> {
        let outcome = &reconciled.outcome;
        let explanations = || outcome.explanations.iter().map(|(_, explanation)| explanation);
        let nodes = || explanations().flat_map(|explanation| &explanation.resources);
        self.withheld =
            nodes().filter(|it| !outcome.resources.contains_key(&it.key)).cloned().collect();
        self.record_revocations(outcome);
        changes_in(reconciled, aws)
    }

    fn record_revocations(&mut self, outcome: &Outcome) {
        self.revoked.extend(outcome.explanations.iter().flat_map(|(_, it)| it.revoked.clone()));
        self.revoked.sort();
        self.revoked.dedup();
    }

    fn record_nested(&mut self, key: &str, reconciled: &Reconciled, aws: &Aws) -> Vec<Change> {
        ResolvedClaim::gather_nested_findings(key, &reconciled.outcome, &mut self.findings);
        self.blocked |= reconciled.outcome.is_held();
        self.record_revocations(&reconciled.outcome);
        let mut changes = changes_in(reconciled, aws);
        for change in &mut changes {
            for own in change.waits_for.iter_mut().chain([&mut change.key]) {
                *own = format!("{key}/{own}");
            }
        }
        changes
    }
}

/// What goes with a nested composite that is deleted.
fn collected(key: &str, objects: Vec<Arc<Value>>, aws: &Aws) -> Vec<Change> {
    let managed = objects.into_iter().filter(|it| !it.at(&["spec", "forProvider"]).is_null());
    let writes = managed.map(|it| Write {
        key: format!("{key}/{}", it.key()),
        before: Some(it),
        after: None,
    });
    writes.filter_map(|write| Change::of(&write, None, None, aws)).collect()
}

pub(super) fn changes_in(
    Reconciled { observed, outcome, writes, .. }: &Reconciled,
    aws: &Aws,
) -> Vec<Change> {
    let nodes = outcome.explanations.iter().flat_map(|(_, explanation)| &explanation.resources);
    let nodes: BTreeMap<_, _> = nodes.rev().map(|node| (&node.key, node)).collect();
    let has_cluster =
        |key: &str| observed.get(key).is_some_and(|it| stack::cluster_id(it).is_some());
    let changes = writes.iter().filter_map(|write| {
        let node = nodes.get(&write.key).copied();
        let mut change = Change::of(write, node, outcome.resources.get(&write.key), aws)?;
        if change.action == Action::Delete && has_cluster(&write.key) {
            change
                .waits_for
                .extend(outcome.resources.keys().filter(|key| has_cluster(key)).cloned());
        }
        Some(change)
    });
    changes.collect()
}
