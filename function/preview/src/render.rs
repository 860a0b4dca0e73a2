//! One reconcile, as `crossplane render` 1.20 shows it.

use serde_json::{Value, json};

use crate::crossplane::{Crossplane, Error, claim};
use crate::finding::Finding;
use crate::function::Function;
use crate::object::Object;
use crate::plan;
use crate::platform::ResolvedClaim;
use crate::provider::Aws;
use crate::store::Store;

/// What one call of the pipeline desires.
#[derive(Clone, Debug, Default)]
pub struct Render {
    /// The composite's identity and status. `None` after a fatal result, or if
    /// the API server would refuse the claim.
    pub composite: Option<Value>,
    /// The composed resources, in the order of their keys.
    pub resources: Vec<Value>,
    /// The results, as `Result` objects.
    pub results: Vec<Value>,
    /// Whether the claim is held, or is refused outright.
    pub blocked: bool,
    /// What is wrong.
    pub findings: Vec<Finding>,
}

impl Render {
    /// Runs the claim's pipeline once.
    pub fn of(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        let mut store = Store::default();
        resolved.add_surroundings(&mut store);
        // `crossplane render` sends a composite as it is written. Only a claim's is made now.
        let mut observed = resolved.composite.clone();
        if resolved.is_claim() {
            claim::mark_created(&mut observed, resolved.clock);
        }
        let outcome = Crossplane { explain: true, ..Crossplane::default() }.run_pipeline(
            &store,
            resolved.clock,
            resolved.composition(),
            &observed,
            &resolved.observed,
            function,
        )?;
        let mut render = Self { blocked: resolved.is_blocked_by(&outcome), ..Self::default() };
        resolved.gather_findings(&outcome, &mut render.findings);
        if outcome.fatal.is_some() || resolved.is_refused() {
            return Ok(render);
        }

        let mut composite = json!({
            "apiVersion": resolved.composite.at(&["apiVersion"]),
            "kind": resolved.composite.kind(),
            "metadata": {"name": resolved.composite.name()},
            "status": outcome.status,
        });
        // Before 2.0, render ignores whether the function marks the composite itself ready.
        composite.set_condition(outcome.readiness());
        for condition in outcome.conditions {
            composite.set_condition(condition);
        }
        render.composite = Some(composite);

        for (key, mut manifest) in outcome.resources {
            match resolved.observed.get(&key).map(|observed| observed.name()) {
                Some("") => manifest.unset(&["metadata", "name"]),
                Some(name) => manifest.set(&["metadata", "name"], name),
                None => {}
            }
            claim::adopt(&resolved.composite, &key, &mut manifest);
            render.resources.push(manifest);
        }
        if !resolved.companions.is_empty() {
            let objects = render.composite.iter_mut().chain(&mut render.resources);
            objects.for_each(|object| *object = plan::marked(object, &Aws::default()));
        }
        for event in outcome.events {
            render.results.push(json!({
                "apiVersion": "render.crossplane.io/v1beta1",
                "kind": "Result",
                "step": event.step,
                "severity": event.severity.as_str_name(),
                "message": event.message,
            }));
        }
        Ok(render)
    }
}
