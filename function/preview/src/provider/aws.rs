//! As much of AWS as a claim's resources meet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use provider_emr_core::api::Cluster;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::parameter;
use crate::object::Object;

/// An AWS account. Reads are consistent at once, which the real ones are not.
#[derive(Clone, Debug, Default)]
pub struct Aws {
    /// The account's ID.
    pub account: String,
    /// The partition that its ARNs name.
    pub partition: String,
    /// Buckets by name, each with the parameters that it was last given.
    pub buckets: BTreeMap<String, Arc<Value>>,
    /// Roles by name, likewise.
    pub roles: BTreeMap<String, Arc<Value>>,
    /// Policies by ARN, likewise.
    pub policies: BTreeMap<String, Arc<Value>>,
    /// Instance profiles by name, likewise.
    pub instance_profiles: BTreeMap<String, Arc<Value>>,
    /// Pairs of role name and policy ARN.
    pub attachments: BTreeSet<(String, String)>,
    /// Virtual clusters by ID, each with the parameters that it was last given.
    pub virtual_clusters: BTreeMap<String, Arc<Value>>,
    /// What Upjet sets on buckets, by kind and bucket name.
    pub bucket_settings: BTreeSet<(String, String)>,
    /// The jobs that are not forgotten, by ID.
    pub jobs: BTreeMap<String, Job>,
    /// How many jobs were there from the start. An earlier preview may have made them, so new
    /// jobs are numbered after them.
    pub(crate) imported_jobs: usize,
    /// The times that were given to jobs here.
    pub(crate) job_times: BTreeSet<Timestamp>,
    /// Whether every job is taken to end before its timeout, as in a plan.
    pub jobs_are_punctual: bool,
    /// CloudFormation's stacks, by ID.
    pub stacks: BTreeMap<String, Stack>,
    /// EMR's clusters on EC2 with their steps, by ID. One stays after its stack is gone.
    pub clusters: BTreeMap<String, Cluster>,
    /// The serial numbers of the stacks that were made here.
    pub(crate) stack_serials: Range<usize>,
    /// Why a stack is rolled back when it is created, by the key of its Stack.
    pub rollbacks: BTreeMap<String, String>,
    /// The keys of the resources whose deletion or cancellation does not end yet. For a Stack, no call does.
    pub slow: BTreeSet<String>,
    /// The error that stands in for the reply to a create that AWS has carried out, by the key of
    /// its resource.
    pub lost_replies: BTreeMap<String, String>,
    /// The calls to refuse, by the key of the resource that they are made for.
    pub refusals: BTreeMap<String, Refusal>,
    /// Every call that changes something, or would have.
    pub calls: Vec<Arc<Call>>,
}

/// An error that AWS answers with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// To calls that change something.
    Writes(String),
    /// To reads too.
    Everything(String),
}

/// An entry in the log of calls.
#[derive(Debug)]
pub struct Call {
    /// AWS's name for it, such as `StartJobRun`.
    pub action: &'static str,
    /// The object that the provider made it for.
    pub object: Arc<Value>,
    /// AWS's error, if it was refused.
    pub error: Option<String>,
}

/// An EMR on EKS job run.
#[derive(Clone, Debug)]
pub struct Job {
    /// The JobRun as it was when it was submitted.
    pub object: Arc<Value>,
    /// How far it has got.
    pub state: JobState,
    /// When it was accepted. Only provider-emr's jobs have times.
    pub created_at: Option<Timestamp>,
    /// When it was first seen to have ended.
    pub finished_at: Option<Timestamp>,
}

impl Job {
    pub(super) fn new(object: Arc<Value>, state: JobState) -> Self {
        Self { object, state, created_at: None, finished_at: None }
    }

    /// EMR's reason and details, if it has failed.
    pub(super) fn failure(&self) -> Option<(&str, &str)> {
        let known = |field| self.object.at(&["status", "atProvider", field]).as_str();
        let reason = known("failureReason").unwrap_or("USER_ERROR");
        let details = known("stateDetails").unwrap_or("The driver failed");
        (self.state == JobState::Failed).then_some((reason, details))
    }
}

