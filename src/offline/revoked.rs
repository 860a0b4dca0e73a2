//! What a plan revokes, for people.

use function_emr_preview::Plan;

use super::style::{BAD, heading, paint};

pub(super) const HEADING: &str = "Revoked, since the allow-list no longer covers it";

pub(super) fn section(plan: &Plan) -> String {
    if plan.revoked.is_empty() { String::new() } else { heading(HEADING) + &lines(plan, 2) }
}

/// A line for each thing that is revoked.
pub(super) fn lines(plan: &Plan, indent: usize) -> String {
    plan.revoked.iter().map(|loss| format!("{:indent$}{}\n", "", paint(BAD, loss))).collect()
}

/// How many things are revoked, in words, if any are.
pub(super) fn to_revoke(plan: &Plan) -> Option<String> {
    (!plan.revoked.is_empty()).then(|| format!("{} to revoke", plan.revoked.len()))
}
