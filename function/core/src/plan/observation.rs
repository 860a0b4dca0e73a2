//! What is known of a resource that exists.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;

use super::node::Kind;
use super::node::{Node, Resource};
use super::provider::{Api, Capabilities};
use crate::api::StateChangeReason;

/// The words with which EMR refuses to change a cluster that has ended.
pub const CLUSTER_ENDED: &str = "is shutting down, terminated, or finished may not be modified";

/// What a message says of a paused resource, after its name.
pub const PAUSED: &str = "is paused, so its provider neither changes nor deletes it; remove its \
                          annotation `crossplane.io/paused`";

/// Our composed resources that exist, by key.
pub type Observations = BTreeMap<String, Observation>;

/// The provider configs of the lasting resources that may exist in AWS.
pub fn provider_configs(observed: &Observations) -> impl Iterator<Item = &str> {
    const PASSING: [Kind; 3] = [Kind::JobRun, Kind::ClusterWatch, Kind::Object];
    let placed = observed.values().filter(|seen| seen.may_exist());
    let lasting = placed.filter(|seen| !PASSING.contains(&seen.node.kind()));
    lasting.map(|seen| seen.node.provider_config.as_str())
}

/// A composed resource as its provider reports it.
#[derive(Clone, Debug)]
pub struct Observation {
    /// Its spec. Emitting this keeps it.
    pub node: Node,
    /// The provider and scope that it belongs to, for as long as it exists.
    pub api: Api,
    /// What that provider can do.
    pub capabilities: Capabilities,
    /// Empty if it was read from a file that has none.
    pub uid: String,
    /// When its object was made. A file may not say.
    pub created_at: Option<Timestamp>,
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
    pub is_unreferenced: bool,
    pub creation: Creation,
    /// The provider's last error, fit to show.
    pub error: Option<String>,
    /// Whether that error is AWS's answer to the spec, and not trouble in reaching AWS.
    pub is_rejected: bool,
    pub arn: Option<String>,
    /// The ID that AWS assigned.
    pub id: Option<String>,
    /// Empty unless it is a JobRun.
    pub job: JobStatus,
    /// What CloudFormation has of a stack, once it has finished creating it or rolling it back.
    pub deployment: Option<Deployment>,
    /// Whether it is a stack that the provider has stopped waiting for. It may still be created, or
    /// may have been rolled back since.
    pub is_overdue: bool,
    /// What a ClusterWatch says, unless that may be out of date.
    pub cluster: Option<SeenCluster>,
    /// Whether it is a new bucket that provider-aws has set up, and has yet to call Ready.
    pub is_set_up: bool,
    /// Whether it is a ClusterWatch that its provider has never answered.
    pub is_unanswered: bool,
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
pub struct JobStatus {
    pub state: Option<String>,
    pub failure_reason: Option<String>,
    /// Before there is a job, what the provider says it is waiting for.
    pub details: Option<String>,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    /// Whether the provider has cancelled it for passing its timeout.
    pub timed_out: bool,
}

/// What CloudFormation says of a stack.
#[derive(Clone, Debug, Default)]
pub struct Deployment {
    /// The template that is in force.
    pub template: Option<String>,
    /// A stack that was rolled back has none.
    pub outputs: BTreeMap<String, String>,
}

/// What EMR says of a cluster on EC2.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SeenCluster {
    pub id: String,
    pub state: String,
    pub state_change_reason: Option<StateChangeReason>,
    pub steps: Vec<SeenStep>,
}

impl SeenCluster {
    /// Whether it is being ended, which nothing can undo.
    pub fn is_ending(&self) -> bool {
        self.state == "TERMINATING"
    }

    pub fn has_ended(&self) -> bool {
        self.state.starts_with("TERMINATED")
    }

    /// Whether it is ending or has ended.
    pub fn is_over(&self) -> bool {
        self.is_ending() || self.has_ended()
    }
}

/// What EMR says of a cluster's step.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SeenStep {
    pub id: String,
    pub state: String,
    pub reason: Option<String>,
    pub log_file: Option<String>,
}

impl Observation {
    /// A resource of which nothing has been reported yet.
    pub fn new(node: Node, api: Api) -> Self {
        Self {
            node,
            api,
            capabilities: Capabilities::default(),
            uid: String::new(),
            created_at: None,
            controller: None,
            ready: false,
            synced: true,
            has_outdated_provider: false,
            paused: false,
            deleting: false,
            is_unreferenced: false,
            creation: Creation::Untried,
            error: None,
            is_rejected: false,
            arn: None,
            id: None,
            job: JobStatus::default(),
            deployment: None,
            is_overdue: false,
            cluster: None,
            is_set_up: false,
            is_unanswered: false,
        }
    }

    /// Whether it is a Kubernetes object that is composed directly, and not a provider's resource.
    pub fn is_direct(&self) -> bool {
        self.api == Api::DIRECT
    }

    /// Its `apiVersion` and `kind` in Kubernetes.
    pub fn type_names(&self) -> (&str, &str) {
        match self.node.object().filter(|_| self.is_direct()) {
            Some(object) => (object.api_version(), object.identity()[1]),
            None => (self.api.api_version, self.node.kind().name()),
        }
    }

    /// One of a stack's outputs.
    pub fn output(&self, name: &str) -> Option<String> {
        self.deployment.as_ref()?.outputs.get(name).cloned()
    }

    /// The error, if it is AWS's refusal of the spec.
    pub fn rejection(&self) -> Option<&String> {
        self.error.as_ref().filter(|_| self.is_rejected)
    }

    /// What keeps the provider from acting on it, as words that follow its name.
    pub fn blocker(&self) -> Option<String> {
        match &self.error {
            _ if self.paused => Some(PAUSED.into()),
            error => Some(format!("failed: {}", error.as_ref()?.trim_end_matches('.'))),
        }
    }

    /// Whether it is a stack with no outputs, as one that was rolled back is. A healthy stack looks
    /// the same in a reading from which the provider has left its outputs out.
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
}
