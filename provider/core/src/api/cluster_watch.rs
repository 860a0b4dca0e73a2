//! The kind ClusterWatch, in both scopes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Reference};

/// The tag with which a cluster admits the ClusterWatches of the namespace that is its value.
pub const NAMESPACE_TAG: &str = "emr.crossplane.io/namespace";

/// Reports on one EMR cluster on EC2 and on some of its steps. It changes nothing in AWS, and
/// neither does deleting it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterWatchSpec {
    /// What to report on.
    pub for_provider: Watched,
    /// The ProviderConfig with the credentials. Without one, `default`.
    pub provider_config_ref: Option<Reference>,
}

/// A cluster and some of its steps.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Watched {
    /// The AWS region, such as `eu-west-1`.
    #[schemars(length(max = 63), pattern(r"^[a-z]+(-[a-z0-9]+)+$"))]
    pub region: String,
    /// The cluster's ID. For a namespaced ClusterWatch, the cluster must have the tag
    /// `emr.crossplane.io/namespace` with that namespace.
    #[schemars(length(min = 1, max = 256))]
    pub cluster_id: String,
    /// The IDs of the steps to report on.
    #[serde(default)]
    #[schemars(length(max = 1024), inner(length(min = 1, max = 256)))]
    pub step_ids: Vec<String>,
}

/// What the provider knows of the cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterWatchStatus {
    /// What EMR said when it was last asked. It may be out of date while `Synced` is False.
    ///
    /// It is read every 30 seconds by default, until all has ended. That slows beyond 15 clusters
    /// in an account and region, or 7 with active steps, and while AWS refuses the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_provider: Option<Cluster>,
    /// `Ready` says whether the cluster takes work, and `Synced` whether the provider can read it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

/// A cluster in EMR.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Cluster {
    /// Its ID.
    pub id: String,
    /// `STARTING`, `BOOTSTRAPPING`, `RUNNING`, `WAITING` or `TERMINATING`. It ends as `TERMINATED`
    /// or `TERMINATED_WITH_ERRORS`.
    pub state: String,
    /// Why it is in that state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_change_reason: Option<StateChangeReason>,
    /// The steps of `stepIds`, in that order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<ClusterStep>,
}

/// Why a cluster is in its state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StateChangeReason {
    /// The kind of reason, such as `USER_REQUEST` or `BOOTSTRAP_FAILURE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// EMR's words, without the values of the cluster's configurations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// A step in EMR.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterStep {
    /// Its ID.
    pub id: String,
    /// `PENDING`, `RUNNING` or `CANCEL_PENDING` while it is active. It ends as `COMPLETED`,
    /// `FAILED`, `CANCELLED` or `INTERRUPTED`, or as `LOST` if EMR will never say how.
    #[schemars(with = "String")]
    pub state: StepState,
    /// Why it failed or was cancelled, in EMR's words, without its arguments and the cluster's
    /// configurations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Where EMR found the cause of its failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log_file: Option<String>,
}

/// A step's state. The active ones come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum StepState {
    /// It waits for its turn.
    Pending,
    /// It runs.
    Running,
    /// EMR is cancelling it.
    CancelPending,
    /// It succeeded.
    Completed,
    /// It failed.
    Failed,
    /// It was cancelled.
    Cancelled,
    /// It was cut off while it ran.
    Interrupted,
    /// EMR does not list it, or still calls it active after its cluster has ended. This state is
    /// ours, and the others are EMR's.
    Lost,
}

impl Cluster {
    /// Whether it is in a state that it never leaves.
    pub fn has_ended(&self) -> bool {
        self.state.starts_with("TERMINATED")
    }
}

impl ClusterStep {
    /// A step of which only the state is known.
    pub fn new(id: impl Into<String>, state: StepState) -> Self {
        Self { id: id.into(), state, reason: None, log_file: None }
    }

    /// Whether it is in a state that it never leaves.
    pub fn has_ended(&self) -> bool {
        self.state >= StepState::Completed
    }
}
