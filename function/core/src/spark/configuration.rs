//! EMR's configuration classifications, in every spelling that AWS's tools use.
//!
//! The CLI writes camelCase, Step Functions and ACK write PascalCase, and CloudFormation calls the
//! properties `ConfigurationProperties`. Structural keys are folded; property names never are.

use std::fmt::Display;

use serde_json::{Map, Value};

use super::Property;
use crate::checks::{Check, Findings};
use crate::text::{MAX_SHOWN, did_you_mean, key_only, one_line, scalar, shown};
use crate::{wire, yaml};

/// One classification.
#[derive(Debug)]
pub(crate) struct Classification {
    /// Where it is in the claim.
    pub field: String,
    pub name: String,
    /// Each property, and where it is in the claim.
    pub properties: Vec<(String, Property)>,
    pub children: Vec<Classification>,
}

impl Classification {
    /// Each of `list`, and all that are nested in them.
    pub fn flatten(list: &[Self]) -> Vec<&Self> {
        list.iter().flat_map(|own| [vec![own], Self::flatten(&own.children)]).flatten().collect()
    }
}

/// What a job's `configurationOverrides` or a cluster's `configurations` says.
#[derive(Debug, Default)]
pub(crate) struct Overrides {
    pub classifications: Vec<Classification>,
    /// A `monitoringConfiguration` that says anything, after its place.
    pub monitoring: Option<(String, Value)>,
}

impl Overrides {
    /// Reads the API's object, a bare list of classifications, or either as JSON or YAML text.
    /// Mistakes are reported under `check`.
    pub fn read(field: &str, value: &Value, check: Check, findings: &mut Findings) -> Self {
        let mut reader = Reader { overrides: Self::default(), check, findings };
        match value.as_str() {
            None => reader.top(field, value),
            Some(text) => reader.text(field, text),
        }
        reader.overrides
    }
}

struct Reader<'a> {
    overrides: Overrides,
    check: Check,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn report(&mut self, field: impl Display, message: impl Display) {
        self.findings.add(self.check, field, message);
    }

    fn text(&mut self, field: &str, text: &str) {
        let documents = match yaml::embedded(text) {
            Ok(documents) => documents,
            Err(error) => return self.report(field, format_args!("cannot be read: {error}")),
        };
        if let Some(line) = yaml::first_respelt(text, &documents) {
            let message = format_args!(
                "line {line} has a value that YAML reads as another, as it reads `022` as `18` and \
                 `OFF` as `false`; put it in quotes"
            );
            self.findings.preflight(Check::CONFIGURATION_SYNTAX, field, message);
        }
        documents.iter().for_each(|value| self.top(field, value));
    }

    fn top(&mut self, field: &str, value: &Value) {
        let mut lists = vec![(field.to_owned(), value)];
        if let Value::Object(object) = value {
            let names = ["applicationConfiguration", "configurations", "monitoringConfiguration"];
            let [application, wrapped, monitoring] =
                fields(field, object, names, self.check, self.findings);
            lists = [application, wrapped].into_iter().flatten().collect();
            let empty = |it: &Value| it.is_null() || it.as_object().is_some_and(Map::is_empty);
            if let Some((field, value)) = monitoring.filter(|(_, value)| !empty(value))
                && let Some((field, _)) = self.overrides.monitoring.replace((field, value.clone()))
            {
                self.report(field, "is in more than one document; keep one of them");
            }
        }
        for (field, list) in lists {
            let classifications = self.list(&field, list, 0);
            self.overrides.classifications.extend(classifications);
        }
    }

    fn list(&mut self, field: &str, value: &Value, depth: usize) -> Vec<Classification> {
        match value {
            Value::Null => {}
            // Each classification is two levels: a list, and a map in it.
            _ if depth * 2 > wire::MAX_DEPTH => {
                self.report(
                    field,
                    format_args!("is nested more than {} levels deep", wire::MAX_DEPTH),
                );
            }
            Value::Array(items) => {
                let read =
                    |(index, item)| self.classification(format!("{field}[{index}]"), item, depth);
                return items.iter().enumerate().filter_map(read).collect();
            }
            _ => self.report(field, "must be a list of classifications"),
        }
        Vec::new()
    }

    fn classification(
        &mut self,
        field: String,
        value: &Value,
        depth: usize,
    ) -> Option<Classification> {
        let Value::Object(object) = value else {
            self.report(field, "must be a map with a `classification`");
            return None;
        };
        let names = ["classification", "properties", "configurationProperties", "configurations"];
        let [name, api, cloud_formation, children] =
            fields(&field, object, names, self.check, self.findings);
        let name = name.and_then(|(_, name)| name.as_str()).map(str::trim);
        let Some(name) = name.filter(|name| !name.is_empty()).map(str::to_owned) else {
            self.report(field, "has no `classification`; name one, such as `spark-defaults`");
            return None;
        };
        let properties = [api, cloud_formation].map(|map| self.properties(map)).concat();
        let children = children.map(|(field, list)| self.list(&field, list, depth + 1));
        Some(Classification { field, name, properties, children: children.unwrap_or_default() })
    }

    fn properties(&mut self, map: Option<(String, &Value)>) -> Vec<(String, Property)> {
        match map {
            Some((field, Value::Object(map))) => {
                if map.iter().any(|(name, value)| value.is_null() && name.contains(':')) {
                    let message = "has a name and a value with no space after the `:` between them, \
                                   so the property would be dropped; add the space";
                    self.findings.preflight(Check::CONFIGURATION_SYNTAX, &field, message);
                }
                Property::read_map(&field, map, self.check, self.findings)
            }
            None | Some((_, Value::Null)) => Vec::new(),
            Some((field, _)) => {
                self.report(field, "must be a map of property names to values");
                Vec::new()
            }
        }
    }
}

/// The place and value of each of `names`, in whatever case it is written. Any other name is
/// reported under `check`.
pub(super) fn fields<'v, const N: usize>(
    field: &str,
    object: &'v Map<String, Value>,
    names: [&str; N],
    check: Check,
    findings: &mut Findings,
) -> [Option<(String, &'v Value)>; N] {
    let mut found = [const { None }; N];
    for (key, value) in object {
        let key = key_only(key);
        let place = format!("{field}.{}", one_line(key, MAX_SHOWN));
        let slots = names.iter().zip(&mut found);
        match slots.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
            Some((_, slot @ None)) => *slot = Some((place, value)),
            Some((name, _)) => {
                findings.add(check, place, format_args!("repeats `{name}`; keep one of them"));
            }
            None => {
                let fix = did_you_mean(key, &names);
                findings.add(check, place, format_args!("unknown field {}; {fix}", shown(key)));
            }
        }
    }
    found
}

impl Property {
    /// Reads a map of names to scalars, and gives each property with its place. Null is absent.
    pub(crate) fn read_map<'v>(
        field: &str,
        map: impl IntoIterator<Item = (&'v String, &'v Value)>,
        check: Check,
        findings: &mut Findings,
    ) -> Vec<(String, Self)> {
        let mut properties = Vec::new();
        for (name, value) in map.into_iter().filter(|(_, value)| !value.is_null()) {
            if name.is_empty() || key_only(name) != name {
                let message =
                    "begins a name that is empty or has `=` or a space; write `name: value`";
                findings.add(check, field, format_args!("{} {message}", shown(key_only(name))));
                continue;
            }
            let place = format!("{field}[{}]", one_line(name, MAX_SHOWN));
            match scalar(value) {
                Some(value) => properties.push((place, Self { name: name.clone(), value })),
                None => findings.add(check, place, "must be a string, a number or a boolean"),
            }
        }
        properties
    }
}
