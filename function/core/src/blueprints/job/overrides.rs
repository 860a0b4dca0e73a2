//! A job's `configurationOverrides`, checked, and spelt as EMR's API has them.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::logging::Logging;
use super::spec::Field;
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings};
use crate::plan::Capabilities;
use crate::spark::{self, Classification, Monitoring, Overrides, Property};
use crate::text::{one_line, shown};

const SPARK_DEFAULTS: &str = "spark-defaults";

/// EMR's limit on the classifications in a list, and on the properties in one.
const MAX_ENTRIES: usize = 100;
/// Its limit on the characters of a property's name or value.
const MAX_TEXT: usize = 1024;

/// What the overrides say.
#[derive(Debug, Default)]
pub struct JobOverrides {
    /// The properties under `spark-defaults` as they are written, each with its field.
    pub defaults: Vec<(String, Property)>,
    /// Those of them that EMR takes only as `--conf`: blank ones, long ones, and any past its limit.
    pub only_as_options: Vec<Property>,
    /// The properties of all other classifications.
    pub others: Vec<(String, Property)>,
    pub monitoring: Monitoring,
    /// All but `only_as_options`, for a provider that sends them. Null if that is nothing.
    pub json: Value,
}

impl JobOverrides {
    /// Reads a claim's, over the `platform`'s properties and with the places that `logging` adds. What
    /// `provider` would drop gets a finding, and is left out.
    pub fn read(
        field: Field<&Value>,
        platform: &[(String, Property)],
        logging: Option<&Logging>,
        provider: Capabilities,
        findings: &mut Findings,
    ) -> Self {
        let Overrides { classifications: mut list, mut monitoring } =
            Overrides::read(field.path, field.value, Check::INVALID_FIELD, findings);
        let mut defaults = platform.to_vec();
        if !platform.is_empty() && !list.iter().any(|top| top.name == SPARK_DEFAULTS) {
            let (field, name) = (field.path.into(), SPARK_DEFAULTS.into());
            list.push(Classification { field, name, properties: Vec::new(), children: Vec::new() });
        }
        for top in list.iter_mut().filter(|top| top.name == SPARK_DEFAULTS) {
            defaults.append(&mut top.properties);
        }
        if !provider.sends_overrides {
            report_unsent(&list, monitoring.take().map(|(field, _)| field), provider, findings);
            list.iter_mut().for_each(|top| (top.properties, top.children) = Default::default());
        }
        Classification::flatten(&list).into_iter().for_each(|it| check(it, findings));
        verbatim::read_classifications(&mut list, findings);
        let others = Classification::flatten(&list).into_iter().flat_map(|it| &it.properties);
        let others = others.cloned().collect();
        let monitoring = monitoring.map(|(field, value)| {
            check_texts(&field, &value, findings);
            Monitoring::read(&field, &value, findings)
        });
        let mut monitoring = monitoring.unwrap_or_default();
        logging.inspect(|logging| logging.apply_to_run(&mut monitoring, findings));

        let (sendable, only_as_options) = split(&defaults);
        if let Some(first) = list.iter_mut().find(|top| top.name == SPARK_DEFAULTS) {
            first.properties = sendable;
        }
        let mut json = Map::new();
        json.extend(written(&list, findings).map(|list| ("applicationConfiguration".into(), list)));
        if !monitoring.json.is_empty() {
            json.insert("monitoringConfiguration".into(), monitoring.json.clone().into());
        }
        let json = Some(json).filter(|json| !json.is_empty()).into();
        Self { defaults, only_as_options, others, monitoring, json }
    }

    /// Reads back what a JobRun was given.
    pub fn of_run(overrides: &Value) -> Self {
        let provider = Capabilities { sends_overrides: true, ..Capabilities::default() };
        Self::read(
            Field { path: "", value: overrides },
            &[],
            None,
            provider,
            &mut Findings::default(),
        )
    }

    /// Whether options alone can say all of it.
    pub fn has_only_defaults(&self) -> bool {
        self.others.is_empty() && self.monitoring.json.is_empty()
    }
}

