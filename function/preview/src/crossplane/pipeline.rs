//! One run of a Composition's steps.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use function_emr_core::api::{EXPLAIN, Explanation};
use function_emr_core::wire::{self, proto};
use prost::Message;
use serde_json::{Value, json};

use crate::object::condition;
use crate::package::{Composition, PipelineStep};
use crate::{CallError, Function, Object};
use function_emr_core::text::api_group;

/// Crossplane calls a step at most this often for its requirements to settle.
const MAX_CALLS: usize = 6;

/// Why a pipeline did not get as far as a result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The function gave no response.
    #[error("cannot call the function")]
    Call(#[source] CallError),
    /// The response is not protobuf.
    #[error("cannot decode the function's response")]
    Response(#[from] prost::DecodeError),
    /// An object in the response is damaged.
    #[error("cannot decode an object in the function's response")]
    Object(#[from] wire::Error),
    /// Each answer made the function ask for something else.
    #[error("the function's requirements still change after {MAX_CALLS} calls")]
    Requirements,
    /// Reconciling never stops writing.
    #[error("the resources never stop changing")]
    NeverSettles,
}

/// A result that is not fatal. Crossplane makes a Kubernetes Event of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The step that sent it.
    pub step: String,
    /// Normal, or a warning.
    pub severity: proto::Severity,
    /// Its text.
    pub message: String,
}

/// What a pipeline asks of Crossplane.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The composite's status, without conditions.
    pub status: Value,
    /// The composed resources, by key.
    pub resources: BTreeMap<String, Value>,
    /// The keys of those that are not marked ready.
    pub unready: Vec<String>,
    /// The function's word on the composite, which overrides `unready`.
    pub ready: Option<bool>,
    /// Conditions for the composite.
    pub conditions: Vec<Value>,
    /// The results before any fatal one.
    pub events: Vec<Event>,
    /// Crossplane's message for a fatal result. Nothing is then desired.
    pub fatal: Option<String>,
    /// What each step explained, by its index, if it was asked to.
    pub explanations: Vec<(usize, Explanation)>,
}

impl Outcome {
    /// The Ready condition that follows from the composed resources alone.
    pub(crate) fn readiness(&self) -> Value {
        // Crossplane's own wording, down to its commas.
        let unready = match self.unready.as_slice() {
            [] => return condition("Ready", "True", "Available", ""),
            [a, b, c] => format!("{a}, {b}, and {c}"),
            [a, b, c, rest @ ..] => format!("{a}, {b}, {c}, and {} more", rest.len()),
            few => few.join(", "),
        };
        condition("Ready", "False", "Creating", &format!("Unready resources: {unready}"))
    }

