//! The calls about the jobs of one virtual cluster.

use std::sync::Arc;
use std::time::Duration;

use aws_sdk_emrcontainers::operation::list_job_runs::builders::ListJobRunsFluentBuilder;
use aws_sdk_emrcontainers::primitives::DateTime;
use aws_sdk_emrcontainers::types::{JobRun, JobRunState};
use jiff::{SignedDuration, Timestamp};
use provider_emr_core::api::{Job, Request, State};
use provider_emr_core::{Answer, Reading, Setback};
use tokio::time::Instant;

use super::failure::{Failure, Kind};
use super::quota::{Call, Priority, Turn};
use super::request;
use super::session::Session;
use super::states::States;

const ACTIVE: [JobRunState; 4] = [
    JobRunState::Pending,
    JobRunState::Submitted,
    JobRunState::Running,
    JobRunState::CancelPending,
];

/// A virtual cluster that a run may use.
pub struct VirtualCluster {
    session: Arc<Session>,
    id: String,
    states: Arc<States>,
    /// Whether it is a tenant's, and AWS does not know it. No call is then made: one that AWS has
    /// come to know a moment later could be another tenant's.
    is_unknown: bool,
}

impl VirtualCluster {
    /// The virtual cluster `id`. For a run in a `namespace`, it must be that namespace's.
    pub async fn enter(
        session: Arc<Session>,
        id: &str,
        namespace: Option<&str>,
    ) -> Result<Self, Failure> {
        let states = session.states.get(id.into(), States::default);
        let cluster = Self { session, id: id.into(), states, is_unknown: false };
        let Some(namespace) = namespace else { return Ok(cluster) };
        match Box::pin(cluster.namespace()).await? {
            None => Ok(Self { is_unknown: true, ..cluster }),
            Some(own) if own == namespace => Ok(cluster),
            Some(_) => Err(Failure::denied(format!(
                "the virtual cluster `{id}` belongs to another namespace; set \
                 `spec.forProvider.virtualClusterId` to one that is made for the namespace `{namespace}`"
            ))),
        }
    }

    pub fn account(&self) -> &str {
        &self.session.account
    }

    /// Its namespace, unless it does not exist.
    async fn namespace(&self) -> Result<Option<String>, Failure> {
        if let Some(known) = self.states.namespace.get() {
            return Ok(Some(known.clone()));
        }
        let send = || self.session.emr.describe_virtual_cluster().id(&self.id).send();
        let described =
            match self.session.call(Call::DescribeVirtualCluster, Priority::Urgent, send).await {
                Err(failure) if failure.kind == Kind::NotFound => return Ok(None),
                described => described?,
            };
        let provider = described.virtual_cluster.and_then(|cluster| cluster.container_provider);
        let namespace = provider.and_then(|it| it.info?.as_eks_info().ok()?.namespace.clone());
        Ok(Some(self.states.namespace.get_or_init(|| namespace.unwrap_or_default()).clone()))
    }

    /// The earliest job with that `name` and client `token`.
    pub async fn search(
        &self,
        name: &str,
        token: &str,
        priority: Priority,
    ) -> Result<Option<Job>, Failure> {
        if self.is_unknown {
            return Ok(None);
        }
        let named = self.session.emr.list_job_runs().name(name);
        let jobs = match self.list(named, priority).await {
            Ok((jobs, _)) => jobs,
            // How ListJobRuns refuses a virtual cluster that does not exist is not documented.
            Err(failure) if matches!(failure.kind, Kind::NotFound | Kind::Invalid) => {
                return if self.namespace().await?.is_none() { Ok(None) } else { Err(failure) };
            }
            Err(failure) => return Err(failure),
        };
        // Nor is how `name` is matched, or the order of the jobs.
        let is_ours = |job: &JobRun| job.name() == Some(name) && job.client_token() == Some(token);
        Ok(jobs.into_iter().filter(is_ours).min_by_key(|job| job.created_at).map(job))
    }

    /// Every page of a listing, and how many pages that was.
    async fn list(
        &self,
        query: ListJobRunsFluentBuilder,
        priority: Priority,
    ) -> Result<(Vec<JobRun>, usize), Failure> {
        let mut query = query.virtual_cluster_id(&self.id);
        let (mut jobs, mut pages) = (Vec::new(), 0);
        loop {
            let page =
                self.session.call(Call::ListJobRuns, priority, || query.clone().send()).await?;
            jobs.extend(page.job_runs.into_iter().flatten());
            pages += 1;
            match page.next_token.filter(|token| !token.is_empty()) {
                Some(token) => query = query.next_token(token),
                None => return Ok((jobs, pages)),
            }
        }
    }

    /// Waits until the quota allows a start.
    pub async fn turn_to_start(&self, priority: Priority) -> Turn {
        self.session.quota.turn(Call::StartJobRun, priority).await
    }

