//! An export of a whole cluster, which is far larger than a file that people write.
//!
//! The parser holds all of a document's events at once, at many times the size
//! of its text. So a `List` is read an item at a time.

use std::sync::Arc;

use function_emr_core::yaml;
use serde_json::Value;

use super::size::{MAX_EXPORT_MILLIONS, MAX_MILLIONS, check_entries};
use super::{Document, Error, documents, encoding, parse};
use crate::object::Object;

/// The most text in an export: about 8,000 job claims in the old layout.
pub const MAX_EXPORT_BYTES: usize = 256 << 20;

/// Reads what `kubectl get -o yaml` or `-o json` printed, or else any file that
/// [`super::read`] takes. `progress` is told the number of objects so far.
pub fn read_export(
    name: &str,
    bytes: Vec<u8>,
    progress: &mut dyn FnMut(usize),
) -> Result<Vec<Document>, Error> {
    if bytes.len() > MAX_EXPORT_BYTES {
        let message = format!(
            "too large: the limit is {} MB; export some namespaces at a time, with \
             `-l crossplane.io/claim-namespace=NAME`",
            MAX_EXPORT_BYTES >> 20
        );
        return Err(Error::new(name, (1, 1), message));
    }
    let text = encoding::decode(name, &bytes)?;
    drop(bytes);
    check_entries(name, &text, MAX_EXPORT_MILLIONS)?;
    let fault = match in_pieces(name, &text, progress) {
        Ok(documents) => return Ok(documents),
        Err(fault) => fault,
    };
    // Pieces that make no sense alone may as a whole, as when an alias spans two.
    let is_small =
        text.len() <= yaml::MAX_BYTES && check_entries(name, &text, MAX_MILLIONS).is_ok();
    let values = match fault {
        _ if is_small => parse(name, &text, 0)?,
        _ if text.trim_start().starts_with('{') => {
            let values = serde_json::Deserializer::from_str(&text).into_iter();
            let at = |error: serde_json::Error| {
                Error::new(name, (error.line(), error.column()), "this is not valid JSON")
            };
            values.collect::<Result<_, _>>().map_err(at)?
        }
        fault => return Err(fault),
    };
    documents(name, text, 0, values)
}

fn in_pieces(
    name: &str,
    text: &str,
    progress: &mut dyn FnMut(usize),
) -> Result<Vec<Document>, Error> {
    let mut all = Vec::new();
    let (mut itemised, mut lists) = (0, 0);
    for piece in pieces(text) {
        let values = parse(name, piece.text, piece.lines_before)?;
        // The limit on aliases is for a file, and must not be had once for each piece.
        if values.iter().map(weight).sum::<usize>() > 2 * piece.text.len() {
            return Err(Error::new(name, (piece.lines_before + 1, 1), yaml::Problem::TooLarge));
        }
        if piece.is_envelope {
            itemised += values.iter().filter(|it| it.get("items").is_some()).count();
            lists += values.iter().filter(|it| it.kind().ends_with("List")).count();
            continue;
        }
        for mut document in documents(name, piece.text.to_owned(), piece.lines_before, values)? {
            // They are half of an object's size, and are read only of one that is composed directly.
            if !document.object.is_direct() {
                Arc::make_mut(&mut document.object).unset(&["metadata", "managedFields"]);
            }
            all.push(document);
        }
        progress(all.len());
    }
    // kubectl prints the kind last.
    if itemised != lists {
        let message = "the items are not followed by `kind: List`; was the export cut short?";
        return Err(Error::new(name, (text.lines().count(), 1), message));
    }
    Ok(all)
}

/// Whole lines that are YAML by themselves.
struct Piece<'a> {
    text: &'a str,
    lines_before: usize,
    /// Whether they are a `List`'s own fields, before or after its items.
    is_envelope: bool,
}

/// Cuts before each document, and around each item of a `List` that is laid out as kubectl does it.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut start, mut end, mut lines_before) = (0, 0, 0);
    let (mut in_items, mut is_envelope, mut previous) = (false, false, "");
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let starts_item = line.starts_with("- ") && (in_items || previous == "items:\n");
        let ends_items = in_items && !starts_item && !line.starts_with([' ', '\n', '#']);
        let starts_document = line.trim_end() == "---";
        if starts_item || ends_items || starts_document {
            is_envelope |= starts_item && !in_items;
            pieces.extend(text.get(start..end).map(|text| Piece {
                text,
                lines_before,
                is_envelope,
            }));
            (start, lines_before, in_items) = (end, number, starts_item);
            is_envelope = ends_items && !starts_document;
        }
        (end, previous) = (end + line.len(), line);
    }
    pieces.extend(text.get(start..).map(|text| Piece { text, lines_before, is_envelope }));
    pieces
}

/// About the least text that a value can be written in, without aliases.
fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(map) => map.iter().map(|(key, value)| key.len() + weight(value)).sum(),
        _ => 0,
    }
}
