//! The cause Restart.
//!
//! A restart needs both the `terms` of the run that ended and the present policy to ask for it. So no
//! edit revives an old run.

use jiff::{SignedDuration, Timestamp};

use super::asked::Asked;
use super::cause::Cause;
use super::history::{End, Entry, RunResult};
use super::terms::FIRST_WAIT_MINUTES;
use crate::api::{RestartPolicy, RestartTerms};

const MAX_WAIT_MINUTES: u32 = 30;
/// After a run that lasted this long, the wait starts over.
const STEADY: SignedDuration = SignedDuration::from_mins(10);

/// A restart that is due, or will be.
#[derive(Clone, Copy)]
pub struct Restart {
    pub cause: Cause,
    pub at: Timestamp,
    /// How long the restart after it would wait.
    pub next_wait_minutes: u32,
}

/// Narrows the terms of `run` by what the claim asks for now, so that a restart which is ruled
/// out stays ruled out. `is_overtaken` says that a newer cause is due.
pub fn narrow_terms(run: &mut Entry<'_>, asked: &Asked, is_overtaken: bool) {
    let Some(terms) = run.terms.filter(|_| asked.has_spec) else { return };
    let is_stream = terms.is_stream() && asked.terms.is_stream();
    // Status may know of the end while the run's JobRun is lost.
    let end = run.end.or(run.published.as_ref().map(End::of).filter(|it| it.finished_at.is_some()));
    let is_asked_by = |terms: RestartTerms| end.is_some_and(|end| terms.ask_for(run.cause, end));
    if is_stream && asked.suspend {
        run.terms = Some(RestartTerms { wait_minutes: 0, ..terms });
    } else if !is_stream {
        let is_refused = is_asked_by(terms) && (is_overtaken || !is_asked_by(asked.terms));
        run.terms = Some(terms).filter(|_| !asked.suspend && !is_refused);
    }
}

impl Restart {
    /// The restart of `run`, if its terms ask for one.
    pub fn of(run: &Entry<'_>) -> Option<Self> {
        let end = run.end?;
        let terms = run.terms.filter(|terms| terms.ask_for(run.cause, end))?;
        let lasted = end.started_at.zip(end.finished_at).map(|(from, to)| to.duration_since(from));
        let most = if lasted >= Some(STEADY) { FIRST_WAIT_MINUTES } else { MAX_WAIT_MINUTES };
        let wait = terms.wait_minutes.min(most);
        // A run that has no times had no job, so there is nothing to wait for.
        let ended_at = end.finished_at.or(end.started_at).filter(|_| wait > 0);
        let at =
            ended_at.and_then(|it| it.checked_add(SignedDuration::from_mins(wait.into())).ok());
        Some(Self {
            cause: Cause { restart: run.cause.restart.checked_add(1)?, ..run.cause },
            at: at.unwrap_or(Timestamp::UNIX_EPOCH),
            next_wait_minutes: (wait * 2).clamp(FIRST_WAIT_MINUTES, MAX_WAIT_MINUTES),
        })
    }
}

impl RestartTerms {
    /// Whether they ask for a restart after the run of `cause` has come to this end.
    fn ask_for(&self, cause: Cause, End { result, .. }: End) -> bool {
        match self.policy {
            RestartPolicy::Never => false,
            RestartPolicy::OnFailure => {
                result == RunResult::Failed && cause.restart < self.backoff_limit
            }
            // A job that AWS has forgotten may still be writing to the checkpoint.
            RestartPolicy::Always => result != RunResult::Lost,
        }
    }
}
