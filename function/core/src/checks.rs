//! The checks, and the findings of one call.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::api::{Finding, Level};
use crate::aws::{Arn, Invalid};
use crate::text::{present, shown, visible};
use crate::wire::Mismatch;

/// A kind of problem. `docs/checks.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// The name in findings and in `guardrails.checks`.
    pub name: &'static str,
    /// The level, unless the settings give another.
    pub level: Level,
    /// Whether the settings cannot give another.
    pub fixed: bool,
}

macro_rules! checks {
    ($($id:ident = $name:literal, $level:ident, $fixed:literal;)*) => {
        impl Check {
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $id: Self = Self { name: $name, level: Level::$level, fixed: $fixed };
            )*
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$id),*];
        }
    };
}

checks! {
    INVALID_FIELD = "invalid-field", Block, true;
    BOUNDARY = "boundary", Block, true;
    NOT_ALLOWED = "not-allowed", Block, true;
    RESTORE_INCOMPLETE = "restore-incomplete", Block, true;
    SETTINGS = "settings", Block, true;
    KEY_CLASH = "key-clash", Block, true;
    TEMPLATE_INJECTION = "template-injection", Block, true;
    ROLE_NOT_ALLOWED = "role-not-allowed", Block, true;
    SECRET_NOT_ALLOWED = "secret-not-allowed", Block, true;
    REQUIRED_TAG = "required-tag", Block, false;
    UNSUPPORTED_FIELD = "unsupported-field", Block, false;
    UNSUPPORTED_RELEASE = "unsupported-release", Block, false;
    OVERRIDDEN_PROPERTY = "overridden-property", Block, false;
    OUTPUT_ARGUMENT = "output-argument", Block, false;
    SUBMIT_SYNTAX = "submit-syntax", Block, false;
    HIDDEN_CHARACTER = "hidden-character", Block, false;
    UNFILLED_VARIABLE = "unfilled-variable", Block, false;
    CONFIGURATION_SYNTAX = "configuration-syntax", Block, false;
    INSTANCE_LAYOUT = "instance-layout", Block, false;
    STEP_INVALID = "step-invalid", Block, false;
    CLUSTER_LIMITS = "cluster-limits", Block, false;
    // Blocking on these three would hold back the edit that mends them, or all other edits.
    PROVIDER_ERROR = "provider-error", Warn, true;
    OUTDATED_PROVIDER = "outdated-provider", Warn, true;
    PAUSED_RESOURCE = "paused-resource", Warn, true;
    ENTRY_POINT_REGION = "entry-point-region", Warn, false;
    PLACEHOLDER = "placeholder", Warn, false;
    ACCOUNT_MISMATCH = "account-mismatch", Warn, false;
    REGION_MISMATCH = "region-mismatch", Warn, false;
    UNGRANTED_ARGUMENT = "ungranted-argument", Warn, false;
    UNGRANTED_SERVICE = "ungranted-service", Warn, false;
    UNUSABLE_FOLDER = "unusable-folder", Warn, false;
    NOT_A_BUCKET = "not-a-bucket", Warn, false;
    POLICIES_FULL = "policies-full", Warn, false;
    FALLBACK_RELEASE = "fallback-release", Warn, false;
    LITERAL_WILDCARD = "literal-wildcard", Warn, false;
    SPARK_CONF = "spark-conf", Warn, false;
    PLAIN_PASSWORD = "plain-password", Warn, false;
    IGNORED_FIELD = "ignored-field", Warn, false;
    JOB_EDITED = "job-edited", Warn, false;
    UNANSWERED_RUN = "unanswered-run", Warn, true;
    STUCK_CLAIM = "stuck-claim", Warn, true;
    RUN_LOWERED = "run-lowered", Warn, false;
    CLUSTER_EDITED = "cluster-edited", Warn, false;
    STEP_EDITED = "step-edited", Warn, false;
    CLUSTER_PROTECTED = "cluster-protected", Warn, false;
    LAUNCH_LOWERED = "launch-lowered", Warn, false;
    UNGOVERNED_RESOURCE = "ungoverned-resource", Warn, false;
}

/// The levels that the settings give.
pub(crate) type Levels = BTreeMap<Check, Level>;

/// How many findings are reported. A status must fit in etcd, and be read by a person.
const MAX_FINDINGS: usize = 100;

