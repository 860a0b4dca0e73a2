//! What is known of a resource that exists.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Bucket, Node, Resource};
use crate::api::AwsProvider;

/// How EMR refuses to touch a cluster that has ended.
pub const CLUSTER_ENDED: &str = "is shutting down, terminated, or finished may not be modified";

/// What is said of a paused resource.
pub const PAUSED: &str = "is paused, so its provider neither changes nor deletes it; remove its \
                          annotation `crossplane.io/paused`";

/// Our composed resources that exist, by key.
pub type Observations = BTreeMap<String, Observation>;

/// A composed resource as its provider reports it.
#[derive(Clone, Debug)]
pub struct Observation {
    /// Its spec. Emitting this keeps it.
    pub node: Node,
    /// The family that makes it, for the kinds that more than one can make.
    pub family: Option<AwsProvider>,
    /// Empty if it was read from a file that has none.
    pub uid: String,
    /// The uid of the composite that has taken it as its own.
    pub controller: Option<String>,
    pub ready: bool,
    /// Whether the provider says that it has acted on the spec as it is now.
    pub synced: bool,
    /// Whether the provider is too old to say which spec it has acted on.
    pub has_outdated_provider: bool,
    /// Whether the provider has been told to leave it alone, and so will not delete it either.
    pub paused: bool,
    pub deleting: bool,
    /// Whether it was left out of a response. Crossplane has deleted its object and forgotten it,
    /// so desiring it now would make it anew.
    pub dropped: bool,
    pub creation: Creation,
    /// The provider's last error, fit to show.
    pub error: Option<String>,
    /// Whether that error is AWS's answer to the spec, and not trouble in reaching AWS.
    pub is_rejected: bool,
    pub arn: Option<String>,
    /// The ID that AWS assigned.
    pub id: Option<String>,
    pub progress: Progress,
    /// What CloudFormation has of a stack, once it has finished creating it or rolling it back.
    pub deployment: Option<Deployment>,
}

/// How far the provider has got with creating a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Creation {
    /// It has not tried yet.
    Untried,
    /// AWS definitely refused its last try.
    Refused,
    /// It is trying, was stopped while it was, or does not say how its try ended. The resource may exist.
    Pending,
    /// Its last try failed without an answer from AWS, as on a timeout. The resource may exist.
    Unanswered,
    /// The resource exists, or did.
    Done,
}

/// What EMR says of a job.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub state: Option<String>,
    pub failure_reason: Option<String>,
    pub details: Option<String>,
}

/// What CloudFormation says of a stack.
#[derive(Clone, Debug, Default)]
pub struct Deployment {
    /// The template that is in force.
    pub template: Option<String>,
    /// A stack that was rolled back has none.
    pub outputs: BTreeMap<String, String>,
}

impl Observation {
    /// One of a stack's outputs.
    pub fn output(&self, name: &str) -> Option<String> {
        self.deployment.as_ref()?.outputs.get(name).cloned()
    }

    /// What AWS holds against the spec, if anything.
    pub fn rejection(&self) -> Option<&String> {
        self.error.as_ref().filter(|_| self.is_rejected)
    }

    /// What keeps the provider from acting on it, as words that follow its name.
    pub fn hindrance(&self) -> Option<String> {
        match &self.error {
            _ if self.paused => Some(PAUSED.into()),
            error => Some(format!("failed: {}", error.as_ref()?.trim_end_matches('.'))),
        }
    }

    /// Whether it reads as a stack that has ended up with nothing in it. So does a healthy one whose
    /// outputs the provider has left out.
    pub fn is_rolled_back(&self) -> bool {
        self.deployment.as_ref().is_some_and(|deployment| deployment.outputs.is_empty())
    }

    /// Whether there may be something in AWS that the object points at.
    pub fn may_exist(&self) -> bool {
        matches!(self.creation, Creation::Pending | Creation::Unanswered | Creation::Done)
    }

