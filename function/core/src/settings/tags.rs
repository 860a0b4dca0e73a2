//! The platform's rules for tags, and a claim's tags under them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::stamps::Stamps;
use super::tag::add_tag;
use super::variables::NAMESPACE;
use crate::api::{Guardrails, KeyValue, RequiredTag};
use crate::aws::{Tag, Tags};
use crate::checks::{Check, Findings};
use crate::text::{MAX_SHOWN, one_line, quoted, shown};

/// The tags that the platform sets, and those that it demands.
#[derive(Clone, Debug, Default)]
pub struct TagRules {
    pub platform: Tags,
    required: Vec<RequiredTag>,
    stamps: Rc<Stamps>,
    /// What is wrong with the tags that the namespace's name gives it.
    clash: Option<String>,
}

impl TagRules {
    pub(super) fn check(field: &str, guardrails: &Guardrails, findings: &mut Findings) -> Self {
        let mut platform = Tags::default();
        if guardrails.tags.len() > Tags::MAX {
            let (count, limit) = (guardrails.tags.len(), Tags::MAX);
            let message = format_args!("has {count} tags, and AWS takes {limit}; remove some");
            findings.invalid(format_args!("{field}.tags"), message);
        }
        for (key, value) in guardrails.tags.iter().take(Tags::MAX) {
            let field = format!("{field}.tags[{key}]");
            if value.contains(NAMESPACE) {
                let message = "is the same for all, so it cannot have `$(namespace)`; move it to the \
                               `tags` of an entry in `allow` with `namespaces: [\"*\"]`";
                findings.invalid(field, message);
            } else {
                add_tag(&mut platform, (&field, key), (&field, value), findings);
            }
        }
        for (index, RequiredTag { key, .. }) in guardrails.required_tags.iter().enumerate() {
            if let Err(why) = Tag::check_key(key) {
                let field = format_args!("{field}.requiredTags[{index}].key");
                findings.invalid(field, format_args!("{} {why}", shown(key)));
            }
        }
        for required in guardrails
            .required_tags
            .iter()
            .filter(|required| platform.like(&required.key).is_some())
        {
            if let Some(violation) = violation(required, &platform) {
                findings.invalid(
                    format_args!("{field}.tags"),
                    format_args!("wins over every claim's, but {violation}"),
                );
            }
        }
        let rules =
            Self { platform, required: guardrails.required_tags.clone(), ..Self::default() };
        let entries = guardrails.allow.as_deref().unwrap_or_default();
        let mistake_in = |key: &str, value: &str| rules.mistake_in_stamp(key, value);
        let stamps = Stamps::check(&format!("{field}.allow"), entries, mistake_in, findings);
        Self { stamps: Rc::new(stamps), ..rules }
    }

    /// Why an entry of `allow` cannot have this tag, and the fix.
    fn mistake_in_stamp(&self, key: &str, value: &str) -> Option<String> {
        if let Some((key, _)) = self.platform.like(key) {
            return Some(format!(
                "`guardrails.tags` sets `{key}` on everything; to have it differ by team, move that \
                 to an entry with `namespaces: [\"*\"]`"
            ));
        }
        let tags = Tags::from_iter([(key, value)]);
        let mut required = self.required.iter().filter(|it| tags.like(&it.key).is_some());
        let broken =
            required.find_map(|it| violation(it, &tags)).filter(|_| !value.contains(NAMESPACE));
        broken.map(|violation| format!("wins over every claim's, but {violation}"))
    }

    /// The same, with the tags of the entries for `namespace` among the platform's.
    pub(super) fn for_namespace(&self, namespace: Option<&str>) -> Self {
        let mut rules =
            Self { clash: namespace.and_then(|it| self.stamps.clash(it)), ..self.clone() };
        namespace.inspect(|namespace| rules.platform.overlay(self.stamps.of(namespace).iter()));
        rules
    }

