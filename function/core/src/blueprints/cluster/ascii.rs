//! Text beyond ASCII. CloudFormation reads a template back with `?` for each such character, so the
//! provider always finds a difference, and updates the stack for ever. An escape is no help, since the
//! provider rewrites the JSON before it sends it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::checks::{Check, Findings};

/// What a finding says, after it has named the text.
pub const PROBLEM: &str = "has a character beyond ASCII, which CloudFormation reads back as `?`, so \
                           the stack would be updated for ever; write it in ASCII";

/// Checks the `text` of the spec's `field`. It is not shown, since it may be a secret.
pub fn check(field: &str, text: &str, findings: &mut Findings) {
    // `access` goes into policies, and never into a template.
    if text.trim().is_ascii() || field.starts_with("spec.access") {
        return;
    }
    if field.starts_with("spec.steps") {
        // A step's Stack is sealed, and so never updated. Its name has a stricter rule of its own.
        let message = "has a character beyond ASCII, which CloudFormation shows as `?` and may pass \
                       on so; write it in ASCII, or put it in a file that the step reads";
        if !field.ends_with(".name") {
            findings.add(Check::DOUBTFUL_VALUE, field, message);
        }
    } else {
        findings.preflight(Check::NON_ASCII_TEXT, field, PROBLEM);
    }
}

/// Puts back in a template that was `read` from CloudFormation the texts that it was `sent` with.
pub fn restore(read: &mut Value, mut sent: Value) {
    let mut originals = BTreeMap::new();
    visit(&mut sent, &mut |text| {
        originals.extend((!text.is_ascii()).then(|| (as_read_back(text), text.clone())));
    });
    visit(read, &mut |text| {
        if let Some(original) = originals.get(&as_read_back(text)) {
            text.clone_from(original);
        }
    });
}

/// A run of `?` counts as one, since how many a character becomes is not documented.
fn as_read_back(text: &str) -> Vec<u8> {
    let mut bytes = Vec::from_iter(text.bytes().map(|b| if b.is_ascii() { b } else { b'?' }));
    bytes.dedup_by(|next, last| (*next, *last) == (b'?', b'?'));
    bytes
}

/// Calls `edit` on each key and each string in `value`.
fn visit(value: &mut Value, edit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, edit)),
        Value::Object(fields) => {
            for (mut key, mut value) in std::mem::take(fields) {
                edit(&mut key);
                visit(&mut value, edit);
                fields.insert(key, value);
            }
        }
        _ => {}
    }
}
