//! A count of the changes in plans, by action.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_preview::Plan;
use function_emr_preview::plan::Action;

use super::change_text::appearance;

/// How many resources each action applies to.
pub(super) fn counts<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> BTreeMap<Action, usize> {
    counts_where(plans, |_| true)
}

/// The same, for the keys that `is_counted` picks.
pub(super) fn counts_where<'a>(
    plans: impl IntoIterator<Item = &'a Plan>,
    is_counted: impl Fn(&str) -> bool,
) -> BTreeMap<Action, usize> {
    let mut counts = BTreeMap::new();
    for plan in plans {
        // A resource that changes in two waves counts once.
        let changes: BTreeSet<_> = plan.changes().map(|it| (it.action, &it.key)).collect();
        for (action, key) in changes.iter().filter(|(_, key)| is_counted(key)) {
            // Retiring a job is part of submitting it, unless it is there already.
            if *action != Action::Retire || !changes.contains(&(Action::Submit, key)) {
                *counts.entry(*action).or_default() += 1;
            }
        }
    }
    counts
}

pub(super) fn counts_in_words(counts: &BTreeMap<Action, usize>) -> String {
    let counts =
        counts.iter().map(|(action, count)| format!("{count} to {}", appearance(*action).2));
    let counts: Vec<_> = counts.collect();
    if counts.is_empty() { "no changes".to_owned() } else { counts.join(", ") }
}

pub(super) fn tally<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> String {
    counts_in_words(&counts(plans))
}
