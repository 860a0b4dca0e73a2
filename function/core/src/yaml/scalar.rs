//! What an unquoted scalar means in YAML 1.1.

use serde_json::{Number, Value};

/// The boolean or number that Kubernetes makes of a bare word, if any.
pub(super) fn resolve(text: &str) -> Option<Value> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Value::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Value::Bool(false)),
        _ if starts_like_a_number(text) => number(&text.replace('_', "")).map(Value::Number),
        _ => None,
    }
}

fn starts_like_a_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
}

fn number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    match i64::from_str_radix(digits, radix) {
        Ok(_) if digits.starts_with(['+', '-']) => None,
        Ok(whole) if text.starts_with('-') => Some((-whole).into()),
        Ok(whole) => Some(whole.into()),
        // A leading zero before an 8 or a 9 is no octal, and falls to here.
        Err(_) => Number::from_f64(text.parse().ok()?),
    }
}

/// Whether YAML admits the character unescaped.
pub(super) fn is_printable(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='~' | '\u{85}' | '\u{a0}'..='\u{fffd}' | '\u{10000}'..)
}
