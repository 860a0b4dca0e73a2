//! Asking Crossplane for objects that the composite does not compose, such as the settings.
//!
//! A response names what it requires, and Crossplane calls again with the answers. From 2.4 it also
//! remembers those requirements: it watches the objects, and answers them in the next reconcile's
//! first call.

use std::collections::BTreeMap;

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
    selectors: BTreeMap<String, ResourceSelector>,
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
        Self { protocol, answers, reader, selectors: BTreeMap::new() }
    }

    /// Requires the cluster-scoped object of a kind and name. The answer, once there is one, holds
    /// that object or is empty.
    pub fn object(
        &mut self,
        purpose: &str,
        api_version: &str,
        kind: &str,
        name: &str,
    ) -> Option<Vec<Struct<'a>>> {
        // An answer to the last reconcile's requirement must not pass for an answer to this one. If
        // the settings of an old `settingsFrom` gave a fatal result, Crossplane would never ask again.
        let requirement = match self.protocol {
            Protocol::Extra => purpose.to_owned(),
            Protocol::Required => format!("{purpose}/{name}"),
        };
        self.require(requirement, api_version, kind, Match::MatchName(name.into()))
    }

    /// Requires every object of a kind, and returns them once Crossplane has answered.
    pub fn all(&mut self, api_version: &str, kind: &str) -> Option<Vec<Struct<'a>>> {
        self.require(kind.into(), api_version, kind, Match::MatchLabels(MatchLabels::default()))
    }

    fn require(
        &mut self,
        requirement: String,
        api_version: &str,
        kind: &str,
        matching: Match,
    ) -> Option<Vec<Struct<'a>>> {
        let items = self.answers.get(&requirement).map(|answer| answer.items.iter());
        let answer = items.map(|all| all.map(|item| self.reader.object(&item.resource)).collect());
        let (api_version, kind) = (api_version.into(), kind.into());
        let selector =
            ResourceSelector { api_version, kind, r#match: Some(matching), namespace: None };
        self.selectors.insert(requirement, selector);
        answer
    }

    /// Whether Crossplane has yet to answer some of them.
    pub fn is_pending(&self) -> bool {
        self.selectors.keys().any(|requirement| !self.answers.contains_key(requirement))
    }

    /// Whether this is a release of Crossplane that may watch what is required.
    pub fn may_be_watched(&self) -> bool {
        self.protocol == Protocol::Required
    }

    /// The requirements as a response has them, if there are any.
    pub fn into_message(self) -> Option<proto::Requirements> {
        let selectors = Some(self.selectors).filter(|selectors| !selectors.is_empty())?;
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
