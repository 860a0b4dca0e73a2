//! One call, from request to response.

mod deleting;
mod gate;
mod observed;
mod report;
mod requirements;
mod response;
mod step;

use serde_json::{Map, Value};

use crate::api::{DeletionPolicy, EXPLAIN, ExplainedResource, Explanation, Finding};
use crate::blueprints::{self, Blueprint, Outcome, Scene};
use crate::checks::{Check, Findings};
use crate::guardrails::{self, Review};
use crate::plan::{Composite, Names, Observation};
use crate::providers::Families;
use crate::wire::proto::{RunFunctionRequest, RunFunctionResponse, State};
use crate::wire::{self, Mismatch};
use deleting::Deletions;
use gate::Gate;
use requirements::Requirements;
use response::{Response, Ttl};
use step::{Fetch, Step};

/// Answers a request. The error is for damaged protobuf alone: a mistake gets a response.
pub fn respond(mut request: RunFunctionRequest) -> Result<RunFunctionResponse, wire::Error> {
    let mut response = Response::to(&mut request);
    let mut findings = Findings::default();
    let observed = request.observed.take().unwrap_or_default();
    let object = observed.composite.as_ref().map(|composite| composite.resource.as_ref());

    let composite = match object.filter(|object| !object.is_empty()) {
        Some(object) => wire::sound(Composite::read(object))?,
        None => Err(Mismatch::absent("observed.composite", "send the composite to compose")),
    };
    let composite = findings.shaped(composite);
    let mut requirements = Requirements::of(&request);
    let step = Step::read(&request, &response, &mut requirements, &mut findings)?;
    let explains = response.context_has(EXPLAIN)?;
    let (Some(composite), Some(mut step)) = (composite, step) else {
        let findings = findings.into_sorted();
        response.fail(&findings);
        response.require(requirements)?;
        return response.finish(explains.then(|| Explanation { findings, ..Default::default() }));
    };

    let blueprint = step.compose.map(blueprints::blueprint);
    let mut looked_up = None;
    if let Some(kind) =
        blueprint.map_or(Ok(None), |blueprint| blueprint.looks_up(&composite, step.settings()))?
    {
        looked_up = observed::look_up(kind, &mut requirements)?;
    }

    let deletions = match blueprint {
        Some(_) => Deletions::look_up(&composite, &observed, &mut requirements)?,
        None => Deletions::default(),
    };
    if requirements.is_pending() {
        step.fetch = Fetch::Pending;
    }

    guardrails::govern_others(
        response.resources(),
        &observed.resources,
        step.settings(),
        &mut findings,
    )?;
    if matches!(step.fetch, Fetch::Unusable(_)) {
        refuse_new_resources(&mut response, &observed, &mut findings);
    }
    // Crossplane drops watch events for a composite that it does not call `Responsive`.
    let is_watched = requirements.may_be_watched()
        && !response.had_to_ask()?
        && composite.condition("Responsive")?.is_none_or(|it| it.status == "True");
    let call = Call {
        step: &step,
        composite: &composite,
        observed: &observed,
        deletions: &deletions,
        is_watched,
    };
    let explanation = match blueprint {
        Some(blueprint) => call.compose(blueprint, looked_up, &mut response, findings)?,
        None => call.govern_only(&mut response, findings)?,
    };
    if matches!(step.fetch, Fetch::Pending) {
        // Crossplane calls again with its answers, unless a fatal result ends the exchange.
        response.withdraw_results();
    }
    response.require(requirements)?;
    response.finish(explains.then_some(explanation))
}

/// Without the settings, another step's new resource would be created ungoverned.
fn refuse_new_resources(response: &mut Response, observed: &State, findings: &mut Findings) {
    for key in response.resources().keys().filter(|key| !observed.resources.contains_key(*key)) {
        let message = "cannot be created while the guardrails are unknown; mend the settings";
        findings.add_fatal(Check::SETTINGS, format_args!("resources[{key}]"), message);
    }
}

struct Call<'a> {
    step: &'a Step,
    composite: &'a Composite<'a>,
    observed: &'a State,
    deletions: &'a Deletions,
    /// Whether Crossplane reconciles the composite whenever something that it required changes.
    is_watched: bool,
}

