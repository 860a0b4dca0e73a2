//! Whether an XRD accepts all that its Composition's steps write to status.

use serde_json::{Value, json};

use super::Statuses;
use crate::finding::Finding;
use crate::input::schema::quoted;
use crate::object::Object;
use crate::package::{Composition, Definition, PipelineStep};

/// How many of a step's missing fields a finding names.
const MAX_NAMED: usize = 5;

impl Statuses {
    /// A finding for each step that writes what the XRD does not declare. Crossplane could not
    /// apply the composite's status at all.
    pub(crate) fn check(&self, composition: &Composition, definition: &Definition) -> Vec<Finding> {
        let Some((xrd, version)) = &definition.source else { return Vec::new() };
        // Crossplane copies only the properties of `status`, and not `x-kubernetes-preserve-unknown-fields`.
        let declared =
            json!({"type": "object", "properties": definition.status.at(&["properties"])});
        let finding = |step: PipelineStep<'_>| {
            let mut gaps = Vec::new();
            find_gaps(&self.of_step(step.input), &declared, "status", &mut gaps);
            let field = gaps.first()?.clone();
            let mut fields = quoted(gaps.iter().take(MAX_NAMED).map(String::as_str));
            if gaps.len() > MAX_NAMED {
                fields += &format!(" and {} more", gaps.len() - MAX_NAMED);
            }
            let (place, fix) = match definition.is_packaged {
                true => (
                    composition.0.place(&format!("spec.pipeline[{}].input", step.index)),
                    "use an XRD of your own, with",
                ),
                false => {
                    let schema = format!("spec.versions[{version}].schema.openAPIV3Schema");
                    let path = field.replace('.', ".properties.");
                    (xrd.place(&format!("{schema}.properties.{path}")), "give the XRD")
                }
            };
            let message = format!(
                "the step `{}` writes {fields}, which the XRD lacks or defines in another way, \
                 so Crossplane could not write the composite's status; {fix} what \
                 `function-emr status-schema {}` prints",
                step.name,
                composition.0.place("").file,
            );
            Some(Finding {
                place: Some(place),
                ..Finding::blocking("status-schema", &field, message)
            })
        };
        composition.composing().filter_map(finding).collect()
    }
}

/// Adds the path of each part of `needed` that `declared` would not accept.
fn find_gaps(needed: &Value, declared: &Value, path: &str, gaps: &mut Vec<String>) {
    const OPEN: &[&str] = &["x-kubernetes-preserve-unknown-fields"];
    if needed.is_null() {
        return;
    }
    let is_open = declared.at(OPEN) == true;
    let has_type = match (needed.text(&["type"]), declared.text(&["type"])) {
        (_, "") => is_open,
        (needed, declared) => needed == declared || (needed, declared) == ("integer", "number"),
    };
    let (choices, allowed) = (needed.list(&["enum"]), declared.list(&["enum"]));
    let has_choices = allowed.is_empty()
        || (!choices.is_empty() && choices.iter().all(|it| allowed.contains(it)));
    if !has_type || !has_choices || (needed.at(OPEN) == true && !is_open) {
        return gaps.push(path.to_owned());
    }
    let is_optional = |field: &&Value| !needed.list(&["required"]).contains(field);
    let demanded = declared.list(&["required"]).iter().filter(is_optional);
    gaps.extend(demanded.map(|field| format!("{path}.{}", field.text(&[]))));
    let mut within = |needed, declared: Option<&Value>, path: &str| {
        if declared.is_some() || !is_open {
            find_gaps(needed, declared.unwrap_or(&Value::Null), path, gaps);
        }
    };
    let others = declared.get("additionalProperties");
    for (field, property) in needed.entries(&["properties"]) {
        let own = declared.at(&["properties"]).get(field);
        within(property, own.or(others), &format!("{path}.{field}"));
    }
    within(needed.at(&["additionalProperties"]), others, path);
    within(needed.at(&["items"]), declared.get("items"), path);
}
