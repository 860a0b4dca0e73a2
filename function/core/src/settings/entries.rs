//! Mistakes in the entries of `guardrails.allow`. One that could never match would revoke what it
//! was meant to allow, so it makes the settings invalid, and they then revoke nothing.

use super::kinds;
use super::lists::{List, s3_parts};
use super::variables::{leak, sampled};
use crate::api::Allow;
use crate::checks::{Check, Findings};
use crate::spark::unfilled_variable;
use crate::text::{HiddenCharacter, globs_overlap, made_of, shown};

/// The lists in which a comma can only stand between two values.
const HAVE_NO_COMMAS: [&str; 6] = [
    "eksClusterNames",
    "instanceTypes",
    "releases",
    "securityConfigurations",
    "securityGroupIds",
    "subnetIds",
];

pub fn check(field: &str, entry: &Allow, findings: &mut Findings) {
    check_namespaces(&format!("{field}.namespaces"), &entry.namespaces, findings);
    let mut with_a_mode = List::ALL.into_iter().filter(|list| list.mode.is_some());
    if let (None, Some(list)) = (entry.mode, with_a_mode.find(|it| it.of(entry).next().is_some())) {
        let message = format_args!(
            "is required in an entry with `{}`; add `mode: ReadWrite` to allow reading and \
             writing, or `mode: ReadOnly`",
            list.name
        );
        findings.invalid(format_args!("{field}.mode"), message);
    }
    if entry.list_siblings && entry.s3.is_empty() {
        let message = "applies to its own entry's `s3`, and this has none; move it to that entry";
        findings.add(Check::IGNORED_FIELD, format_args!("{field}.listSiblings"), message);
    }
    for (index, kind) in entry.kinds.iter().enumerate() {
        kinds::check(&format!("{field}.kinds[{index}]"), kind, findings);
    }
    for list in List::ALL {
        for (index, pattern) in list.of(entry).enumerate() {
            let field = format_args!("{field}.{}[{index}]", list.name);
            if let Some(mistake) = mistake(list, pattern) {
                findings.invalid(field, format_args!("{} {mistake}", shown(pattern)));
            }
        }
    }
}

/// Why a pattern cannot be what its writer meant, and the fix.
fn mistake(list: List, pattern: &str) -> Option<String> {
    if let Some(hidden) = HiddenCharacter::find(pattern) {
        return Some(hidden.to_string());
    }
    let (written, pattern) = (pattern, &*sampled(pattern));
    let is_for_buckets = |(buckets, _)| made_of(buckets, 1..=255, "._-*");
    let is_for_instance_types =
        globs_overlap(pattern, "*.*") && !pattern.contains(char::is_uppercase);
    let mistake = match pattern {
        "" => "is blank, as an unset template value leaves it; set it or remove it",
        _ if unfilled_variable(pattern).is_some() || pattern.contains("$(") => {
            "has a variable that nothing fills in; only `$(namespace)` and `$(account)` are known"
        }
        _ if pattern.matches("://").chain(pattern.matches("arn:")).count() > 1 => {
            "has several values; give each an item of its own"
        }
        _ if HAVE_NO_COMMAS.contains(&list.name) && pattern.contains(',') => {
            "has several values; give each an item of its own"
        }
        _ if list.name == "instanceTypes" && !is_for_instance_types => {
            "matches no instance type; write one like `m6i.*`"
        }
        _ if list.name == "s3" && !s3_parts(pattern).is_some_and(is_for_buckets) => {
            "is not an S3 URI; write `s3://BUCKET/PREFIX/`, with `*` for any text"
        }
        _ if list.name == "logGroups" && !made_of(pattern, 1..=512, ".-_/#*") => {
            "is not a log group's name; write one like `/emr/sales`, with `*` for any text"
        }
        _ if list.name == "releases" && !globs_overlap(pattern, "emr-*") => {
            "matches no release; write one like `emr-7.*`"
        }
        _ => return leak(written),
    };
    Some(mistake.into())
}

fn check_namespaces(field: &str, patterns: &[String], findings: &mut Findings) {
    if patterns.is_empty() {
        findings.invalid(field, "is empty; list the namespaces, or `*` for all");
    }
    for (index, pattern) in patterns.iter().map(|pattern| pattern.trim()).enumerate() {
        if !made_of(pattern, 1..=63, "-*") || pattern.contains(char::is_uppercase) {
            let problem = HiddenCharacter::find(pattern).map_or_else(
                || "matches no namespace; use lower-case letters, digits, hyphens and `*`".into(),
                |hidden| hidden.to_string(),
            );
            let field = format_args!("{field}[{index}]");
            findings.invalid(field, format_args!("{} {problem}", shown(pattern)));
        }
    }
}