/// Collects findings, so that a user sees all problems at once.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    levels: Levels,
    found: Vec<Finding>,
    blocking: bool,
    fatal: bool,
    all_submitted: bool,
    submitted: BTreeSet<String>,
    excused: BTreeSet<(Check, String)>,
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

    /// Drops any later finding of `check` at `field`, because a better one has dealt with it.
    pub fn excuse(&mut self, check: Check, field: &str) {
        self.excused.insert((check, field.to_owned()));
    }

    /// Reports a problem with what the claim would submit. It blocks only until that is submitted,
    /// so a release that learns to see it holds nothing that already runs.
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

    fn add_at(&mut self, level: Level, check: Check, field: impl Display, message: impl Display) {
        let found = (check, field.to_string());
        if level != Level::Ignore && !self.excused.contains(&found) {
            let (field, message) = (visible(&found.1).into(), visible(&message.to_string()).into());
            let check = check.name.into();
            self.blocking |= level == Level::Block;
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

    /// The value that was read, or else a finding for its wrong shape.
    pub fn shaped<T>(&mut self, read: Result<T, Mismatch>) -> Option<T> {
        read.map_err(|Mismatch { field, problem }| self.invalid(field, problem)).ok()
    }

    /// The same, with a finding for each part that has the wrong shape.
    pub fn wholly_shaped<T>(&mut self, read: Result<T, Vec<Mismatch>>) -> Option<T> {
        let report = |Mismatch { field, problem }| self.invalid(field, problem);
        read.map_err(|all| all.into_iter().for_each(report)).ok()
    }

    /// The identifier that `text` spells, or else a finding.
    pub fn parse<T: FromStr<Err = Invalid>>(&mut self, field: &str, text: &str) -> Option<T> {
        self.parse_as(Check::INVALID_FIELD, field, text)
    }

    /// As [`Findings::parse`], for a field that may be absent or blank.
    pub fn optional<T: FromStr<Err = Invalid>>(
        &mut self,
        field: &str,
        text: &Option<String>,
    ) -> Option<T> {
        self.parse(field, present(text)?)
    }

    /// As [`Findings::parse`], for a field that must be there.
    pub fn required<T: FromStr<Err = Invalid>>(
        &mut self,
        field: &str,
        text: &Option<String>,
        fix: &str,
    ) -> Option<T> {
        if present(text).is_none() {
            self.invalid(field, format_args!("is required; {fix}"));
        }
        self.optional(field, text)
    }

    /// A text that must be there, and within EMR's `limit`. Empty if it is absent.
    pub fn required_text<'a>(
        &mut self,
        limit: usize,
        field: &str,
        text: &'a Option<String>,
    ) -> &'a str {
        let text = present(text).unwrap_or_default();
        if text.is_empty() {
            self.invalid(field, "is required; give it a value");
        }
        self.fits(limit, field, text);
        text
    }

    /// The number, if there is one and it is in `range`. One that is not gets a finding.
    pub fn within(
        &mut self,
        range: RangeInclusive<u32>,
        field: impl Display,
        number: Option<i64>,
    ) -> Option<u32> {
        let number = number?;
        let valid = u32::try_from(number).ok().filter(|number| range.contains(number));
        if valid.is_none() {
            let (least, most) = range.into_inner();
            self.invalid(field, format_args!("`{number}` is out of range; use {least} to {most}"));
        }
        valid
    }

    /// As [`Findings::within`], up to the largest number that AWS takes.
    pub fn at_least(
        &mut self,
        least: u32,
        field: impl Display,
        number: Option<i64>,
    ) -> Option<u32> {
        self.within(least..=i32::MAX.unsigned_abs(), field, number)
    }

    /// Whether `text` is within EMR's `limit` of characters. If not, it gets a finding.
    pub fn fits(&mut self, limit: usize, field: impl Display, text: &str) -> bool {
        let length = text.chars().count();
        if length > limit {
            let message =
                format_args!("has {length} characters, and EMR takes {limit}; shorten it");
            self.invalid(field, message);
        }
        length <= limit
    }

    pub fn parse_as<T: FromStr<Err = Invalid>>(
        &mut self,
        check: Check,
        field: &str,
        text: &str,
    ) -> Option<T> {
        let text = text.trim();
        if let Some(sign) = placeholder(text) {
            let message = format_args!("{} {sign}; put in the real value", shown(text));
            self.add(Check::PLACEHOLDER, field, message);
        }
        let parsed = text.parse();
        parsed.map_err(|why| self.add(check, field, format_args!("{} {why}", shown(text)))).ok()
    }

    /// Whether the claim is held.
    pub fn blocking(&self) -> bool {
        self.blocking
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// Whether there are as many as are reported. A fix that is costly to find is then not worth it.
    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_FINDINGS
    }

    /// How many findings there are so far.
    pub fn count(&self) -> usize {
        self.found.len()
    }

    /// Whether one of the findings after the first `count` blocks.
    pub fn blocking_since(&self, count: usize) -> bool {
        self.found.iter().skip(count).any(|finding| finding.level == Level::Block)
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

/// What makes an identifier look as if it was copied from an example.
pub(crate) fn placeholder(text: &str) -> Option<&'static str> {
    let between = |open, close| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    let may_be = text.bytes().any(|b| matches!(b, b'X' | b'<' | b'$'));
    if may_be && (text.contains("XXXX") || between("<", '>') || between("${", '}')) {
        return Some("looks like a placeholder");
    }
    let account = Arn::split(text).map(|arn| arn.account).unwrap_or_default();
    let short = (1..12).contains(&account.len()) && account != "aws";
    short.then_some("has an account ID of fewer than 12 digits")
}