/// Checks a classification for a misspelt name, and its values for unfilled variables.
fn check(Classification { field, name, properties, .. }: &Classification, findings: &mut Findings) {
    let is_near = strsim::osa_distance(&one_line(name, 20).to_lowercase(), SPARK_DEFAULTS) <= 2;
    if is_near && name != SPARK_DEFAULTS && !properties.is_empty() {
        let message = format_args!("EMR has no {}; did you mean `{SPARK_DEFAULTS}`?", shown(name));
        findings.preflight(Check::CONFIGURATION_SYNTAX, field, message);
    }
    // Log4j fills in variables of its own.
    for (field, property) in properties.iter().filter(|_| !name.contains("log4j")) {
        verbatim::check_variables(field, &property.value, findings);
    }
}

/// The last value of each of `defaults`: those that EMR takes in a classification, and the rest.
fn split(defaults: &[(String, Property)]) -> (Vec<(String, Property)>, Vec<Property>) {
    let last: BTreeMap<_, _> = defaults.iter().map(|entry| (&entry.1.name, entry)).collect();
    let (mut sendable, mut rest) = (Vec::new(), Vec::new());
    for (field, property) in last.into_values() {
        let plain = Property { value: spark::unescape(&property.value), ..property.clone() };
        match is_sendable(&plain) && sendable.len() < MAX_ENTRIES {
            true => sendable.push((field.clone(), plain)),
            false => rest.push(property.clone()),
        }
    }
    (sendable, rest)
}

fn is_sendable(Property { name, value }: &Property) -> bool {
    [name, value].iter().all(|text| !text.trim().is_empty() && text.chars().count() <= MAX_TEXT)
}

/// A list of classifications as the API has it, without those that set nothing.
fn written(list: &[Classification], findings: &mut Findings) -> Option<Value> {
    let mut written_list = Vec::new();
    for Classification { field, name, properties, children } in list {
        let mut map = Map::new();
        for (field, property) in properties {
            if !is_sendable(property) {
                let message = format_args!(
                    "is blank or has more than {MAX_TEXT} characters, which EMR refuses; change or remove it"
                );
                findings.preflight(Check::INVALID_FIELD, field, message);
            }
            if map.insert(property.name.clone(), property.value.as_str().into()).is_some() {
                findings.preflight(Check::INVALID_FIELD, field, "is repeated; keep one of them");
            }
        }
        if map.len() > MAX_ENTRIES || written_list.len() == MAX_ENTRIES {
            let message = format_args!(
                "is past EMR's limit of {MAX_ENTRIES} classifications, of {MAX_ENTRIES} properties each; remove some"
            );
            findings.preflight(Check::INVALID_FIELD, field, message);
        }
        let mut one = Map::new();
        one.extend((!map.is_empty()).then(|| ("properties".into(), map.into())));
        one.extend(written(children, findings).map(|list| ("configurations".into(), list)));
        if !one.is_empty() {
            one.insert("classification".into(), json!(name));
            written_list.push(Value::from(one));
        }
    }
    (!written_list.is_empty()).then(|| written_list.into())
}

/// Checks each text in the log settings for what would change it unseen.
fn check_texts(field: &str, settings: &Value, findings: &mut Findings) {
    let sections = settings.as_object().into_iter().flatten();
    for (section, entries) in sections.filter_map(|(name, it)| Some((name, it.as_object()?))) {
        for (name, text) in entries.iter().filter_map(|(name, it)| Some((name, it.as_str()?))) {
            verbatim::read(&format!("{field}.{section}.{name}"), text, findings);
        }
    }
}

fn report_unsent(
    list: &[Classification],
    monitoring: Option<String>,
    Capabilities { label, alternative, .. }: Capabilities,
    findings: &mut Findings,
) {
    if let Some(field) = monitoring {
        let message = format_args!("{label} never sends this to EMR; remove it, or {alternative}");
        findings.preflight(Check::UNSUPPORTED_FIELD, &field, message);
    }
    for unsent in Classification::flatten(list).into_iter().filter(|it| !it.properties.is_empty()) {
        let message = format_args!(
            "{label} never sends {} to EMR, and only `spark-defaults` can be passed another way; \
             remove it, or {alternative}",
            shown(&unsent.name)
        );
        findings.preflight(Check::UNSUPPORTED_FIELD, &unsent.field, message);
    }
}
