//! A job runs as it is written, or not at all. These are the checks for text that would change it
//! unseen. Each holds only what has not been submitted yet.

use crate::checks::{Check, Findings};
use crate::spark::{self, Classification, Property};
use crate::text::{HiddenCharacter, shown};

/// An argument or a place, as it is to be used: with `${` for each `$${`.
pub fn read(field: &str, text: &str, findings: &mut Findings) -> String {
    check_characters(field, text, findings);
    check_variables(field, text, findings);
    spark::unescape(text)
}

/// The arguments of a step or a bootstrap action. The script that one gives to a shell has its own
/// variables.
pub fn command_line(field: &str, words: &[String], findings: &mut Findings) -> Vec<String> {
    let script = spark::shell_script(words);
    let read = |(index, word): (usize, &String)| {
        let field = format!("{field}[{index}]");
        if Some(index) != script {
            return read(&field, word, findings);
        }
        check_characters(&field, word, findings);
        word.clone()
    };
    words.iter().enumerate().map(read).collect()
}

/// Checks the properties of these classifications, and gives each value as it is to be used.
pub fn read_classifications(list: &mut [Classification], findings: &mut Findings) {
    for Classification { properties, children, .. } in list {
        for (field, property) in properties {
            check_property(field, property, findings);
            // Elsewhere in a value a variable is for the shell, or the program, that reads it.
            for place in property.places() {
                check_variables(field, place.uri(), findings);
            }
            property.value = spark::unescape(&property.value);
        }
        read_classifications(children, findings);
    }
}

/// Checks the characters of a property that stands in a field of its own.
pub fn check_property(field: &str, property: &Property, findings: &mut Findings) {
    if let Some(hidden) = HiddenCharacter::find(&property.name) {
        findings.preflight(Check::HIDDEN_CHARACTER, field, format_args!("its name {hidden}"));
    }
    check_characters(field, &property.value, findings);
}

/// The text is not repeated, since it may be a secret.
pub fn check_characters(field: &str, text: &str, findings: &mut Findings) {
    if let Some(hidden) = HiddenCharacter::find(text) {
        findings.preflight(Check::HIDDEN_CHARACTER, field, hidden);
    }
}

pub fn check_variables(field: &str, text: &str, findings: &mut Findings) {
    let variable = spark::unfilled_variable(text);
    if let Some(variable) = variable {
        let or = if variable.starts_with('$') { ", or write `$${` for a plain `${`" } else { "" };
        let message = format_args!(
            "has {}, which nothing fills in, so it would be used as it stands; put in its value{or}",
            shown(variable)
        );
        findings.preflight(Check::UNFILLED_VARIABLE, field, message);
    }
    if variable.is_some() || text.contains(spark::ESCAPED_VARIABLE) {
        findings.suppress(Check::PLACEHOLDER, field);
    }
}
