//! All that the settings name, as one flat list of patterns.

use super::lists::{List, Subject};
use super::variables::NAMESPACE;
use crate::api::{Allow, AllowMode};
use crate::aws::S3Uri;
use crate::text::glob;

/// An item of a list in `allow`, or a value of `defaults` or a target. Its variables are not filled in.
pub struct Pattern<'a> {
    pub list: List,
    pub text: &'a str,
    pub is_writable: bool,
    pub source: Source<'a>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// An entry of `allow`, with its index.
    Entry(usize, &'a Allow),
    /// Another field, by its path.
    Field(&'a str),
}

impl<'a> Pattern<'a> {
    /// The items of an entry's lists.
    pub fn all_in((index, entry): (usize, &'a Allow)) -> impl Iterator<Item = Self> {
        let source = Source::Entry(index, entry);
        let of = move |list: List| {
            // A claim can change and delete the bucket that it names.
            let is_writable =
                entry.mode == Some(AllowMode::ReadWrite) || list.name == List::BUCKET_NAMES.name;
            list.of(entry).map(move |text| Self { list, text, is_writable, source })
        };
        List::ALL.into_iter().flat_map(of)
    }

    pub fn field(&self) -> String {
        match self.source {
            Source::Entry(index, _) => format!("guardrails.allow[{index}].{}", self.list.name),
            Source::Field(field) => field.to_owned(),
        }
    }

    fn entry(&self) -> Option<&'a Allow> {
        match self.source {
            Source::Entry(_, entry) => Some(entry),
            Source::Field(_) => None,
        }
    }

    /// Whether it stands in `allow`.
    pub fn is_listed(&self) -> bool {
        self.entry().is_some()
    }

    /// Whether its entry has `listSiblings`.
    pub fn lists_siblings(&self) -> bool {
        self.entry().is_some_and(|entry| entry.list_siblings)
    }

    pub fn is_read_only(&self) -> bool {
        self.list.mode.is_some() && !self.is_writable
    }

    /// The names and patterns of the namespaces that its entry is for.
    pub fn namespaces(&self) -> impl Iterator<Item = &'a str> {
        self.entry().into_iter().flat_map(|entry| &entry.namespaces).map(|it| it.trim())
    }

    pub fn is_for(&self, namespace: &str) -> bool {
        !self.is_listed() || self.namespaces().any(|pattern| glob(pattern, namespace))
    }

    /// Whether its entry lists `namespace` by name.
    pub fn names(&self, namespace: &str) -> bool {
        self.namespaces().any(|name| name == namespace)
    }

    /// What it names, in the spelling that all lists of its subject share. A place in S3
    /// ends with the bucket or folder that `$(namespace)` decides, since all below that is the namespace's.
    pub fn extent(&self) -> String {
        let text = self.text;
        match self.list.subject {
            Subject::Place => {
                let path = S3Uri::strip_scheme(text).unwrap_or(text);
                let decided = path.split_once(NAMESPACE).and_then(|(before, after)| {
                    Some([before, NAMESPACE, after.split_once('/')?.0].concat())
                });
                decided.unwrap_or_else(|| path.to_owned())
            }
            // Two ARNs are compared by their names alone, or a `*` for the region would match anything.
            // Glue and IAM ignore a name's case.
            _ => text.rsplit(':').next().unwrap_or_default().to_ascii_lowercase(),
        }
    }
}
