//! From a blueprint's plan, through the gate, to all that the response says.

use super::composed::Composed;
use super::deleting::{self, Deletions};
use super::gate::Gate;
use super::input::PipelineStep;
use super::response::Response;
use super::ttl::Watched;
use super::{report, status};
use crate::api::{DeletionPolicy, ExplainedResource, Explanation, Finding};
use crate::blueprints::{Blueprint, Outcome, Snapshot};
use crate::checks::Findings;
use crate::guardrails::Revocation;
use crate::plan::Plan;
use crate::step::whole_key;

/// What a composing step answers by.
pub struct Answer<'a> {
    pub step: &'a PipelineStep,
    pub existing: Composed<'a>,
    pub watched: &'a Watched,
    pub blueprint: &'a dyn Blueprint,
    pub snapshot: &'a Snapshot<'a>,
    pub deletions: &'a Deletions<'a>,
}

impl Answer<'_> {
    pub fn write(
        &self,
        outcome: Outcome,
        findings: Findings,
        response: &mut Response<'_>,
    ) -> Explanation {
        let Self { step, existing, watched, blueprint, snapshot, deletions } = *self;
        let Snapshot { composite, observed, now, .. } = *snapshot;
        let Outcome { plan, mut status, grants, borrowed_role, .. } = outcome;
        let resources = explain(&plan, composite.step());

        let (held, pending, settings) = (findings.is_held(), step.is_pending(), step.settings());
        // If nothing exists yet, most held claims get a fatal result, so that `crossplane render`
        // fails. A named step's would stop the other steps too.
        let has_nothing_to_keep = settings.is_some() && existing.resources.is_empty();
        let goes_on = blueprint.always_writes_status() || composite.step.is_some();
        let is_fatal = findings.is_fatal() || (held && has_nothing_to_keep && !goes_on);
        let findings = findings.into_sorted();
        response.condition(report::valid(&findings, pending));
        if is_fatal && !pending {
            response.fail(&findings);
            return Explanation { resources, grants, borrowed_role, findings, revoked: Vec::new() };
        }

        let was_awaited = composite.condition("Provisioned").and_then(|it| it.message);
        let awaits_iam =
            plan.wanted.iter().any(|(key, it)| it.kind.is_iam() && snapshot.ready(key).is_none());
        let gate = Gate {
            observed,
            settings,
            account: snapshot.account(),
            held,
            is_waiting: snapshot.is_waiting,
            is_iam_on_time: awaits_iam && snapshot.is_iam_on_time(),
            was_awaited: was_awaited.unwrap_or_default(),
            orphans: snapshot.deletion(held) == Some(DeletionPolicy::Orphan),
            composes_directly: composite.composes_directly(),
            deletions,
            revocation: Revocation::of(snapshot, blueprint),
        };
        let desired = gate.pass(plan);
        let awaited = [outcome.awaited.as_slice(), &desired.awaited, &desired.queued].concat();
        response.set_ttl(watched.ttl(snapshot, &desired, held || !awaited.is_empty()));
        outcome.wake_at.inspect(|time| response.wake_within(time.duration_since(now)));
        let revoked = Vec::from_iter(desired.revoked);

        let deleting = observed.iter().filter(|(key, _)| desired.deleting.contains(*key));
        let deleting =
            deleting.map(|(key, seen)| deleting::entry(whole_key(composite.step(), key), seen));
        // While requirements are unanswered, `status.deleting` stays as it was published.
        let deleting = if pending { deletions.published.clone() } else { deleting.collect() };
        status.insert("deleting".into(), serde_json::to_value(deleting).unwrap_or_default());

        response.condition(report::provisioned(&awaited, held));
        outcome.conditions.into_iter().for_each(|condition| response.condition(condition));
        let published: Vec<Finding> = composite.status.get(&["findings"]).unwrap_or_default();
        let new = findings.iter().filter(|finding| !published.contains(finding));
        let events = new.map(report::event).chain(outcome.events);
        events.chain(report::revocation(&revoked)).for_each(|event| response.event(event));
        let shown = if pending { &published } else { &findings };
        response.status(status::complete(composite, status, shown));
        let may_be_ready =
            !outcome.unfinished && !held && !snapshot.is_waiting && desired.is_complete;
        response.emit(desired.emitted, step.selection(composite, observed), may_be_ready);
        for (name, value) in outcome.connection_details {
            response.connection_detail(name, value);
        }
        Explanation { resources, grants, borrowed_role, revoked, findings }
    }
}

fn explain(plan: &Plan, step: Option<&str>) -> Vec<ExplainedResource> {
    let resources = plan.wanted.iter().map(|(key, want)| ExplainedResource {
        key: whole_key(step, key),
        kind: want.kind.name().into(),
        waits_for: want.waits_for.iter().map(|key| whole_key(step, key)).collect(),
    });
    resources.collect()
}
