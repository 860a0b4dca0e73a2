//! A cluster's steps. This is where each is submitted at most once for its name, or with
//! `everyLaunch` for its name and launch.
//!
//! A name is spent once its Stack is seen, and that Stack is never edited. Once it has an ID it is
//! sealed, so that the provider cannot make it again either. A new launch takes over the spent names
//! that are still in the claim.

use std::collections::{BTreeMap, BTreeSet};

use super::launches::{self, Launches};
use super::limits::MAX_SPENT;
use super::programs::ListedStep;
use super::roles::LEDGER_KEY;
use super::spent::{self, SpentStep};
use super::template::{self, CLUSTER_ID, Template, at};
use super::{ClusterClaim, SpecSummary, running};
use crate::api::{
    ClusterStep, DeletionPolicy, EmrClusterSpec, EmrClusterStatus, StepState, StepStatus,
};
use crate::blueprints::Snapshot;
use crate::blueprints::shared::ledger::Ledger;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Creation, ForcedAction, Kind, Node, Observation, Plan};
use crate::step::split_cluster_step_key;
use crate::text::{digest, present};

/// The reverse of [`split_cluster_step_key`].
pub fn key(launch: u32, name: &str) -> String {
    format!("step-{launch}-{name}")
}

/// A step whose Stack exists.
struct Existing<'a> {
    key: &'a str,
    seen: &'a Observation,
    template: Template,
    record: SpentStep,
}

/// All that is known of a claim's steps.
pub struct Steps<'a> {
    /// The steps that the latest launch has spent or taken over. An earlier launch gets no more steps.
    ledger: Ledger<SpentStep>,
    latest: u32,
    existing: Vec<Existing<'a>>,
}

impl<'a> Steps<'a> {
    pub fn observe(
        snapshot: &Snapshot<'a>,
        launches: &Launches<'_>,
        published: &EmrClusterStatus,
        findings: &mut Findings,
    ) -> Self {
        let (observed, latest) = (snapshot.observed, launches.highest());
        let launch = published.launches.last().map_or(0, |launch| launch.launch);
        let spent = published.steps.iter().filter(|step| step.state != StepState::Waiting);
        let spent = spent.map(|step| SpentStep::published(launch, step));
        let mut ledger = Ledger::read(observed, LEDGER_KEY, spent, findings);
        let mut existing = Vec::new();
        for (key, seen) in observed {
            let Some((launch, name)) = split_cluster_step_key(key) else { continue };
            let template = Template::of(seen);
            let record = SpentStep::of(launch, name, seen, &template);
            ledger.enter(record.clone());
            existing.push(Existing { key, seen, template, record });
        }
        carry_over(&mut ledger, latest, snapshot.composite);
        let told = launches.existing.values().filter_map(|it| it.reading).flat_map(|it| &it.steps);
        let told: BTreeMap<_, _> = told.map(|seen| (&seen.id, seen)).collect();
        ledger.revise(|step| {
            if let Some(seen) = step.status.id.as_ref().and_then(|id| told.get(id)) {
                step.note(seen);
            }
            let (home, status) = (step.submitted_on(), &mut step.status);
            match observed.get(&key(home, &status.name)) {
                _ if status.id.is_some() => {}
                Some(seen) if seen.is_rolled_back() => spent::explain_rollback(&mut status.error),
                Some(_) => {}
                None => status.state = StepState::Unknown,
            }
            step.launch >= latest
        });
        Self { ledger, latest, existing }
    }

    /// The IDs of the clusters that EMR has said to have ended, in refusing a step.
    pub fn terminated_clusters(&self) -> impl Iterator<Item = &str> {
        let refused = self.existing.iter().filter(|it| it.record.came_too_late());
        refused.filter_map(|it| at(it.template.step(), "/JobFlowId").as_str())
    }

    fn submitted_on(&self, launch: u32) -> impl Iterator<Item = &SpentStep> {
        self.ledger.entries().filter(move |step| step.submitted_on() == launch)
    }

    /// EMR's IDs for the steps of `launch`.
    pub fn ids(&self, launch: u32) -> Vec<String> {
        self.submitted_on(launch).filter_map(|step| step.status.id.clone()).collect()
    }

    /// Whether the ledger's annotation has all that will ever be known of the steps of `launch`.
    pub fn are_all_recorded(&self, launch: u32) -> bool {
        self.submitted_on(launch).all(|it| it.is_settled() && self.ledger.is_in_annotation(it))
    }

    /// The ledger's entry for a step, if that entry keeps it from being submitted to `launch`.
    fn record(&self, launch: u32, name: &str, every_launch: bool) -> Option<&SpentStep> {
        let spent = self.ledger.get(&(self.latest, name.to_owned()))?;
        Some(spent)
            .filter(|it| it.submitted_on() == launch || !(every_launch || it.came_too_late()))
    }

    /// The `listed` steps, and then those that were removed after the latest launch got them.
    pub fn statuses(&self, listed: &[ListedStep]) -> Vec<StepStatus> {
        let status =
            |step: &ListedStep| match self.record(self.latest, &step.name, step.every_launch) {
                Some(spent) => spent.status.clone(),
                None => StepStatus { name: step.name.clone(), ..StepStatus::default() },
            };
        let spent = self.ledger.entries().filter(|spent| spent.launch == self.latest);
        let removed = spent.map(|spent| &spent.status).filter(|it| !is_in(listed, &it.name));
        listed.iter().map(status).chain(removed.cloned()).collect()
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.existing.iter().map(|it| &it.template)
    }

