//! What sets one step of a pipeline apart from another: its name, and where it reads its values.

use std::fmt;
use std::str::FromStr;

use crate::aws::{Invalid, checked_text, valid_if};
use crate::text::{MAX_SHOWN, counting_number, made_of, one_line};

checked_text!(
    /// The `name` in a step's input.
    StepName,
    |text| match text {
        // Crossplane has status fields of the first two names, and we have context keys of the others.
        "conditions" | "crossplane" | "explain" | "asked" => Err("is reserved; choose another name"),
        _ if split_cluster_step_key(text).is_some() => {
            Err("begins as the keys of an EMRCluster's steps do; choose another name")
        }
        _ => valid_if(
            made_of(text, 1..=StepName::MAX_LENGTH, "-")
                && !text.contains(char::is_uppercase)
                && text.starts_with(char::is_alphabetic)
                && text.split('-').all(|word| !word.is_empty()),
            text,
            "is not a step's name; use up to 20 lower-case letters, digits and single hyphens, \
             and begin with a letter",
        ),
    }
);

impl StepName {
    /// It is part of every name in AWS.
    pub const MAX_LENGTH: usize = 20;
}

/// The key that Crossplane knows a resource by: `load/role` for the key `role` of the step `load`.
pub fn whole_key(step: Option<&str>, key: &str) -> String {
    step.map_or_else(|| key.to_owned(), |step| format!("{step}/{key}"))
}

/// The reverse of [`whole_key`].
pub fn split_key(key: &str) -> (Option<&str>, &str) {
    match key.split_once('/') {
        Some((step, own)) if split_cluster_step_key(step).is_none() => (Some(step), own),
        _ => (None, key),
    }
}

/// The launch and the name in the key of a step on an EMR cluster, as in `step-1-etl/load`. No other
/// key of a blueprint can have a `/`, so no [`StepName`] may have this form.
pub(crate) fn split_cluster_step_key(key: &str) -> Option<(u32, &str)> {
    let (launch, name) = key.strip_prefix("step-")?.split_once('-')?;
    Some((counting_number(launch)?, name))
}

/// What is said of a job whose `roleRef` names a `step` that stands after it.
pub fn misplaced_role(step: &str) -> String {
    format!("the step `{step}` does not come before this one; move it up")
}

/// The type of a step's condition: `LoadOrdersValid` for `Valid` of the step `load-orders`.
pub fn condition_type(step: Option<&str>, condition: &str) -> String {
    let mut name = String::new();
    for word in step.iter().flat_map(|step| step.split('-')) {
        let (first, rest) = word.split_at_checked(1).unwrap_or_default();
        // A digit has no capital, so only the hyphen tells `step-1` from `step1`.
        let hyphen = if first.starts_with(char::is_numeric) { "-" } else { "" };
        name.extend([hyphen, &first.to_ascii_uppercase(), rest]);
    }
    name + condition
}

/// The place of a value in an object, such as `spec.load` or `metadata.labels[acme.io/team]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldPath(Vec<String>);

impl FieldPath {
    /// The keys that lead to the value.
    pub fn segments(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }
}

impl FromStr for FieldPath {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        const MALFORMED: Invalid = Invalid(
            "is not a field path; write one like `spec.load` or `metadata.labels[acme.io/team]`",
        );
        let (mut segments, mut rest) = (Vec::new(), text);
        while !rest.is_empty() || segments.is_empty() {
            let (segment, after) = match rest.strip_prefix('[') {
                Some(inner) => inner.split_once(']').ok_or(MALFORMED)?,
                None => {
                    let rest =
                        if segments.is_empty() { Some(rest) } else { rest.strip_prefix('.') };
                    let rest = rest.ok_or(MALFORMED)?;
                    rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()))
                }
            };
            if rest.starts_with('[') && (segment == "*" || segment.parse::<u32>().is_ok()) {
                return Err(Invalid("picks an item of a list, whose place can change; use a map"));
            }
            let segment = segment.trim_matches(['"', '\'']);
            if !made_of(segment, 1..=317, "-_./:") {
                return Err(MALFORMED);
            }
            segments.push(segment.to_owned());
            rest = after;
        }
        Ok(Self(segments))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, segment) in self.0.iter().enumerate() {
            match index {
                _ if segment.contains('.') => write!(f, "[{segment}]")?,
                0 => f.write_str(segment)?,
                _ => write!(f, ".{segment}")?,
            }
        }
        Ok(())
    }
}

/// Where a step's spec is.
#[derive(Debug)]
pub struct Source {
    /// Absent if it is in the observed composite.
    pub context_key: Option<String>,
    /// Absent if it is the whole value of the context key.
    pub path: Option<FieldPath>,
}

/// What a finding calls the spec: `spec.load`, or `context[acme.io/jobs].load`.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.as_ref().map(ToString::to_string).unwrap_or_default();
        let Some(key) = &self.context_key else { return f.write_str(&path) };
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        write!(f, "context[{}]{dot}{path}", one_line(key, MAX_SHOWN))
    }
}
