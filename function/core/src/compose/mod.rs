//! One call, from request to response.

mod answer;
mod call;
mod composed;
mod deleting;
mod gate;
mod input;
mod lookups;
mod namespace;
mod observed;
mod optional;
mod options;
mod ownership;
mod report;
mod requirements;
mod response;
mod shared_bucket;
mod status;
mod ttl;
mod view;
mod wait_for;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::api::{Compose, Explanation};
use crate::blueprints::EarlierSteps;
use crate::checks::{Check, Findings};
use crate::guardrails;
use crate::plan::{Composite, CompositeId, controller};
use crate::wire::proto::{RunFunctionRequest, State};
use crate::wire::{self, Mismatch, Reader, UnknownFields};
use call::Call;
use composed::Composed;
use deleting::Deletions;
use input::{PipelineStep, SettingsState};
use lookups::Lookups;
use namespace::GivenNamespace;
use ownership::Keys;
use requirements::Requirements;
use response::Response;
use ttl::Watched;

/// Whether a step with this `compose` and `name` takes the `object` under `key` for its own.
pub fn is_own(compose: Compose, name: Option<&str>, key: &str, object: &Value) -> bool {
    let (reader, metadata) = (Reader::default(), json!({"metadata": object.get("metadata")}));
    let bytes = metadata.as_object().map(wire::encode);
    let object = reader.object(bytes.as_deref().unwrap_or_default());
    let (owner, uid) = controller(object).unwrap_or_default();
    let namespace = object.get(&["metadata", "namespace"]);
    let keys = Keys::new(compose, name, CompositeId { name: owner, uid, namespace });
    keys.parse(key).is_some_and(|(key, _)| keys.made(key, object))
}

/// Answers a request, whose objects it reads through `reader`.
pub fn respond(
    mut request: RunFunctionRequest,
    unknown: &UnknownFields<'_>,
    reader: &Reader,
) -> Vec<u8> {
    let context = request.context.clone().unwrap_or_default();
    let context = reader.object(&context);
    let mut response = Response::to(&mut request, unknown, reader);
    let requirements = &Requirements::of(&request, reader);
    let mut findings = Findings::default();
    let nothing = State::default();
    let observed = request.observed.as_ref().unwrap_or(&nothing);

    let composite = findings.decoded(read_composite(observed, reader).map_err(Some));
    let input = request.input.as_deref().map(|input| reader.object(input));
    let step = PipelineStep::read(input, requirements, &mut findings);
    let (Some(composite), Some((mut step, rules))) = (composite, step) else {
        let findings = findings.into_sorted();
        response.fail(&findings);
        return response.finish(requirements, Explanation { findings, ..Default::default() });
    };
    response.set_step(step.options.name.clone());

    let existing = Composed { resources: &observed.resources, reader };
    let mut composite = view::narrow(composite, &step.options, context, &mut findings);
    let namespace = (step.compose).and_then(|_| {
        GivenNamespace::apply(&mut composite, &step.options, existing, &mut findings)
    });
    rules.inspect(|rules| step.apply(rules, &composite, context, &mut findings));
    let (composite, earlier_steps) = (&composite, &EarlierSteps::of(context));
    let keys =
        step.compose.map(|it| Keys::new(it, composite.step(), composite.id()).seeing(existing));
    let blueprint = keys.as_ref().map(|keys| keys.blueprint);

    // Without a spec, nothing new is made, so nothing need be looked up for it.
    let active = blueprint.filter(|_| composite.spec.is_some());
    let lookups = Lookups { composite, requirements };
    let found = active.map(|it| lookups.find(it, &step, earlier_steps)).unwrap_or_default();
    let deletions = blueprint.map(|_| Deletions::look_up(composite, observed, requirements));
    if requirements.is_pending() {
        // Nothing is decided on part of the answers. A blueprint that asks for more holds the claim itself.
        step.settings = SettingsState::Pending;
    }
    if step.settings().is_none() {
        findings.hold();
    }

    let governor = guardrails::Governor {
        observed: &observed.resources,
        settings: step.settings(),
        earlier_steps,
        composes: blueprint.is_some(),
        reader,
    };
    governor.govern(response.resources(), &mut findings);
    if matches!(step.settings, SettingsState::Unusable(_)) {
        refuse_new_resources(&mut response, observed, &mut findings);
    }
    let watched = Watched::of(composite, requirements.may_be_watched() && !response.had_to_ask());
    let call = Call {
        step: &step,
        composite,
        namespace,
        existing,
        earlier_steps,
        now: request.now.and_then(|it| Timestamp::from_second(it).ok()).unwrap_or_default(),
        watched,
        found: &found,
        lookups,
    };
    let explanation = match keys.zip(deletions) {
        Some((keys, deletions)) => call.compose(&keys, &deletions, &mut response, findings),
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
