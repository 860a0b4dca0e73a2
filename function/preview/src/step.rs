//! A step that composes, with its own part of the composite: its spec, status, conditions and keys.

use function_emr_core::api::Compose;
use function_emr_core::is_named_by;
use function_emr_core::is_own;
use function_emr_core::step::{FieldPath, Source, condition_type, split_key};
use serde::Deserialize;
use serde_json::Value;

use crate::crossplane::claim::{CLAIM_NAMESPACE, COMPOSITE};
use crate::object::Object;
use crate::package::{Composition, PipelineStep};

/// A step of this function that has `compose`, as a composite and a context show it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<'a> {
    /// Its `input.name`.
    pub(crate) name: Option<&'a str>,
    pub(crate) input: &'a Value,
    /// Null while its source has none.
    pub(crate) spec: &'a Value,
    pub(crate) composite: &'a Value,
}

impl<'a> Step<'a> {
    pub(crate) fn new(input: &'a Value, composite: &'a Value, context: &'a Value) -> Self {
        let (in_context, path) = spec_source(input);
        let root = if in_context { context } else { composite };
        let spec = root.at(&Vec::from_iter(path.iter().map(String::as_str)));
        Self { name: name_in(input), input, spec, composite }
    }

    /// Its value of `compose`.
    pub(crate) fn blueprint(self) -> &'a str {
        self.input.text(&["compose"])
    }

    /// Whether its blueprint submits jobs to EMR on EKS.
    pub(crate) fn is_job(self) -> bool {
        matches!(self.blueprint(), "SparkJob" | "JobRun")
    }

    pub(crate) fn is_role_named(self, name: &str) -> bool {
        self.name == Some(name) && self.blueprint() == "SparkRole"
    }

    /// What findings call its spec, such as `spec.load` or `context[acme.io/jobs].load`.
    pub(crate) fn spec_field(self) -> String {
        let from = self.input.at(&["specFrom"]);
        let context_key = context_key(from);
        let path = if from.is_null() { "spec" } else { from.text(&["fieldPath"]) };
        Source { context_key, path: path.trim().parse().ok() }.to_string()
    }

    pub(crate) fn status(self) -> &'a Value {
        status_of(self.name, self.composite.at(&["status"]))
    }

    /// Its condition of a type such as `Valid`, or null.
    pub(crate) fn condition(self, kind: &str) -> &'a Value {
        self.composite.condition(&condition_type(self.name, kind))
    }

    /// The names of the steps whose successes start it.
    pub(crate) fn after(self) -> impl Iterator<Item = &'a str> {
        self.input.list(&["after"]).iter().filter_map(Value::as_str).map(str::trim)
    }

    /// The keys that must be Ready before it starts anything.
    pub(crate) fn wait_for(self) -> impl Iterator<Item = &'a str> {
        self.input.list(&["waitFor"]).iter().filter_map(Value::as_str)
    }

    /// The claim's namespace, or else the one that it has kept, or else the one at `namespaceFrom`.
    pub(crate) fn namespace(self) -> Option<&'a str> {
        let from = self.input.at(&["namespaceFrom"]).as_str().map(|path| {
            let path = segments(path);
            let given = self.composite.text(&Vec::from_iter(path.iter().map(String::as_str)));
            self.status().at(&["namespace"]).as_str().unwrap_or(given.trim())
        });
        claim_namespace(self.composite).or(from.filter(|name| !name.is_empty()))
    }
}

