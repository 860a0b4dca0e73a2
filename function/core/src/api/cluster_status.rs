//! The status of the composite `XEMRCluster`.

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What has been launched and submitted, and what EMR says of it. Ready means launched, and not
/// known to have ended.
///
/// The condition `Applied` is False while an edit is `Pending`, `Refused` by AWS, or `Frozen` out
/// until the next launch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrClusterStatus {
    /// Where the launch that the claim asks for has got to.
    ///
    /// A pause, throttling, an outage or expired credentials give a warning, and leave the phase as
    /// it is.
    pub phase: Option<ClusterPhase>,
    /// The cluster to use: the latest launch, or the one before until that is replaced. Its `error`
    /// is always the latest launch's.
    ///
    /// - A cluster that has ended has no `primaryDns`, and gets no more edits or steps.
    /// - If provider-emr stops answering, the last `state` stays. A held claim makes no new watch,
    ///   so its `state` can be `Unknown`.
    /// - If a stack is deleted in AWS and made anew before its end is seen, the new `id` comes with
    ///   the event `Relaunched`. That cluster has neither the old HDFS nor the old steps.
    /// - A Stack whose object is deleted in Kubernetes is not made again.
    /// - An `error` is kept after the provider forgets it, but an ID that arrives late still wins.
    /// - `AlreadyExists` means that the provider was restarted while it made a Stack. The cluster
    ///   or step is there all the same. Set the Stack's `crossplane.io/external-name` as the
    ///   message says. Deleting a step's stack in AWS would submit it again.
    pub cluster: Option<Launch>,
    /// The last five launches and any earlier one that still has its Stack, oldest first. No number
    /// up to the highest is ever launched again.
    pub launches: Vec<Launch>,
    /// The claim's steps, and then those that were removed after the latest launch got them.
    pub steps: Vec<StepStatus>,
    /// Whether a cluster is protected from ending, or is about to be, so that deleting the claim
    /// would leave it and its roles in AWS.
    pub termination_protection: Option<bool>,
    /// Where the cluster logs.
    pub log_uri: Option<String>,
    /// The policies of the instance role, and then those of the service role. Attach them to any
    /// existing role that the claim names.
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
    /// `suspend` or EMR is ending it, and its cluster may still be up.
    Terminating,
    /// Its cluster has ended unasked. Only a higher `launch` makes another.
    Terminated,
    /// `suspend` holds it back, or has ended it.
    Suspended,
    /// AWS refused it or rolled it back, or its Stack was deleted.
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
    /// True once the provider has stopped waiting for the cluster, after 30 minutes.
    /// CloudFormation's events say whether it is still starting or was rolled back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overdue: Option<bool>,
    /// EMR's state for the cluster, such as `WAITING` or `TERMINATED`, or `Unknown` while
    /// provider-emr cannot tell. An entry of `launches` has only a final one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// Why the cluster is in that state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_change_reason: Option<StateChangeReason>,
    /// True once EMR has said that the cluster is ending or has ended.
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

/// EMR's reason for a cluster's state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default)]
pub struct StateChangeReason {
    /// The kind of reason, such as `USER_REQUEST` or `BOOTSTRAP_FAILURE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// EMR's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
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
    /// EMR's ID for it.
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
    /// Why it failed or was cancelled in EMR, or why its outcome will never be known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The log in which EMR found the cause of its failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_file: Option<String>,
}

impl StepStatus {
    /// Whether EMR has accepted it, and will never say how it ended.
    pub fn is_lost(&self) -> bool {
        self.state == StepState::Submitted && self.reason.is_some()
    }
}

/// How far a step has got.
// The code goes by this order: a state overrides those above it, and those below `Running` are final.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum StepState {
    /// It has no ID yet. The claim is not Ready while another step waits behind it.
    #[default]
    Waiting,
    /// Its Stack failed, so it may have run. Later steps wait until it is removed, on a new launch
    /// too.
    Unknown,
    /// EMR has accepted it. It is queued, or no more is known. With a `reason`, no more ever will
    /// be.
    Submitted,
    /// It runs.
    Running,
    /// It was cancelled.
    Cancelled,
    /// It failed, or was cut off. The claim stays Ready, and later steps are still submitted.
    Failed,
    /// It succeeded.
    Completed,
}
