//! The EnvironmentConfigs that hold the function's settings.

use std::sync::Arc;

use function_emr_core::api::Level;
use function_emr_core::audit::Auditor;
use function_emr_core::checks::Check;
use function_emr_core::text::nearest;
use function_emr_core::wire::{self, Mismatch};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::finding::Finding;
use crate::input::{Document, Error};
use crate::object::Object;
use crate::package::Composition;

pub(crate) const API_VERSION: &str = "apiextensions.crossplane.io/v1beta1";
pub(crate) const KIND: &str = "EnvironmentConfig";

/// The EnvironmentConfigs that a Composition reads, each holding `data`.
pub(crate) fn configs(composition: &Composition, data: &Value) -> Vec<Arc<Value>> {
    let names = composition.steps().filter_map(|step| step.input.get("settingsFrom"));
    let config = |name| {
        Arc::new(json!({
            "apiVersion": API_VERSION,
            "kind": KIND,
            "metadata": {"name": name},
            "data": data,
        }))
    };
    let mut configs: Vec<_> = names.map(config).collect();
    configs.dedup();
    configs
}

/// Whether one of the Compositions reads the EnvironmentConfig `name`.
pub(crate) fn is_read(compositions: &[Composition], name: &str) -> bool {
    let mut steps = compositions.iter().flat_map(Composition::steps);
    steps.any(|step| step.input.text(&["settingsFrom"]).trim() == name)
}

/// A finding on the EnvironmentConfig that was probably meant to be `name`, if none of those `given` is.
pub(crate) fn misnamed(
    given: &[Document],
    name: &str,
    compositions: &[Composition],
) -> Option<Finding> {
    if given.iter().any(|it| it.object.name() == name) {
        return None;
    }
    let unread = || given.iter().filter(|it| !is_read(compositions, it.object.name()));
    let near = nearest(name, unread().map(|it| it.object.name()));
    let document = unread().find(|it| near.is_none_or(|near| it.object.name() == near))?;
    let message = format!(
        "the EnvironmentConfig `{name}` does not exist, and nothing reads this one; write \
         `name: {name}` here if these are the function's settings"
    );
    let finding = Finding::blocking(Check::SETTINGS.name, "metadata.name", message);
    Some(Finding { place: Some(document.place(&finding.field)), ..finding })
}

/// A warning on settings that no known Composition reads. One of the user's own may.
pub fn unread(document: &Document) -> Finding {
    let message = "no Composition that is given or packaged reads settings of this name; write \
                   `name: function-emr` for the packaged ones";
    let finding = Finding::blocking(Check::SETTINGS.name, "metadata.name", message.to_owned());
    Finding { level: Level::Warn, place: Some(document.place(&finding.field)), ..finding }
}

/// Refuses settings that are written beside `data`, where the API server would drop them silently.
pub(crate) fn check(document: &Document) -> Result<(), Error> {
    let known = ["apiVersion", "kind", "metadata", "data"];
    match document.object.entries(&[]).find(|(key, _)| !known.contains(&key.as_str())) {
        Some((key, _)) => {
            Err(document.error(key, format!("unknown field `{key}`; settings go under `data`")))
        }
        None => Ok(()),
    }
}

/// Checks an EnvironmentConfig as the function does. There are no rules if a finding blocks.
pub fn rules(document: &Document) -> (Option<Auditor>, Vec<Finding>) {
    let source = Source::config(document);
    match source.decode(document.object.at(&["data"]), Check::SETTINGS).map(Auditor::check) {
        Ok((rules, findings)) => {
            (rules, findings.into_iter().map(|it| source.placed(it.into())).collect())
        }
        Err(findings) => (None, findings),
    }
}

/// Where a step's input or its settings are written.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    document: &'a Document,
    /// Their path in the document.
    at: &'a str,
    /// What the function's findings call them.
    root: &'a str,
}

impl<'a> Source<'a> {
    /// The `data` of an EnvironmentConfig.
    pub(crate) fn config(document: &'a Document) -> Self {
        Self { document, at: "data", root: "settings" }
    }

    /// The input of a step, which is at the path `at` of its Composition.
    pub(crate) fn input(document: &'a Document, at: &'a str) -> Self {
        Self { document, at, root: "input" }
    }

    /// Reads `value` as the function does, so that a mistake gets the same words.
    pub(crate) fn decode<T: DeserializeOwned>(
        self,
        value: &Value,
        check: Check,
    ) -> Result<T, Vec<Finding>> {
        let bytes = match value {
            Value::Object(map) => wire::encode(map),
            Value::Null => bytes::Bytes::new(),
            _ => return Err(vec![self.finding(check, "", "must be a map".into())]),
        };
        let read = wire::Reader::default().object(&bytes).validate(&[], wire::Strictness::Lenient);
        let finding = |Mismatch { field, problem }| self.finding(check, &field, problem);
        read.map_err(|all| all.into_iter().map(finding).collect())
    }

    pub(crate) fn finding(self, check: Check, field: &str, message: String) -> Finding {
        let field = format!("settings.{field}");
        self.placed(Finding::blocking(check.name, field.trim_end_matches('.'), message))
    }

    /// Gives its place to a finding whose field begins with `settings`.
    pub(crate) fn placed(self, finding: Finding) -> Finding {
        let from = |start| finding.field.replacen("settings", start, 1);
        let (place, field) = (Some(self.document.place(&from(self.at))), from(self.root));
        Finding { place, field, ..finding }
    }
}
