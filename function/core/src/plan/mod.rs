//! The provider-neutral graph: what a claim wants, what each part waits for, and what exists.

mod composite;
mod names;
mod node;
mod observation;

use std::collections::{BTreeMap, BTreeSet};

use crate::api::DeletionPolicy;
use crate::text::counting_number;
pub use composite::{Composite, Reference};
pub use names::Names;
pub use node::*;
pub use observation::*;

/// What a blueprint asks for, by composed resource key.
///
/// Saying nothing about a key keeps what is there. So a blueprint that cannot work something out
/// loses nothing, and deleting always takes a deliberate call.
#[derive(Debug, Default)]
pub struct Plan {
    /// What should exist.
    pub wanted: BTreeMap<String, Want>,
    /// What the claim no longer asks for. It stays while the claim is held.
    pub unwanted: BTreeSet<String>,
    /// What is done even while the claim is held.
    pub duties: Vec<(String, Duty)>,
    /// Whether something that outlives the claim needs its resources, so that they must too.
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
    /// What it waits for if it has no `node` although those are Ready.
    pub lacks: &'static str,
}

/// Bookkeeping for a resource, which a mistake in the claim must not stop.
#[derive(Debug)]
pub enum Duty {
    /// Set one of our annotations.
    Annotate(&'static str, String),
    /// Set what the provider does in AWS when its object goes.
    SetDeletion(DeletionPolicy),
    /// Get it ready to go: the provider is to delete it in AWS, and that is to be watched.
    Withdraw,
    /// Keep the provider from ever making a stack again.
    Seal,
    /// Change a stack's template.
    SetTemplate(String),
    /// Let it go, and watch it until it is gone.
    Release,
    /// Have the provider delete it in AWS, and then let it go.
    Remove,
    /// Let go of one whose deletion ends nothing, so that there is nothing to watch.
    Retire,
    /// Count it as Ready or not, whatever its own condition says.
    Ready(bool),
}

impl Plan {
    pub fn want(&mut self, key: &str, kind: Kind, waits_for: &[String], node: Option<Node>) {
        let want = Want { kind, node, waits_for: waits_for.to_vec(), lacks: "an ARN from AWS" };
        self.wanted.insert(key.to_owned(), want);
    }

    /// Wants a resource that cannot be made while it `lacks` something.
    pub fn postpone(&mut self, key: &str, kind: Kind, lacks: &'static str) {
        self.wanted.insert(key.to_owned(), Want { kind, node: None, waits_for: Vec::new(), lacks });
    }

    /// Wants a resource in place of the one under `key`, which cannot be changed into it. That one
    /// goes first, and this one comes once it is gone.
    pub fn replace(&mut self, key: &str, kind: Kind) {
        self.want(key, kind, &[], None);
        self.unwanted.insert(key.to_owned());
    }

    /// Gives up each resource that exists, is not wanted, and `goes` by its key and kind.
    pub fn drop_others(&mut self, observed: &Observations, goes: impl Fn(&str, Kind) -> bool) {
        let others = observed.iter().filter(|(key, _)| !self.wanted.contains_key(*key));
        let going = others.filter(|(key, seen)| goes(key, seen.node.kind()));
        self.unwanted.extend(going.map(|(key, _)| key.clone()));
    }

    /// Whether AWS has all of the plan, and nothing that it gives up.
    pub fn is_applied(&self, observed: &Observations) -> bool {
        let is_applied = |(key, want): (&String, &Want)| match (observed.get(key), &want.node) {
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

    pub fn duty(&mut self, key: &str, duty: Duty) {
        self.duties.push((key.to_owned(), duty));
    }
}

/// A family of keys: `policy`, `policy-2`, `policy-3` and so on.
#[derive(Clone, Copy, Debug)]
pub struct Series(pub &'static str);

impl Series {
    pub fn key(self, number: u32) -> String {
        match number {
            1 => self.0.to_owned(),
            _ => format!("{}-{number}", self.0),
        }
    }

    pub fn number(self, key: &str) -> Option<u32> {
        match key.strip_prefix(self.0)? {
            "" => Some(1),
            rest => counting_number(rest.strip_prefix('-')?).filter(|number| *number > 1),
        }
    }

    /// The members that exist, by number.
    pub fn observed(self, observed: &Observations) -> BTreeMap<u32, &Observation> {
        observed.iter().filter_map(|(key, seen)| Some((self.number(key)?, seen))).collect()
    }
}