/// A stack that has been created or rolled back.
#[derive(Clone, Debug)]
pub struct Stack {
    /// The Stack as it was at the last call that AWS accepted.
    pub object: Arc<Value>,
    /// A stack that was rolled back has none.
    pub outputs: BTreeMap<String, String>,
    /// Whether EMR would refuse to end its cluster.
    pub is_protected: bool,
}

/// The states that EMR reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum JobState {
    /// Accepted, and not yet handed to the cluster.
    Pending,
    /// Handed to the cluster.
    Submitted,
    /// Running.
    Running,
    /// Asked to stop.
    CancelPending,
    /// Stopped on request.
    Cancelled,
    /// Ended well.
    Completed,
    /// Ended badly.
    Failed,
}

impl JobState {
    /// Whether the state is final.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Cancelled | Self::Completed | Self::Failed)
    }
}

impl Aws {
    /// Moves every job that is starting or stopping on by one state. Returns
    /// whether there was one.
    pub fn advance_jobs(&mut self) -> bool {
        self.move_jobs(|job| match job.state {
            JobState::Pending => JobState::Submitted,
            JobState::Submitted => JobState::Running,
            JobState::CancelPending => JobState::Cancelled,
            other => other,
        })
    }

    /// Ends every job that has not ended. Returns whether there was one.
    pub fn end_jobs(&mut self, outcome: JobState) -> bool {
        self.end_jobs_under(outcome, |_| true)
    }

    /// The same, for the jobs of the JobRuns whose keys `is_picked` picks.
    pub fn end_jobs_under(&mut self, outcome: JobState, is_picked: impl Fn(&str) -> bool) -> bool {
        self.move_jobs(|job| match job.state {
            other if !is_picked(job.object.key()) => other,
            JobState::CancelPending => JobState::Cancelled,
            ended if ended.has_ended() => ended,
            _ => outcome,
        })
    }

    /// Whether any job has not ended.
    pub fn has_active_job(&self) -> bool {
        self.jobs.values().any(|job| !job.state.has_ended())
    }

    /// Forgets every job that has ended, as AWS does after a time.
    pub fn forget_jobs(&mut self) {
        self.jobs.retain(|_, job| !job.state.has_ended());
    }

    /// The calls of one action that AWS accepted.
    pub fn accepted<'a>(&'a self, action: &'a str) -> impl Iterator<Item = &'a Arc<Call>> {
        self.calls.iter().filter(move |call| call.action == action && call.error.is_none())
    }

    /// The ID of the job that is started `nth`, from 0.
    pub(crate) fn job_id(&self, nth: usize) -> String {
        format!("00000003standin{:04}", self.imported_jobs + nth + 1)
    }

    /// The ARN of the job `id`, in the place that a JobRun names.
    pub(super) fn job_arn(&self, object: &Value, id: &str) -> String {
        let (region, cluster) =
            (parameter(object, "region"), parameter(object, "virtualClusterId"));
        let Self { partition, account, .. } = self;
        format!(
            "arn:{partition}:emr-containers:{region}:{account}:/virtualclusters/{cluster}/jobruns/{id}"
        )
    }

    /// The ID of the virtual cluster that is made `nth`, from 0.
    pub(crate) fn virtual_cluster_id(nth: usize) -> String {
        format!("standin0virtualcluster{:03}", nth + 1)
    }

    fn move_jobs(&mut self, next: impl Fn(&Job) -> JobState) -> bool {
        let mut moved = false;
        for job in self.jobs.values_mut() {
            let state = next(job);
            moved |= state != job.state;
            job.state = state;
        }
        moved
    }

    pub(super) fn read(&self, key: &str) -> Result<(), String> {
        match self.refusals.get(key) {
            Some(Refusal::Everything(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    /// Logs a call, and refuses it if told to or if AWS itself has an objection.
    pub(super) fn write(
        &mut self,
        action: &'static str,
        object: &Arc<Value>,
        objection: Option<&str>,
    ) -> Result<(), String> {
        let error = match self.refusals.get(object.key()) {
            Some(Refusal::Writes(error) | Refusal::Everything(error)) => Some(error.clone()),
            None => objection.map(str::to_owned),
        };
        self.calls.push(Arc::new(Call {
            action,
            object: Arc::clone(object),
            error: error.clone(),
        }));
        error.map_or(Ok(()), Err)
    }
}
