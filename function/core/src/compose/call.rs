//! The work of one call, once its input has been read: from a blueprint's plan to the response.

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::deleting::{self, Deletions};
use super::gate::{Desired, Gate};
use super::input::PipelineStep;
use super::namespace::GivenNamespace;
use super::observed::{self, Sorted};
use super::ownership::Keys;
use super::response::{Response, Ttl};
use super::{report, view, wait_for};
use crate::api::{DeletionPolicy, ExplainedResource, Explanation, Finding};
use crate::blueprints::{Blueprint, EarlierSteps, Outcome, Snapshot};
use crate::checks::{Check, Findings};
use crate::guardrails::Revocation;
use crate::plan::{Composite, Kind, Names, Observation, Observations, Plan, PublishedCondition};
use crate::providers;
use crate::step::whole_key;
use crate::wire::proto::State;
use crate::wire::{self, Reader, Struct};

pub struct Call<'a> {
    pub step: &'a PipelineStep,
    pub composite: &'a Composite<'a>,
    pub namespace: Option<GivenNamespace>,
    pub observed: &'a State,
    pub earlier_steps: EarlierSteps<'a>,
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
        keys: Keys<'_>,
        looked_up: Option<Vec<Observation>>,
        deletions: &Deletions<'_>,
        response: &mut Response<'_>,
        mut findings: Findings,
    ) -> Explanation {
        let Self { step, composite, reader, .. } = *self;
        self.refuse_shared_status(response, &mut findings);
        let earlier = response.resources();
        let unready = wait_for::unready(&step.options.wait_for, self.observed, earlier, reader);
        let mut sorted =
            Sorted::read(keys, composite, (self.observed, reader), earlier, &mut findings);
        sorted.add_dropped(keys, deletions);
        let selection = step.selection(&sorted.ours);
        let snapshot = Snapshot {
            composite,
            observed: &sorted.ours,
            foreign_resources: &sorted.foreign,
            looked_up,
            spark_roles: self.spark_roles,
            earlier_steps: self.earlier_steps,
            after: &step.options.after,
            is_waiting: !unready.is_empty(),
            now: self.now,
            names: self.names(&sorted),
            settings: step.settings(),
            finished_runs: step.finished_runs(),
            job_capabilities: providers::capabilities(selection.api_for_new(Kind::JobRun)),
            lacks_job_provider: self.lacks_job_provider,
        };
        let mut outcome = self.plan(keys.blueprint, &snapshot, &mut findings);
        sorted.refuse_taken_keys(&outcome.plan, &mut findings);
        if !step.is_pending() {
            response.hand_over(&outcome.handover);
        }
        if self.is_idle(&snapshot, &findings) {
            return self.stay_idle(&outcome, response);
        }
        outcome.awaited.splice(..0, unready);
        self.answer(keys.blueprint, &snapshot, outcome, deletions, response, findings)
    }

    /// Stops the pipeline if an earlier step writes a named step's status, and does not just copy it.
    fn refuse_shared_status(&self, response: &mut Response<'_>, findings: &mut Findings) {
        let Some(name) = self.composite.step() else { return };
        let published = || self.composite.object.get(&["status", name]);
        if response.earlier_status(name).is_some_and(|earlier| Some(earlier) != published()) {
            view::refuse_status_field(name, findings);
        }
    }

    fn names(&self, Sorted { ours, foreign, .. }: &Sorted<'_>) -> Names {
        let names = Names::of(self.composite);
        match ours.is_empty() && self.composite.step.is_some() {
            true => names.following(self.composite, foreign.iter().map(|it| (it.key, it.name))),
            false => names.continuing(ours),
        }
    }

    /// All that the blueprint makes of `snapshot`, with each path in its real place.
    fn plan(
        &self,
        blueprint: &dyn Blueprint,
        snapshot: &Snapshot<'_>,
        findings: &mut Findings,
    ) -> Outcome {
        let (observed, count) = (snapshot.observed, findings.count());
        observed::report_providers(observed, findings);
        let mut outcome = blueprint.plan(snapshot, findings);
        providers::complete(&mut outcome.plan, self.step.selection(observed), observed);
        self.report_if_status_is_erased(&outcome, findings);
        view::widen(self.composite, &self.step.options, &mut outcome, (findings, count));
        self.namespace.iter().for_each(|it| it.keep(&mut outcome, observed, findings.is_held()));
        if self.step.options.needs_success {
            let succeeded = outcome.conditions.iter().find(|it| it.name == "Succeeded");
            outcome.unfinished |= succeeded.is_none_or(|it| it.status != Some(true));
        }
        outcome
    }

    /// A reconcile that goes through writes both the step's conditions and its status. Only a blueprint
    /// with a ledger has a `phase`, and it always has one.
    fn report_if_status_is_erased(&self, outcome: &Outcome, findings: &mut Findings) {
        let Composite { object, status, .. } = self.composite;
        let provisioned = || self.composite.condition("Provisioned");
        if outcome.status.contains_key("phase")
            && status.get::<&str>(&["phase"]).is_none()
            && provisioned().is_some_and(|it| it.reason != Some(report::NO_SPEC))
            && PublishedCondition::of(*object, "Synced").is_some_and(|it| it.is_true())
        {
            let message = "was written and is gone, so no tick starts and no run is on record; if a \
                           later step of the pipeline replaces the status, have it add to it instead";
            findings.preflight(Check::LEDGER_LOST, "status", message);
        }
    }

    /// Whether the step is optional, and has neither a spec nor anything to keep.
    fn is_idle(&self, snapshot: &Snapshot<'_>, findings: &Findings) -> bool {
        let has_record = |list| self.composite.status.get::<IgnoredAny>(&[list]).is_some();
        self.step.options.is_optional
            && findings.has(Check::MISSING_SPEC)
            && !findings.is_fatal()
            && snapshot.observed.is_empty()
            && !["runs", "launches", "deleting"].into_iter().any(has_record)
    }

    /// Crossplane never removes a condition, so those that the step once had must stop saying what they did.
    fn stay_idle(&self, outcome: &Outcome, response: &mut Response<'_>) -> Explanation {
        let names = outcome.conditions.iter().map(|it| it.name).chain(["Valid", "Provisioned"]);
        let published = names.filter(|name| self.composite.condition(name).is_some());
        published.for_each(|name| response.condition(report::no_spec(name)));
        if self.is_watched {
            response.set_ttl(Ttl::Settled);
        }
        Explanation::default()
    }

    /// Takes the plan through the gate, and writes all that follows into the response.
    fn answer(
        &self,
        blueprint: &dyn Blueprint,
        snapshot: &Snapshot<'_>,
        outcome: Outcome,
        deletions: &Deletions<'_>,
        response: &mut Response<'_>,
        findings: Findings,
    ) -> Explanation {
        let (Self { step, composite, .. }, observed) = (self, snapshot.observed);
        let Outcome { plan, mut status, grants, borrowed_role, .. } = outcome;
        let resources = explain(&plan, composite.step());

        let (held, pending, settings) = (findings.is_held(), step.is_pending(), step.settings());
        // If nothing exists yet, most held claims get a fatal result, so that `crossplane render`
        // fails. A named step's would stop the other steps too.
        let has_nothing_to_keep = settings.is_some() && self.observed.resources.is_empty();
        let goes_on = blueprint.always_writes_status() || composite.step.is_some();
        let is_fatal = findings.is_fatal() || (held && has_nothing_to_keep && !goes_on);
        let findings = findings.into_sorted();
        response.condition(report::valid(&findings, pending));
        if is_fatal && !pending {
            response.fail(&findings);
            return Explanation { resources, grants, borrowed_role, findings, revoked: Vec::new() };
        }

        let was_awaited = composite.condition("Provisioned").and_then(|it| it.message);
        let gate = Gate {
            observed,
            settings,
            held,
            is_waiting: snapshot.is_waiting,
            was_awaited: was_awaited.unwrap_or_default(),
            orphans: snapshot.deletion(held) == Some(DeletionPolicy::Orphan),
            deletions,
            revocation: Revocation::of(snapshot, blueprint),
        };
        let desired = gate.pass(plan);
        let awaited = [outcome.awaited.as_slice(), &desired.awaited, &desired.queued].concat();
        response.set_ttl(self.ttl(&desired, observed, held || !awaited.is_empty()));
        outcome.wake_at.inspect(|time| response.wake_within(time.duration_since(self.now)));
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
        response.status(self.status(status, if pending { &published } else { &findings }));
        let may_be_ready =
            !outcome.unfinished && !held && !snapshot.is_waiting && desired.is_complete;
        response.emit(desired.emitted, step.selection(observed), may_be_ready);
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
            *value = self.composite.status.get(&[name]).unwrap_or_default();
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

fn explain(plan: &Plan, step: Option<&str>) -> Vec<ExplainedResource> {
    let resources = plan.wanted.iter().map(|(key, want)| ExplainedResource {
        key: whole_key(step, key),
        kind: want.kind.name().into(),
        waits_for: want.waits_for.iter().map(|key| whole_key(step, key)).collect(),
    });
    resources.collect()
}