    /// What AWS calls a role, or the role in a nested composite.
    pub fn role_name(&self) -> Option<String> {
        match self.node.resource {
            Resource::Role(_) => Some(self.node.aws_name().to_owned()),
            _ => self.arn.as_deref()?.rsplit('/').next().map(str::to_owned),
        }
    }

    /// `wanted`, but for what cannot change on this resource.
    ///
    /// A provider does not refuse such a change. It looks in the new place, finds nothing, creates
    /// the resource again and forgets the old one.
    pub fn changed_to(&self, mut wanted: Node) -> Node {
        let old = &self.node;
        let placed = self.may_exist() || old.kind().is_one_shot();
        let is_upstreams = wanted.name != old.name;
        wanted.name.clone_from(&old.name);
        wanted.tags.overlay(old.tags.added_by_providers());
        for (name, value) in &old.annotations {
            wanted.annotations.entry(name.clone()).or_insert_with(|| value.clone());
        }
        if placed {
            wanted.external_name.clone_from(&old.external_name);
            wanted.provider_config.clone_from(&old.provider_config);
        }
        match (&mut wanted.resource, &old.resource) {
            (Resource::Role(new), Resource::Role(old)) => {
                // Leaving a boundary out does not lift it: the provider writes it back.
                new.boundary = new.boundary.take().or_else(|| old.boundary.clone());
                if placed {
                    new.path.clone_from(&old.path);
                }
            }
            (Resource::Policy(new), Resource::Policy(old)) => new.name.clone_from(&old.name),
            (Resource::Attachment(new), Resource::Attachment(old)) if old.is_complete() => {
                new.clone_from(old);
            }
            (Resource::VirtualCluster(new), Resource::VirtualCluster(old)) if placed => {
                new.clone_from(old)
            }
            (Resource::NestedRole(new), Resource::NestedRole(old)) => {
                new.boundary = new.boundary.take().or_else(|| old.boundary.clone());
            }
            (Resource::Bucket(new), Resource::Bucket(old)) if placed => {
                *new = Bucket { has_acls: old.has_acls && is_upstreams, ..old.clone() };
            }
            (Resource::InstanceProfile(new), Resource::InstanceProfile(old)) if placed => {
                new.path.clone_from(&old.path);
            }
            (Resource::Stack(new), Resource::Stack(old)) => {
                new.name.clone_from(&old.name);
                new.region.clone_from(&old.region);
            }
            (Resource::JobRun(new), Resource::JobRun(old)) => {
                new.region.clone_from(&old.region);
                new.virtual_cluster.clone_from(&old.virtual_cluster);
            }
            _ => {}
        }
        wanted
    }

    /// Whether AWS has all of `desired` that decides what a job may do. A role or policy stays
    /// Ready while it is being changed, so Ready alone does not say.
    pub fn has_applied(&self, desired: &Node) -> bool {
        match (&desired.resource, &self.node.resource) {
            (Resource::Role(new), Resource::Role(old)) => {
                self.synced && (&new.trust, &new.boundary) == (&old.trust, &old.boundary)
            }
            (Resource::Policy(new), Resource::Policy(old)) => self.synced && new == old,
            (Resource::Object(new), Resource::Object(old)) => {
                self.synced && same_once_stored(&new.manifest, &old.manifest)
            }
            (new @ (Resource::NestedRole(_) | Resource::NestedPolicy(_)), old) => {
                self.synced && new == old
            }
            _ => true,
        }
    }
}

/// Whether two values are equal but for what storing one loses: a null field, or the `.0` of `1.0`.
fn same_once_stored(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(x), Value::Object(y)) => x
            .keys()
            .chain(y.keys().filter(|k| !x.contains_key(*k)))
            .all(|k| same_once_stored(&a[k], &b[k])),
        (Value::Array(x), Value::Array(y)) => {
            x.len() == y.len() && x.iter().zip(y).all(|(a, b)| same_once_stored(a, b))
        }
        (Value::Number(x), Value::Number(y)) => x.as_f64() == y.as_f64(),
        _ => a == b,
    }
}
