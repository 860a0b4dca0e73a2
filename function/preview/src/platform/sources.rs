//! Whether the field that a step's `specFrom` names can ever be there.

use function_emr_core::checks::Check;
use serde_json::Value;

use crate::finding::Finding;
use crate::object::Object;
use crate::package::{Composition, Definition, PipelineStep};
use crate::step::spec_source;

/// A finding for each step whose spec the API server would never store. An `optional` one would
/// otherwise do nothing for ever, in silence.
pub(super) fn undeclared(composition: &Composition, definition: &Definition) -> Vec<Finding> {
    let finding = |step: PipelineStep<'_>| {
        let (in_context, path) = spec_source(step.input);
        if in_context || allows(&definition.schema, &path) {
            return None;
        }
        let field = "input.specFrom.fieldPath";
        let message = format!("the XRD has no field `{}`; correct this, or add it", path.join("."));
        let place = composition.0.place(&format!("spec.pipeline[{}].{field}", step.index));
        Some(Finding {
            place: Some(place),
            ..Finding::blocking(Check::INVALID_FIELD.name, field, message)
        })
    };
    composition.composing().filter_map(finding).collect()
}

fn allows(schema: &Value, path: &[String]) -> bool {
    let Some((key, rest)) = path.split_first() else { return true };
    match schema.at(&["properties"]).get(key).or(schema.get("additionalProperties")) {
        Some(Value::Bool(is_open)) => *is_open,
        Some(inner) => allows(inner, rest),
        None => schema.at(&["x-kubernetes-preserve-unknown-fields"]) == true,
    }
}
