//! Showing users' text in a message: quoted, cut short, and with a suggestion for a misspelt name.

use std::fmt::Display;

use super::characters::visible;
use super::secrets::without_secrets;

/// The known name that `name` is most likely a misspelling of.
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

/// How many characters of a value or key a message shows.
pub(crate) const MAX_SHOWN: usize = 160;

/// The first `limit` characters of `text`, without control characters and with invisible ones spelt out.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut line: String = chars.by_ref().take(limit).collect();
    line.extend(chars.next().map(|_| '…'));
    if line.is_ascii() { line } else { visible(&line).into_owned() }
}
