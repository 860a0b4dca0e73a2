//! The reference of fields, from the schemas that `kubectl explain` reads.

use function_emr_core::api;
use function_emr_preview::Object;
use serde_json::Value;

use super::MARK;
use crate::definitions;
use crate::structural::schema;

/// A page for each kind, one for the settings and one for the rest of a step's input.
pub(super) fn pages() -> Vec<(String, String)> {
    let settings = schema::<api::Settings>();
    let mut input = schema::<api::Input>();
    settings.entries(&["properties"]).for_each(|(name, _)| input.unset(&["properties", name]));
    let mut pages =
        vec![page("settings", "The settings", &settings), page("input", "A step's input", &input)];

    // A namespaced kind has the fields of its cluster-scoped twin.
    let is_of_a_kind = |path: &str| !path.contains("namespaced") && !path.starts_with("function/");
    for (path, definition) in definitions::manifests().iter().filter(|it| is_of_a_kind(it.0)) {
        let name = path.split(['/', '.']).nth(1).unwrap_or(path);
        let spec = definition.at(&["spec"]);
        let kind = spec.get("claimNames").unwrap_or(spec.at(&["names"])).text(&["kind"]);
        for version in spec.list(&["versions"]) {
            let title = format!("{kind} ({}/{})", spec.text(&["group"]), version.text(&["name"]));
            pages.push(page(name, &title, version.at(&["schema", "openAPIV3Schema"])));
        }
    }
    pages
}

fn page(name: &str, title: &str, schema: &Value) -> (String, String) {
    let mut page = Page { text: format!("# {title}\n\n{MARK}"), described: Vec::new() };
    page.paragraph(schema.text(&["description"]));
    for field in Field::all_of("", schema) {
        // `spec` and `status` only group the fields that a reader looks for.
        if matches!(field.name, "spec" | "status") {
            Field::all_of(&field.path, field.schema).for_each(|inner| page.section(&inner));
        } else if !matches!(field.name, "apiVersion" | "kind" | "metadata") {
            page.section(&field);
        }
    }
    (format!("docs/reference/fields/{name}.md"), page.text)
}

struct Page<'a> {
    text: String,
    /// Each structure whose fields the page has listed, with the path that it was listed under.
    described: Vec<(&'a Value, String)>,
}

impl<'a> Page<'a> {
    fn paragraph(&mut self, text: &str) {
        self.text.extend(["\n", text, "\n"]);
    }

    /// A field, a list of the plain fields in it, and then a section for each structure in it.
    fn section(&mut self, field: &Field<'a>) {
        let level = if field.path.matches('.').count() > 1 { "###" } else { "##" };
        self.paragraph(&format!("{level} {}", field.path));
        self.paragraph(&field.description());

        let Some(properties) = field.element().get("properties") else { return };
        if let Some((_, first)) = self.described.iter().find(|(listed, _)| *listed == properties) {
            return self.paragraph(&format!("It has the fields of `{first}`."));
        }
        self.described.push((properties, field.path.clone()));

        let (structures, plain): (Vec<_>, Vec<_>) = Field::all_of(&field.path, field.element())
            .partition(|inner| inner.element().get("properties").is_some());
        for inner in plain {
            let text = inner.description().replace('\n', "\n  ").replace("\n  \n", "\n\n");
            self.paragraph(&format!("- **{}** {text}", inner.name));
        }
        structures.iter().for_each(|inner| self.section(inner));
    }
}

struct Field<'a> {
    name: &'a str,
    path: String,
    schema: &'a Value,
    is_required: bool,
}

impl<'a> Field<'a> {
    /// The fields of the structure at `path`.
    fn all_of(path: &str, structure: &'a Value) -> impl Iterator<Item = Self> {
        structure.entries(&["properties"]).map(move |(name, schema)| Self {
            name,
            path: if path.is_empty() { name.clone() } else { format!("{path}.{name}") },
            schema,
            is_required: structure.list(&["required"]).iter().any(|it| it == name.as_str()),
        })
    }

    /// The schema of its value, or of each value if it is a list.
    fn element(&self) -> &'a Value {
        self.schema.get("items").unwrap_or(self.schema)
    }

    /// Its type, and then its doc comment.
    fn description(&self) -> String {
        let required = if self.is_required { ", required" } else { "" };
        format!("*({}{required})* {}", type_of(self.schema), self.schema.text(&["description"]))
    }
}

fn type_of(schema: &Value) -> String {
    match schema.text(&["type"]) {
        "array" => format!("list of {}", type_of(&schema["items"])),
        "object" if schema.get("properties").is_none() => "map".to_owned(),
        "" => "any".to_owned(),
        name => name.to_owned(),
    }
}
