//! The steps of somebody else's Composition: ours, and stand-ins for other functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use function_emr_core::wire::proto::{Ready, RunFunctionRequest, RunFunctionResponse, State};
use function_emr_preview::Object;
use serde_json::{Value, json};

use crate::function::{decode, encode};
use crate::values::patch;

/// One step of a pipeline.
#[derive(Clone)]
pub enum Step {
    /// function-emr, with this input.
    Ours(Value),
    /// Another function.
    Other(Arc<dyn Fn(&mut Turn) + Send + Sync>),
}

/// What another function is given, and what it may change.
pub struct Turn {
    pub composite: Value,
    pub observed: BTreeMap<String, Value>,
    pub desired: State,
    pub context: Value,
}

impl Step {
    /// Our step without `compose`, which only applies the guardrails.
    pub fn guardrails() -> Self {
        let api_version = "emr.fn.crossplane.io/v1beta1";
        Self::Ours(
            json!({"apiVersion": api_version, "kind": "Input", "settingsFrom": "function-emr"}),
        )
    }

    /// Our step without a name, which reads the composite's own spec.
    pub fn unnamed(compose: &str) -> Self {
        Self::guardrails().with(json!({"compose": compose}))
    }

    /// Our step with a name, whose spec is the composite's `spec.NAME`.
    pub fn named(name: &str, compose: &str) -> Self {
        let source = json!({"fieldPath": format!("spec.{name}")});
        Self::unnamed(compose).with(json!({"name": name, "specFrom": source}))
    }

    /// Such a SparkJob.
    pub fn job(name: &str) -> Self {
        Self::named(name, "SparkJob")
    }

    /// This step of ours, with a patch to its input.
    pub fn with(self, change: Value) -> Self {
        let Self::Ours(mut input) = self else { panic!("only our step has an input") };
        patch(&mut input, &change);
        Self::Ours(input)
    }

    pub fn after(self, leaders: &[&str]) -> Self {
        self.with(json!({"after": leaders}))
    }

    pub fn waiting_for(self, keys: &[&str]) -> Self {
        self.with(json!({"waitFor": keys}))
    }

    /// This step of ours, with its spec under a key of the context.
    pub fn reading_context(self, key: &str) -> Self {
        self.with(json!({"specFrom": {"contextKey": key, "fieldPath": null}}))
    }

    pub fn other(function: impl Fn(&mut Turn) + Send + Sync + 'static) -> Self {
        Self::Other(Arc::new(function))
    }

    /// A function that does nothing.
    pub fn idle() -> Self {
        Self::other(|_| {})
    }

    /// A function that desires one resource, and leaves its readiness open.
    pub fn composing(key: &str, object: Value) -> Self {
        let key = key.to_owned();
        Self::other(move |turn| {
            turn.desired.resources.entry(key.clone()).or_default().resource = encode(&object);
        })
    }

    /// A function that says whether a desired resource is ready.
    pub fn marking(key: &str, ready: Ready) -> Self {
        let key = key.to_owned();
        Self::other(move |turn| turn.desired.resources.get_mut(&key).unwrap().set_ready(ready))
    }

    /// A function that edits each resource that the steps before it desire.
    pub fn editing(edit: impl Fn(&str, &mut Value) + Send + Sync + 'static) -> Self {
        Self::other(move |turn| {
            for (key, desired) in &mut turn.desired.resources {
                let mut object = decode(&desired.resource);
                edit(key, &mut object);
                desired.resource = encode(&object);
            }
        })
    }

    /// A function that patches the composite's desired status.
    pub fn writing_status(change: Value) -> Self {
        Self::other(move |turn| {
            let composite = turn.desired.composite.get_or_insert_default();
            let mut object = decode(&composite.resource);
            patch(&mut object, &json!({"status": change}));
            composite.resource = encode(&object);
        })
    }

    /// A function that puts a value in the context.
    pub fn setting(key: &str, value: Value) -> Self {
        let key = key.to_owned();
        Self::other(move |turn| turn.context.set(&[&key], value.clone()))
    }

    /// A function that copies the composite's `spec.FIELD` to the context, if there is one.
    pub fn copying(field: &str, key: &str) -> Self {
        let (field, key) = (field.to_owned(), key.to_owned());
        Self::other(move |turn| {
            if let Some(value) = turn.composite["spec"].get(&field) {
                turn.context.set(&[&key], value.clone());
            }
        })
    }

    /// As function-auto-ready: an unmarked resource is ready once it has the condition.
    pub fn auto_ready() -> Self {
        Self::other(|turn| {
            for (key, desired) in &mut turn.desired.resources {
                let is_ready = turn.observed.get(key).is_some_and(|it| it.is("Ready"));
                if is_ready && desired.ready() == Ready::Unspecified {
                    desired.set_ready(Ready::True);
                }
            }
        })
    }
}

/// The response of another function.
pub(crate) fn take_turn(
    function: &dyn Fn(&mut Turn),
    request: RunFunctionRequest,
) -> RunFunctionResponse {
    let State { composite, resources, .. } = request.observed.unwrap_or_default();
    let mut turn = Turn {
        composite: decode(&composite.unwrap_or_default().resource),
        observed: resources.into_iter().map(|(key, it)| (key, decode(&it.resource))).collect(),
        desired: request.desired.unwrap_or_default(),
        context: decode(&request.context.unwrap_or_default()),
    };
    function(&mut turn);
    let context = turn.context.is_object().then(|| encode(&turn.context));
    RunFunctionResponse { desired: Some(turn.desired), context, ..Default::default() }
}
