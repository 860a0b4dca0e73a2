//! Colours, and text that is safe to put on a terminal.

use anstyle::{AnsiColor, Style};
pub(super) use function_emr_preview::prose::plain;
use function_emr_preview::prose::wrapped;

pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const JOB: Style = AnsiColor::Cyan.on_default();

pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// Indented lines of prose.
pub(super) fn wrap(style: Style, indent: usize, text: &str) -> String {
    let lines = wrapped(indent, text);
    lines.iter().map(|line| format!("{:indent$}{}\n", "", paint(style, line))).collect()
}

pub(super) fn heading(text: &str) -> String {
    format!("{}\n", paint(STRONG, text))
}

pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

/// Names as a sentence lists them.
pub(super) fn listed(names: &[String]) -> String {
    match names {
        [many @ .., last] if !many.is_empty() => format!("{} and {last}", many.join(", ")),
        one => one.concat(),
    }
}
