//! Structural schemas: the subset of JSON Schema that Kubernetes accepts in a CRD.

use function_emr_preview::Object;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::prose::unwrapped;

/// The structural schema of a type.
pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    make_structural(&mut schema);
    schema
}

fn make_structural(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else { return };
    // Kubernetes drops a null, so an option is just a field that is not required.
    if let Some(Value::Array(choices)) = object.remove("anyOf")
        && let Some(some) = choices.iter().find(|choice| choice.text(&["type"]) != "null")
    {
        for (key, value) in some.entries(&[]) {
            object.entry(key).or_insert(value.clone());
        }
    }
    if let Some(first) = object.get("type").and_then(|types| types.get(0)) {
        object.insert("type".into(), first.clone());
    }
    // An enum's variants have no place for a description, so theirs go into the field's.
    if let Some(Value::Array(variants)) = object.remove("oneOf") {
        let meaning = |it: &Value| {
            let text = it.text(&["description"]).replace("\n\n", " ");
            format!("- `{}`: {text}", it.text(&["const"]))
        };
        let own = object.get("description").map(|text| format!("{}\n", text.text(&[])));
        let description: Vec<_> = own.into_iter().chain(variants.iter().map(meaning)).collect();
        object.insert("description".into(), description.join("\n").into());
        object.insert("type".into(), "string".into());
        object.insert("enum".into(), variants.iter().map(|it| it.at(&["const"]).clone()).collect());
    }
    // A default in an XRD would be written into each claim, and hide the platform's.
    object.retain(|key, value| {
        !["$schema", "title", "default", "format"].contains(&key.as_str()) && *value != false
    });
    if let Some(Value::String(description)) = object.get_mut("description") {
        *description = unwrapped(description);
    }
    for (key, value) in object {
        match (key.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(make_structural),
            ("items" | "additionalProperties", inner) => make_structural(inner),
            _ => {}
        }
    }
}
