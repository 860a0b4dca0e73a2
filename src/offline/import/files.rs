//! The requests in files and folders, however they are wrapped or joined.

use std::fs;
use std::path::{Path, PathBuf};

use function_emr_core::yaml;
use function_emr_preview::input::{self, Document, Place};
use serde_json::Value;

use super::notes::path_of;
use super::variables;
use crate::offline::inputs::{name, read, stdin_once};
use crate::offline::{Error, findings, report};

/// An object with any of these is a request.
const MARKS: [&str; 4] = ["jobDriver", "virtualClusterId", "releaseLabel", "jobTemplateId"];

/// What `describe-job-run` and `list-job-runs` put their answer in.
const WRAPPERS: [&str; 2] = ["jobRun", "jobRuns"];

/// A request as it is written.
pub(super) struct Found {
    pub value: Value,
    document: Document,
    /// Its path in the document.
    path: String,
}

impl Found {
    /// The place of a field, or else of the nearest one around it.
    pub fn place(&self, field: &str) -> Place {
        self.document.place(&format!("{}.{field}", self.path))
    }
}

/// Every request, in the order of the files. Each of `paths` must hold one.
pub(super) fn requests(paths: &[PathBuf]) -> Result<Vec<Found>, Error> {
    stdin_once(paths)?;
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        match path != Path::new("-") && path.is_dir() {
            true => in_folder(path, &mut found)?,
            false => in_file(path, &mut found)?,
        }
        if found.len() == before {
            return Err(Error::NoRequest(name(path)));
        }
    }
    Ok(found)
}

/// Hidden files are passed over, and a link to a folder is not followed, since it may lead in a circle.
fn in_folder(folder: &Path, found: &mut Vec<Found>) -> Result<(), Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|source| Error::Read { file: name(folder), source })?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        let extension = path.extension().unwrap_or_default();
        let is_data = ["json", "jsonl", "yaml", "yml"].map(|it| extension.eq_ignore_ascii_case(it));
        if path.is_dir() && !path.is_symlink() {
            in_folder(&path, found)?;
        } else if path.is_file() && is_data.contains(&true) {
            in_file(&path, found)?;
        } else {
            skipped(name(&path), "this, which is no `.json`, `.jsonl`, `.yaml` or `.yml` file");
        }
    }
    Ok(())
}

fn in_file(path: &Path, found: &mut Vec<Found>) -> Result<(), Error> {
    let name = name(path);
    let text = input::text(&name, &read(path, yaml::MAX_BYTES)?)?;
    let mut lines_before = 0;
    for piece in pieces(&text) {
        for (document, value) in documents(&name, piece, lines_before)? {
            unwrap(&document, String::new(), value, found);
        }
        lines_before += piece.matches('\n').count();
    }
    Ok(())
}

/// Cuts JSON between values that follow one another, as `cat` and jq leave them. A JSON parser
/// could not, since it would stop at a bare variable.
fn pieces(text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || c == '\u{feff}';
    let (mut pieces, mut start) = (Vec::new(), 0);
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    for (index, c) in text.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if in_string => is_escaped = true,
            '"' if depth > 0 => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' => {
                if depth == 0 {
                    pieces.extend(text.get(start..index));
                    start = index;
                }
                depth += 1;
            }
            '}' | ']' if depth > 0 => depth -= 1,
            // This is YAML, from the last cut on.
            _ if depth == 0 && !is_gap(c) => break,
            _ => {}
        }
    }
    pieces.extend(text.get(start..));
    pieces.into_iter().map(|piece| piece.trim_end_matches('\u{feff}')).collect()
}

fn documents(name: &str, text: &str, lines_before: usize) -> Result<Vec<(Document, Value)>, Error> {
    let (text, documents, is_masked) = match input::values(name, text, lines_before) {
        Ok(documents) => (text.to_owned(), documents, false),
        Err(mut error) => {
            if text.lines().any(|line| line.trim_start().starts_with("//")) {
                error.message += "; remove the `//` comments, which JSON does not have";
            }
            let masked = variables::mask(text).ok_or(error)?;
            let documents = input::values(name, &masked, lines_before)?;
            (masked, documents, true)
        }
    };
    let timeless: Vec<_> = documents.iter().map(|it| without_times(&it.object)).collect();
    if let Some(line) = yaml::first_respelt(&text, &timeless) {
        let place = Place { file: name.into(), line: lines_before + line, column: 1 };
        let message = "this line has a value that would be read as another, as `022` is read as \
                       `18`, `1.10` as `1.1` and `OFF` as `false`; put it in quotes";
        return Err(input::Error { place, message: message.into() }.into());
    }
    let with_value = |document: Document| {
        let value = Value::clone(&document.object);
        (document, if is_masked { variables::unmask(value) } else { value })
    };
    Ok(documents.into_iter().map(with_value).collect())
}

/// The requests alone, and without the times of a run: version 1 of the CLI prints those as
/// fractions, whose spelling does not matter.
fn without_times(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_times).collect(),
        Value::Object(fields) if has_any(value, &MARKS) => {
            let kept = fields.iter().filter(|(key, _)| !key.ends_with("At"));
            kept.map(|(key, value)| (key, value.clone())).collect()
        }
        Value::Object(fields) if has_any(value, &WRAPPERS) => {
            fields.iter().map(|(key, value)| (key, without_times(value))).collect()
        }
        _ => Value::Null,
    }
}

fn unwrap(document: &Document, path: String, value: Value, found: &mut Vec<Found>) {
    let (is_request, is_wrapper) = (has_any(&value, &MARKS), has_any(&value, &WRAPPERS));
    match value {
        _ if is_request => found.push(Found { value, document: document.clone(), path }),
        Value::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                unwrap(document, format!("{path}[{index}]"), item, found);
            }
        }
        Value::Object(fields) if is_wrapper => {
            for (key, value) in fields {
                unwrap(document, path_of(&path, &key), value, found);
            }
        }
        Value::Null => {}
        _ => skipped(document.place(&path), "this, which is not a StartJobRun request"),
    }
}

fn has_any(value: &Value, names: &[&str]) -> bool {
    let mut keys = value.as_object().into_iter().flat_map(|fields| fields.keys());
    keys.any(|key| names.iter().any(|name| name.eq_ignore_ascii_case(key)))
}

fn skipped(place: impl std::fmt::Display, what: &str) {
    report(&findings::note(&format!("{place}: skipped {what}")));
}
