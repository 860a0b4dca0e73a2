//! What a user is told of one request. Each note goes to standard error, and heads the claim.

use std::path::Path;

use function_emr_core::text::key_only;
use function_emr_preview::input::{self, Place};

use super::files::Found;
use super::page::Page;
use crate::offline::findings;
use crate::offline::style::plain;

struct Note {
    place: Place,
    text: String,
    /// Lines of YAML to copy into the claim.
    example: Vec<String>,
}

pub(super) struct Notes<'a> {
    source: &'a Found,
    all: Vec<Note>,
}

impl<'a> Notes<'a> {
    pub fn new(source: &'a Found) -> Self {
        Self { source, all: Vec::new() }
    }

    /// Adds a note on the request's `field`.
    pub fn add(&mut self, field: &str, text: impl ToString) {
        self.add_with_example(field, text, Vec::new());
    }

    pub fn add_with_example(&mut self, field: &str, text: impl ToString, example: Vec<String>) {
        self.all.push(Note { place: self.source.place(field), text: text.to_string(), example });
    }

    /// The error for a `field` that no claim can be made from.
    pub fn error(&self, field: &str, problem: &str) -> input::Error {
        input::Error { place: self.source.place(field), message: format!("`{field}` {problem}") }
    }

    pub fn for_terminal(&self) -> String {
        let mut text = String::new();
        for Note { place, text: words, example } in self.in_order() {
            text += &findings::note(&format!("{place}: {words}"));
            text.extend(example.iter().map(|line| format!("  {}\n", plain(line))));
        }
        text
    }

    /// Only the first line has the file's whole path.
    pub fn write(&self, page: &mut Page) {
        let start = self.source.place("");
        let file = Path::new(&start.file).file_name().unwrap_or_default().display();
        page.comment(0, &format!("Imported from {start}."));
        for Note { place: Place { line, column, .. }, text, example } in self.in_order() {
            page.comment(0, &format!("{file}:{line}:{column}: {text}"));
            example.iter().for_each(|line| page.commented_out(0, &format!("  {line}")));
        }
    }

    fn in_order(&self) -> Vec<&Note> {
        let mut notes: Vec<_> = self.all.iter().collect();
        notes.sort_by_key(|note| &note.place);
        notes
    }
}

/// The path of `key` below `parent`. A key that was written together with its value, which may be
/// a password, is cut short.
pub(super) fn path_of(parent: &str, key: &str) -> String {
    let dot = if parent.is_empty() { "" } else { "." };
    format!("{parent}{dot}{}", key_only(key))
}
