//! The kind JobRun, in both scopes.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Condition;

/// One job on EMR on EKS. It is started at most once, whatever fails on the way.
///
/// The object's name, of up to 64 characters, identifies the run. A JobRun that is made again
/// adopts its first job while EMR lists it, so use another name to run again.
///
/// The annotation `crossplane.io/paused: "true"` stops all work, the timeout included. To watch a
/// job that was started elsewhere, put its ID in `crossplane.io/external-name`. Also set
/// `deletionPolicy: Orphan`, unless deleting the JobRun is to cancel that job.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobRunSpec {
    /// What to run, where, and when to stop it. StartJobRun's fields are sent as they are, and EMR
    /// judges their values.
    ///
    /// - From the first try to start the job, the request is frozen: only `timeout` and `cancel`
    ///   can change.
    /// - It thaws if AWS refuses it and no earlier try went unanswered. An edit is then sent at
    ///   once.
    /// - A refused request is sent again after 2 seconds, doubling to 5 minutes. Throttling or a
    ///   full queue waits up to a minute.
    /// - After a try that got no answer, the provider only searches for the job for 30 seconds.
    ///   Then it tries again, or reports a `cancel` as done.
    /// - A JobRun with an ID never starts another job. One that has lost its annotations, and whose
    ///   job AWS has forgotten, is a new run.
    ///
    /// Replicas of the provider need clocks that agree to within ten seconds. Beyond that, only
    /// EMR's client token prevents a second job.
    pub for_provider: Parameters,
    /// The ProviderConfig with the credentials. If absent, `default`. A namespaced JobRun may name
    /// any ProviderConfig and any execution role. Once a start has been tried, the job is never
    /// called about under another AWS account.
    pub provider_config_ref: Option<Reference>,
    /// What deleting this object does to an active job. Without one, `Delete`.
    pub deletion_policy: Option<DeletionPolicy>,
    /// What the provider may do. Without `Create` it only adopts a job that exists, without
    /// `Update` it ignores `cancel` and `timeout` once there is a job, and without `Delete` the job
    /// outlives this object. An empty list pauses it. Without the field, `["*"]`.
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
    /// The virtual cluster to run in. A namespaced JobRun needs one whose namespace has the name of
    /// its own, in any EKS cluster.
    // Capitals pass, so that a placeholder such as `XXXX` gets AWS's answer in a condition.
    #[schemars(length(max = 64), pattern(r"^[0-9A-Za-z]+$"))]
    pub virtual_cluster_id: String,
    /// The job does not start while another JobRun of this group, in this namespace, is active.
    ///
    /// - The oldest goes first, but one that is refused or throttled is overtaken.
    /// - An orphaned job does not hold the group up.
    /// - A JobRun whose job cannot be searched for does, until it is mended, paused or deleted.
    #[schemars(length(min = 1, max = 253))]
    pub serial_group: Option<String>,
    /// How long after EMR has accepted the job it is cancelled, such as `90s`, `45m` or `2h30m`. If
    /// absent, there is no limit.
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
    ///
    /// A job that has ended costs no call, and keeps its state when AWS forgets it or a restore
    /// drops status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_provider: Option<Job>,
    /// Whether a job may have been started, so that the request can no longer change.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub request_frozen: bool,
    /// `Ready` says whether the job runs or has completed, and `Synced` whether the provider can do
    /// its work.
    ///
    /// Before there is a job, the reason of `Ready` is `Creating`, `Queued` or `Refused`. An
    /// argument or credential that AWS quotes reads `[hidden]`.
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
