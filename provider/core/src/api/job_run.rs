//! The kind JobRun, in both scopes.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Condition;

/// One job on EMR on EKS. It is started at most once, whatever fails on the way.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobRunSpec {
    /// What to run, where, and when to stop it. From the first try to start the job, only `timeout`
    /// and `cancel` can change, unless AWS has refused every try.
    pub for_provider: Parameters,
    /// The ProviderConfig with the credentials. Without one, `default`.
    pub provider_config_ref: Option<Reference>,
    /// What deleting this object does to an active job. Without one, `Delete`.
    pub deletion_policy: Option<DeletionPolicy>,
    /// What the provider may do. Without `Create` it only adopts a job that exists, without `Update`
    /// it ignores `cancel` and `timeout` once there is a job, and without `Delete` the job outlives
    /// this object. An empty list pauses it. Without the field, `["*"]`.
    pub management_policies: Option<Vec<ManagementPolicy>>,
}

/// The fields of `forProvider` that the provider acts on itself. The others are a
/// [`Request`](super::Request).
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Parameters {
    /// The AWS region, such as `eu-west-1`.
    #[schemars(length(max = 63), pattern(r"^[a-z]+(-[a-z0-9]+)+$"))]
    pub region: String,
    /// The virtual cluster to run in. A namespaced JobRun needs one of its own namespace.
    // Capitals pass, so that a placeholder such as `XXXX` gets AWS's answer in a condition.
    #[schemars(length(max = 64), pattern(r"^[0-9A-Za-z]+$"))]
    pub virtual_cluster_id: String,
    /// The job does not start while another JobRun of this group, in this namespace, is active.
    #[schemars(length(min = 1, max = 253))]
    pub serial_group: Option<String>,
    /// How long after EMR has accepted the job it is cancelled, such as `90s`, `45m` or `2h30m`.
    #[serde(default)]
    #[schemars(with = "String", length(max = 26), extend("x-kubernetes-validations" = [{
        "rule": "self.matches('^([0-9]{1,6}h)?([0-9]{1,8}m)?([0-9]{1,9}s)?$') && self.matches('[1-9]')",
        "message": "write whole hours, minutes and seconds, as in 36h or 2h30m; for no timeout, leave it out",
    }]))]
    pub timeout: Option<SignedDuration>,
    /// Cancels the job. One that has not started never starts.
    #[serde(default)]
    pub cancel: bool,
}

/// Another object, by its name.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Reference {
    /// Its name.
    #[schemars(length(max = 253), pattern(r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"))]
    pub name: String,
}

/// What deleting a cluster-scoped JobRun does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum DeletionPolicy {
    /// The job is cancelled, and the object stays until EMR has ended it.
    Delete,
    /// The job goes on.
    Orphan,
}

/// Something that the provider may do with a namespaced JobRun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum ManagementPolicy {
    /// All of the others.
    #[serde(rename = "*")]
    All,
    /// Report on the job.
    Observe,
    /// Start it.
    Create,
    /// Cancel it for `cancel` or `timeout`.
    Update,
    /// Cancel it when the object is deleted.
    Delete,
    /// Nothing, since no field is filled in later.
    LateInitialize,
}

/// What the provider knows of the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct JobRunStatus {
    /// What EMR says of the job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_provider: Option<Job>,
    /// Whether a job may have been started, so that the request can no longer change.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub request_frozen: bool,
    /// `Ready` says whether the job runs or has completed, and `Synced` whether the provider can do
    /// its work.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

/// A job in EMR.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Job {
    /// Its ID. A run that was cancelled before it started has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Its ARN.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arn: Option<String>,
    /// `PENDING`, `SUBMITTED`, `RUNNING` or `CANCEL_PENDING` while it is active. It ends as
    /// `COMPLETED`, `FAILED` or `CANCELLED`, or as `LOST` if AWS forgets it first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub state: Option<State>,
    /// The kind of failure, such as `USER_ERROR`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_reason: Option<String>,
    /// EMR's words on the state, without the job's arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_details: Option<String>,
    /// When EMR accepted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub created_at: Option<Timestamp>,
    /// When it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub finished_at: Option<Timestamp>,
    /// How often EMR has started its driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<i32>,
    /// Whether it is cancelled because it passed its `timeout`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
}

/// A job's state, in the order in which a job passes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    /// EMR is checking the request.
    Pending,
    /// It waits for its driver.
    Submitted,
    /// Its driver runs.
    Running,
    /// EMR is cancelling it.
    CancelPending,
    /// It succeeded.
    Completed,
    /// It failed.
    Failed,
    /// It was cancelled, or never started and never will.
    Cancelled,
    /// AWS forgot it before its end was seen. This state is ours, and the others are EMR's.
    Lost,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Job {
    /// Whether it is in a state that it never leaves.
    pub fn has_ended(&self) -> bool {
        self.state >= Some(State::Completed)
    }
}
