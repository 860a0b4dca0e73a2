//! The findings of one call, and whether they hold the claim.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::catalog::Check;
use crate::api::{Finding, Level};
use crate::text::visible;

/// The levels that the settings give.
pub(crate) type Levels = BTreeMap<Check, Level>;

/// How many findings are reported. A status must fit in etcd, and be read by a person.
const MAX_FINDINGS: usize = 100;

/// Collects findings, so that a user sees all problems at once.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    levels: Levels,
    found: Vec<Finding>,
    is_held: bool,
    fatal: bool,
    all_submitted: bool,
    submitted: BTreeSet<String>,
    suppressed: BTreeSet<(Check, String)>,
}

impl Findings {
    pub fn set_levels(&mut self, levels: Levels) {
        self.levels = levels;
    }

    pub fn level(&self, check: Check) -> Level {
        self.levels.get(&check).copied().unwrap_or(check.level)
    }

    /// Reports a problem at `field`. The message is one lower-case line that ends in the fix.
    pub fn add(&mut self, check: Check, field: impl Display, message: impl Display) {
        self.add_at(self.level(check), check, field, message);
    }

    /// Says whether every run, launch and step that the claim asks for has been submitted.
    pub fn set_all_submitted(&mut self, all_submitted: bool) {
        self.all_submitted = all_submitted;
    }

    /// Says which fields, such as `spec.logUri` or `spec.steps[0]`, have been submitted.
    pub fn set_submitted(&mut self, fields: impl Iterator<Item = String>) {
        self.submitted = fields.collect();
    }

    /// Drops any later finding of `check` at `field`, because a more exact one has been made.
    pub fn suppress(&mut self, check: Check, field: &str) {
        self.suppressed.insert((check, field.to_owned()));
    }

    /// Reports a problem with a run, launch or step that the claim would submit. Once that has been
    /// submitted the finding only warns, so a check that a new release adds holds nothing that runs.
    pub fn preflight(&mut self, check: Check, field: &str, message: impl Display) {
        let parents = field.match_indices(['.', '[']).filter_map(|(end, _)| field.get(..end));
        let is_submitted = parents.chain([field]).any(|field| self.submitted.contains(field));
        let level = match self.level(check) {
            Level::Block if self.all_submitted || is_submitted => Level::Warn,
            level => level,
        };
        self.add_at(level, check, field, message);
    }

    /// Reports a problem that no setting can make safe to go ahead with.
    pub fn add_blocking(&mut self, check: Check, field: impl Display, message: impl Display) {
        self.add_at(Level::Block, check, field, message);
    }

    /// Reports a problem that is safe to go ahead with, though others of its check are not.
    pub fn add_warning(&mut self, check: Check, field: impl Display, message: impl Display) {
        self.add_at(Level::Warn, check, field, message);
    }

    fn add_at(&mut self, level: Level, check: Check, field: impl Display, message: impl Display) {
        let found = (check, field.to_string());
        if level != Level::Ignore && !self.suppressed.contains(&found) {
            let (field, message) = (visible(&found.1).into(), visible(&message.to_string()).into());
            let check = check.name.into();
            self.is_held |= level == Level::Block;
            self.found.push(Finding { level, field, check, message });
        }
    }

    /// Reports a problem that holding the claim cannot make safe, so the pipeline must stop.
    pub fn add_fatal(&mut self, check: Check, field: impl Display, message: impl Display) {
        self.fatal |= self.level(check) == Level::Block;
        self.add(check, field, message);
    }

    pub fn invalid(&mut self, field: impl Display, message: impl Display) {
        self.add(Check::INVALID_FIELD, field, message);
    }

    /// Holds the claim because there are no settings to go by, whether or not a finding says why.
    pub fn hold(&mut self) {
        self.is_held = true;
    }

    /// Whether the claim is held: what exists is kept, and nothing new is made. A blocking finding
    /// holds it, and so do settings that are unusable or have not arrived.
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// Whether any further finding would be cut off. A caller can then skip working out a costly fix.
    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_FINDINGS
    }

    /// How many findings there are so far.
    pub fn count(&self) -> usize {
        self.found.len()
    }

    /// Whether one of the findings after the first `count` blocks.
    pub fn blocking_since(&self, count: usize) -> bool {
        self.found.iter().skip(count).any(Finding::blocks)
    }

    /// Whether some finding is one of `check`.
    pub fn has(&self, check: Check) -> bool {
        self.found.iter().any(|finding| finding.check == check.name)
    }

    /// Edits the findings after the first `count`, and drops those for which `keep` says no. What they
    /// held stays held.
    pub fn revise_since(&mut self, count: usize, keep: impl FnMut(&mut Finding) -> bool) {
        let mut later = self.found.split_off(count.min(self.found.len()));
        later.retain_mut(keep);
        self.found.append(&mut later);
    }

    /// The findings in a fixed order, blocking ones first.
    pub fn into_sorted(mut self) -> Vec<Finding> {
        self.found.sort();
        self.found.dedup();
        let more = self.found.len().saturating_sub(MAX_FINDINGS);
        self.found.truncate(MAX_FINDINGS);
        if let (1.., Some(last)) = (more, self.found.last_mut()) {
            last.message += &format!(" ({more} more findings are not shown)");
        }
        self.found
    }
}
