//! One tag, checked against what AWS takes, whoever wrote it.

use crate::aws::{Tag, Tags};
use crate::checks::{Check, Findings};
use crate::text::shown;

/// Adds a key and a value, each after its field, to `tags`. A tag with a mistake gets a finding instead.
pub(super) fn add_tag(
    tags: &mut Tags,
    (key_field, key): (&str, &str),
    (value_field, value): (&str, &str),
    findings: &mut Findings,
) {
    if let Err(why) = Tag::check_key(key) {
        findings.invalid(key_field, format_args!("{} {why}", shown(key)));
    } else if let Some((other, _)) = tags.like(key) {
        let message = format_args!("`{key}` repeats `{other}`, and IAM ignores case; keep one");
        findings.invalid(key_field, message);
    } else if let Err(why) = Tag::check_value(value) {
        findings.invalid(value_field, format_args!("{} {why}", shown(value)));
    } else if value.trim().is_empty() {
        let message =
            format_args!("EMR refuses a blank tag, so `{key}` is left out; give it a value");
        findings.add(Check::IGNORED_FIELD, value_field, message);
    } else {
        tags.set(key, value);
    }
}
