//! From Compositions and settings to the ClusterRole that provider-kubernetes needs.

use function_emr_core::api::{Compose, Input, Settings};
use function_emr_core::cluster_role;
use function_emr_core::wire::{self, Mismatch};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::input::{self, Document, of_kind};
use crate::package::{self, Composition, Step};
use crate::scene::{check_settings, distinct};
use crate::{Finding, Object};

/// Why there is no ClusterRole.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A document cannot be used.
    #[error(transparent)]
    Input(#[from] input::Error),
    /// The documents hold neither a Composition of ours nor settings.
    #[error("found no Composition that calls function-emr, and no EnvironmentConfig")]
    Nothing,
    /// The function would refuse the settings.
    #[error("the settings are invalid")]
    Invalid(Vec<Finding>),
}

/// The ClusterRole for the Compositions among `documents`, under the settings among them. Settings
/// alone stand for every packaged Composition.
pub fn for_documents(documents: &[Document]) -> Result<Value, Error> {
    let configs = distinct(of_kind(documents, "EnvironmentConfig").cloned())?;
    let is_packaged = of_kind(documents, "Composition").next().is_none() && !configs.is_empty();
    let packaged = package::documents()?;
    // A cluster's export also holds Compositions that call other functions.
    let compositions = of_kind(if is_packaged { &packaged } else { documents }, "Composition");
    let ours = compositions.filter(|document| Composition::new((*document).clone()).is_ok());
    let compositions: Vec<_> = distinct(ours.cloned())?.into_iter().map(Composition).collect();
    if compositions.is_empty() {
        return Err(Error::Nothing);
    }
    // Whatever its name, a lone EnvironmentConfig is the one that was meant.
    let lone = configs.first().filter(|_| is_packaged && configs.len() == 1);
    let find = |name: &str| lone.or(configs.iter().find(|it| it.object.name() == name));

    let mut steps = Vec::new();
    for composition in &compositions {
        for step in composition.steps().filter(|step| step.is_ours) {
            steps.extend(read(&composition.0, &step, find)?);
        }
    }
    cluster_role(&steps).map_err(|all| Error::Invalid(all.into_iter().map(Finding::from).collect()))
}

/// What a step composes, and under which settings.
fn read<'a>(
    composition: &Document,
    step: &Step<'_>,
    find: impl Fn(&str) -> Option<&'a Document>,
) -> Result<Option<(Compose, Settings)>, Error> {
    let at = format!("spec.pipeline[{}].input", step.index);
    let Input { compose, settings_from, providers, defaults, finished_runs, guardrails, .. } =
        decode(composition, &at, step.input)?;
    let Some(compose) = compose else { return Ok(None) };
    let inline = Settings { providers, defaults, finished_runs, guardrails };
    let field = format!("{at}.settingsFrom");
    let (settings, document, at) = match settings_from.as_deref().map_or("", str::trim) {
        "" => (inline, composition, at.as_str()),
        _ if inline != Settings::default() => {
            let message = "`settingsFrom` stands in place of the other settings; \
                           move them into the EnvironmentConfig";
            return Err(composition.error(&field, message).into());
        }
        name => {
            let message =
                format!("the EnvironmentConfig `{name}` is needed; give it with --settings");
            let config = find(name).ok_or_else(|| composition.error(&field, message))?;
            check_settings(config)?;
            (decode(config, "data", config.object.at(&["data"]))?, config, "data")
        }
    };

    // Checked on their own, so that each finding gets its place in the right file.
    let step = (compose, settings);
    let Err(findings) = cluster_role(std::slice::from_ref(&step)) else { return Ok(Some(step)) };
    let placed = findings.into_iter().map(Finding::from).map(|finding| {
        let place = document.place(&finding.field.replacen("settings", at, 1));
        Finding { place: Some(place), ..finding }
    });
    Err(Error::Invalid(placed.collect()))
}

/// Reads `value` as the function does, so that a mistake gets the same words.
fn decode<T: DeserializeOwned>(document: &Document, at: &str, value: &Value) -> Result<T, Error> {
    let bytes = match value {
        Value::Object(map) => wire::encode(map),
        Value::Null => bytes::Bytes::new(),
        _ => return Err(document.error(at, "must be a map").into()),
    };
    wire::decode(&bytes).map_err(|error| match error {
        wire::Error::Mismatch(Mismatch { field, problem }) => {
            let field = format!("{at}.{field}");
            let field = field.trim_end_matches('.');
            document.error(field, format_args!("`{field}`: {problem}")).into()
        }
        other => document.error(at, other).into(),
    })
}
