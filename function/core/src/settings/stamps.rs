//! The tags in entries of `allow`. Each is a *stamp*: it goes on all that the entry's namespaces make, and
//! no other namespace may use it, so that a team can bill only its own cost centre.

use std::collections::BTreeMap;

use super::tag::add_tag;
use super::variables::NAMESPACE;
use crate::api::Allow;
use crate::aws::Tags;
use crate::checks::Findings;
use crate::text::{MAX_SHOWN, glob, globs_overlap, one_line};

/// One tag, for one name or pattern among its entry's namespaces.
#[derive(Debug)]
struct Stamp {
    entry: usize,
    namespaces: String,
    key: String,
    value: String,
}

impl Stamp {
    /// Where two give a namespace one key, the higher wins: a name, and then the longer pattern.
    fn rank(&self) -> (bool, usize) {
        (!self.namespaces.contains('*'), self.namespaces.replace('*', "").len())
    }

    /// Its value, with `*` for any part of a namespace's name.
    fn values(&self) -> String {
        self.value.replace(NAMESPACE, &self.namespaces)
    }
}

/// All stamps, by their key in lower case, the winners last.
#[derive(Debug, Default)]
pub struct Stamps(BTreeMap<String, Vec<Stamp>>);

impl Stamps {
    /// Checks the tags of `entries`, which stand under the path `root`. `mistake_in` says why the
    /// platform's other rules forbid a key and a value, if they do.
    pub(super) fn check(
        root: &str,
        entries: &[Allow],
        mistake_in: impl Fn(&str, &str) -> Option<String>,
        findings: &mut Findings,
    ) -> Self {
        let field =
            |entry, key: &str| format!("{root}[{entry}].tags[{}]", one_line(key, MAX_SHOWN));
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        for (entry, Allow { namespaces, tags, .. }) in entries.iter().enumerate() {
            let mut checked = Tags::default();
            if tags.len() > Tags::MAX {
                let message = format_args!("has more than the {} tags that AWS takes", Tags::MAX);
                findings.invalid(format_args!("{root}[{entry}].tags"), message);
                continue;
            }
            for (key, value) in tags {
                let (field, longest) =
                    (field(entry, key), value.replace(NAMESPACE, &"x".repeat(63)));
                add_tag(&mut checked, (&field, key), (&field, &longest), findings);
                if let Some(mistake) = mistake_in(key, value) {
                    findings.invalid(&field, mistake);
                }
                let stamps =
                    namespaces.iter().filter(|_| checked.like(key).is_some()).map(|it| Stamp {
                        entry,
                        namespaces: it.trim().to_owned(),
                        key: key.clone(),
                        value: value.clone(),
                    });
                by_key.entry(key.to_lowercase()).or_default().extend(stamps);
            }
        }
        for stamps in by_key.values_mut() {
            stamps.sort_by_cached_key(|it| (it.rank(), it.namespaces.clone()));
            if let Some((first, second)) = tie(stamps) {
                let message = format_args!(
                    "gives `{}` another value than `allow[{}]` gives `{}`, and neither is the more \
                     exact; keep one, or list the namespaces by name",
                    second.namespaces, first.entry, first.namespaces
                );
                findings.invalid(field(second.entry, &second.key), message);
            }
        }
        Self(by_key)
    }

    /// The tags of `namespace`.
    pub(super) fn of(&self, namespace: &str) -> Tags {
        self.winners(namespace)
            .map(|(it, _)| (it.key.as_str(), it.value.replace(NAMESPACE, namespace)))
            .collect()
    }

    /// For each key, the stamp that `namespace` gets and all the others.
    fn winners(&self, namespace: &str) -> impl Iterator<Item = (&Stamp, &[Stamp])> {
        self.0.values().filter_map(|all| {
            Some((all.iter().rfind(|it| glob(&it.namespaces, namespace))?, &**all))
        })
    }

    /// What is wrong if the name of `namespace` gives it a value that is spelt out for others, as when
    /// it is called like their cost centre. An entry that lists it by name means that.
    pub(super) fn clash(&self, namespace: &str) -> Option<String> {
        let mut by_name = self
            .winners(namespace)
            .filter(|(it, _)| it.value.contains(NAMESPACE) && it.namespaces != namespace);
        by_name.find_map(|(own, all)| {
            let value = own.value.replace(NAMESPACE, namespace);
            let other = all.iter().find(|it| it.value == value && !glob(&it.namespaces, namespace))?;
            Some(format!(
                "under this name the namespace gets the tag `{}` with `{value}`, which the platform gives \
                 to `{}`; ask the platform team for an entry that lists `{namespace}` by name",
                own.key, other.namespaces
            ))
        })
    }

    /// The namespaces that the platform gives this tag, if any.
    pub(super) fn owners(&self, key: &str, value: &str) -> Option<&str> {
        let mut stamps = self.0.get(&key.to_lowercase())?.iter();
        stamps.find(|it| glob(&it.values(), value.trim())).map(|it| it.namespaces.as_str())
    }
}

/// Two of the sorted `stamps` of one key that disagree about some namespace, and have the same rank.
fn tie(stamps: &[Stamp]) -> Option<(&Stamp, &Stamp)> {
    let may_tie = |a: &Stamp, b: &Stamp| match a.namespaces.contains('*') {
        true => a.rank() == b.rank(),
        false => a.namespaces == b.namespaces,
    };
    stamps.iter().enumerate().find_map(|(index, first)| {
        let mut rivals = stamps.iter().skip(index + 1).take_while(|it| may_tie(first, it));
        let differs = |it: &&Stamp| {
            it.value != first.value && globs_overlap(&it.namespaces, &first.namespaces)
        };
        Some((first, rivals.find(differs)?))
    })
}
