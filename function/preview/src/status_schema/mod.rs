//! The status fields that a Composition's steps write, and that its XRD must therefore declare.

mod check;

use std::collections::BTreeMap;

use function_emr_core::api::Compose;
use function_emr_core::step::StepName;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::{Document, Error, of_kind};
use crate::object::Object;
use crate::package::{self, Composition, Definition, PipelineStep, XRD};
use crate::step::name_in;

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
