//! The part of the settings' patterns that one namespace gets.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::clash::{Clash, Neighbours};
use super::lists::List;
use super::patterns::Pattern;
use super::rulebook::Rulebook;
use super::target::Target;
use super::variables::{ACCOUNT, NAMESPACE};

/// A pattern as it applies to one namespace, with its variables filled in.
#[derive(Debug)]
pub struct Permit {
    pub pattern: String,
    pub is_writable: bool,
    pub lists_siblings: bool,
    /// Whether it stands in `allow`, and not in the defaults.
    pub is_listed: bool,
    pub clash: Clash,
}

impl Permit {
    /// Why it is withheld, if it is.
    pub fn why_withheld(&self) -> Option<&str> {
        match &self.clash {
            Clash::Withheld(reason) => Some(reason),
            Clash::None | Clash::Excused => None,
        }
    }
}

/// A namespace's permits, by the name of their list.
#[derive(Debug, Default)]
pub struct Permits(BTreeMap<&'static str, Vec<Permit>>);

impl Permits {
    /// Those of `namespace` under `target`. Without a namespace there are only the entries for `*`, less
    /// their patterns with `$(namespace)`.
    pub fn of(rulebook: &Rulebook, target: &Target, namespace: Option<&str>) -> Self {
        let account = target.account().unwrap_or_default();
        let listed = rulebook.entries_for(namespace.unwrap_or_default()).flat_map(Pattern::all_in);
        let mut own: Vec<_> = listed.collect();
        match namespace {
            Some(_) => own.extend(target.jobs.places()),
            None => own.retain(|it| !it.text.contains(NAMESPACE)),
        }

        let neighbours = LazyCell::new(|| Neighbours::of(rulebook));
        let (namespace, mut permits) = (namespace.unwrap_or_default(), Self::default());
        for pattern in &own {
            permits.0.entry(pattern.list.name).or_default().push(Permit {
                pattern: pattern.text.replace(NAMESPACE, namespace).replace(ACCOUNT, account),
                is_writable: pattern.is_writable,
                lists_siblings: pattern.lists_siblings(),
                is_listed: pattern.is_listed(),
                clash: match pattern.text.contains(NAMESPACE) {
                    true => neighbours.judge(pattern, namespace, account),
                    false => Clash::None,
                },
            });
        }
        permits
    }

    pub fn within(&self, list: List) -> &[Permit] {
        self.0.get(list.name).map_or(&[], Vec::as_slice)
    }
}
