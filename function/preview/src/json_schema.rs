//! Strict JSON Schemas of whole manifests, for editors and validators. They are made from the packaged
//! XRDs and CRDs, so they say what the API server says, but for its CEL rules.

use serde_json::{Value, json};

use crate::input::{self, Error, of_kind};
use crate::object::Object;
use crate::package::{self, Definition, Scope, XRD, metadata_schema};
use crate::settings;

/// The CRDs, each after its file's name. The first is of the step's input.
const CRDS: [(&str, &str); 6] = {
    macro_rules! crd {
        ($path:literal) => {
            ($path, include_str!(concat!("../../../package/", $path)))
        };
    }
    [
        crd!("function/input.crd.yaml"),
        crd!("provider/job-run.crd.yaml"),
        crd!("provider/job-run-namespaced.crd.yaml"),
        crd!("provider/cluster-watch.crd.yaml"),
        crd!("provider/cluster-watch-namespaced.crd.yaml"),
        crd!("provider/provider-config.crd.yaml"),
    ]
};

/// The fields of the input that the settings have too.
const SETTINGS: [&str; 5] = ["providers", "defaults", "targets", "finishedRuns", "guardrails"];

/// The schema of one kind.
#[derive(Debug)]
pub struct KindSchema {
    /// What users call it: its kind, or `Settings`.
    pub name: String,
    /// Whether it is the namespaced one of two kinds of that name.
    pub is_namespaced: bool,
    /// Where kubeconform looks for it: `GROUP/KIND_VERSION.json`.
    pub path: String,
    /// The schema, in draft 7.
    pub schema: Value,
}

impl KindSchema {
    /// Those of every kind of ours, and of the settings.
    pub fn all() -> Result<Vec<Self>, Error> {
        let mut all = Vec::new();
        for xrd in of_kind(&package::documents()?, XRD) {
            for Definition { api_version, kind, claim_kind, scope, schema, .. } in
                Definition::all_in(xrd, true)
            {
                let kinds = [claim_kind, kind].into_iter().filter(|kind| !kind.is_empty());
                let is_namespaced = scope == Scope::Namespaced;
                all.extend(
                    kinds.map(|it| Self::new(&api_version, &it, is_namespaced, schema.clone())),
                );
            }
        }
        for (name, text) in CRDS {
            for crd in input::read(name, text.as_bytes())? {
                all.extend(Self::all_in(crd.object.at(&["spec"])));
            }
        }
        let input = all.iter().find(|it| it.name == "Input").map(|it| &it.schema);
        all.extend(input.map(Self::of_settings));
        Ok(all)
    }

    fn all_in(crd: &Value) -> impl Iterator<Item = Self> {
        let (group, kind) = (crd.text(&["group"]), crd.text(&["names", "kind"]));
        crd.list(&["versions"]).iter().map(move |version| {
            let mut schema = version.at(&["schema", "openAPIV3Schema"]).clone();
            schema.set(&["properties", "metadata"], metadata_schema());
            Self::new(
                &format!("{group}/{}", version.text(&["name"])),
                kind,
                group.contains(".m."),
                schema,
            )
        })
    }

    fn of_settings(input: &Value) -> Self {
        let mut schema = json!({
            "description": "The EnvironmentConfig with function-emr's settings.",
            "type": "object",
            "required": ["metadata"],
            "properties": {"metadata": metadata_schema(), "data": {"type": "object"}},
        });
        for field in SETTINGS {
            schema.set(
                &["properties", "data", "properties", field],
                input.at(&["properties", field]).clone(),
            );
        }
        Self {
            name: "Settings".into(),
            ..Self::new(settings::API_VERSION, settings::KIND, false, schema)
        }
    }

    fn new(api_version: &str, kind: &str, is_namespaced: bool, mut schema: Value) -> Self {
        make_strict(&mut schema);
        schema.set(&["$schema"], "http://json-schema.org/draft-07/schema#");
        schema.set(&["title"], format!("{kind} of {api_version}"));
        let mut required = schema.list(&["required"]).to_vec();
        for (field, value) in [("apiVersion", api_version), ("kind", kind)] {
            schema.set(&["properties", field], json!({"type": "string", "const": value}));
            required.retain(|it| it != field);
            required.push(field.into());
        }
        schema.set(&["required"], required);
        let (group, version) = api_version.split_once('/').unwrap_or_default();
        let path = format!("{group}/{}_{version}.json", kind.to_lowercase());
        Self { name: kind.to_owned(), is_namespaced, path, schema }
    }
}

/// Turns a structural schema into one that refuses the fields that the API server would drop, and has
/// only JSON Schema's own keywords.
fn make_strict(schema: &mut Value) {
    let is_open = schema.at(&["x-kubernetes-preserve-unknown-fields"]) == true;
    // The API server fills in a default before it looks for what is required.
    let lacks_default =
        |field: &&Value| schema.at(&["properties", field.text(&[]), "default"]).is_null();
    let required: Vec<_> =
        schema.list(&["required"]).iter().filter(lacks_default).cloned().collect();
    let Value::Object(keywords) = schema else { return };
    if keywords.remove("nullable") == Some(true.into())
        && let Some(kind) = keywords.get_mut("type")
    {
        *kind = json!([kind, "null"]);
    }
    keywords.retain(|name, _| {
        !name.starts_with("x-kubernetes-") && !["format", "required"].contains(&&**name)
    });
    keywords.extend((!required.is_empty()).then(|| ("required".to_owned(), required.into())));
    if keywords.contains_key("properties") && !is_open {
        keywords.entry("additionalProperties").or_insert(false.into());
    }
    for (name, inner) in keywords {
        match (name.as_str(), inner) {
            ("properties", Value::Object(properties)) => {
                properties.values_mut().for_each(make_strict)
            }
            ("items" | "additionalProperties", inner) => make_strict(inner),
            _ => {}
        }
    }
}