    fn report(&mut self, step: &PipelineStep, response: &proto::RunFunctionResponse) {
        for sent in &response.conditions {
            let status = match sent.status() {
                proto::Status::ConditionTrue => "True",
                proto::Status::ConditionFalse => "False",
                _ => "Unknown",
            };
            if !super::reconcile::is_reserved(&sent.r#type) {
                let made = condition(&sent.r#type, status, &sent.reason, sent.message());
                self.conditions.push(made);
            }
        }
        for result in &response.results {
            let (step, message) = (step.name.to_owned(), result.message.clone());
            let severity = result.severity();
            if severity == proto::Severity::Fatal {
                self.fatal =
                    Some(format!("pipeline step {step:?} returned a fatal result: {message}"));
                return;
            }
            self.events.push(Event { step, severity, message });
        }
    }

    fn desire(&mut self, desired: proto::State) -> Result<(), Error> {
        if let Some(composite) = desired.composite {
            self.status = wire::decode_at(&composite.resource, &["status"])?;
            self.ready = match composite.ready() {
                proto::Ready::Unspecified => None,
                ready => Some(ready == proto::Ready::True),
            };
        }
        for (key, resource) in desired.resources {
            if resource.ready() != proto::Ready::True {
                self.unready.push(key.clone());
            }
            self.resources.insert(key, wire::decode(&resource.resource)?);
        }
        Ok(())
    }
}

/// Finds a composed resource by its kind and name, whether or not the composite refers to it.
pub(crate) type Composed<'a> = &'a dyn Fn(&str, &str) -> Option<Arc<Value>>;

/// A Composition, and the objects that its steps may ask for.
#[derive(Clone, Debug)]
pub(crate) struct Pipeline {
    pub(crate) composition: Composition,
    pub(crate) settings: Vec<Arc<Value>>,
    pub(crate) others: Arc<[Arc<Value>]>,
    pub(crate) explain: bool,
    /// If present, what a step first asked for. Later calls are given that unasked, which ends in
    /// the same response with half of the calls that Crossplane makes.
    pub(crate) foreseen: Option<OnceLock<proto::Requirements>>,
}

impl Pipeline {
    pub(crate) fn run(
        &self,
        function: &mut Function,
        composite: &Value,
        resources: &BTreeMap<String, Arc<Value>>,
        composed: Composed<'_>,
    ) -> Result<Outcome, Error> {
        let resources = resources.iter().map(|(key, object)| (key.clone(), resource(object)));
        let mut request = proto::RunFunctionRequest {
            observed: Some(proto::State {
                composite: Some(resource(composite)),
                resources: resources.collect(),
            }),
            context: self.explain.then(|| encode(&json!({EXPLAIN: true}))),
            ..Default::default()
        };
        let mut outcome = Outcome::default();
        for step in self.composition.steps().filter(|step| step.is_ours) {
            request.input = step.input.is_object().then(|| encode(step.input));
            let response = self.call(function, &mut request, composed)?;
            let context = response.context.as_deref().unwrap_or_default();
            // A step that explains nothing leaves the request's own mark there.
            if let Some(Ok(explanation)) =
                self.explain.then(|| wire::decode_at(context, &[EXPLAIN]))
            {
                outcome.explanations.push((step.index, explanation));
            }
            outcome.report(&step, &response);
            if outcome.fatal.is_some() {
                return Ok(outcome);
            }
            (request.desired, request.context) = (response.desired, response.context);
        }
        outcome.desire(request.desired.unwrap_or_default())?;
        Ok(outcome)
    }

    /// Calls a step until it asks for nothing new.
    fn call(
        &self,
        function: &mut Function,
        request: &mut proto::RunFunctionRequest,
        composed: Composed<'_>,
    ) -> Result<proto::RunFunctionResponse, Error> {
        let mut asked = self.foreseen.as_ref().and_then(OnceLock::get).cloned();
        let mut is_guess = asked.is_some();
        for _ in 0..MAX_CALLS {
            request.extra_resources = (asked.iter().flat_map(|asked| &asked.extra_resources))
                .map(|(name, selector)| (name.clone(), self.fetch(selector, composed)))
                .collect();
            let bytes = function(request.encode_to_vec().into()).map_err(Error::Call)?;
            let response = proto::RunFunctionResponse::decode(bytes)?;
            let mut severities = response.results.iter().map(proto::Result::severity);
            // Another step's answer may be what made it fail.
            let has_failed = !is_guess && severities.any(|it| it == proto::Severity::Fatal);
            if response.requirements == asked || has_failed {
                return Ok(response);
            }
            (asked, is_guess) = (response.requirements, false);
            request.context = response.context;
            if let Some((foreseen, asked)) = self.foreseen.as_ref().zip(asked.as_ref()) {
                foreseen.get_or_init(|| asked.clone());
            }
        }
        Err(Error::Requirements)
    }

    fn fetch(
        &self,
        selector: &proto::ResourceSelector,
        composed: Composed<'_>,
    ) -> proto::Resources {
        use proto::resource_selector::Match;
        let own = match &selector.r#match {
            Some(Match::MatchName(name)) => composed(&selector.kind, name),
            _ => None,
        };
        let selected = |object: &Value| match &selector.r#match {
            Some(Match::MatchName(name)) => object.name() == name,
            Some(Match::MatchLabels(wanted)) => (wanted.labels.iter())
                .all(|(key, value)| object.at(&["metadata", "labels", key]) == value),
            None => true,
        };
        let items = (self.settings.iter().chain(self.others.iter()).chain(&own))
            .filter(|object| object.kind() == selector.kind)
            // The API server converts between the versions of a kind.
            .filter(|object| object.group() == api_group(&selector.api_version))
            .filter(|object| selected(object))
            .map(|object| resource(object))
            .collect();
        proto::Resources { items }
    }
}

fn resource(object: &Value) -> proto::Resource {
    proto::Resource { resource: encode(object), ..Default::default() }
}

fn encode(object: &Value) -> Bytes {
    object.as_object().map(wire::encode).unwrap_or_default()
}
