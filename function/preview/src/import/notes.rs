//! What a user is told of one request. Each note is reported, and also heads the claim.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use function_emr_core::text::key_only;

use super::found::Found;
use super::page::Page;
use crate::input::{self, Place};

pub(super) struct Notes<'a> {
    source: &'a Found,
    /// Sorted by place.
    all: BTreeSet<(Place, String)>,
    /// What several notes call for, each with lines of YAML to copy into the claim.
    advice: BTreeMap<&'static str, BTreeSet<String>>,
    /// Whether the claim lacks something that the job had, and so must not start by itself.
    pub is_incomplete: bool,
}

impl<'a> Notes<'a> {
    pub fn new(source: &'a Found) -> Self {
        Self { source, all: BTreeSet::new(), advice: BTreeMap::new(), is_incomplete: false }
    }

    /// Adds a note on the request's `field`.
    pub fn add(&mut self, field: &str, text: impl ToString) {
        self.all.insert((self.source.place(field), text.to_string()));
    }

    /// Adds a note on something that the job had, and that its claim lacks.
    pub fn lack(&mut self, field: &str, text: impl ToString) {
        self.is_incomplete = true;
        self.add(field, text);
    }

    pub fn advise(&mut self, text: &'static str, lines: impl IntoIterator<Item = String>) {
        self.advice.entry(text).or_default().extend(lines);
    }

    /// The error for a `field` that no claim can be made from.
    pub fn error(&self, field: &str, problem: &str) -> input::Error {
        input::Error { place: self.source.place(field), message: format!("`{field}` {problem}") }
    }

    /// Each note, after its place.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.all.iter().map(|(place, text)| format!("{place}: {text}"))
    }

    /// Only the first line has the file's whole path.
    pub fn write(&self, page: &mut Page) {
        let start = self.source.place("");
        let file = Path::new(&start.file).file_name().unwrap_or_default().display();
        page.comment(0, &format!("Imported from {start}."));
        for (Place { line, column, .. }, text) in &self.all {
            page.comment(0, &format!("{file}:{line}:{column}: {text}"));
        }
        for (text, lines) in &self.advice {
            page.comment(0, text);
            lines.iter().for_each(|line| page.commented_out(0, &format!("  {line}")));
        }
    }
}

/// The path of `key` below `parent`. A key that was written together with its value, which may be
/// a password, is cut short.
pub(super) fn path_of(parent: &str, key: &str) -> String {
    let dot = if parent.is_empty() { "" } else { "." };
    format!("{parent}{dot}{}", key_only(key))
}
