//! The status fields that a Composition's steps write, and that its XRD must therefore declare.

use std::collections::BTreeMap;

use function_emr_core::api::Compose;
use function_emr_core::step::StepName;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::finding::Finding;
use crate::input::schema::quoted;
use crate::input::{Document, Error, of_kind};
use crate::object::Object;
use crate::package::{self, Composition, Definition, PipelineStep, XRD};
use crate::step::name_in;

/// How many of a step's missing fields a finding names.
const MAX_NAMED: usize = 5;

/// The schema of `status` in each packaged XRD, by the composite's kind.
#[derive(Debug)]
pub(crate) struct Statuses(BTreeMap<String, Value>);

/// The `status` property that an XRD needs for the Compositions among `documents`. `None` if none
/// of them calls the function.
pub fn for_documents(documents: &[Document]) -> Result<Option<Value>, Error> {
    let statuses = Statuses::in_package(&package::documents()?);
    let all = of_kind(documents, "Composition").map(|it| Composition::new(it.clone()));
    let compositions: Vec<_> = all.flatten().collect();
    let Some(first) = compositions.first() else { return Ok(None) };
    let mut status = json!({"type": "object"});
    for composition in &compositions {
        if composition.composite_type() != first.composite_type() {
            let (other, kind) = (first.object().name(), first.composite_type().1);
            let message = format!("`{other}` is for `{kind}`; give the Compositions of one XRD");
            return Err(composition.0.error("spec.compositeTypeRef", message));
        }
        for step in composition.steps().filter(|step| step.is_ours) {
            check_input(composition, &step)?;
            add(&mut status, &statuses.of_step(step.input));
        }
    }
    Ok(Some(json!({"status": status})))
}

/// Refuses the mistakes that would leave a step's fields out of the schema in silence.
fn check_input(composition: &Composition, step: &PipelineStep<'_>) -> Result<(), Error> {
    let refuse = |field: &str, message: String| {
        Err(composition.0.error(&format!("spec.pipeline[{}].input.{field}", step.index), message))
    };
    if let Err(error) = Option::<Compose>::deserialize(step.input.at(&["compose"])) {
        return refuse("compose", format!("`compose` names no blueprint: {error}"));
    }
    match step.input.at(&["name"]) {
        Value::Null => Ok(()),
        Value::String(name) => match name.trim().parse::<StepName>() {
            Ok(_) => Ok(()),
            Err(why) => refuse("name", format!("`{name}` {why}")),
        },
        _ => refuse("name", "`name` must be text; put it in quotes".to_owned()),
    }
}

/// Adds the properties of `more`. Two steps may share a field, each with values of its own.
fn add(schema: &mut Value, more: &Value) {
    for (field, property) in more.entries(&["properties"]) {
        match schema.at_mut(&["properties", field]) {
            new @ Value::Null => new.clone_from(property),
            old => {
                for rule in ["enum", "required"] {
                    if old.get(rule) != property.get(rule) {
                        old.unset(&[rule]);
                    }
                }
                add(old, property);
                if let Some(items) = old.get_mut("items") {
                    add(items, property.at(&["items"]));
                }
            }
        }
    }
}

impl Statuses {
    pub(crate) fn in_package(packaged: &[Document]) -> Self {
        let definitions = of_kind(packaged, XRD).flat_map(|xrd| Definition::all_in(xrd, true));
        Self(definitions.map(|it| (it.kind, it.status)).collect())
    }

    /// The schema of all that the step with this input writes to `status`. Null if it writes nothing.
    pub(crate) fn of_step(&self, input: &Value) -> Value {
        let compose = Compose::deserialize(input.at(&["compose"])).ok();
        let Some(mut own) = compose.and_then(|it| self.0.get(kind_of(it))).cloned() else {
            return Value::Null;
        };
        if !input.at(&["namespaceFrom"]).is_null() {
            let description = "The namespace that the step has kept from `namespaceFrom`.";
            let namespace = json!({"type": "string", "description": description});
            own.set(&["properties", "namespace"], namespace);
        }
        let Some(name) = name_in(input) else { return own };
        let blueprint = input.text(&["compose"]);
        own.set(&["description"], format!("The status of the {blueprint} step `{name}`."));
        json!({"type": "object", "properties": {name: own}})
    }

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
                "the step `{}` writes {fields}, which the XRD lacks or gives another type, so \
                 Crossplane could not write the composite's status; {fix} what \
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

/// The packaged kind whose status is the blueprint's.
fn kind_of(compose: Compose) -> &'static str {
    match compose {
        Compose::SparkJob => "XSparkJob",
        Compose::SparkRole => "XSparkRole",
        Compose::JobRun => "XEMRContainer",
        Compose::VirtualCluster => "XEMRVirtualCluster",
        Compose::Irsa | Compose::IrsaRoleOnly => "XIRSA",
        Compose::S3ReadPolicy | Compose::S3WritePolicy => "XIAMPolicy",
        Compose::Bucket => "XObjectStorage",
        Compose::Cluster => "XEMRCluster",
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
