//! What a claim is told of a value that the allow-list lacks. It ends in the entry that would allow it.

use std::fmt::Display;

use serde_json::Value;

use super::lists::s3_parts;
use super::permits::Permit;
use super::{Allowed, List};
use crate::aws::{Mode, Release};
use crate::checks::Findings;
use crate::text::{one_line, quoted, shown, without_secrets};

/// No ARN or S3 URI is longer.
const MAX_VALUE: usize = 2048;

impl Allowed<'_> {
    /// Reports `value` unless it is permitted.
    pub fn require(&self, list: List, field: &str, value: &str, findings: &mut Findings) {
        if let Some(refusal) = self.refusal(list, value) {
            findings.add(list.check, field, refusal);
        }
    }

    /// Reports `value` if the namespace has this `list`, and it does not permit the value.
    pub fn require_if_listed(&self, list: List, field: &str, value: &str, findings: &mut Findings) {
        if self.patterns(list).next().is_some() {
            self.require(list, field, value, findings);
        }
    }

    /// Reports a release other than the platform's default, if the namespace has `releases` that lack it.
    pub fn require_release(&self, field: &str, release: &Release, findings: &mut Findings) {
        if self.settings.defaults.release.as_ref() != Some(release) {
            self.require_if_listed(List::RELEASES, field, release.as_str(), findings);
        }
    }

    /// What to tell the claim, unless `value` is permitted.
    pub fn refusal(&self, list: List, value: &str) -> Option<String> {
        if self.permits(list, value) {
            return None;
        }
        let withheld = self.clone().withheld();
        let mut clashes = withheld.usable(list).filter(|it| (list.matches)(&it.pattern, value));
        if let Some(clash) = clashes.find_map(Permit::why_withheld) {
            // No entry is offered, since this is most likely something that the namespace must not have.
            return Some(format!(
                "{} is not allowed {}, since {clash}; use another place, or ask the platform team \
                 whether the namespace is meant to have this one",
                shown(value),
                self.place()
            ));
        }
        let problem = match list.mode {
            Some(_) if self.permits(List { mode: Some(Mode::Read), ..list }, value) => {
                format!("may only be read {}", self.place())
            }
            _ if self.patterns(list).any(|pattern| (list.matches)(pattern, value)) => format!(
                "is not allowed {}, since no `*` matches a name that may be another claim's",
                self.place()
            ),
            _ => format!("is not allowed {}", self.place()),
        };
        let choice = match quoted(self.patterns(list)) {
            none if none.is_empty() => none,
            patterns => format!("stay within {patterns}{}, or ", list.note),
        };
        let mode = match list.mode {
            Some(Mode::Read) => "mode: ReadOnly, ",
            Some(Mode::Write) => "mode: ReadWrite, ",
            None => "",
        };
        let listed = Value::from(one_line(&without_secrets(value), MAX_VALUE));
        let remedy = self.remedy(format_args!("{mode}{}: [{listed}]", list.name));
        let or_else = match list.is_closed || self.settings.rules.has_allow_list() {
            true => "",
            false => ", or to set `guardrails.unrestricted: true` if there is only one team",
        };
        let advice = self.advice(list, value);
        Some(format!("{} {problem}; {choice}{remedy}{or_else}{advice}", shown(value)))
    }

    /// The fix that asks for an entry with these `fields`, which are YAML on one line. An entry for
    /// `*` would give them to every team, so a composite without a claim is given a namespace.
    pub fn remedy(&self, fields: impl Display) -> String {
        let (first, namespace) = match self.namespace {
            "" => ("label it `crossplane.io/claim-namespace: TEAM` and ", "TEAM"),
            namespace => ("", namespace),
        };
        format!(
            "{first}ask the platform team to add `{{namespaces: [\"{namespace}\"], {fields}}}` to \
             `guardrails.allow`"
        )
    }

    /// What would come as a surprise once that entry is added.
    fn advice(&self, list: List, value: &str) -> &'static str {
        let is_folder =
            || s3_parts(value).is_some_and(|(_, key)| !key.is_empty() && value.ends_with('/'));
        let rules = &self.settings.rules;
        let has_stand_in = || rules.default_provider_config().is_none() && !rules.lists_any(list);
        match (list.name, list.mode) {
            ("s3", _) if is_folder() => {
                ". For Spark to open the folder, the entry also needs `listSiblings: true`, which \
                 shows the names beside it"
            }
            ("kmsKeyArns", Some(Mode::Read)) => ". To encrypt as well, it needs `mode: ReadWrite`",
            ("providerConfigNames", _) if has_stand_in() => {
                ". Once any entry has that list, other namespaces keep the provider config `default` \
                 only if `defaults.providerConfigName` names it"
            }
            _ => "",
        }
    }

    fn place(&self) -> String {
        match self.namespace {
            "" => "without a claim, where only the entries for `*` apply".to_owned(),
            namespace => format!("in the namespace `{namespace}`"),
        }
    }
}
