//! The work of one call, once its input has been read: from a blueprint's plan to the response.

use jiff::Timestamp;
use serde_json::{Map, Value};

use super::deleting::{self, Deletions};
use super::gate::{Desired, Gate};
use super::input::PipelineStep;
use super::response::{Response, Ttl};
use super::{observed, report};
use crate::api::{DeletionPolicy, ExplainedResource, Explanation, Finding};
use crate::blueprints::{Blueprint, Outcome, Snapshot};
use crate::checks::Findings;
use crate::guardrails::Revocation;
use crate::plan::{Composite, Kind, Names, Observation, Observations, Plan};
use crate::providers;
use crate::wire::proto::State;
use crate::wire::{self, Reader, Struct};

pub struct Call<'a> {
    pub step: &'a PipelineStep,
    pub composite: &'a Composite<'a>,
    pub observed: &'a State,
    pub reader: &'a Reader,
    pub now: Timestamp,
    /// Whether Crossplane reconciles the composite whenever something that it required changes.
    pub is_watched: bool,
    /// Whether the provider of a new job run was looked for, and is not installed.
    pub lacks_job_provider: bool,
    /// The composites of all SparkRoles, if they were asked for and have come.
    pub spark_roles: Option<&'a [Struct<'a>]>,
}

impl Call<'_> {
    /// Runs a step that has `compose`.
    pub fn compose(
        &self,
        blueprint: &dyn Blueprint,
        looked_up: Option<Vec<Observation>>,
        deletions: &Deletions<'_>,
        response: &mut Response<'_>,
        mut findings: Findings,
    ) -> Explanation {
        let Self { step, composite, reader, .. } = *self;
        let earlier = response.resources();
        let (observed, foreign_resources) =
            observed::read(blueprint, self.observed, deletions, earlier, reader, &mut findings);
        let selection = step.selection(&observed);
        let snapshot = Snapshot {
            composite,
            observed: &observed,
            foreign_resources,
            looked_up,
            spark_roles: self.spark_roles,
            now: self.now,
            names: Names::of(composite).continuing(&observed),
            settings: step.settings(),
            finished_runs: step.finished_runs(),
            job_capabilities: providers::capabilities(selection.api_for_new(Kind::JobRun)),
            lacks_job_provider: self.lacks_job_provider,
        };
        let mut outcome = blueprint.plan(&snapshot, &mut findings);
        providers::complete(&mut outcome.plan, selection, &observed);
        let Outcome { plan, mut status, grants, borrowed_role, .. } = outcome;
        let resources = explain(&plan);

        let (held, pending, settings) = (findings.is_held(), step.is_pending(), step.settings());
        // If nothing exists yet, most held claims get a fatal result, so that `crossplane render`
        // fails.
        let has_nothing_to_keep = settings.is_some() && self.observed.resources.is_empty();
        let is_fatal = findings.is_fatal()
            || (held && has_nothing_to_keep && !blueprint.always_writes_status());
        let findings = findings.into_sorted();
        response.condition(report::valid(&findings, pending));
        if is_fatal && !pending {
            response.fail(&findings);
            return Explanation { resources, grants, borrowed_role, findings, revoked: Vec::new() };
        }

        let orphans = snapshot.deletion(held) == Some(DeletionPolicy::Orphan);
        let revocation = Revocation::of(&snapshot, blueprint);
        let gate = Gate { observed: &observed, settings, held, orphans, deletions, revocation };
        let desired = gate.pass(plan);
        let awaited = [outcome.awaited.as_slice(), &desired.awaited, &desired.queued].concat();
        response.set_ttl(self.ttl(&desired, &observed, held || !awaited.is_empty()));
        outcome.wake_at.inspect(|time| response.wake_within(time.duration_since(self.now)));
        let revoked = Vec::from_iter(desired.revoked);

        let deleting = observed.iter().filter(|(key, _)| desired.deleting.contains(*key));
        let deleting = deleting.map(|(key, seen)| deleting::entry(key, seen));
        // While requirements are unanswered, `status.deleting` stays as it was published.
        let deleting = if pending { deletions.published.clone() } else { deleting.collect() };
        status.insert("deleting".into(), serde_json::to_value(deleting).unwrap_or_default());

        response.condition(report::provisioned(&awaited, held));
        outcome.conditions.into_iter().for_each(|condition| response.condition(condition));
        let published: Vec<Finding> =
            composite.object.get(&["status", "findings"]).unwrap_or_default();
        let new = findings.iter().filter(|finding| !published.contains(finding));
        let events = new.map(report::event).chain(outcome.events);
        events.chain(report::revocation(&revoked)).for_each(|event| response.event(event));
        response.status(self.status(status, if pending { &published } else { &findings }));
        let may_be_ready = !outcome.unfinished && !held && desired.is_complete;
        response.emit(desired.emitted, selection, may_be_ready);
        for (name, value) in outcome.connection_details {
            response.connection_detail(name, value);
        }
        Explanation { resources, grants, borrowed_role, revoked, findings }
    }

    fn ttl(&self, desired: &Desired, observed: &Observations, is_waiting: bool) -> Ttl {
        let mut deleting = desired.deleting.iter().filter_map(|key| observed.get(key));
        // A resource that the API server refuses to create causes no event, so it is not yet watched.
        let all_exist = desired.emitted.keys().all(|key| observed.contains_key(key));
        if deleting.any(|seen| seen.blocker().is_none()) {
            Ttl::Deleting
        } else if self.is_watched && all_exist && !is_waiting {
            Ttl::Settled
        } else {
            Ttl::Usual
        }
    }

    /// A blueprint's status, with the published value in each field that it left null. Crossplane
    /// would remove a field that is not sent again.
    fn status(&self, mut status: Map<String, Value>, findings: &[Finding]) -> Map<String, Value> {
        for (name, value) in status.iter_mut().filter(|(_, value)| value.is_null()) {
            *value = self.composite.object.get(&["status", name]).unwrap_or_default();
        }
        status.insert("findings".into(), serde_json::to_value(findings).unwrap_or_default());
        wire::omit_empty(&mut status);
        status
    }

    /// Runs a step without `compose`. It writes no status, since it may stand in any Composition,
    /// whose XRD has no fields for us.
    pub fn govern_only(&self, response: &mut Response<'_>, findings: Findings) -> Explanation {
        if self.is_watched && !findings.is_held() {
            response.set_ttl(Ttl::Settled);
        }
        let is_fatal = findings.is_fatal();
        let findings = findings.into_sorted();
        let condition = report::governed(&findings, self.step.is_pending());
        let published = || self.composite.condition(condition.name).and_then(|it| it.message);
        if is_fatal {
            response.fail(&findings);
        } else if !findings.is_empty() && published() != Some(&condition.message) {
            response.event(report::warning(&condition));
        }
        response.condition(condition);
        Explanation { findings, ..Explanation::default() }
    }
}

fn explain(plan: &Plan) -> Vec<ExplainedResource> {
    let resources = plan.wanted.iter().map(|(key, want)| ExplainedResource {
        key: key.clone(),
        kind: want.kind.name().into(),
        waits_for: want.waits_for.clone(),
    });
    resources.collect()
}
