//! One pass over one JobRun: it asks for the next step and carries it out, until one ends the pass.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use kube::runtime::reflector::ObjectRef;
use provider_emr_core::api::Job;
use provider_emr_core::{
    Facts, Obstacle, Reading, Record, Run, Search, Setback, Step, client_token, next, redact,
};

use super::object::JobRun;
use super::write::Writer;
use super::{Context, group};
use crate::aws::{Failure, Priority, Turn, VirtualCluster};
use crate::kubernetes::{brief, is_stale};

/// The wait after a conflict, which a newer version in the cache nearly always cuts short, and after
/// throttling.
const SOON: Duration = Duration::from_secs(2);

/// How long the ID of a new job may go unwritten while its state is read.
const FIRST_LOOK: Duration = Duration::from_secs(1);

/// The wait after a failure that may pass by itself.
const AFTER_OUTAGE: Duration = Duration::from_secs(5);

/// How often the outcome of a try is written again after losing a race for the object.
const REWRITES: usize = 10;

/// Why a step was not carried out.
enum Halt {
    Aws(Failure),
    Kubernetes(kube::Error),
    /// The provider is stopping, or the object was edited while the step waited for the quota.
    Abandoned,
}

/// How long until the next pass, if nothing changes.
type Wait = Option<Duration>;

struct Pass<'a> {
    context: &'a Context,
    writer: Writer<'a>,
    facts: Facts,
    cluster: Option<VirtualCluster>,
    turn: Option<Turn>,
    rewrites: usize,
}

/// Makes one pass over `object`.
pub async fn reconcile(object: Arc<JobRun>, context: &Context) -> Wait {
    let writer = Writer::new(context, object);
    let facts = Facts::default();
    let mut pass = Pass { context, writer, facts, cluster: None, turn: None, rewrites: 0 };
    let result = pass.run().await;
    let outcome = match &result {
        Ok(_) | Err(Halt::Abandoned) => "ok",
        Err(Halt::Aws(failure)) if failure.is_throttling() => "ok",
        Err(Halt::Kubernetes(error)) if is_stale(error) => "conflict",
        Err(_) => "error",
    };
    context.shared.metrics.reconciled(outcome);
    let wait = match result {
        Ok(wait) => wait,
        Err(halt) => Some(Box::pin(pass.recover(halt)).await),
    };
    // The watch may be broken, and the next pass must still come.
    tokio::time::timeout(SOON, pass.writer.until_cached()).await.unwrap_or_default();
    wait
}

