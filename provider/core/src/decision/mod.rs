//! What to do next with a run. This is where a job starts exactly once.
//!
//! Three rules give that between them:
//!
//! 1. **Look first.** Every try follows a search for a job with the run's name and client token.
//! 2. **Record, then start.** The try is written on the version of the object that the search
//!    followed. Of two replicas, only one can do that.
//! 3. **Let a try settle.** A call that got no answer may still be on its way. Until it no longer
//!    can be, no other try is made, and finding no job proves nothing.
//!
//! The client token is the last line, for a job that EMR's listing does not show yet.

mod start;
mod watch;

use jiff::{SignedDuration, Timestamp};

use crate::api::Job;
use crate::record::{Answer, Record};
use crate::run::Run;

/// How long StartJobRun may take.
pub const START_TIMEOUT: SignedDuration = SignedDuration::from_secs(15);

/// How long after a try is recorded its call may still be made.
const LATEST_CALL: SignedDuration = SignedDuration::from_secs(5);

/// How long after a try is recorded it has had any effect that it will have: the two times above,
/// and ten seconds for EMR's listing and for the clocks of two replicas.
const SETTLING: SignedDuration = SignedDuration::from_secs(30);

/// How long to wait for something that is expected at any moment.
const SHORTLY: SignedDuration = SignedDuration::from_secs(2);

/// The next thing for a pass to do. Each names the fact that it yields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Get credentials, and check that the run may use its virtual cluster: [`Facts::account`].
    Connect,
    /// Ask the cache whether a run of the serial group is ahead of this one: [`Facts::ahead`].
    CheckGroup,
    /// Wait until the quota allows a start: [`Facts::has_turn`].
    AwaitTurn,
    /// Look in EMR for a job with the run's name and client token: [`Facts::search`].
    Search,
    /// Write this record, which has a new try, unless the object has changed:
    /// [`Facts::before_try`].
    Try(Record),
    /// Ask the API server itself whether a run of the serial group may be active: [`Facts::rival`].
    ConfirmGroup,
    /// Call StartJobRun, once: [`Facts::answer`].
    Start,
    /// Learn the job's state as it was at most this long ago: [`Facts::reading`].
    Read(SignedDuration),
    /// Call CancelJobRun: [`Facts::cancellation`]. An earlier reading is then out of date.
    Cancel,
    /// Write this record, unless the object has changed.
    Save(Record),
    /// Write this record with the conditions that follow from it, and end the pass.
    Rest {
        /// What to remember.
        record: Record,
        /// What keeps the run from moving on, if the record does not say.
        obstacle: Option<Obstacle>,
        /// When to make another pass, if the object does not change first.
        wait: Option<SignedDuration>,
    },
    /// Say what to fix, write nothing else, and end the pass.
    Report(String),
    /// Remove the finalizer, whatever becomes of the job, and end the pass.
    Release,
}

/// Why a run does not move on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The named JobRun of its serial group goes first.
    Queued(String),
    /// Something is wrong, and this says what to fix.
    Problem(String),
    /// The provider has been told to leave it alone.
    Paused,
}

/// What one pass has learnt. A fact that is absent has not been asked for yet.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The account that the credentials belong to.
    pub account: Option<String>,
    /// The run of the serial group that is ahead of this one, if there is one.
    pub ahead: Option<Option<String>>,
    /// Whether the quota allows a start now.
    pub has_turn: bool,
    /// The search for the run's job.
    pub search: Option<Search>,
    /// The record as it was before this pass wrote a try of its own.
    pub before_try: Option<Record>,
    /// A run of the serial group that may be active, as of after that try was written.
    pub rival: Option<Option<String>>,
    /// What came of that try.
    pub answer: Option<Answer>,
    /// The job's state.
    pub reading: Option<Reading>,
    /// Whether EMR agreed to cancel the job, or why not.
    pub cancellation: Option<Result<(), String>>,
}

/// A search for a run's job.
#[derive(Clone, Debug)]
pub struct Search {
    /// When its first page was asked for.
    pub began: Timestamp,
    /// The job that it found.
    pub job: Option<Job>,
}

/// What EMR says of a job. The readings of many jobs may come from one listing, so each has an age.
#[derive(Clone, Debug)]
pub enum Reading {
    /// The job as it was that long ago.
    Found(Job, SignedDuration),
    /// An earlier pass has acted on a reading that is only this old.
    Recent(SignedDuration),
    /// AWS did not know the job when it was asked, at that time.
    Forgotten(Timestamp),
}

/// The next step of a pass. An active job is looked at once in every `poll`.
pub fn next(run: &Run, facts: &Facts, now: Timestamp, poll: SignedDuration) -> Step {
    if run.record.has_ended() {
        return rest(run, None, None);
    }
    if run.is_deleting && !run.permissions.cancel_on_deletion {
        // A JobRun that is made again must be able to trust its search.
        return match unsettled(&run.record, now).filter(|_| run.record.job.is_none()) {
            Some(wait) => rest(run, None, Some(wait)),
            None => Step::Release,
        };
    }
    let Some(account) = &facts.account else { return Step::Connect };
    if let Some(intent) = run.record.intent.as_ref().filter(|intent| intent.account != *account) {
        let problem = format!(
            "this run belongs to the account {}, and its provider config now leads to {account}; \
             point `spec.providerConfigRef` at one for the first account",
            intent.account
        );
        return rest(run, Some(Obstacle::Problem(problem)), Some(poll));
    }
    let pass = Pass { run, facts, account, now, poll };
    match &run.record.job {
        Some(job) => pass.watch(job),
        None => pass.start(),
    }
}

/// A pass that has connected to the right account.
#[derive(Clone, Copy)]
struct Pass<'a> {
    run: &'a Run,
    facts: &'a Facts,
    account: &'a str,
    now: Timestamp,
    poll: SignedDuration,
}

impl Pass<'_> {
    /// The record once `job` is known to be the run's.
    fn with_job(self, job: Job) -> Record {
        let intent = Some(self.run.intent(self.account));
        Record { intent, attempt: self.run.record.attempt.clone(), job: Some(job) }
    }
}

/// Ends the pass with the record as it is.
fn rest(run: &Run, obstacle: Option<Obstacle>, wait: Option<SignedDuration>) -> Step {
    Step::Rest { record: run.record.clone(), obstacle, wait }
}

/// How long after `time` the latest try settles, if it may have started a job and has not settled.
fn unsettled(record: &Record, time: Timestamp) -> Option<SignedDuration> {
    let attempt = record.attempt.as_ref().filter(|attempt| attempt.open)?;
    remaining(attempt.at, SETTLING, time)
}

/// What is left at `now` of a wait that began at `since`. A beginning that is far in the future was
/// written by a wrong clock, and must not hold a run up until then.
fn remaining(since: Timestamp, wait: SignedDuration, now: Timestamp) -> Option<SignedDuration> {
    let passed = now.duration_since(since);
    (passed < wait && passed > -SETTLING).then(|| wait - passed)
}