impl Call<'_> {
    fn compose(
        &self,
        blueprint: &dyn Blueprint,
        looked_up: Option<Vec<Observation>>,
        response: &mut Response,
        mut findings: Findings,
    ) -> Result<Explanation, wire::Error> {
        let Self { step, composite, deletions, .. } = *self;
        let (observed, strangers) = observed::read(
            blueprint,
            self.observed,
            deletions,
            response.resources(),
            &mut findings,
        )?;
        let names = Names::of(composite).continuing(&observed);
        let (settings, finished_runs) = (step.settings(), step.finished_runs());
        let scene = Scene {
            composite,
            observed: &observed,
            strangers,
            looked_up,
            names,
            settings,
            finished_runs,
        };
        let Outcome {
            mut plan,
            mut status,
            unfinished,
            awaited,
            connection_details,
            conditions,
            events,
            grants,
        } = blueprint.plan(&scene, &mut findings)?;
        let families = Families::new(&observed, step.family());
        families.complete(&mut plan);

        let resources = plan.wanted.iter().map(|(key, want)| ExplainedResource {
            key: key.clone(),
            kind: want.kind.name().into(),
            waits_for: want.waits_for.clone(),
        });
        let resources = resources.collect();
        let held = scene.is_held(&findings);
        // With nothing to keep, a fatal result is the loudest answer, and fails `crossplane render`.
        let is_fatal = findings.is_fatal()
            || (held && settings.is_some() && self.observed.resources.is_empty());
        let findings = findings.into_sorted();
        let pending = matches!(step.fetch, Fetch::Pending);
        response.condition(report::valid(&findings, pending));
        if is_fatal && !pending {
            response.fail(&findings);
            return Ok(Explanation { resources, grants, findings, revoked: Vec::new() });
        }

        let orphans = scene.deletion(held)? == Some(DeletionPolicy::Orphan);
        let review = Review::of(&scene, blueprint);
        let passage =
            Gate { observed: &observed, settings, held, orphans, deletions, review }.pass(plan);
        let revoked = Vec::from_iter(passage.revoked);
        let going = || observed.iter().filter(|(key, _)| passage.deleting.contains(*key));
        if going().any(|(_, seen)| seen.hindrance().is_none()) {
            response.set_ttl(Ttl::Deleting);
        }
        // An entry that has not been looked up yet must not be forgotten.
        let deleting = going().map(|(key, seen)| deleting::entry(key, seen, families));
        let deleting = if pending { deletions.published.clone() } else { deleting.collect() };
        status.insert("deleting".into(), serde_json::to_value(deleting).unwrap_or_default());
        let awaited = [awaited, passage.awaited, passage.queued].concat();
        if self.is_watched && !held && awaited.is_empty() {
            response.set_ttl(Ttl::Settled);
        }
        response.condition(report::provisioned(&awaited, held));
        conditions.into_iter().for_each(|condition| response.condition(condition));
        let published: Vec<Finding> = composite.get(&["status", "findings"])?.unwrap_or_default();
        let new = findings.iter().filter(|finding| !published.contains(finding));
        let events = new.map(report::event).chain(events).chain(report::revocation(&revoked));
        events.for_each(|event| response.event(event));
        response.status(self.status(status, if pending { &published } else { &findings })?)?;
        let is_ready = !unfinished && !held && passage.is_complete;
        response.emit(passage.emitted, families, is_ready);
        connection_details
            .into_iter()
            .for_each(|(name, value)| response.connection_detail(name, value));
        Ok(Explanation { resources, grants, revoked, findings })
    }

    /// A blueprint's status, with what it no longer knows left as it was published: Crossplane
    /// removes a field that is not sent again.
    fn status(
        &self,
        mut status: Map<String, Value>,
        findings: &[Finding],
    ) -> Result<Map<String, Value>, wire::Error> {
        for (name, value) in status.iter_mut().filter(|(_, value)| value.is_null()) {
            *value = self.composite.get(&["status", name])?.unwrap_or_default();
        }
        status.insert("findings".into(), serde_json::to_value(findings).unwrap_or_default());
        wire::omit_empty(&mut status);
        Ok(status)
    }

    /// A step without `compose` may stand in any Composition, whose XRD has no fields for us.
    fn govern_only(
        &self,
        response: &mut Response,
        findings: Findings,
    ) -> Result<Explanation, wire::Error> {
        let is_fatal = findings.is_fatal();
        if self.is_watched && self.step.settings().is_some() && !findings.blocking() {
            response.set_ttl(Ttl::Settled);
        }
        let findings = findings.into_sorted();
        let condition = report::governed(&findings, matches!(self.step.fetch, Fetch::Pending));
        if is_fatal {
            response.fail(&findings);
        } else if !findings.is_empty()
            && self.composite.condition(condition.name)?.and_then(|it| it.message)
                != Some(&condition.message)
        {
            response.event(report::warning(&condition));
        }
        response.condition(condition);
        Ok(Explanation { findings, ..Explanation::default() })
    }
}
