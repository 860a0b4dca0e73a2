//! The work of one call, once its input has been read: showing a blueprint its part of the request.

use jiff::Timestamp;

use super::answer::Answer;
use super::composed::Composed;
use super::deleting::Deletions;
use super::input::PipelineStep;
use super::lookups::{Found, Lookups};
use super::namespace::GivenNamespace;
use super::observed::{self, Sorted};
use super::ownership::Keys;
use super::response::Response;
use super::ttl::Watched;
use super::{optional, report, shared_bucket, status, view, wait_for};
use crate::api::Explanation;
use crate::blueprints::{Blueprint, EarlierSteps, Outcome, Snapshot};
use crate::checks::Findings;
use crate::plan::{Composite, Kind, Names, provider_configs};
use crate::providers;

pub struct Call<'a> {
    pub step: &'a PipelineStep,
    pub composite: &'a Composite<'a>,
    pub namespace: Option<GivenNamespace>,
    pub existing: Composed<'a>,
    pub earlier_steps: &'a EarlierSteps<'a>,
    pub now: Timestamp,
    pub watched: Watched,
    pub found: &'a Found<'a>,
    pub lookups: Lookups<'a>,
}

impl Call<'_> {
    /// Runs a step that has `compose`.
    pub fn compose(
        &self,
        keys: &Keys<'_>,
        deletions: &Deletions<'_>,
        response: &mut Response<'_>,
        mut findings: Findings,
    ) -> Explanation {
        let Self { step, composite, existing, .. } = *self;
        if let Some(name) = composite.step() {
            status::refuse_if_shared(composite, name, response.earlier_status(name), &mut findings);
        }
        let earlier = response.resources();
        let unready = wait_for::unready(&step.options.wait_for, existing, earlier);
        let mut sorted = Sorted::read(keys, composite, existing, earlier, &mut findings);
        sorted.add_dropped(keys, composite, deletions);
        let selection = step.selection(composite, &sorted.ours);
        // What exists stays in its account, so it keeps its target whatever the claim now names.
        let settings = step.settings();
        let kept = settings.and_then(|it| it.under(provider_configs(&sorted.ours).next()?));
        let snapshot = Snapshot {
            composite,
            observed: &sorted.ours,
            foreign_resources: &sorted.foreign,
            looked_up: self.found.resources.as_deref(),
            spark_roles: self.found.spark_roles.as_deref(),
            surroundings: &self.lookups,
            earlier_steps: self.earlier_steps,
            after: &step.options.after,
            is_waiting: !unready.is_empty(),
            now: self.now,
            names: self.names(&sorted),
            settings: kept.as_ref().or(settings),
            finished_runs: step.finished_runs(),
            job_capabilities: providers::capabilities(selection.api_for_new(Kind::JobRun)),
            lacks_job_provider: self.found.lacks_job_provider,
            max_tags: providers::max_tags(selection.api_for_new(Kind::Role)),
        };
        let mut outcome = self.plan(keys.blueprint, &snapshot, &mut findings);
        sorted.refuse_taken_keys(&outcome.plan, &mut findings);
        if composite.step.is_some() {
            shared_bucket::refuse(&outcome.plan, &snapshot, existing, earlier, &mut findings);
        }
        if !self.lookups.requirements.is_pending() {
            response.hand_over(&outcome.handover);
        }
        if step.options.is_optional && optional::is_idle(&snapshot, &findings) {
            let withdrawn = optional::withdrawn_conditions(composite, &outcome);
            withdrawn.into_iter().for_each(|condition| response.condition(condition));
            response.set_ttl(self.watched.ttl_at_rest());
            return Explanation::default();
        }
        outcome.awaited.splice(..0, unready);
        let (watched, blueprint) = (&self.watched, keys.blueprint);
        let answer = Answer { step, existing, watched, blueprint, snapshot: &snapshot, deletions };
        answer.write(outcome, findings, response)
    }

    fn names(&self, Sorted { ours, foreign, .. }: &Sorted<'_>) -> Names {
        let (composite, names) = (self.composite, Names::of(self.composite));
        if composite.step.is_none() || ours.values().any(|seen| !seen.is_direct()) {
            return names.continuing(ours);
        }
        let managed = foreign.iter().filter(|it| {
            providers::is_managed(it.object.get(&["apiVersion"]).unwrap_or_default(), composite)
        });
        names.continuing_others(composite, managed.map(|it| (it.key, it.name)))
    }

    /// All that the blueprint makes of `snapshot`, with each path in its real place.
    fn plan(
        &self,
        blueprint: &dyn Blueprint,
        snapshot: &Snapshot<'_>,
        findings: &mut Findings,
    ) -> Outcome {
        let observed = snapshot.observed;
        let mut outcome = view::widened(self.composite, &self.step.options, findings, |findings| {
            observed::report_providers(observed, findings);
            let outcome = blueprint.plan(snapshot, findings);
            status::warn_if_erased(self.composite, &outcome, findings);
            outcome
        });
        providers::complete(
            &mut outcome.plan,
            self.step.selection(self.composite, observed),
            observed,
        );
        self.namespace.iter().for_each(|it| it.keep(&mut outcome, observed, findings.is_held()));
        if self.step.options.needs_success {
            let succeeded = outcome.conditions.iter().find(|it| it.name == "Succeeded");
            outcome.unfinished |= succeeded.is_none_or(|it| it.status != Some(true));
        }
        outcome
    }

    /// Runs a step without `compose`. It writes no status, since it may stand in any Composition,
    /// whose XRD has no fields for us.
    pub fn govern_only(&self, response: &mut Response<'_>, findings: Findings) -> Explanation {
        if !findings.is_held() {
            response.set_ttl(self.watched.ttl_at_rest());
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
