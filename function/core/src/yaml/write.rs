//! JSON values to text, in kubectl's style.

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::{DoubleQuoted, SingleQuoted};

use super::scalar::is_printable;
use crate::text::is_invisible;

/// Writes one document, without a `---`, with its keys sorted. An invisible character is written as
/// an escape, so that a reader of the text can see it. A document with one in a key is written as JSON.
pub fn to_string(value: &Value) -> String {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: true,
        no_lang_directive: true,
        // Folding would put a long ARN on a line of its own, away from its key.
        folded_wrap_chars: usize::MAX,
    };
    // JSON is YAML too, and has every key in double quotes.
    let text = serde_saphyr::to_string_with_options(&Styled(value), options)
        .unwrap_or_else(|_| format!("{value:#}\n"));
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match u32::from(c) {
            _ if is_printable(c) && !is_invisible(c) => escaped.push(c),
            code @ ..=0xffff => escaped += &format!("\\u{code:04X}"),
            code => escaped += &format!("\\U{code:08X}"),
        }
    }
    escaped
}

/// A value whose texts are given the styles that read best.
struct Styled<'a>(&'a Value);

impl Serialize for Styled<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            // An escape works only in double quotes.
            Value::String(text) if text.contains(is_invisible) => DoubleQuoted(text).serialize(to),
            // A policy in double quotes would be full of backslashes.
            Value::String(text) if text.starts_with("{\"") && text.chars().all(is_plain) => {
                SingleQuoted(text).serialize(to)
            }
            Value::Array(items) => to.collect_seq(items.iter().map(Self)),
            Value::Object(map) if map.keys().any(|key| key.contains(is_invisible)) => {
                Err(S::Error::custom("a key cannot be given double quotes"))
            }
            Value::Object(map) => to.collect_map(map.iter().map(|(key, it)| (key, Self(it)))),
            scalar => scalar.serialize(to),
        }
    }
}

fn is_plain(c: char) -> bool {
    c == ' ' || c.is_ascii_graphic()
}
