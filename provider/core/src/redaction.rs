//! Takes a job's or a step's arguments out of what AWS says. AWS quotes a value that it refuses, and any argument
//! or property may be a password.

use std::collections::BTreeSet;
use std::ops::Bound;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::api::{Configuration, Request};

const HIDDEN: &str = "[hidden]";

/// A shorter value is hidden only in quotes or in a list, or every `1` and `in` would be.
const SHORTEST: usize = 4;

/// In characters. A message goes into an annotation, a condition and an event.
const LONGEST: usize = 1024;

/// `text` on one line of bounded length, without the values of `request` or any word of them.
pub fn redact(text: &str, request: &Request) -> String {
    redact_values(text, values(request))
}

/// Whether `value` is an S3 URI and no more. A missing file is the commonest failure, so one may be shown.
pub fn is_plain_place(value: &str) -> bool {
    value.starts_with("s3://") && !value.contains(|c: char| c.is_whitespace() || "@?".contains(c))
}

/// `text` on one line of bounded length, without `values` or any word of them.
pub fn redact_values<'a>(text: &str, values: impl IntoIterator<Item = &'a str>) -> String {
    let mut patterns = BTreeSet::new();
    for value in values.into_iter().filter(|value| !value.is_empty()) {
        patterns.insert(value);
        let words = value.split(|c: char| c.is_whitespace() || "=,;&'\"".contains(c));
        patterns.extend(words.filter(|word| word.len() >= SHORTEST));
    }
    let fitting = patterns.iter().filter(|pattern| pattern.len() <= text.len());
    let search = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .match_kind(MatchKind::LeftmostLongest)
        .build(fitting);
    let Ok(search) = search else { return HIDDEN.into() };
    let mut hidden = String::new();
    search.replace_all_with(text, &mut hidden, |found, value, hidden| {
        let is_quoted = (hidden.ends_with(['\'', '"', '[']) || hidden.ends_with(", "))
            && text.get(found.end()..).is_some_and(|rest| rest.starts_with(['\'', '"', ']', ',']));
        let is_plain_word = value.len() < SHORTEST || matches!(value, "true" | "false");
        *hidden += if is_plain_word && !is_quoted { value } else { HIDDEN };
        true
    });
    if let Some(before) = cut_short(&hidden, &patterns) {
        hidden = format!("{before}{HIDDEN}");
    }
    let words = hidden.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    line.chars().take(LONGEST).collect()
}

/// The `text` before its end, if that is the beginning of one of the `values`. EMR cuts a job's
/// details at 256 characters, wherever that falls.
fn cut_short<'a>(text: &'a str, values: &BTreeSet<&str>) -> Option<&'a str> {
    let text = text.trim_end_matches(['.', '…']);
    let splits = text.char_indices().filter_map(|(at, _)| text.split_at_checked(at));
    let mut splits = splits.filter(|(_, end)| (SHORTEST..=LONGEST).contains(&end.len()));
    let begins_a_value = |end: &str| {
        let later = (Bound::Excluded(end), Bound::Unbounded);
        values.range::<str, _>(later).next().is_some_and(|value| value.starts_with(end))
    };
    splits.find(|(_, end)| begins_a_value(end)).map(|(before, _)| before)
}

fn values(request: &Request) -> Vec<&str> {
    let mut values: Vec<&String> = Vec::new();
    values.extend(request.job_template_parameters.iter().flat_map(|it| it.values()));
    // A plain entry point stays, since a missing file is the commonest failure.
    let may_hold_a_secret = |uri: &&String| uri.contains(['@', '?']);
    let driver = request.job_driver.as_ref();
    if let Some(spark) = driver.and_then(|it| it.spark_submit_job_driver.as_ref()) {
        values.extend(Some(&spark.entry_point).filter(may_hold_a_secret));
        values.extend(spark.entry_point_arguments.iter().flatten());
        values.extend(&spark.spark_submit_parameters);
    }
    if let Some(sql) = driver.and_then(|it| it.spark_sql_job_driver.as_ref()) {
        values.extend(
            sql.entry_point.iter().filter(may_hold_a_secret).chain(&sql.spark_sql_parameters),
        );
    }
    let overrides = request.configuration_overrides.iter();
    let mut unread: Vec<&Configuration> =
        overrides.flat_map(|it| &it.application_configuration).flatten().collect();
    while let Some(configuration) = unread.pop() {
        values.extend(configuration.properties.iter().flat_map(|it| it.values()));
        unread.extend(configuration.configurations.iter().flatten());
    }
    values.into_iter().map(String::as_str).collect()
}
