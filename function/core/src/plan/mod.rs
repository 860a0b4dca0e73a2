//! The provider-neutral graph: what a claim wants, what each part waits for, and what exists.

mod applied;
mod composite;
mod immutable;
mod keys;
mod names;
mod node;
mod observation;
mod provider;

use std::collections::{BTreeMap, BTreeSet};

use crate::api::DeletionPolicy;
pub use composite::{Composite, CompositeId, PublishedCondition, Reference, controller};
pub use keys::KeySeries;
pub use names::{Names, is_named_by};
pub use node::*;
pub use observation::*;
pub use provider::{Api, Capabilities, Provider};

/// What a blueprint asks for, by composed resource key.
///
/// A resource whose key is not mentioned is kept as it is. So a blueprint that cannot work something
/// out loses nothing, and deleting always takes a deliberate call.
#[derive(Debug, Default)]
pub struct Plan {
    /// What should exist.
    pub wanted: BTreeMap<String, Want>,
    /// What the claim no longer asks for. It stays while the claim is held.
    pub unwanted: BTreeSet<String>,
    /// What is done even while the claim is held.
    pub forced: Vec<(String, ForcedAction)>,
    /// Whether all of the claim's resources are to be orphaned, because a protected cluster uses them.
    pub outlives_claim: bool,
}

/// A resource that should exist.
#[derive(Debug)]
pub struct Want {
    pub kind: Kind,
    /// What it should be. Absent while a value that it needs is unknown.
    pub node: Option<Node>,
    /// The keys that must be Ready before it is first emitted.
    pub waits_for: Vec<String>,
    /// What it is said to wait for if all of `waits_for` are Ready and it still has no `node`.
    pub missing_input: &'static str,
}

/// A change to an existing resource that is made even while the claim is held. A mistake in a claim
/// must not stop the ledger from being written, or a run from being cancelled.
#[derive(Debug, PartialEq)]
pub enum ForcedAction {
    /// Set one of our annotations.
    Annotate(&'static str, String),
    /// Set what the provider does in AWS when the object is deleted.
    SetDeletion(DeletionPolicy),
    /// Count the resource as Ready or not, whatever its own condition says.
    SetReady(bool),
    /// Change a stack's template.
    SetTemplate(String),
    /// Say whether the provider is kept from changing the resource, and from creating it again.
    SetSealed(bool),
    /// Have the provider cancel a JobRun's job, and keep the JobRun.
    Cancel,
    /// Change how long a JobRun's job may take.
    SetTimeout(String),
    /// Set the deletion policy to `Delete` and list the resource in `status.deleting`, but keep it.
    PrepareDeletion,
    /// List the resource in `status.deleting`, and leave it out once that entry is published.
    OmitOnceListed,
    /// Prepare the deletion, and then do as `OmitOnceListed` once it is seen to have the policy `Delete`.
    Delete,
    /// Leave the resource out at once. Deleting it ends nothing in AWS, so there is nothing to wait for.
    OmitNow,
}

impl Plan {
    pub fn want(&mut self, key: &str, kind: Kind, waits_for: &[String], node: Option<Node>) {
        let want =
            Want { kind, node, waits_for: waits_for.to_vec(), missing_input: "an ARN from AWS" };
        self.wanted.insert(key.to_owned(), want);
    }

    /// Wants a resource that cannot be made while an input is missing.
    pub fn postpone(&mut self, key: &str, kind: Kind, missing_input: &'static str) {
        self.wanted.insert(
            key.to_owned(),
            Want { kind, node: None, waits_for: Vec::new(), missing_input },
        );
    }

    /// Wants a resource in place of the one under `key`, which cannot be changed into it. That one
    /// goes first, and this one comes once it is gone.
    pub fn replace(&mut self, key: &str, kind: Kind) {
        self.want(key, kind, &[], None);
        self.unwanted.insert(key.to_owned());
    }

    /// Marks as unwanted each resource that exists, is not wanted, and for which `goes` is true.
    pub fn drop_others(&mut self, observed: &Observations, goes: impl Fn(&str, Kind) -> bool) {
        let others = observed.iter().filter(|(key, _)| !self.wanted.contains_key(*key));
        let going = others.filter(|(key, seen)| goes(key, seen.node.kind()));
        self.unwanted.extend(going.map(|(key, _)| key.clone()));
    }

    /// Whether every wanted resource is Ready.
    pub fn is_ready(&self, observed: &Observations) -> bool {
        self.wanted.keys().all(|key| observed.get(key).is_some_and(|seen| seen.ready))
    }

    /// Whether every wanted resource but the one-shots is Ready and up to date, and none is unwanted.
    pub fn is_applied(&self, observed: &Observations) -> bool {
        let is_applied = |(key, want): (&String, &Want)| match (observed.get(key), &want.node) {
            _ if want.kind.is_one_shot() => true,
            (Some(seen), Some(node)) => {
                seen.ready && seen.has_applied(&seen.changed_to(node.clone()))
            }
            _ => false,
        };
        self.unwanted.is_empty() && self.wanted.iter().all(is_applied)
    }

    /// The keys that are wanted so far.
    pub fn keys(&self) -> Vec<String> {
        self.wanted.keys().cloned().collect()
    }

    /// Has `action` done to the resource under `key`, even while the claim is held.
    pub fn force(&mut self, key: &str, action: ForcedAction) {
        self.forced.push((key.to_owned(), action));
    }
}
