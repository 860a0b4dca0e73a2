//! Keeping passwords out of messages.

use serde_json::Value;

use super::Property;
use super::parameters::{properties, words};
use crate::aws::Arn;
use crate::text::{HIDDEN, embedded_secrets, folded};

/// What begins the name of a property whose value EMR fetches from the secret that it names.
pub const SECRET_PREFIX: &str = "EMR.secret@";

/// Whether a property holds a secret itself, and does not just say where one is.
pub fn is_secret(property: &Property) -> bool {
    !secrets_in(property).is_empty()
}

fn secrets_in(Property { name, value }: &Property) -> Vec<String> {
    let mut secrets = if name.starts_with(SECRET_PREFIX) {
        // Whatever else stands there is likely the password itself.
        Vec::from_iter((!value.starts_with("arn:")).then(|| value.clone()))
    } else if names_a_secret(name) {
        vec![value.clone()]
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
}

/// The secrets among a job's options and arguments, each with the name that it is given under.
pub fn secrets(line: &str, arguments: &[String]) -> Vec<Property> {
    // An argument may be one value with spaces in it, or several options in one string.
    let mut all = properties(arguments.iter().map(String::as_str));
    all.retain(|property| !property.name.contains(char::is_whitespace));
    for line in arguments.iter().map(String::as_str).chain([line]) {
        all.extend(properties(words(line).0.iter().map(String::as_str)));
    }
    all.iter().flat_map(named_secrets).collect()
}

/// The secrets anywhere in a Kubernetes object or a template, under the field `name`.
pub fn secrets_in_object(name: &str, value: &Value) -> Vec<Property> {
    match value {
        Value::String(value) => {
            let inner = value.starts_with('{').then(|| serde_json::from_str(value).ok()).flatten();
            let mut found = inner.map_or_else(Vec::new, |inner| secrets_in_object(name, &inner));
            found.extend(named_secrets(&Property { name: name.into(), value: value.clone() }));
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

fn named_secrets(property: &Property) -> Vec<Property> {
    let named = |value| Property { name: property.name.clone(), value };
    secrets_in(property).into_iter().map(named).collect()
}

/// `text` without any of `secrets`. AWS repeats a refused value in its error.
pub fn redact(text: &str, secrets: &[Property]) -> String {
    let mut spellings: Vec<String> = Vec::new();
    for Property { value, .. } in secrets {
        spellings.extend([value.replace('\\', r"\\").replace('"', r#"\""#), value.clone()]);
    }
    // Longest first, or hiding one secret would leave the rest of another that contains it.
    spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    let hidden = spellings.iter().fold(text.to_owned(), |text, secret| hide(&text, secret));
    hidden.replace('\0', HIDDEN)
}

/// Puts a NUL in place of `secret`. A very short one only counts as a whole word, or a password
/// `a` would leave nothing of the text.
fn hide(text: &str, secret: &str) -> String {
    let mut parts = text.split(secret);
    let mut hidden = parts.next().unwrap_or_default().to_owned();
    for after in parts {
        let in_word =
            hidden.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        hidden += if in_word && secret.len() < 4 { secret } else { "\0" };
        hidden += after;
    }
    hidden
}
