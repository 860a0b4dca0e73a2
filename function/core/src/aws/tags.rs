//! Tags, under the strictest rules of the services that get them.

use std::collections::BTreeMap;

use super::Invalid;

/// Tags by key. They are always written in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(BTreeMap<String, String>);

/// The checks on one tag.
pub struct Tag;

impl Tag {
    /// Whether every service accepts `key`.
    pub fn check_key(key: &str) -> Result<(), Invalid> {
        if key.trim().is_empty() || key.chars().count() > 128 {
            return Err(Invalid("is not a tag's key; use 1 to 128 characters"));
        }
        if key.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("aws:")) {
            return Err(Invalid("begins with `aws:`, which AWS reserves; choose another key"));
        }
        Self::check_value(key)
    }

    /// Whether every service accepts `value`.
    pub fn check_value(value: &str) -> Result<(), Invalid> {
        if value.chars().count() > 256 {
            return Err(Invalid("is too long for a tag; use up to 256 characters"));
        }
        if !value.chars().all(|c| c.is_alphanumeric() || " _.:/=+-@".contains(c)) {
            return Err(Invalid("is refused by IAM; use letters, digits, spaces and `_.:/=+-@`"));
        }
        Ok(())
    }

    /// Whether providers put this tag in a spec themselves. Leaving one out starts a fight in
    /// which each side undoes the other's write for ever.
    pub fn is_added_by_providers(key: &str) -> bool {
        matches!(key, "crossplane-kind" | "crossplane-name" | "crossplane-providerconfig")
    }
}

impl Tags {
    /// How many tags a resource may have.
    pub const MAX: usize = 50;

    /// The tag that IAM would take for `key`: it ignores case.
    pub fn like(&self, key: &str) -> Option<(&str, &str)> {
        self.iter().find(|(other, _)| same_key(other, key))
    }

    /// Sets a tag, in place of any whose key differs only in case.
    pub fn set(&mut self, key: &str, value: &str) {
        self.0.retain(|other, _| !same_key(other, key));
        self.0.insert(key.to_owned(), value.to_owned());
    }

    /// Sets each of `winners`.
    pub fn overlay<'a>(&mut self, winners: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (key, value) in winners {
            self.set(key, value);
        }
    }

    /// The keys and values, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The tags that a provider added.
    pub fn added_by_providers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter(|(key, _)| Tag::is_added_by_providers(key))
    }
}

fn same_key(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Tags {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(tags: I) -> Self {
        Self(tags.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}
