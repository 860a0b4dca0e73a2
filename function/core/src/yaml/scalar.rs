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

/// Whether some YAML reader would take this text, left bare, for another type.
/// It errs towards yes, since needless quotes do no harm.
pub(super) fn is_ambiguous(text: &str) -> bool {
    const WORDS: [&str; 18] = [
        "", "~", "null", "true", "false", "y", "n", "yes", "no", "on", "off", "<<", "=", ".nan",
        ".inf", "+.inf", "-.inf", "-.nan",
    ];
    if WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return true;
    }
    let unsigned = text.trim_start_matches(['+', '-']).as_bytes();
    let has_radix = matches!(unsigned, [b'0', radix, ..] if b"xXoObB_".contains(radix));
    let is_date = matches!(unsigned, [b'0'..=b'9', _, _, b'0'..=b'9', b'-', b'0'..=b'9', ..]);
    // `:` is there for base 60, as in `1:30`.
    let is_numeric = unsigned.iter().all(|c| b"0123456789_.:+-eE".contains(c));
    starts_like_a_number(text) && (has_radix || is_date || is_numeric || resolve(text).is_some())
}

/// Whether YAML admits the character unescaped.
pub(super) fn is_printable(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='~' | '\u{85}' | '\u{a0}'..='\u{fffd}' | '\u{10000}'..)
}
