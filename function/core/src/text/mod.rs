//! Small helpers for users' text, and for messages about it.

mod characters;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use aho_corasick::{Input, MatchKind};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub(crate) use characters::Impostor;
pub use characters::visible;

/// A value without the spaces around it, unless it is absent or blank.
pub(crate) fn present(value: &Option<impl AsRef<str>>) -> Option<&str> {
    value.as_ref().map(|value| value.as_ref().trim()).filter(|value| !value.is_empty())
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
    let similar = known.into_iter().filter(|other| other.len().abs_diff(name.len()) <= 3);
    let (distance, nearest) = similar.map(|other| (distance(other), other)).min()?;
    (distance <= (name.len() / 4).clamp(1, 3)).then_some(nearest)
}

/// The fix for an unknown name: the nearest known one, or else all of them.
pub(crate) fn did_you_mean(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of {}", quoted(known)),
    }
}

/// `` `a`, `b`, `c` ``, cut short after a dozen.
pub(crate) fn quoted(values: impl IntoIterator<Item = impl Display>) -> String {
    let mut values = values.into_iter();
    let shown: Vec<_> = values.by_ref().take(12).map(|value| format!("`{value}`")).collect();
    match values.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A user's value as a message shows it: in backticks, on one line, cut short, and without the
/// secret that a URL may hold.
pub(crate) fn shown(value: &str) -> String {
    format!("`{}`", one_line(&without_secrets(value), MAX_SHOWN))
}

/// `value` without the secret that a URL may hold.
pub(crate) fn without_secrets(value: &str) -> String {
    redact(value, embedded_secrets(value), SHORT_SECRET)
}

/// How many characters of a value or key a message shows.
pub(crate) const MAX_SHOWN: usize = 160;

/// What stands in for a secret.
pub const HIDDEN: &str = "[hidden]";

/// A shorter secret only counts as a whole word, or a password `a` would leave nothing of a text.
pub(crate) const SHORT_SECRET: usize = 4;

/// `text` with [`HIDDEN`] in place of each of `secrets`, in one pass. Of two that begin at one place
/// the longer goes, or its end would be left. One that is shorter than `short` only counts as a whole
/// word.
pub(crate) fn redact<'a>(
    text: &str,
    secrets: impl IntoIterator<Item = &'a str>,
    short: usize,
) -> String {
    // A long secret is found by its start, which bounds how far the search ever has to go back.
    let mut lengths = BTreeMap::<&[u8], usize>::new();
    for secret in secrets.into_iter().map(str::as_bytes).filter(|secret| !secret.is_empty()) {
        let longest = lengths.entry(secret.get(..64).unwrap_or(secret)).or_default();
        *longest = secret.len().max(*longest);
    }
    if lengths.is_empty() {
        return text.to_owned();
    }
    let finder = NFA::builder().match_kind(MatchKind::LeftmostLongest).build(lengths.keys());
    let Ok(finder) = finder else { return HIDDEN.to_owned() };
    let lengths: Vec<_> = lengths.into_values().collect();
    let (mut redacted, mut copied, mut from) = (String::new(), 0, 0);
    while let Ok(Some(found)) = finder.try_find(&Input::new(text).range(from..)) {
        let length = lengths.get(found.pattern().as_usize()).copied().unwrap_or(found.len());
        let end = text.ceil_char_boundary(found.start() + length);
        let before = text.get(copied..found.start()).unwrap_or_default();
        let after = text.get(end..).unwrap_or_default();
        let in_word =
            before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if in_word && length < short {
            from = found.start() + 1;
        } else {
            redacted.extend([before, HIDDEN]);
            (copied, from) = (end, end);
        }
    }
    redacted + text.get(copied..).unwrap_or_default()
}

/// The secrets inside a longer value. URLs and Java options carry them.
pub(crate) fn embedded_secrets(value: &str) -> Vec<&str> {
    if !value.bytes().any(|b| matches!(b, b'=' | b'@' | b' ')) {
        return Vec::new();
    }
    // Whoever has a presigned URL's signature can use that URL.
    const LABELS: [&str; 2] = ["password=", "signature="];
    let inner = value.split(['&', ';', ' ']).filter_map(|word| {
        let lower = word.to_ascii_lowercase();
        LABELS.iter().find_map(|label| word.get(lower.find(label)? + label.len()..))
    });
    let in_urls = value.split("://").skip(1).filter_map(credentials);
    let oracles =
        value.split(":thin:").skip(1).filter_map(|it| it.split_once('@')?.0.split_once('/'));
    let bearers = value.split("Bearer ").skip(1).filter_map(|it| it.split([' ', '"', '\'']).next());
    let inner = inner.chain(oracles.map(|(_, password)| password)).chain(bearers);
    inner.chain(in_urls).filter(|secret| !secret.is_empty()).collect()
}

/// A key up to where a value may have slipped into it, as in `password=hunter2`.
pub(crate) fn key_only(key: &str) -> &str {
    key.split(|c: char| c == '=' || c.is_whitespace()).next().unwrap_or_default()
}

/// The `user:password` or the token after a URL's `://`. An AWS secret key may hold a slash, so none
/// ends the search.
fn credentials(url: &str) -> Option<&str> {
    // Anything shorter is a user's name, such as `git`.
    const TOKEN_LENGTHS: RangeInclusive<usize> = 20..=usize::MAX;
    let (user_info, _) = url.rsplit_once('@')?;
    let is_secret = match user_info.split_once(':') {
        Some((user, _)) => !user.contains('/'),
        None => made_of(user_info, TOKEN_LENGTHS, "._-"),
    };
    is_secret.then_some(user_info)
}

/// The first `limit` characters of `text`, without control characters and with invisible ones spelt out.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut line: String = chars.by_ref().take(limit).collect();
    line.extend(chars.next().map(|_| '…'));
    if line.is_ascii() { line } else { visible(&line).into_owned() }
}

/// A name in lower case and without separators, so that `secret.key`, `secretKey` and `SECRET_KEY`
/// are one.
pub(crate) fn folded(name: &str) -> String {
    let letters = name.chars().filter(|c| !matches!(c, '.' | '_' | '-'));
    letters.map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `text` has a length in `lengths`, and only ASCII letters, digits and `others`.
pub(crate) fn made_of(text: &str, lengths: RangeInclusive<usize>, others: &str) -> bool {
    lengths.contains(&text.len())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || others.as_bytes().contains(&b))
}

/// A number from 1 up, in its one spelling.
pub(crate) fn counting_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with(['0', '+']))
}

/// Whether `text` matches `pattern`, in which `*` stands for any run of characters.
pub(crate) fn glob(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = parts.next().and_then(|first| text.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// The first `digits` hex digits of the SHA-256 of `parts`. Names and the ledger are made from it,
/// so it can never change.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a str>, digits: usize) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part);
        hash.update([0]);
    }
    let mut hex = String::with_capacity(digits);
    let nibbles = hash.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    hex.extend(nibbles.take(digits).filter_map(|nibble| char::from_digit(nibble.into(), 16)));
    hex
}

/// A string, number or boolean as text. A number never gets an exponent.
pub(crate) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) if number.is_f64() => number.as_f64().map(|n| n.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// The group of an `apiVersion`. Kubernetes' core group is empty.
pub fn api_group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