impl Pass<'_> {
    async fn run(&mut self) -> Result<Wait, Halt> {
        loop {
            let run = match &self.writer.object.run {
                _ if self.writer.object.is_paused => {
                    return self.stand_still(Obstacle::Paused).await;
                }
                Err(problem) => return self.stand_still(Obstacle::Problem(problem.clone())).await,
                Ok(run) => Arc::clone(run),
            };
            let step = next(&run, &self.facts, Timestamp::now(), self.context.shared.poll);
            match self.take(step, &run).await {
                Ok(Continue(())) => {}
                Ok(Break(wait)) => return Ok(wait),
                Err(Halt::Kubernetes(error))
                    if is_stale(&error) && Box::pin(self.reload()).await? => {}
                Err(halt) => return Err(halt),
            }
        }
    }

    async fn stand_still(&mut self, obstacle: Obstacle) -> Result<Wait, Halt> {
        self.writer.report(&obstacle).await?;
        Ok(None)
    }

    async fn take(&mut self, step: Step, run: &Run) -> Result<ControlFlow<Wait>, Halt> {
        let object = Arc::clone(&self.writer.object);
        let id = run.record.job.as_ref().and_then(|job| job.id.as_deref()).unwrap_or_default();
        match step {
            Step::Connect => {
                let cluster = self.unless_abandoned(Box::pin(self.connect(run))).await??;
                self.facts.account = Some(cluster.account().into());
                self.cluster = Some(cluster);
            }
            Step::CheckGroup => self.facts.ahead = Some(group::ahead(&object, &self.context.cache)),
            Step::AwaitTurn => {
                let priority =
                    run.record.attempt.as_ref().map_or(Priority::Urgent, |_| Priority::Routine);
                let (began, turn) =
                    (Instant::now(), Box::pin(self.cluster()?.turn_to_start(priority)));
                self.turn = Some(self.unless_abandoned(turn).await?);
                // What was learnt before a long wait is learnt again.
                if began.elapsed() > SOON {
                    self.facts = Facts::default();
                }
                self.facts.has_turn = true;
            }
            Step::Search => {
                let (began, token) = (Timestamp::now(), self.token(run));
                let is_urgent = self.facts.has_turn || run.is_deleting || run.parameters.cancel;
                let priority = if is_urgent { Priority::Urgent } else { Priority::Routine };
                let search = Box::pin(self.cluster()?.search(object.name(), &token, priority));
                let job = self.unless_abandoned(search).await??;
                self.facts.search = Some(Search { began, job });
            }
            Step::Try(_) if self.context.shared.shutdown.is_asked() => return Err(Halt::Abandoned),
            Step::Try(record) => {
                Box::pin(self.writer.save_try(run, record)).await?;
                self.facts.before_try = Some(run.record.clone());
            }
            Step::ConfirmGroup => {
                self.facts.rival =
                    Some(Box::pin(group::rival(&object, &self.context.beside(&object))).await?);
            }
            Step::Start => {
                let (turn, token) = (self.turn.take().ok_or(Halt::Abandoned)?, self.token(run));
                let answer =
                    Box::pin(self.cluster()?.start(turn, object.name(), &token, &object.request));
                self.facts.answer = Some(match answer.await {
                    Ok(job) => Ok(Box::pin(self.with_first_state(job)).await),
                    Err(setback) => Err(self.redacted_setback(setback)),
                });
            }
            Step::Read(max_age) => {
                let read = Box::pin(self.cluster()?.read(object.uid(), id, max_age.unsigned_abs()));
                self.facts.reading = Some(match self.unless_abandoned(read).await?? {
                    Reading::Found(job, age) => Reading::Found(self.redacted_job(job), age),
                    reading => reading,
                });
            }
            Step::Cancel => {
                let cancellation =
                    match self.unless_abandoned(Box::pin(self.cluster()?.cancel(id))).await? {
                        Err(failure) if failure.is_throttling() => return Err(failure.into()),
                        cancellation => cancellation.map_err(|it| self.redacted(&it.message)),
                    };
                (self.facts.cancellation, self.facts.reading) = (Some(cancellation), None);
            }
            Step::Save(record) => self.save(run, &record, None).await?,
            Step::Rest { record, obstacle, wait } => {
                self.save(run, &record, obstacle.as_ref()).await?;
                let wait = wait.map(|wait| wait.max(SignedDuration::ZERO).unsigned_abs());
                return Ok(Break(wait));
            }
            Step::Report(problem) => {
                self.cluster()?.forget(object.uid());
                self.writer.report(&Obstacle::Problem(problem)).await?;
                return Ok(Break(Some(self.context.shared.poll.unsigned_abs())));
            }
            Step::Release => {
                Box::pin(self.writer.release()).await?;
                return Ok(Break(None));
            }
        }
        Ok(Continue(()))
    }

    async fn connect(&self, run: &Run) -> Result<VirtualCluster, Failure> {
        let (shared, object) = (&self.context.shared, &self.writer.object);
        // A start goes by the provider config as it is now. Polling can use one that was read before.
        let max_age =
            run.record.job.as_ref().map_or(Duration::ZERO, |_| shared.poll.unsigned_abs());
        let (region, id) = run.place();
        let session = shared.sessions.get(&object.provider_config, region, max_age).await?;
        // Under another account than the run's, not even the virtual cluster is asked about.
        let is_own = run.record.intent.as_ref().is_none_or(|it| it.account == session.account);
        let tenant = object.metadata.namespace.as_deref().filter(|_| is_own);
        VirtualCluster::enter(session, id, tenant).await
    }

    /// A job that has just been started, with its state if EMR tells that at once. Its ID and its state
    /// then take one write between them, and each write has the JobRun's composite reconciled.
    async fn with_first_state(&self, job: Job) -> Job {
        let (Some(cluster), Some(id)) = (&self.cluster, &job.id) else { return job };
        let read = cluster.read(self.writer.object.uid(), id, Duration::ZERO);
        match tokio::time::timeout(FIRST_LOOK, read).await {
            Ok(Ok(Reading::Found(read, _))) => {
                self.redacted_job(Job { id: job.id, arn: job.arn, ..read })
            }
            // The next step reads it again, and reports what is wrong.
            _ => job,
        }
    }

    fn cluster(&self) -> Result<&VirtualCluster, Halt> {
        self.cluster.as_ref().ok_or(Halt::Abandoned)
    }

    fn token(&self, run: &Run) -> String {
        let object = &self.writer.object;
        let namespace = object.metadata.namespace.as_deref().unwrap_or_default();
        client_token(self.context.scope, namespace, object.name(), run.place().1)
    }

    async fn save(
        &mut self,
        run: &Run,
        record: &Record,
        obstacle: Option<&Obstacle>,
    ) -> Result<(), Halt> {
        Ok(Box::pin(self.writer.save(run, record, obstacle)).await?)
    }

    /// Waits for `work`, which writes nothing to Kubernetes and may have a long wait for the quota.
    async fn unless_abandoned<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        let object = &self.writer.object;
        let edited = async {
            let reference = ObjectRef::from_obj_with(&**object, self.context.scope);
            let is_same = |now: Arc<JobRun>| {
                // Deleting an object raises its generation too.
                now.metadata.generation <= object.metadata.generation && !now.is_paused
            };
            loop {
                tokio::time::sleep(SOON).await;
                if !self.context.cache.get(&reference).is_some_and(is_same) {
                    break;
                }
            }
        };
        tokio::select! {
            biased;
            done = self.context.shared.shutdown.unless_asked(work) => done.ok_or(Halt::Abandoned),
            () = edited => Err(Halt::Abandoned),
        }
    }

    /// Reads the object anew, if this pass holds the answer to a try and the object still has that
    /// try. Were a refusal lost, the try would count as unanswered, and the request stay frozen.
    async fn reload(&mut self) -> Result<bool, Halt> {
        self.rewrites += 1;
        if self.facts.answer.is_none() || self.rewrites > REWRITES {
            return Ok(false);
        }
        let old = &self.writer.object;
        let Some(new) = self.context.beside(old).get_opt(old.name()).await? else {
            return Ok(false);
        };
        let attempt = |object: &JobRun| object.run.as_ref().ok()?.record.attempt.clone();
        let is_same = new.uid() == old.uid() && attempt(&new) == attempt(old);
        if is_same {
            self.writer.object = Arc::new(new);
        }
        Ok(is_same)
    }

    /// Reports why the pass has halted, and gives the wait until the next.
    async fn recover(&mut self, halt: Halt) -> Duration {
        let object = Arc::clone(&self.writer.object);
        self.turn = None;
        self.cluster.iter().for_each(|cluster| cluster.forget(object.uid()));
        let poll = self.context.shared.poll.unsigned_abs();
        let (written, wait) = match halt {
            Halt::Abandoned => (Ok(()), SOON),
            Halt::Aws(failure) if failure.is_throttling() => (Ok(()), SOON),
            Halt::Aws(failure) => {
                // A failure to connect is about the provider config, and cannot quote the request.
                let problem = Obstacle::Problem(match self.cluster {
                    Some(_) => self.redacted(&failure.message),
                    None => failure.message.clone(),
                });
                let wait = if failure.is_passing() { AFTER_OUTAGE } else { poll };
                (self.writer.report(&problem).await, wait)
            }
            Halt::Kubernetes(error) => (Err(error), AFTER_OUTAGE),
        };
        match written {
            Err(error) if is_stale(&error) => return SOON.min(poll),
            Err(error) => {
                let (job_run, namespace) = (object.name(), object.metadata.namespace.as_deref());
                tracing::warn!(
                    job_run,
                    namespace,
                    error = brief(&error),
                    "a call to Kubernetes failed"
                );
            }
            Ok(()) => {}
        }
        wait.min(poll)
    }

    fn redacted(&self, text: &str) -> String {
        redact(text, &self.writer.object.request)
    }

    fn redacted_job(&self, job: Job) -> Job {
        Job { state_details: job.state_details.as_deref().map(|it| self.redacted(it)), ..job }
    }

    fn redacted_setback(&self, mut setback: Setback) -> Setback {
        let (Setback::Refused(why) | Setback::Deferred(why) | Setback::Unanswered(why)) =
            &mut setback;
        *why = self.redacted(why);
        setback
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Aws(failure)
    }
}

impl From<kube::Error> for Halt {
    fn from(error: kube::Error) -> Self {
        Self::Kubernetes(error)
    }
}
