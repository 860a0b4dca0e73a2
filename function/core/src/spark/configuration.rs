//! EMR's configuration classifications, in every spelling that AWS's tools use.
//!
//! The CLI writes camelCase, Step Functions and ACK write PascalCase, and CloudFormation calls the
//! properties `ConfigurationProperties`. Structural keys are folded; property names never are.

use serde_json::{Map, Value};

use super::Property;
use crate::checks::Findings;
use crate::text::{did_you_mean, key_only, scalar, shown};
use crate::{wire, yaml};

/// One classification, without those nested in it.
#[derive(Debug)]
pub(crate) struct Classification {
    /// Where it is in the claim.
    pub field: String,
    pub name: String,
    /// Whether it is inside another classification.
    pub nested: bool,
    /// Each property, and where it is in the claim.
    pub properties: Vec<(String, Property)>,
}

/// What `configurationOverrides` says.
#[derive(Debug, Default)]
pub(crate) struct Overrides {
    pub classifications: Vec<Classification>,
    /// Where a `monitoringConfiguration` is, if there is one that says anything.
    pub monitoring: Option<String>,
}

impl Overrides {
    /// Reads the API's object, a bare list of classifications, or either as JSON or YAML text.
    pub fn read(field: &str, value: &Value, findings: &mut Findings) -> Self {
        let mut reader = Reader { overrides: Self::default(), findings };
        match value.as_str().map(yaml::documents) {
            None => reader.top(field, value),
            Some(Ok(documents)) => documents.iter().for_each(|value| reader.top(field, value)),
            Some(Err(error)) => {
                reader.findings.invalid(field, format_args!("cannot be read: {error}"))
            }
        }
        reader.overrides
    }
}

struct Reader<'a> {
    overrides: Overrides,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn top(&mut self, field: &str, value: &Value) {
        let Value::Object(object) = value else {
            return self.list(field, value, 0);
        };
        let names = ["applicationConfiguration", "configurations", "monitoringConfiguration"];
        let [application, wrapped, monitoring] = self.fields(field, object, names);
        for (field, list) in [application, wrapped].into_iter().flatten() {
            self.list(&field, list, 0);
        }
        let empty = |value: &Value| value.is_null() || value.as_object().is_some_and(Map::is_empty);
        if let Some((field, _)) = monitoring.filter(|(_, value)| !empty(value)) {
            self.overrides.monitoring = Some(field);
        }
    }

    fn list(&mut self, field: &str, value: &Value, depth: usize) {
        match value {
            Value::Null => {}
            // Each classification is two levels: a list, and a map in it.
            _ if depth * 2 > wire::MAX_DEPTH => {
                let limit = wire::MAX_DEPTH;
                self.findings
                    .invalid(field, format_args!("is nested more than {limit} levels deep"));
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.classification(format!("{field}[{index}]"), item, depth);
                }
            }
            _ => self.findings.invalid(field, "must be a list of classifications"),
        }
    }

    fn classification(&mut self, field: String, value: &Value, depth: usize) {
        let Value::Object(object) = value else {
            return self.findings.invalid(field, "must be a map with a `classification`");
        };
        let names = ["classification", "properties", "configurationProperties", "configurations"];
        let [name, api, cloud_formation, children] = self.fields(&field, object, names);
        let Some(name) = name.and_then(|(_, name)| name.as_str()) else {
            let message = "has no `classification`; name one, such as `spark-defaults`";
            return self.findings.invalid(field, message);
        };
        let maps = [api, cloud_formation].into_iter().flatten();
        let properties = maps.flat_map(|(field, map)| self.properties(&field, map)).collect();
        let (name, nested) = (name.trim().to_owned(), depth > 0);
        self.overrides.classifications.push(Classification { field, name, nested, properties });
        if let Some((field, children)) = children {
            self.list(&field, children, depth + 1);
        }
    }

    fn properties(&mut self, field: &str, value: &Value) -> Vec<(String, Property)> {
        match value {
            Value::Object(map) => Property::read_map(field, map, self.findings),
            Value::Null => Vec::new(),
            _ => {
                self.findings.invalid(field, "must be a map of property names to values");
                Vec::new()
            }
        }
    }

    /// The place and value of each of `names`, in whatever case it is written.
    fn fields<'v, const N: usize>(
        &mut self,
        field: &str,
        object: &'v Map<String, Value>,
        names: [&str; N],
    ) -> [Option<(String, &'v Value)>; N] {
        let mut found = [const { None }; N];
        for (key, value) in object {
            let key = key_only(key);
            let place = format!("{field}.{key}");
            let slots = names.iter().zip(&mut found);
            match slots.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
                Some((_, slot @ None)) => *slot = Some((place, value)),
                Some((name, _)) => {
                    self.findings
                        .invalid(place, format_args!("repeats `{name}`; keep one of them"));
                }
                None => {
                    let fix = did_you_mean(key, &names);
                    self.findings
                        .invalid(place, format_args!("unknown field {}; {fix}", shown(key)));
                }
            }
        }
        found
    }
}

impl Property {
    /// Reads a map of names to scalars, and gives each property with its place. Null is absent.
    pub(crate) fn read_map<'v>(
        field: &str,
        map: impl IntoIterator<Item = (&'v String, &'v Value)>,
        findings: &mut Findings,
    ) -> Vec<(String, Self)> {
        let mut properties = Vec::new();
        for (name, value) in map.into_iter().filter(|(_, value)| !value.is_null()) {
            if name.is_empty() || key_only(name) != name {
                let message =
                    "begins a name that is empty or has `=` or a space; write `name: value`";
                findings.invalid(field, format_args!("{} {message}", shown(key_only(name))));
                continue;
            }
            let place = format!("{field}[{name}]");
            match scalar(value) {
                Some(value) => properties.push((place, Self { name: name.clone(), value })),
                None => findings.invalid(place, "must be a string, a number or a boolean"),
            }
        }
        properties
    }
}
