//! Text for people, on a terminal or in a comment.

use function_emr_core::text::visible;

/// Prose is wrapped to this many columns, whatever the terminal, so that the
/// same input always prints the same.
const WIDTH: usize = 100;

/// Spells out control and invisible characters, so that a claim cannot redraw the screen or
/// pass for another.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in visible(text).chars() {
        if c.is_control() { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// Lines that fit after an `indent`. They break between words, but never inside backticks.
pub fn wrapped(indent: usize, text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|c| {
        is_quoted ^= c == '`';
        c == ' ' && !is_quoted
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if indent + line.len() + 1 + word.len() <= WIDTH => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
