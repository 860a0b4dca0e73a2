//! Variables that a shell or a template was to fill in. Each is given a form that `plan` blocks.

use std::collections::BTreeSet;

use function_emr_core::spark::{ESCAPED_VARIABLE, unfilled_variable};

use super::notes::Notes;

/// How far the end of a variable is looked for. `plan` looks no further.
const MAX_LENGTH: usize = 250;

/// The `text` of `field` as a claim must have it, with a note for each variable. In the text of a
/// job that `has_run`, `$NAME` and `$(…)` reached EMR as they stand, and so stay.
pub(super) fn mark(field: &str, text: &str, has_run: bool, notes: &mut Notes<'_>) -> String {
    let text = text.replace(ESCAPED_VARIABLE, &format!("${ESCAPED_VARIABLE}"));
    let mut noted = BTreeSet::new();
    let mut rest = text.as_str();
    while let Some(variable) = unfilled_variable(rest) {
        if noted.insert(variable) {
            let or = if variable.starts_with('$') { ", or `$${` for a plain `${`" } else { "" };
            notes.add(field, format!("nothing fills in `{variable}`; write its value{or}"));
        }
        rest = rest.split_once(variable).map_or("", |(_, after)| after);
    }
    if has_run {
        return text;
    }
    let (mut marked, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once('$') {
        marked += before;
        let Some((written, inner)) = without_braces(&marked, after) else {
            marked.push('$');
            rest = after;
            continue;
        };
        marked += &format!("${{{inner}}}");
        if noted.insert(written) {
            let fix = match inner.split(' ').next() {
                _ if !written.starts_with('(') => "or put it back if it is plain text",
                Some("date") => "or `$(date)` or `$(time)` for those of the run",
                _ => "or put it back with `$$(` if it is plain text",
            };
            let text = format!(
                "nothing fills in `${written}`, which is `${{{inner}}}` here so that `plan` finds \
                 it; write its value, {fix}"
            );
            notes.add(field, text);
        }
        rest = after.get(written.len()..).unwrap_or_default();
    }
    marked + rest
}

/// The `NAME` or `(command)` that follows a `$`, and the same as it can stand in braces.
fn without_braces<'a>(before: &str, after: &'a str) -> Option<(&'a str, &'a str)> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let near = after.get(..after.floor_char_boundary(MAX_LENGTH))?;
    if before.ends_with('$') {
        return None;
    } else if let Some(command) = near.strip_prefix('(') {
        let (command, _) = command.split_once(')')?;
        let inner = command.trim_start_matches(|c| !is_in_name(c));
        return Some((near.get(..command.len() + "()".len())?, inner))
            .filter(|_| !inner.is_empty());
    }
    let name = near.split(|c| !is_in_name(c)).next().filter(|name| !name.is_empty())?;
    // As Java's `Outer$Inner` is.
    let is_class = before.ends_with(char::is_alphanumeric)
        && name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase);
    (!is_class).then_some((name, name))
}