    /// The indices of the steps in `spec` that are not to be submitted to `launch` again.
    pub fn spent(&self, launch: u32, spec: &EmrClusterSpec) -> Vec<usize> {
        let is_spent = |step: &ClusterStep| {
            let name = present(&step.name).unwrap_or_default();
            self.record(launch, name, step.every_launch).is_some()
        };
        let spent = spec.steps.iter().enumerate().filter(|(_, step)| is_spent(step));
        spent.map(|(index, _)| index).collect()
    }

    /// Wants the first step that is not spent, once those before it are submitted. Returns the
    /// fields of the spent ones that differ.
    pub fn request(
        &self,
        plan: &mut Plan,
        cluster: ClusterClaim<'_>,
        listed: &[ListedStep],
        prerequisites: &[String],
        findings: &mut Findings,
    ) -> Vec<String> {
        let ClusterClaim { claim, launches, .. } = cluster;
        let (launch, current) = (launches.requested.number, launches.current());
        let mut frozen_edits = Vec::new();
        if current.is_none() && !launches.is_new() {
            return frozen_edits;
        }
        // A step goes where its cluster is, whatever the claim says by now.
        let mut target = current
            .filter(|it| it.is_up())
            .and_then(|it| Some((it.seen.output(CLUSTER_ID)?, it.seen.node.stack()?)));
        // Each waits for the one before. The policies count again, since it may name a new file.
        let mut waits_for = [prerequisites, &[launches::key(launch)]].concat();
        let mut spendable =
            MAX_SPENT.saturating_sub(current.map_or(0, |_| self.ledger.entries().len()));
        for ListedStep { name, field, properties, every_launch } in listed {
            let key = key(launch, name);
            if let Some(spent) = self.record(launch, name, *every_launch) {
                if spent
                    .fingerprint
                    .as_ref()
                    .is_some_and(|old| *old != spent::fingerprint(properties))
                {
                    let message =
                        "differs from what was submitted under this name; rename it to run it so";
                    findings.add(Check::STEP_EDITED, field, message);
                    frozen_edits.push(field.clone());
                }
                target = target.filter(|_| spent.status.state >= StepState::Submitted);
                if claim.snapshot.ready(&key).is_some() {
                    waits_for.truncate(prerequisites.len() + 1);
                    waits_for.push(key);
                }
                continue;
            }
            if spendable == 0 {
                let message =
                    format_args!("one launch takes {MAX_SPENT} steps in all; raise `spec.launch`");
                findings.add(Check::CLUSTER_LIMITS, field, message);
                break;
            }
            spendable -= 1;
            let id = target.as_ref().map_or("", |(id, _)| id);
            let text = Template::of_step(properties.clone(), id).to_json(field, findings);
            if let Some(current) = current.filter(|_| target.is_some()) {
                running::check(claim, &current.template, field, findings);
            }
            let node = target.take().map(|(_, home)| {
                let suffix = format!("step{launch}-{}", digest([name.as_str()], 12));
                let node = template::stack(claim, &suffix, &home.region, text);
                // A step's Stack is always deleted with the claim, since that does not cancel the
                // step.
                Node { deletion: DeletionPolicy::Delete, ..node }
            });
            plan.want(&key, Kind::Stack, &waits_for, node);
            waits_for = vec![key];
        }
        frozen_edits
    }

    /// Seals and drops Stacks, and writes the ledger. All of this happens on a held claim too.
    pub fn advance(
        &mut self,
        plan: &mut Plan,
        launches: &Launches<'_>,
        summary: &SpecSummary,
        held: bool,
    ) {
        let is_listed = |step: &SpentStep| held || is_in(&summary.steps, &step.status.name);
        for Existing { key, seen, record, .. } in &self.existing {
            let home = launches.existing.get(&record.launch);
            let is_over = match home {
                Some(home) => {
                    launches.ledger.is_safe(&home.record, held) && home.record.ended.is_some()
                }
                None => launches
                    .ledger
                    .entries()
                    .any(|it| it.launch >= record.launch && launches.ledger.is_safe(it, held)),
            };
            // A Stack that is still being created stays until it has reported its step's ID.
            let is_removed = !is_listed(record)
                && seen.creation != Creation::Pending
                && self.ledger.is_in_annotation(record);
            // The name stays spent after its launch has ended, so the ledger must record it first.
            let remembered = self.ledger.get(&(self.latest, record.status.name.clone()));
            let is_over = is_over && remembered.is_none_or(|it| self.ledger.is_safe(it, held));
            if seen.deleting || is_over || is_removed {
                plan.force(key, ForcedAction::OmitNow);
            } else if seen.creation == Creation::Done {
                plan.force(key, ForcedAction::SetSealed(true));
            }
            // A cluster serves however its steps go, so none decides the composite's readiness.
            plan.force(key, ForcedAction::SetReady(true));
        }
        self.ledger.revise(|step| {
            if !is_listed(step) {
                step.status.error = None;
            }
            true
        });
        self.ledger.write(plan, |_| true);
    }
}

/// Copies the step names that earlier launches have spent to the `latest` one, except those that
/// the claim no longer lists. The names are read apart from the rest of the spec. If they cannot be
/// read, all are copied.
fn carry_over(ledger: &mut Ledger<SpentStep>, latest: u32, composite: &Composite<'_>) {
    let mut earlier: Vec<_> = ledger.entries().filter(|it| it.launch < latest).cloned().collect();
    if earlier.is_empty() {
        return;
    }
    if let Some(Ok(listed)) = composite.spec.map(|it| it.decode::<Vec<ClusterStep>>(&["steps"])) {
        let names: BTreeSet<_> = listed.iter().filter_map(|step| present(&step.name)).collect();
        earlier.retain(|step| names.contains(step.status.name.as_str()));
    }
    earlier.into_iter().for_each(|step| ledger.enter(step.carried_to(latest)));
}

fn is_in(listed: &[ListedStep], name: &str) -> bool {
    listed.iter().any(|step| step.name == name)
}
