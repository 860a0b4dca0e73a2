//! Which run may be restarted and when, and which must be.

use std::collections::BTreeSet;

use function_emr_behaviour::{JobState, Object, Value};

use super::look::Look;
use super::run::{Cause, Run};
use crate::promises::{Promise, Verdict, require};
use crate::spark::timed::line::MINUTE;

pub const LONGEST_WAIT: i64 = 30 * MINUTE;
/// After a run this long, the wait starts over.
const STEADY: i64 = 10 * MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Policy {
    Never,
    /// With its `backoffLimit`.
    OnFailure(u64),
    Always,
}

impl Policy {
    fn of(spec: &Value) -> Self {
        match spec.text(&["restartPolicy"]) {
            "Always" => Self::Always,
            "OnFailure" => Self::OnFailure(spec["backoffLimit"].as_u64().unwrap_or(3)),
            _ => Self::Never,
        }
    }

    fn asks(self, run: &Run, has_failed: bool) -> bool {
        match self {
            Self::Never => false,
            Self::OnFailure(limit) => has_failed && restarts_before(run) < limit,
            Self::Always => true,
        }
    }
}

/// What a run's restart depends on.
#[derive(Clone, Default)]
pub struct Terms {
    /// The policies that it may have been submitted with.
    submitted: BTreeSet<Policy>,
    /// Those that it has been under since its end, or since its JobRun was harmed.
    later: BTreeSet<Policy>,
    /// Whether the function has seen it in a way that rules a restart out for good.
    is_closed: bool,
    pub was_suspended: bool,
    /// Whether a newer cause may have been due.
    pub is_outdated: bool,
    /// Whether it is a date of a backfill that was removed, or that a newer one has followed.
    pub is_left: bool,
    /// The least and the most that it waited, as a restart.
    waited: [i64; 2],
}

impl Terms {
    /// Opens what has been closed since an old backup, which is now restored.
    pub fn roll_back(&mut self, then: &Self) {
        self.is_closed = then.is_closed;
    }

    /// Adds the terms of an earlier JobRun of the same run, whose job may be the one that counts.
    pub fn include(&mut self, earlier: &Self) {
        self.submitted.extend(&earlier.submitted);
        self.waited =
            [self.waited[0].min(earlier.waited[0]), self.waited[1].max(earlier.waited[1])];
    }
}

fn restarts_before(run: &Run) -> u64 {
    if let Cause::Restart(nth, _) = run.causes[0] { nth } else { 0 }
}

fn may_have_failed(run: &Run) -> bool {
    run.state() == Some(JobState::Failed) || run.is_overdue
}

fn finished_at(run: &Run) -> Option<i64> {
    Some(run.job.as_ref()?.finished_at?.as_second())
}

/// The least and the most that the restart of a run waits.
pub fn wait_after(run: &Run) -> [i64; 2] {
    let started_at = run.job.as_ref().and_then(|job| job.created_at).map(|it| it.as_second());
    let doubled = run.terms.waited.map(|wait| (2 * wait).clamp(MINUTE, LONGEST_WAIT));
    match started_at.zip(finished_at(run)) {
        _ if run.terms.was_suspended || run.is_harmed => [0, LONGEST_WAIT],
        Some((from, to)) if to - from >= STEADY => [MINUTE; 2],
        Some(_) => doubled,
        None => [0, LONGEST_WAIT],
    }
}

/// Takes note of a reconcile. `was_seen` is whether an earlier one was shown the run's job.
pub fn note(run: &mut Run, look: &Look, was_seen: bool) {
    let policy = Policy::of(look.spec);
    if !was_seen || run.is_unrecorded {
        run.terms.submitted.insert(policy);
    }
    if !run.is_active() || run.is_harmed {
        run.terms.later.insert(policy);
    }
    let is_stream = policy == Policy::Always && run.terms.submitted.contains(&policy);
    let is_closed = run.is_seen && look.is_suspended && !is_stream
        || run.is_seen_ended && !policy.asks(run, may_have_failed(run));
    run.terms.is_closed |= is_closed && !run.is_unrecorded;
    run.terms.was_suspended |= look.is_suspended;
}

/// The terms of a new JobRun, which restarts `earlier` if there is one.
pub fn terms(look: &Look, earlier: Option<&Run>) -> Terms {
    let waited = earlier.map_or([0; 2], wait_after);
    Terms { submitted: [Policy::of(look.spec)].into(), waited, ..Terms::default() }
}

/// Judges a new JobRun that restarts `earlier`. `newer` are the runs that were made since.
pub fn may_start(look: &Look, key: &str, earlier: &Run, newer: &[Run]) -> Verdict {
    let asks = |policy: &Policy| policy.asks(earlier, may_have_failed(earlier));
    let is_asked = asks(&Policy::of(look.spec)) && earlier.terms.submitted.iter().any(asks);
    require!(AtMostOnce, is_asked, "`{key}` is a restart that a policy does not ask for");
    require!(AtMostOnce, !earlier.terms.is_closed, "`{key}` revives a run that was over");
    require!(AtMostOnce, !earlier.is_lost || earlier.is_harmed, "`{key}` restarts a lost run");
    let newer = newer.iter().find(|run| run.is_recorded()).map(|run| &run.key);
    require!(AtMostOnce, newer.is_none(), "`{key}` restarts an older run than {newer:?}");
    let [wait, _] = wait_after(earlier);
    let has_waited = wait == 0 || finished_at(earlier).is_some_and(|end| look.now >= end + wait);
    require!(NothingEarly, has_waited, "`{key}` comes before its wait of {wait} s is over");
    Ok(())
}

/// Whether the newest run has to be restarted, sooner or later.
pub fn is_owed(run: &Run) -> bool {
    let Terms { submitted, later, was_suspended, is_outdated, is_left, .. } = &run.terms;
    let mut policies = submitted.iter().chain(later);
    if *is_left || run.is_lost || run.is_unrecorded || !run.state().is_some_and(JobState::has_ended)
    {
        return false;
    }
    policies.clone().all(|policy| *policy == Policy::Always)
        || !(*was_suspended || *is_outdated || run.is_harmed)
            && policies.all(|policy| policy.asks(run, run.state() == Some(JobState::Failed)))
}

/// Whether a restart of the newest run may still come.
pub fn may_come(run: &Run, look: &Look) -> bool {
    !run.terms.is_closed && Policy::of(look.spec).asks(run, may_have_failed(run))
}

/// When the wait after a run is over at the latest.
pub fn due_by(run: &Run) -> Option<i64> {
    Some(finished_at(run)? + wait_after(run)[1])
}
