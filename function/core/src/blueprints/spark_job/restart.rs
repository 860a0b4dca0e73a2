//! The cause Restart.
//!
//! A run is submitted with *terms*: the claim's policy and limit at that moment, and how long its restart
//! would wait. Terms only ever narrow, and the present policy must agree with them. So no edit revives
//! an old run.

use jiff::{SignedDuration, Timestamp};

use super::asked::Asked;
use super::cause::Cause;
use super::history::{End, Ending, Entry};
use crate::api::{RestartPolicy, RestartTerms};

const FIRST_WAIT_MINUTES: u32 = 1;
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

impl Restart {
    /// The restart of the `latest` run, if it is to have one. If the claim rules that out, the run's
    /// terms are narrowed, so that it stays ruled out.
    pub fn of(latest: &mut Entry<'_>, asked: &Asked) -> Option<Self> {
        let (terms, count) = (latest.terms.as_mut()?, latest.cause.restart);
        let is_stream = [terms, &asked.terms].iter().all(|it| it.policy == RestartPolicy::Always);
        if asked.suspend {
            latest.terms = is_stream.then_some(RestartTerms { wait_minutes: 0, ..*terms });
            return None;
        }
        let end = latest.end.filter(|end| terms.ask_for(end, count))?;
        if !asked.terms.ask_for(&end, count) {
            latest.terms = None;
            return None;
        }
        let lasted = end.started_at.zip(end.finished_at).map(|(from, to)| to.duration_since(from));
        let most = if lasted >= Some(STEADY) { FIRST_WAIT_MINUTES } else { MAX_WAIT_MINUTES };
        let wait = terms.wait_minutes.min(most);
        // A run that has no times had no job, so there is nothing to wait for.
        let ended_at = end.finished_at.or(end.started_at).filter(|_| wait > 0);
        let at =
            ended_at.and_then(|it| it.checked_add(SignedDuration::from_mins(wait.into())).ok());
        Some(Self {
            cause: Cause { restart: count.checked_add(1)?, ..latest.cause },
            at: at.unwrap_or(Timestamp::UNIX_EPOCH),
            next_wait_minutes: (wait * 2).clamp(FIRST_WAIT_MINUTES, MAX_WAIT_MINUTES),
        })
    }
}

impl RestartTerms {
    /// The terms of a run that is not itself a restart.
    pub(super) fn first(policy: RestartPolicy, backoff_limit: u32) -> Self {
        Self { policy, backoff_limit, wait_minutes: FIRST_WAIT_MINUTES }
    }

    /// These terms, unless they never restart anything.
    pub(super) fn if_any(self) -> Option<Self> {
        Some(self).filter(|terms| terms.policy != RestartPolicy::Never)
    }

    /// The narrower of two copies. Either may be stale.
    pub(super) fn narrowest(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let (one, other) = one.zip(other)?;
        Some(Self { wait_minutes: one.wait_minutes.min(other.wait_minutes), ..one })
    }

    /// Whether they ask for a restart after `end`, when there have been `count` already.
    fn ask_for(&self, end: &End, count: u32) -> bool {
        match self.policy {
            RestartPolicy::Never => false,
            RestartPolicy::OnFailure => end.ending == Ending::Failed && count < self.backoff_limit,
            // A job that AWS has forgotten may still be writing to the checkpoint.
            RestartPolicy::Always => end.ending != Ending::Lost,
        }
    }

    /// Whether they ask for some restart that a run's `own` terms do not.
    pub(super) fn exceed(&self, own: Option<Self>) -> bool {
        let reach = |terms: &Self| match terms.policy {
            RestartPolicy::Never => 0,
            RestartPolicy::OnFailure => terms.backoff_limit,
            RestartPolicy::Always => u32::MAX,
        };
        reach(self) > own.as_ref().map_or(0, reach)
    }
}
