//! JSON values to text, in kubectl's style.
//!
//! `serde_yaml`'s emitter leaves the string `on` bare, and cannot be told to
//! quote it.

use serde_json::Value;

use super::scalar;

/// Text is folded to this many columns, not counting its indentation.
const FOLD_WIDTH: usize = 72;

/// Shorter text reads better on one line.
const FOLD_FROM: usize = 100;

/// Readers look no further than this for the `:` after a key.
const MAX_SIMPLE_KEY: usize = 1000;

/// Writes one document, without a `---`, with its keys sorted.
pub fn to_string(value: &Value) -> String {
    let mut out = String::new();
    match value {
        // A block at the top level is indented differently by different readers.
        Value::String(text) => out.push_str(&inline(text)),
        _ => node(&mut out, value, 0),
    }
    out.push('\n');
    out
}

/// Writes a value from the cursor on. `indent` is the column of its further lines.
fn node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_by_key(|(key, _)| *key);
            for (index, (key, value)) in entries.into_iter().enumerate() {
                if index > 0 {
                    new_line(out, indent);
                }
                entry(out, key, value, indent);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    new_line(out, indent);
                }
                out.push_str("- ");
                node(out, item, indent + 2);
            }
        }
        Value::String(text) => match block(text) {
            Some((header, lines)) => {
                out.push_str(header);
                for line in lines {
                    new_line(out, if line.is_empty() { 0 } else { indent });
                    out.push_str(line);
                }
            }
            None => out.push_str(&inline(text)),
        },
        _ => out.push_str(&value.to_string()),
    }
}

fn entry(out: &mut String, key: &str, value: &Value, indent: usize) {
    let key = inline(key);
    if key.len() > MAX_SIMPLE_KEY {
        out.push_str("? ");
        out.push_str(&key);
        new_line(out, indent);
    } else {
        out.push_str(&key);
    }
    out.push(':');
    let inner = if value.is_array() { indent } else { indent + 2 };
    match value {
        Value::Object(map) if !map.is_empty() => new_line(out, inner),
        Value::Array(items) if !items.is_empty() => new_line(out, inner),
        _ => out.push(' '),
    }
    node(out, value, inner);
}

fn new_line(out: &mut String, indent: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent));
}

/// The header and lines of a block scalar, where one would read back exactly
/// and survive an editor that trims the ends of lines.
fn block(text: &str) -> Option<(&'static str, Vec<&str>)> {
    if text.starts_with([' ', '\n'])
        || text.ends_with("\n\n")
        || text.split('\n').any(|line| line.ends_with(' '))
        || text.contains(|c| c != '\n' && needs_escape(c))
    {
        None
    } else if text.contains('\n') {
        let header = if text.ends_with('\n') { "|" } else { "|-" };
        Some((header, text.lines().collect()))
    } else if text.len() > FOLD_FROM && text.contains(' ') && !text.contains("  ") {
        Some((">-", fold(text)))
    } else {
        None
    }
}

fn fold(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    while text.len() > FOLD_WIDTH {
        let spaces = || text.match_indices(' ').map(|(at, _)| at);
        let fitting = spaces().take_while(|at| *at <= FOLD_WIDTH).last();
        let at = fitting.or_else(|| spaces().next());
        let Some((line, rest)) = at.and_then(|at| text.split_at_checked(at)) else {
            break;
        };
        lines.push(line);
        text = rest.trim_start_matches(' ');
    }
    lines.push(text);
    lines
}

fn inline(text: &str) -> String {
    if scalar::is_ambiguous(text) || text.contains(needs_escape) {
        double_quoted(text)
    } else if has_syntax(text) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        text.to_owned()
    }
}

fn has_syntax(text: &str) -> bool {
    let starts = ["- ", "? ", "---", "..."];
    text.starts_with(|c| " ,[]{}#&*!|>'\"%@`".contains(c))
        || starts.iter().any(|start| text.starts_with(start))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text == "?"
}

/// The invisible ones include U+0085, U+2028 and U+2029, which YAML 1.1 takes for line breaks.
fn needs_escape(c: char) -> bool {
    let is_invisible = !c.is_ascii() && crate::text::visible(&c.to_string()).is_ascii();
    c.is_control() || !scalar::is_printable(c) || is_invisible
}

fn double_quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            '\u{10000}'.. if needs_escape(c) => out.push_str(&format!("\\U{:08X}", u32::from(c))),
            _ if needs_escape(c) => out.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}
