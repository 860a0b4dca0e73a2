//! A file's text as documents: YAML, or JSON as people keep it, with bare variables in it.

use function_emr_core::yaml;
use serde_json::Value;

use super::marks::without_times;
use crate::input::{self, Document, Error, Place};

/// Characters for private use, which stand for a variable's braces while a text is parsed.
const MASKS: [char; 2] = ['\u{e000}', '\u{e001}'];

/// Each document of the file `name`, and its value.
pub(super) fn documents(name: &str, bytes: &[u8]) -> Result<Vec<(Document, Value)>, Error> {
    let text = input::text(name, bytes)?;
    let (mut all, mut lines_before) = (Vec::new(), 0);
    for piece in pieces(&text) {
        all.extend(in_piece(name, piece, lines_before)?);
        lines_before += piece.matches('\n').count();
    }
    Ok(all)
}

fn in_piece(name: &str, text: &str, lines_before: usize) -> Result<Vec<(Document, Value)>, Error> {
    let masked = mask(text);
    let text = masked.as_deref().unwrap_or(text);
    let documents = input::values(name, text, lines_before).map_err(|mut error| {
        if text.lines().any(|line| line.trim_start().starts_with("//")) {
            error.message += "; remove the `//` comments, which JSON does not have";
        }
        error
    })?;
    let timeless: Vec<_> = documents.iter().map(|it| without_times(&it.object)).collect();
    if let Some(line) = yaml::first_respelt(text, &timeless) {
        let place = Place { file: name.into(), line: lines_before + line, column: 1 };
        let message = "this line has a value that would be read as another, as `022` is read as \
                       `18`, `1.10` as `1.1` and `OFF` as `false`; put it in quotes";
        return Err(Error { place, message: message.into() });
    }
    let with_value = |document: Document| {
        let value = Value::clone(&document.object);
        (document, if masked.is_some() { unmask(value) } else { value })
    };
    Ok(documents.into_iter().map(with_value).collect())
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

/// `text` without the braces of any `${NAME}`, if it has one. Outside quotes they would end a value
/// of JSON.
fn mask(text: &str) -> Option<String> {
    let [open, close] = MASKS;
    let mut parts = text.split("${");
    let mut masked = parts.next()?.to_owned();
    for part in parts {
        masked += &match part.split_once('}') {
            Some((inner, rest)) if !inner.contains(['\n', '"', '\'', ',', '{']) => {
                format!("${open}{inner}{close}{rest}")
            }
            _ => format!("${{{part}"),
        };
    }
    let has_masks = text.contains(MASKS) || text.to_ascii_lowercase().contains(r"\ue00");
    (masked != text && !has_masks).then_some(masked)
}

/// What was read from a masked text, with its braces back.
fn unmask(value: Value) -> Value {
    let [open, close] = MASKS;
    let restore = |text: String| text.replace(open, "{").replace(close, "}");
    match value {
        Value::String(text) => restore(text).into(),
        Value::Array(items) => items.into_iter().map(unmask).collect(),
        Value::Object(fields) => fields.into_iter().map(|(k, v)| (restore(k), unmask(v))).collect(),
        other => other,
    }
}