    /// Calls StartJobRun, once.
    pub async fn start(&self, turn: Turn, name: &str, token: &str, request: &Request) -> Answer {
        if self.is_unknown {
            let id = &self.id;
            return Err(Setback::Refused(format!("the virtual cluster `{id}` does not exist")));
        }
        let call = self.session.emr.start_job_run().virtual_cluster_id(&self.id);
        let call = request::fill(call.name(name).client_token(token), request);
        let call = call.map_err(|error| Setback::Refused(error.to_string()))?;
        match self.session.call_once(turn, Box::pin(call.send())).await {
            Ok(started) if started.id.is_some() => {
                Ok(Job { id: started.id, arn: started.arn, ..Job::default() })
            }
            Ok(_) => Err(Setback::Unanswered("the answer to StartJobRun has no job ID".into())),
            Err(Failure { kind, message }) => Err(match kind {
                Kind::Throttled => Setback::Deferred(message),
                Kind::Invalid if is_about_a_full_queue(&message) => Setback::Deferred(message),
                Kind::Invalid | Kind::NotFound | Kind::Denied => Setback::Refused(message),
                Kind::Unanswered => Setback::Unanswered(message),
            }),
        }
    }

    /// The state of the job `id` as it was at most `max_age` ago, for the JobRun `uid`.
    pub async fn read(&self, uid: &str, id: &str, max_age: Duration) -> Result<Reading, Failure> {
        let signed = |age| SignedDuration::try_from(age).unwrap_or(SignedDuration::MAX);
        let forgotten = Reading::Forgotten(Timestamp::now());
        if self.is_unknown {
            return Ok(forgotten);
        }
        if let Some(age) = self.states.recent(uid, max_age) {
            return Ok(Reading::Recent(signed(age)));
        }
        self.states.watch(uid, None, max_age);
        let (listed, priority) = match max_age.is_zero() {
            true => (None, Priority::Urgent),
            false => (
                self.states.listed(id, max_age, || Box::pin(self.list_active())).await?,
                Priority::Routine,
            ),
        };
        let (job, at) = match listed {
            Some(listed) => listed,
            None => match Box::pin(self.describe(id, priority)).await? {
                Some(job) => (job, Instant::now()),
                None => return Ok(forgotten),
            },
        };
        match job.has_ended() {
            true => self.states.forget(uid),
            false => self.states.watch(uid, Some(at), max_age),
        }
        Ok(Reading::Found(job, signed(at.elapsed())))
    }

    /// Has the next pass of the JobRun `uid` read its job's state anew.
    pub fn forget(&self, uid: &str) {
        self.states.forget(uid);
    }

    async fn list_active(&self) -> Result<(Vec<Job>, usize), Failure> {
        let active = self.session.emr.list_job_runs().set_states(Some(ACTIVE.into()));
        match self.list(active, Priority::Routine).await {
            Ok((jobs, pages)) => Ok((jobs.into_iter().map(job).collect(), pages)),
            // The virtual cluster may be gone. Describing each job tells.
            Err(failure) if matches!(failure.kind, Kind::NotFound | Kind::Invalid) => {
                Ok((vec![], 1))
            }
            Err(failure) => Err(failure),
        }
    }

    async fn describe(&self, id: &str, priority: Priority) -> Result<Option<Job>, Failure> {
        let send =
            || self.session.emr.describe_job_run().virtual_cluster_id(&self.id).id(id).send();
        match self.session.call(Call::DescribeJobRun, priority, send).await {
            Err(failure) if failure.kind == Kind::NotFound => Ok(None),
            described => Ok(Some(described?.job_run.map(job).unwrap_or_default())),
        }
    }

    /// Asks EMR to cancel the job `id`.
    pub async fn cancel(&self, id: &str) -> Result<(), Failure> {
        let send = || self.session.emr.cancel_job_run().virtual_cluster_id(&self.id).id(id).send();
        self.session.call(Call::CancelJobRun, Priority::Urgent, send).await.map(drop)
    }
}

/// AWS documents only that a full queue is a ValidationException. Mistaking it for a refusal, or one
/// for it, changes no more than the wait before the next try and whether the request stays frozen.
fn is_about_a_full_queue(message: &str) -> bool {
    // Only whole words count, and none in quotes: the name of a role or a job may have any of them.
    let message = message.to_lowercase();
    let unquoted = message.split(['\'', '"']).step_by(2).flat_map(str::split_whitespace);
    let words: Vec<_> = unquoted.map(|word| word.trim_matches(['.', ',', ':', ';'])).collect();
    let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
    has(&["queue", "queued", "in-queue", "maxinqueuejobruns"])
        && has(&["full", "limit", "maximum", "exceeded", "reached", "capacity"])
}

fn job(run: JobRun) -> Job {
    let time = |time: DateTime| Timestamp::from_second(time.secs()).ok();
    let state = run.state.map(|state| match state {
        JobRunState::Submitted => State::Submitted,
        JobRunState::Running => State::Running,
        JobRunState::CancelPending => State::CancelPending,
        JobRunState::Completed => State::Completed,
        JobRunState::Failed => State::Failed,
        JobRunState::Cancelled => State::Cancelled,
        // A state that is newer than this code is taken as active, so the job is still watched.
        _ => State::Pending,
    });
    Job {
        id: run.id,
        arn: run.arn,
        state,
        failure_reason: run.failure_reason.map(|reason| reason.as_str().to_owned()),
        state_details: run.state_details.filter(|details| !details.is_empty()),
        created_at: run.created_at.and_then(time),
        finished_at: run.finished_at.and_then(time),
        attempts: run.retry_policy_execution.map(|retries| retries.current_attempt_count),
        timed_out: false,
    }
}
