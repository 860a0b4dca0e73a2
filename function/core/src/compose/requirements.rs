//! Asking Crossplane for objects that the composite does not compose, such as the settings.
//!
//! A response names what it requires, and Crossplane calls again with the answers. From 2.4 it also
//! remembers those requirements: it watches the objects, and answers them in the next reconcile's
//! first call.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::blueprints::ObjectId;
use crate::wire::proto::resource_selector::Match;
use crate::wire::proto::{
    self, Capability, MatchLabels, ResourceSelector, Resources, RunFunctionRequest,
};
use crate::wire::{Reader, Struct};

/// What this call requires, and Crossplane's answers so far.
pub struct Requirements<'a> {
    protocol: Protocol,
    answers: &'a BTreeMap<String, Resources>,
    reader: &'a Reader,
    selectors: RefCell<BTreeMap<String, ResourceSelector>>,
}

/// The fields in which requirements and answers travel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    /// `extra_resources`. Every release answers them, but never in a first call.
    Extra,
    /// `resources` and `required_resources`. Crossplane 1 would leave them unanswered.
    Required,
}

impl<'a> Requirements<'a> {
    pub fn of(request: &'a RunFunctionRequest, reader: &'a Reader) -> Self {
        let mut capabilities = request.meta.iter().flat_map(|meta| meta.capabilities());
        let (protocol, answers) = match capabilities.any(|it| it == Capability::RequiredResources) {
            true => (Protocol::Required, &request.required_resources),
            false => (Protocol::Extra, &request.extra_resources),
        };
        Self { protocol, answers, reader, selectors: RefCell::default() }
    }

    /// Requires one object, for a `purpose` that no other requirement has. The answer, once there is
    /// one, holds that object or is empty.
    pub fn object(&self, purpose: &str, object: ObjectId<'_>) -> Option<Vec<Struct<'a>>> {
        let ObjectId { api_version, kind, namespace, name } = object;
        let selector = ResourceSelector {
            api_version: api_version.into(),
            kind: kind.into(),
            r#match: Some(Match::MatchName(name.into())),
            namespace: namespace.map(Into::into),
        };
        self.require(purpose, name, selector)
    }

    /// Requires every object of a kind that has all of `labels`, in one `namespace` or in all, and returns
    /// them once Crossplane has answered. It copies and sends each, in every reconcile.
    pub fn list(
        &self,
        api_version: &str,
        kind: &str,
        namespace: Option<&str>,
        labels: &[(&str, &str)],
    ) -> Option<Vec<Struct<'a>>> {
        let values = labels.iter().map(|(_, value)| *value);
        let purpose = Vec::from_iter([kind].into_iter().chain(values)).join("/");
        let labels = labels.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let selector = ResourceSelector {
            api_version: api_version.into(),
            kind: kind.into(),
            r#match: Some(Match::MatchLabels(MatchLabels { labels })),
            namespace: namespace.map(Into::into),
        };
        self.require(&purpose, api_version, selector)
    }

    /// `variant` is the part of `selector` that may differ from one reconcile to the next.
    fn require(
        &self,
        purpose: &str,
        variant: &str,
        selector: ResourceSelector,
    ) -> Option<Vec<Struct<'a>>> {
        // Crossplane 2.4 answers a first call by the keys of the last reconcile. If the key did not
        // change with the selector, a new `settingsFrom` would get the old settings. A fatal result
        // would then end the exchange before Crossplane saw the new selector, in every reconcile.
        let key = match self.protocol {
            Protocol::Extra => purpose.to_owned(),
            Protocol::Required => format!("{purpose}/{variant}"),
        };
        let items = self.answers.get(&key).map(|answer| answer.items.iter());
        self.selectors.borrow_mut().insert(key, selector);
        items.map(|all| all.map(|item| self.reader.object(&item.resource)).collect())
    }

    /// Whether Crossplane has yet to answer some of them.
    pub fn is_pending(&self) -> bool {
        self.selectors.borrow().keys().any(|requirement| !self.answers.contains_key(requirement))
    }

    /// Whether this is a release of Crossplane that may watch what is required.
    pub fn may_be_watched(&self) -> bool {
        self.protocol == Protocol::Required
    }

    /// The requirements as a response has them, if there are any.
    pub fn take_message(&self) -> Option<proto::Requirements> {
        let selectors = Some(self.selectors.take()).filter(|selectors| !selectors.is_empty())?;
        Some(match self.protocol {
            Protocol::Extra => {
                proto::Requirements { extra_resources: selectors, ..Default::default() }
            }
            Protocol::Required => {
                proto::Requirements { resources: selectors, ..Default::default() }
            }
        })
    }
}
