//! Findings, for people.
//!
//! The line at fault is named but not shown: it may hold a password, and this
//! output ends up in CI logs.

use anstyle::Style;
use function_emr_preview::{Finding, ResolvedClaim};

use super::style::{BAD, FAINT, STRONG, WARNING, paint, plain, wrap};

pub(super) fn finding(finding: &Finding) -> String {
    let (style, level) = if finding.is_error() { (BAD, "error") } else { (WARNING, "warning") };
    let mut heading = vec![paint(style, &format!("{level}[{}]", finding.check))];
    if !finding.field.is_empty() {
        heading.push(paint(STRONG, &finding.field));
    }
    if let Some(place) = &finding.place {
        heading.push(paint(FAINT, &format!("at {place}")));
    }
    format!("{}\n{}", heading.join(" "), wrap(Style::new(), 2, &finding.message))
}

pub(super) fn no_settings() -> String {
    note(&format!("{}; pass your EnvironmentConfig with --settings", ResolvedClaim::NO_SETTINGS))
}

pub(super) fn warning(text: &str) -> String {
    format!("{} {}\n", paint(WARNING, "warning:"), plain(text))
}

pub(super) fn note(text: &str) -> String {
    format!("{} {}\n", paint(STRONG, "note:"), plain(text))
}

pub(super) fn notes(texts: &[String]) -> String {
    texts.iter().map(|text| note(text)).collect()
}