impl Composition {
    /// The steps that compose, in their order.
    pub(crate) fn composing(&self) -> impl Iterator<Item = PipelineStep<'_>> {
        self.steps().filter(|step| step.is_ours && step.input.at(&["compose"]).is_string())
    }

    /// The step of a name. Where there is none, it is one that has the whole composite.
    pub(crate) fn step<'a>(
        &'a self,
        name: Option<&str>,
        composite: &'a Value,
        context: &'a Value,
    ) -> Step<'a> {
        let inputs = self.composing().map(|step| step.input).filter(|it| name_in(it) == name);
        // Of several steps without a name, only a SparkJob has anything to come after its plan.
        let input = inputs.min_by_key(|input| input.at(&["compose"]) != "SparkJob");
        Step::new(input.unwrap_or(&Value::Null), composite, context)
    }

    /// Whether a step calls another function.
    pub(crate) fn has_foreign_steps(&self) -> bool {
        self.steps().any(|step| !step.is_ours)
    }

    /// Whether the `object` under `key` is left to a step of another function.
    pub(crate) fn is_foreign(&self, key: &str, object: &Value) -> bool {
        let is_own = |step: PipelineStep<'_>| {
            let compose = Compose::deserialize(step.input.at(&["compose"]));
            compose.is_ok_and(|compose| is_own(compose, name_in(step.input), key, object))
        };
        self.has_foreign_steps()
            && !self.composing().any(is_own)
            && self.former_step(key, object).is_none()
    }

    /// The name of the step of ours that made `object`, if no step has that name any more.
    pub(crate) fn former_step<'a>(&self, key: &'a str, object: &Value) -> Option<&'a str> {
        let name = split_key(key).0?;
        let label = object.text(&["metadata", "labels", COMPOSITE]);
        let composite = object.controller().map_or(label, |owner| owner.text(&["name"]));
        let is_ours = is_named_by(composite, Some(name), object.name());
        (is_ours && self.composing().all(|step| name_in(step.input) != Some(name))).then_some(name)
    }
}

/// The name that a step's input gives it.
pub(crate) fn name_in(input: &Value) -> Option<&str> {
    input.at(&["name"]).as_str().map(str::trim)
}

/// Whether a key may be of the step with this name. A step without a name has no prefix to tell by.
pub(crate) fn has_key(name: Option<&str>, key: &str) -> bool {
    name.is_none() || split_key(key).0 == name
}

/// Whether a composite shows that a step of this name has composed for it.
pub(crate) fn has_had_step(composite: &Value, name: &str) -> bool {
    !composite.condition(&condition_type(Some(name), "Valid")).is_null()
}

/// A step's part of a composite's status.
pub(crate) fn status_of<'a>(name: Option<&str>, status: &'a Value) -> &'a Value {
    status.at(name.as_slice())
}

/// Whether a step's spec is in the context rather than in the composite, and its path there.
pub(crate) fn spec_source(input: &Value) -> (bool, Vec<String>) {
    let Some(from) = input.get("specFrom").filter(|it| !it.is_null()) else {
        return (false, vec!["spec".to_owned()]);
    };
    let key = context_key(from);
    (key.is_some(), key.into_iter().chain(segments(from.text(&["fieldPath"]))).collect())
}

fn context_key(spec_from: &Value) -> Option<String> {
    Some(spec_from.text(&["contextKey"]).trim().to_owned()).filter(|key| !key.is_empty())
}

/// The namespace of a composite's claim, or its own.
pub(crate) fn claim_namespace(composite: &Value) -> Option<&str> {
    if composite.is_namespaced() {
        return Some(composite.home());
    }
    let paths: [&[&str]; 3] = [
        &["spec", "claimRef", "namespace"],
        &["metadata", "labels", CLAIM_NAMESPACE],
        &["metadata", "namespace"],
    ];
    paths.into_iter().map(|path| composite.text(path)).find(|name| !name.is_empty())
}

/// The name of a composite's claim, or a namespaced composite's own.
pub(crate) fn claim_name(composite: &Value) -> &str {
    match composite.is_namespaced() {
        true => composite.name(),
        false => composite.text(&["spec", "claimRef", "name"]),
    }
}

/// The keys along a field path. The function refuses a step whose path cannot be read.
fn segments(path: &str) -> Vec<String> {
    let path = path.trim().parse::<FieldPath>();
    path.iter().flat_map(FieldPath::segments).map(str::to_owned).collect()
}
