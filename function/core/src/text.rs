//! Small helpers for users' text, and for messages about it.

use std::fmt::Display;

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
