//! What a claim is told of a value that the allow-list lacks. It ends in the entry that would allow it.

use std::fmt::Display;

use serde_json::Value;

use super::{Allowed, List};
use crate::aws::Mode;
use crate::checks::Findings;
use crate::text::{quoted, shown, without_secrets};

impl Allowed<'_> {
    /// Reports `value` unless it is permitted.
    pub fn require(&self, list: List, field: &str, value: &str, findings: &mut Findings) {
        if !self.permits(list, value) {
            findings.add(list.check, field, self.refusal(list, value));
        }
    }

    /// What to say of a `value` that `list` lacks.
    pub fn refusal(&self, list: List, value: &str) -> String {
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
        let listed = Value::from(without_secrets(value));
        let remedy = self.remedy(format_args!("{mode}{}: [{listed}]", list.name));
        let or_else = match list.is_closed || self.settings.has_allow_list() {
            true => "",
            false => ", or to set `guardrails.unrestricted: true` if there is only one team",
        };
        format!("{} {problem}; {choice}{remedy}{or_else}", shown(value))
    }

    /// The fix that asks for an entry with these `fields`, which are YAML on one line.
    pub fn remedy(&self, fields: impl Display) -> String {
        let namespace = if self.namespace.is_empty() { "*" } else { &self.namespace };
        format!(
            "ask the platform team to add `{{namespaces: [\"{namespace}\"], {fields}}}` to \
             `guardrails.allow`"
        )
    }

    fn place(&self) -> String {
        match self.namespace.as_str() {
            "" => "without a claim, where only the entries for `*` apply".to_owned(),
            namespace => format!("in the namespace `{namespace}`"),
        }
    }
}
