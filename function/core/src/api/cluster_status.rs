//! The status of the composite `XEMRCluster`.

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What has been launched and submitted. Ready means launched: nothing here sees a cluster or a step end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrClusterStatus {
    /// Where the launch that the claim asks for has got to.
    pub phase: Option<ClusterPhase>,
    /// The cluster to use: the latest launch, or the one before until that is replaced. Its `error` is always the latest launch's.
    pub cluster: Option<Launch>,
    /// The last five launches and any earlier one that still has its Stack, oldest first. No number up to the highest is ever launched again.
    pub launches: Vec<Launch>,
    /// The claim's steps, and then those that were removed after the latest launch got them.
    pub steps: Vec<StepStatus>,
    /// Whether a cluster is protected from ending, or is about to be, so that deleting the claim would leave it and its roles in AWS.
    pub termination_protection: Option<bool>,
    /// Where the cluster logs.
    pub log_uri: Option<String>,
    /// The policies of the instance role, and then those of the service role. Attach them to any existing role that the claim names.
    pub policy_arns: Option<Vec<String>>,
}

/// Where a launch has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum ClusterPhase {
    /// It has no cluster yet.
    Provisioning,
    /// It has its cluster.
    Launched,
    /// It has no cluster yet, and an earlier one is still up.
    Replacing,
    /// `suspend` is ending it, and its cluster may still be up.
    Terminating,
    /// `suspend` holds it back, or has ended it.
    Suspended,
    /// AWS refused it or rolled it back, its Stack was deleted, or its cluster has ended unasked.
    Failed,
    /// A later release's. It is read, and never written.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Other,
}

/// One launch of the cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    /// The value of `launch` that started it.
    pub launch: u32,
    /// EMR's ID for the cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The DNS name of the primary node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary_dns: Option<String>,
    /// Why it has no cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// True once EMR has refused an edit or a step because the cluster has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminated: Option<bool>,
    /// Why its Stack was given up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended: Option<Ending>,
    /// The end of the ID of the stack that has its cluster. Only the ledger's annotation has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub stack: Option<String>,
}

/// Why a launch's Stack was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum Ending {
    /// `suspend` was set.
    Suspended,
    /// A higher launch took its place.
    Replaced,
    /// Someone deleted its object.
    Deleted,
}

/// One step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct StepStatus {
    /// Its name in the claim.
    pub name: String,
    /// EMR's ID for it. Ask EMR how it went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// How far it has got.
    pub state: StepState,
    /// The launch that it was submitted on, if that is not the latest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_launch: Option<u32>,
    /// Why its Stack failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// How far a step has got.
// A state overrides those above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum StepState {
    /// It has no ID yet.
    #[default]
    Waiting,
    /// Its Stack failed, so it may have run. It holds back later steps until it is removed.
    Unknown,
    /// EMR has accepted it.
    Submitted,
}
