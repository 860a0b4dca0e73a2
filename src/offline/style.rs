//! Colours, and text that is safe to put on a terminal.

use anstyle::{AnsiColor, Style};
use function_emr_core::text::visible;

pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const JOB: Style = AnsiColor::Cyan.on_default();

/// Prose is wrapped to this many columns, whatever the terminal, so that the
/// same input always prints the same.
const WIDTH: usize = 100;

/// Spells out control and invisible characters, so that a claim cannot redraw the screen or
/// pass for another.
pub(super) fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in visible(text).chars() {
        if c.is_control() { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// Indented lines that break between words, but never inside backticks.
pub(super) fn wrap(style: Style, indent: usize, text: &str) -> String {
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
    lines.iter().map(|line| format!("{:indent$}{}\n", "", paint(style, line))).collect()
}

pub(super) fn heading(text: &str) -> String {
    format!("{}\n", paint(STRONG, text))
}

pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}
