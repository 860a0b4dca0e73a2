//! The fields of the input that fit a step into someone else's Composition, checked.

use crate::api::{Compose, Input, ReadyWhen, SpecFrom};
use crate::checks::Findings;
use crate::step::{FieldPath, Source, StepName};
use crate::text::present;

const MAX_ENTRIES: usize = 50;

#[derive(Default)]
pub struct Options {
    pub name: Option<StepName>,
    /// Absent if the spec is the composite's own.
    pub source: Option<Source>,
    pub is_optional: bool,
    pub namespace_from: Option<FieldPath>,
    pub wait_for: Vec<String>,
    pub after: Vec<StepName>,
    pub needs_success: bool,
}

impl Options {
    pub fn read(input: &Input, findings: &mut Findings) -> Self {
        refuse_misplaced(input, findings);
        // A name that a template left blank would otherwise make the step an unnamed one.
        let name = input.name.as_ref().and_then(|name| findings.parse("input.name", name));
        let mut after = Vec::new();
        for (field, text) in entries("input.after", &input.after, findings) {
            match findings.parse::<StepName>(&field, text) {
                Some(leader) if Some(&leader) == name.as_ref() => {
                    findings.invalid(field, "is this step's own name; name an earlier job");
                }
                leader => after.extend(leader.filter(|leader| !after.contains(leader))),
            }
        }
        let mut wait_for = Vec::new();
        for (field, key) in entries("input.waitFor", &input.wait_for, findings) {
            if key.trim().is_empty() {
                findings.invalid(field, "is blank; name a resource's key, or remove it");
            }
            wait_for.push(key.to_owned());
        }
        let namespace_from = input.namespace_from.as_ref();
        Self {
            name,
            source: input.spec_from.as_ref().and_then(|it| Source::read(it, findings)),
            is_optional: input.optional == Some(true),
            namespace_from: namespace_from.and_then(|it| findings.parse("input.namespaceFrom", it)),
            wait_for,
            after,
            needs_success: input.ready_when == Some(ReadyWhen::Succeeded),
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_ref().map(StepName::as_str)
    }
}

/// The entries of a list with their paths, unless it is too long.
fn entries<'a>(
    field: &str,
    list: &'a Option<Vec<String>>,
    findings: &mut Findings,
) -> Vec<(String, &'a str)> {
    let list = list.as_deref().unwrap_or_default();
    if list.len() > MAX_ENTRIES {
        let message = format_args!("has {} entries, and the limit is {MAX_ENTRIES}", list.len());
        findings.invalid(field, message);
        return Vec::new();
    }
    list.iter().enumerate().map(|(index, it)| (format!("{field}[{index}]"), it.as_str())).collect()
}

/// A field that would have no effect is a mistake, since its author relies on one.
fn refuse_misplaced(input: &Input, findings: &mut Findings) {
    use Compose::{Cluster, JobRun, SparkJob};
    let Input { compose, name, spec_from, optional, namespace_from, wait_for, after, .. } = input;
    let is = |kinds: &[Compose]| compose.is_some_and(|it| kinds.contains(&it));
    let has_any = |list: &Option<Vec<_>>| list.as_ref().is_some_and(|list| !list.is_empty());
    #[rustfmt::skip]
    let rules = [
        ("specFrom", spec_from.is_some(), compose.is_some(), "`compose`"),
        ("namespaceFrom", namespace_from.is_some(), compose.is_some(), "`compose`"),
        ("optional", *optional == Some(true), spec_from.is_some(), "`specFrom`"),
        ("waitFor", has_any(wait_for), is(&[SparkJob, JobRun, Cluster]), "`compose: SparkJob`, `JobRun` or `Cluster`"),
        ("readyWhen", input.ready_when.is_some(), is(&[SparkJob, JobRun]), "`compose: SparkJob` or `JobRun`"),
        ("after", has_any(after), is(&[SparkJob]) && name.is_some(), "`compose: SparkJob` and a `name`"),
    ];
    for (field, .., needs) in rules.into_iter().filter(|(_, is_set, fits, _)| *is_set && !fits) {
        let message = format_args!("is for a step with {needs}; set that, or remove this");
        findings.invalid(format_args!("input.{field}"), message);
    }
}

impl Source {
    /// Absent for `fieldPath: spec`, which is where a step looks in any case.
    fn read(from: &SpecFrom, findings: &mut Findings) -> Option<Self> {
        let context_key = present(&from.context_key).map(str::to_owned);
        if context_key.is_none() && present(&from.field_path).is_none() {
            findings.invalid("input.specFrom", "is empty; give a `contextKey` or a `fieldPath`");
        }
        let path: Option<FieldPath> =
            findings.optional("input.specFrom.fieldPath", &from.field_path);
        let is_own = context_key.is_none() && path.iter().all(|it| it.segments() == ["spec"]);
        (!is_own).then_some(Self { context_key, path })
    }
}
