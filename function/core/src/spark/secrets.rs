//! Keeping passwords out of messages.

use std::collections::BTreeSet;

use serde_json::Value;

use super::parameters::{properties, properties_in, words};
use super::services::{SECRET_PREFIX, Service};
use super::{Property, unfilled_variable};
use crate::aws::{Arn, S3Uri};
use crate::text::{self, SHORT_SECRET, embedded_secrets, folded, made_of, shown};

/// The secrets that one property, option or field holds.
#[derive(Clone, Debug)]
pub struct Secrets {
    /// What holds them, as a message names it.
    pub holder: String,
    /// The secrets themselves, which no message may show.
    pub values: BTreeSet<String>,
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
    } else if names_a_secret(name) || is_customer_key(name, value) {
        [value.to_owned()].into()
    } else if let Some(object) = json_object(value) {
        secrets_in_object(name, &object).into_iter().flat_map(|it| it.values).collect()
    } else {
        embedded_secrets(value).into_iter().map(String::from).chain(inner_secrets(value)).collect()
    };
    secrets.retain(|secret| !is_harmless(secret));
    secrets
}

/// Whether the value under `name` is a secret, by that name's ending.
pub fn names_a_secret(name: &str) -> bool {
    // `DB_PASS` and `dbPass` name one, and `bypass` does not.
    let last_word = name.rsplit(['.', '_', '-']).next().unwrap_or_default();
    let is_pass = ["pass", "pw", "creds"].iter().any(|it| last_word.eq_ignore_ascii_case(it))
        || last_word.ends_with("Pass");
    let name = folded(name);
    #[rustfmt::skip]
    let endings = [
        "password", "passwd", "passphrase", "pwd", "secret", "secretkey", "accesskey", "privatekey",
        "token", "apikey", "credential", "userinfo", "authorization",
    ];
    // These name a Kubernetes Secret, which is the right way to pass one.
    let references = ["secretkeyref", "kubernetesdriversecrets", "kubernetesexecutorsecrets"];
    // Azure's key comes before its account's name.
    (is_pass
        || name.contains("azureaccountkey")
        || endings.iter().any(|ending| name.ends_with(ending)))
        && !references.iter().any(|reference| name.contains(reference))
}

/// Whether a property holds the key that S3 encrypts with, and does not name one in KMS.
fn is_customer_key(name: &str, value: &str) -> bool {
    let is_for_key = ["encryptionkey", "ssekey"].iter().any(|it| folded(name).ends_with(it));
    is_for_key && Service::named_by(name, value).is_empty()
}

fn json_object(text: &str) -> Option<Value> {
    text.starts_with('{').then(|| serde_json::from_str(text).ok()).flatten()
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

/// Whether what stands in a secret's place is a switch or a variable, or only says where the secret is.
fn is_harmless(value: &str) -> bool {
    let is_stored = |arn: Arn<'_>| matches!(arn.service, "secretsmanager" | "ssm" | "kms");
    let bare = value.trim_matches(['"', '\'']);
    matches!(value, "" | "true" | "false")
        || (bare.starts_with("${") && unfilled_variable(bare) == Some(bare))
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
        all.extend(properties_in(line));
    }
    all.iter().filter_map(|property| Secrets::under(&property.name, &property.value)).collect()
}

/// The secrets anywhere in a Kubernetes object or a template, under the field `name`.
pub fn secrets_in_object(name: &str, value: &Value) -> Vec<Secrets> {
    match value {
        Value::String(value) => match json_object(value).filter(|_| !names_a_secret(name)) {
            Some(inner) => secrets_in_object(name, &inner),
            None => Vec::from_iter(Secrets::under(name, value)),
        },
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
    hide(text, secrets.iter().flat_map(|it| &it.values), SHORT_SECRET)
}

/// `text` without any of a program's own arguments and property values. Only some secrets can be
/// told by their names.
pub fn redact_values(text: &str, own: &[String]) -> String {
    // These say nothing of the job, and an error needs them to make sense.
    const COMMON: [&str; 6] = ["true", "false", "client", "cluster", "yarn", "spark-submit"];
    const LONG_WORD: usize = 12;

    let inner = own.iter().flat_map(|value| words(value).0);
    let assigned = |word: String| {
        let starts = word.match_indices('=').take(2).map(|(index, _)| index + 1);
        Vec::from_iter(starts.filter_map(|start| word.get(start..)).map(String::from))
    };
    let assigned: Vec<_> = inner.chain(own.iter().cloned()).flat_map(assigned).collect();
    let is_option = |value: &str| value.starts_with("--") && made_of(value, 3..=64, "-_.");
    let values = own.iter().chain(&assigned).filter(|value| {
        value.len() >= SHORT_SECRET && !COMMON.contains(&value.as_str()) && !is_option(value)
    });
    hide(text, values, LONG_WORD)
}

/// Hides `values` as they are, and as they stand in a quoted string.
fn hide<'a>(text: &str, values: impl Iterator<Item = &'a String> + Clone, short: usize) -> String {
    let escape = |value: &String| value.replace('\\', r"\\").replace('"', r#"\""#);
    let all: Vec<_> = values.clone().cloned().chain(values.map(escape)).collect();
    text::redact(text, all.iter().map(String::as_str), short)
}
