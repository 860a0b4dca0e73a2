//! One call, from request to response.

mod call;
mod deleting;
mod gate;
mod input;
mod observed;
mod report;
mod requirements;
mod response;

use jiff::Timestamp;

use crate::api::Explanation;
use crate::blueprints;
use crate::checks::{Check, Findings};
use crate::guardrails;
use crate::plan::Composite;
use crate::wire::proto::{RunFunctionRequest, RunFunctionResponse, State};
use crate::wire::{Mismatch, Reader};
use call::Call;
use deleting::Deletions;
use input::{PipelineStep, SettingsState};
pub use observed::is_own_key;
use requirements::Requirements;
use response::Response;

/// Answers a request, whose objects it reads through `reader`.
pub fn respond(mut request: RunFunctionRequest, reader: &Reader) -> RunFunctionResponse {
    let mut response = Response::to(&mut request, reader);
    let mut requirements = Requirements::of(&request, reader);
    let mut findings = Findings::default();
    let nothing = State::default();
    let observed = request.observed.as_ref().unwrap_or(&nothing);

    let composite = findings.decoded(read_composite(observed, reader).map_err(Some));
    let input = request.input.as_deref().map(|input| reader.object(input));
    let step = PipelineStep::read(input, response.context(), &mut requirements, &mut findings);
    let (Some(composite), Some(mut step)) = (&composite, step) else {
        let findings = findings.into_sorted();
        response.fail(&findings);
        return response.finish(requirements, Explanation { findings, ..Default::default() });
    };

    let blueprint = step.compose.map(blueprints::blueprint);
    let kind = blueprint.and_then(|blueprint| blueprint.looks_up(composite, step.settings()));
    let looked_up = kind.and_then(|kind| observed::look_up(kind, &step, &mut requirements));
    let spark_roles = (blueprint.filter(|it| it.refers_to_spark_role(composite)))
        .and_then(|_| requirements.all("emr.crossplane.io/v1alpha1", "XSparkRole"));
    let lacks_job_provider = blueprint.is_some_and(|it| it.has_run_to_start(composite))
        && step.lacks_job_provider(&mut requirements);
    let deletions = blueprint.map(|_| Deletions::look_up(composite, observed, &mut requirements));
    if requirements.is_pending() {
        // Nothing is decided on part of the answers.
        step.settings = SettingsState::Pending;
    }
    if step.settings().is_none() {
        findings.hold();
    }

    let (desired, settings) = (response.resources(), step.settings());
    guardrails::govern_foreign(desired, &observed.resources, settings, reader, &mut findings);
    if matches!(step.settings, SettingsState::Unusable(_)) {
        refuse_new_resources(&mut response, observed, &mut findings);
    }
    // Crossplane drops watch events for a composite that it does not call `Responsive`.
    let is_watched = requirements.may_be_watched()
        && !response.had_to_ask()
        && composite.condition("Responsive").is_none_or(|it| it.status == "True");
    let call = Call {
        step: &step,
        composite,
        observed,
        reader,
        now: request.now.and_then(|it| Timestamp::from_second(it).ok()).unwrap_or_default(),
        is_watched,
        lacks_job_provider,
        spark_roles: spark_roles.as_deref(),
    };
    let explanation = match blueprint.zip(deletions) {
        Some((blueprint, deletions)) => {
            call.compose(blueprint, looked_up, &deletions, &mut response, findings)
        }
        None => call.govern_only(&mut response, findings),
    };
    if requirements.is_pending() {
        // Crossplane calls again with its answers, unless a fatal result ends the exchange.
        response.withdraw_results();
    }
    response.finish(requirements, explanation)
}

fn read_composite<'a>(observed: &'a State, reader: &'a Reader) -> Result<Composite<'a>, Mismatch> {
    match observed.composite.as_ref().filter(|composite| !composite.resource.is_empty()) {
        Some(composite) => Composite::read(reader.object(&composite.resource)),
        None => Err(Mismatch::absent("observed.composite", "send the composite to compose")),
    }
}

/// Without the settings, another step's new resource would be created ungoverned.
fn refuse_new_resources(response: &mut Response<'_>, observed: &State, findings: &mut Findings) {
    for key in response.resources().keys().filter(|key| !observed.resources.contains_key(*key)) {
        let message = "cannot be created while the guardrails are unknown; mend the settings";
        findings.add_fatal(Check::SETTINGS, format_args!("resources[{key}]"), message);
    }
}
