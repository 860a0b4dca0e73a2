//! Keeping passwords out of messages.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Property;
use super::parameters::{properties, words};
use crate::aws::{Arn, S3Uri};
use crate::text::{self, embedded_secrets, folded, made_of, shown};

/// What begins the name of a property whose value EMR fetches from the secret that it names.
pub const SECRET_PREFIX: &str = "EMR.secret@";

/// The secrets that one property, option or field holds.
#[derive(Clone, Debug)]
pub struct Secrets {
    /// What holds them, as a message names it.
    pub holder: String,
    values: BTreeSet<String>,
}

impl Secrets {
    fn under(name: &str, value: &str) -> Option<Self> {
        let values = Some(secrets_in(name, value)).filter(|values| !values.is_empty())?;
        Some(Self { holder: if name.is_empty() { "a URL".into() } else { shown(name) }, values })
    }
}

/// Whether a property holds a secret itself, and does not just say where one is.
pub fn is_secret(property: &Property) -> bool {
    !secrets_in(&property.name, &property.value).is_empty()
}

fn secrets_in(name: &str, value: &str) -> BTreeSet<String> {
    let mut secrets = if name.starts_with(SECRET_PREFIX) {
        // Whatever else stands there is likely the password itself.
        BTreeSet::from_iter((!value.starts_with("arn:")).then(|| value.to_owned()))
    } else if names_a_secret(name) {
        [value.to_owned()].into()
    } else {
        embedded_secrets(value).into_iter().map(String::from).chain(inner_secrets(value)).collect()
    };
    secrets.retain(|secret| !is_harmless(secret));
    secrets
}

/// Whether the value under `name` is a secret, by that name's ending.
pub(super) fn names_a_secret(name: &str) -> bool {
    let name = folded(name);
    let endings =
        ["password", "passwd", "pwd", "secret", "secretkey", "accesskey", "token", "apikey"];
    // These name a Kubernetes Secret, which is the right way to pass one.
    let references = ["secretkeyref", "kubernetesdriversecrets", "kubernetesexecutorsecrets"];
    endings.iter().any(|ending| name.ends_with(ending))
        && !references.iter().any(|reference| name.contains(reference))
}

/// The secrets that a value sets in turn, as `-Xss4m -Daws.secretAccessKey=…` does.
fn inner_secrets(value: &str) -> Vec<String> {
    let secret_in = |setting: &str| {
        let mut rest = setting;
        loop {
            let name;
            (name, rest) = rest.split_once('=')?;
            // In `s3://lake/token=7/`, that is a partition.
            if name.contains('/') && !name.contains('?') {
                return None;
            } else if names_a_secret(name) {
                return Some(rest.to_owned());
            }
        }
    };
    let words = if value.contains('=') { words(value).0 } else { Vec::new() };
    let settings = words.iter().flat_map(|word| {
        // A Java option is one setting, and a URL may have several.
        let separators: &[char] =
            if word.starts_with("-D") && !word.contains("://") { &[] } else { &['&', ';'] };
        word.split(separators)
    });
    settings.filter_map(secret_in).collect()
}

/// Whether what stands in a secret's place is a switch, or only says where the secret is.
fn is_harmless(value: &str) -> bool {
    let is_stored = |arn: Arn<'_>| matches!(arn.service, "secretsmanager" | "ssm" | "kms");
    matches!(value, "" | "true" | "false")
        || value
            .strip_prefix("${env:")
            .and_then(|it| it.split_once('}'))
            .is_some_and(|(_, rest)| rest.is_empty())
        || (Arn::all_in(value).next() == Some(value) && Arn::split(value).is_some_and(is_stored))
        || is_plain_file(value)
}

/// Whether `value` is a file in S3 with an extension, and with nothing beside it that might be a secret.
pub(super) fn is_plain_file(value: &str) -> bool {
    S3Uri::strip_scheme(value).is_some_and(|rest| made_of(rest, 1..=1024, "/._-"))
        && value.parse::<S3Uri>().is_ok_and(|uri| uri.extension().is_some())
}

/// The secrets among a job's options and arguments.
pub fn secrets(line: &str, arguments: &[String]) -> Vec<Secrets> {
    // An argument may be one value with spaces in it, or several options in one string.
    let mut all = properties(arguments.iter().map(String::as_str));
    all.retain(|property| !property.name.contains(char::is_whitespace));
    for line in arguments.iter().map(String::as_str).chain([line]) {
        all.extend(properties(words(line).0.iter().map(String::as_str)));
    }
    all.iter().filter_map(|property| Secrets::under(&property.name, &property.value)).collect()
}

/// The secrets anywhere in a Kubernetes object or a template, under the field `name`.
pub fn secrets_in_object(name: &str, value: &Value) -> Vec<Secrets> {
    match value {
        Value::String(value) => {
            let inner = value.starts_with('{').then(|| serde_json::from_str(value).ok()).flatten();
            let mut found = inner.map_or_else(Vec::new, |inner| secrets_in_object(name, &inner));
            found.extend(Secrets::under(name, value));
            found
        }
        Value::Array(items) => {
            let arguments: Vec<_> =
                items.iter().filter_map(|it| Some(it.as_str()?.to_owned())).collect();
            items
                .iter()
                .flat_map(|item| secrets_in_object(name, item))
                .chain(secrets("", &arguments))
                .collect()
        }
        Value::Object(object) => {
            object.iter().flat_map(|(name, value)| secrets_in_object(name, value)).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

/// `text` without any of `secrets`. AWS repeats a refused value in its error.
pub fn redact(text: &str, secrets: &[Secrets]) -> String {
    let values = || secrets.iter().flat_map(|it| &it.values);
    let escaped: Vec<_> =
        values().map(|it| it.replace('\\', r"\\").replace('"', r#"\""#)).collect();
    text::redact(text, values().chain(&escaped).map(String::as_str))
}