    /// Whether there are no rules.
    pub fn is_empty(&self) -> bool {
        self.platform.iter().len() == 0 && self.required.is_empty()
    }

    /// How `tags` break the rules, each with its fix.
    pub fn violations(&self, tags: &Tags) -> Vec<String> {
        self.required.iter().filter_map(|required| violation(required, tags)).collect()
    }
}

fn violation(RequiredTag { key, allowed_values }: &RequiredTag, tags: &Tags) -> Option<String> {
    let choice = || match allowed_values.as_slice() {
        [] => "a value".to_owned(),
        values => format!("one of {}", quoted(values)),
    };
    match tags.like(key).filter(|(_, value)| !value.trim().is_empty()) {
        None => Some(format!("the platform requires the tag `{key}`; add it, with {}", choice())),
        Some((found, _)) if found != key => Some(format!(
            "the platform requires the tag `{key}`; write `{found}` in that case, with {}",
            choice()
        )),
        Some((_, value))
            if allowed_values.is_empty()
                || allowed_values.iter().any(|allowed| allowed == value) =>
        {
            None
        }
        Some((_, value)) => {
            Some(format!("the tag `{key}` may not be {}; use {}", shown(value), choice()))
        }
    }
}

/// A claim's list of tags, with the platform's laid over them. There may be `limit` in all.
pub fn read_tags(
    field: &str,
    own: &[KeyValue],
    rules: &TagRules,
    limit: usize,
    findings: &mut Findings,
) -> Tags {
    let own = own.iter().enumerate().map(|(index, KeyValue { key, value })| {
        [(format!("{field}[{index}].key"), key), (format!("{field}[{index}].value"), value)]
    });
    read(field, own, rules, limit, findings)
}

/// The same for a map of tags.
pub fn read_tag_map(
    field: &str,
    own: &BTreeMap<String, String>,
    rules: &TagRules,
    limit: usize,
    findings: &mut Findings,
) -> Tags {
    let own = own.iter().map(|(key, value)| {
        let field = format!("{field}[{}]", one_line(key, MAX_SHOWN));
        [(field.clone(), key), (field, value)]
    });
    read(field, own, rules, limit, findings)
}

/// Each of `own` is a key and a value, after their fields.
fn read<'a>(
    field: &str,
    own: impl ExactSizeIterator<Item = [(String, &'a String); 2]>,
    rules: &TagRules,
    limit: usize,
    findings: &mut Findings,
) -> Tags {
    let (mut tags, count) = (Tags::default(), own.len());
    for [(key_field, key), (value_field, value)] in own.take(Tags::MAX + 1) {
        add_tag(&mut tags, (&key_field, key), (&value_field, value), findings);
        match (rules.platform.like(key), rules.stamps.owners(key, value)) {
            (Some((key, winner)), _) if winner != value => {
                let message =
                    format_args!("the platform sets `{key}` to `{winner}`; remove this tag");
                findings.add(Check::IGNORED_FIELD, value_field, message);
            }
            (None, Some(owners)) => {
                let message = format_args!(
                    "the platform gives the tag {} with {} to `{owners}`; use your own namespace's value",
                    shown(key),
                    shown(value)
                );
                findings.add(Check::RESERVED_TAG, value_field, message);
            }
            _ => {}
        }
    }
    tags.overlay(rules.platform.iter());
    rules
        .clash
        .iter()
        .for_each(|clash| findings.add(Check::RESERVED_TAG, "metadata.namespace", clash));
    if tags.iter().len().max(count) > limit {
        let reason = match Tags::MAX - limit {
            0 => format!("AWS takes {limit} tags"),
            added => format!(
                "AWS takes {} tags and the provider adds {added}, which leaves {limit}",
                Tags::MAX
            ),
        };
        findings.invalid(field, format_args!("{reason}, counting the platform's; remove some"));
    }
    for violation in rules.violations(&tags) {
        findings.add(Check::REQUIRED_TAG, field, violation);
    }
    tags
}
