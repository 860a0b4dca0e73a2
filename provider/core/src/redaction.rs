//! Takes a job's arguments out of what AWS says. AWS quotes a value that it refuses, and any argument
//! or property may be a password.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::api::{Configuration, Request};

const HIDDEN: &str = "[hidden]";

/// A shorter value is hidden only where it stands in quotes, or `1` would be hidden in every number.
const SHORTEST: usize = 4;

/// In characters. A message goes into an annotation, a condition and an event.
const LONGEST: usize = 1024;

/// `text` on one line of bounded length, without the values of `request` or any word of them.
pub fn redact(text: &str, request: &Request) -> String {
    let mut patterns = BTreeSet::new();
    for value in values(request) {
        let words = value.split(|c: char| c.is_whitespace() || "=,;&'\"".contains(c));
        patterns.extend(words.filter(|word| word.len() >= SHORTEST).map(str::to_owned));
        patterns.insert(if value.len() < SHORTEST { format!("'{value}'") } else { value.into() });
    }
    patterns.retain(|pattern| pattern.len() <= text.len());
    let search = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .match_kind(MatchKind::LeftmostLongest)
        .build(&patterns);
    let Ok(search) = search else { return HIDDEN.into() };
    let hidden = search.replace_all(text, &vec![HIDDEN; patterns.len()]);
    let words = hidden.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    line.chars().take(LONGEST).collect()
}

fn values(request: &Request) -> Vec<&str> {
    let mut values: Vec<&String> = Vec::new();
    values.extend(request.job_template_parameters.iter().flat_map(|it| it.values()));
    let driver = request.job_driver.as_ref();
    if let Some(spark) = driver.and_then(|it| it.spark_submit_job_driver.as_ref()) {
        values.push(&spark.entry_point);
        values.extend(spark.entry_point_arguments.iter().flatten());
        values.extend(&spark.spark_submit_parameters);
    }
    if let Some(sql) = driver.and_then(|it| it.spark_sql_job_driver.as_ref()) {
        values.extend(sql.entry_point.iter().chain(&sql.spark_sql_parameters));
    }
    let overrides = request.configuration_overrides.iter();
    let mut unread: Vec<&Configuration> =
        overrides.flat_map(|it| &it.application_configuration).flatten().collect();
    while let Some(configuration) = unread.pop() {
        values.extend(configuration.properties.iter().flat_map(|it| it.values()));
        unread.extend(configuration.configurations.iter().flatten());
    }
    values.into_iter().map(String::as_str).filter(|value| !value.is_empty()).collect()
}
