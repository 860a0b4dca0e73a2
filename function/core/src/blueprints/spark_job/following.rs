//! `after`: a job whose causes are those of other steps.
//!
//! With `after: [extract]`, `load` is a *follower* and `extract` is its *leader*. Once every leader has
//! succeeded for some cause, the follower gets a run for that same cause, with the same date. Successes
//! that wait make a queue, so a slow follower misses no date.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::Offset;
use serde::de::IgnoredAny;

use super::asked::Asked;
use super::cause::{Cause, Origin};
use super::history::{History, NewRun, RunResult};
use super::ticks::SKEW;
use crate::api::{BackfillDate, ConcurrencyPolicy, Following, SparkJobStatus};
use crate::blueprints::handover::{PastRun, Progress};
use crate::blueprints::{Event, Snapshot};
use crate::checks::Findings;
use crate::plan::Composite;
use crate::schedule::RunTime;
use crate::text::quoted;

pub struct Follower {
    pub status: Following,
    /// The successes that have had no run, oldest first.
    queue: Vec<Success>,
    pub skipped: Option<Event>,
}

#[derive(Clone, Copy)]
struct Success {
    origin: Origin,
    time: RunTime,
}

impl Follower {
    /// Absent unless the step has `after`, and has had a spec. It spends in `history` the successes that
    /// are never to have a run.
    pub fn read(
        asked: &Asked,
        history: &mut History<'_>,
        published: &SparkJobStatus,
        findings: &mut Findings,
    ) -> Option<Self> {
        let Snapshot { after, composite, now, .. } = *history.snapshot;
        let leaders = leaders(history.snapshot, findings);
        let mut steps: Vec<_> = after.iter().map(ToString::to_string).collect();
        steps.sort();
        let was_set_by_a_right_clock = |it: &Following| it.since.duration_since(now) <= SKEW;
        let known = history.following.clone().filter(|it| it.steps == steps);
        let since = match known.filter(was_set_by_a_right_clock) {
            Some(known) => known.since,
            None if steps.is_empty() || composite.spec.is_none() => return None,
            None => {
                // AWS's clock dates a success, and may be ahead of ours.
                let earlier = leaders.iter().flat_map(successes);
                earlier.for_each(|(origin, _)| history.pass_over(origin));
                now
            }
        };

        let mut queue = match leaders.len() == steps.len() {
            true => common_successes(&leaders, since, now),
            false => Vec::new(),
        };
        let spent = history.spent();
        queue.retain(|it| !spent.has(it.origin) && history.latest_of(it.origin).is_none());
        if asked.suspend {
            let ticks = queue.extract_if(.., |it| matches!(it.origin, Origin::Tick(_)));
            ticks.for_each(|tick| history.pass_over(tick.origin));
        }

        let was_next = published.after.as_ref().filter(|it| it.since == since);
        let was_next = was_next.and_then(|it| it.next.as_ref()?.parse::<Cause>().ok());
        let skipped = was_next.filter(|it| !spent.has(it.origin) && is_forgotten(*it, &leaders));
        let dates = queue.iter().filter_map(|it| it.origin.backfill_date());
        let status = Following {
            steps,
            since,
            next: queue.first().map(|it| Cause::from(it.origin).to_string()),
            backfill: dates.chain(leaders.iter().filter_map(|it| it.backfill)).min(),
        };
        Some(Self { status, queue, skipped: skipped.map(skipped_event) })
    }

    /// The run for the oldest success, unless that is a backfill's. Under `Replace` only the newest is
    /// wanted, so one run stands for all that wait.
    pub fn fresh_run(&self, asked: &Asked, history: &History<'_>) -> Option<NewRun> {
        let most = if asked.concurrency == ConcurrencyPolicy::Replace { usize::MAX } else { 1 };
        let due = self.queue.iter().take_while(|it| it.origin.backfill_date().is_none());
        run_for(due.take(most), asked, history)
    }

    /// The run for the oldest success, if no other run is active. A backfill's date cancels nothing.
    pub fn backfill_run(&self, asked: &Asked, history: &History<'_>) -> Option<NewRun> {
        run_for(self.queue.first().filter(|_| history.is_idle()).into_iter(), asked, history)
    }

    /// Counts the dates of its own runs that are not over. That of the cause which is `restarting` is not.
    pub fn note_own_dates(&mut self, history: &History<'_>, restarting: Option<Origin>) {
        let active = history.runs.values().filter(|run| run.end.is_none());
        let own = active.map(|run| run.cause.origin).chain(restarting);
        let own = own.filter_map(Origin::backfill_date);
        self.status.backfill = own.chain(self.status.backfill).min();
    }

    /// What its next run waits for, as the end of a sentence.
    pub fn awaited(&self) -> String {
        format!("after the next success of {}", quoted(&self.status.steps))
    }
}

/// How far each leader has got, in the order of `after`.
fn leaders(snapshot: &Snapshot<'_>, findings: &mut Findings) -> Vec<Progress> {
    let mut leaders = Vec::new();
    for (index, name) in snapshot.after.iter().enumerate() {
        let leader = snapshot.earlier_steps.job(name.as_str());
        if leader.is_none() {
            let message = format_args!(
                "no earlier step is a job with `name: {name}`; put that step before this one, and \
                 have the steps between them pass the context on"
            );
            findings.invalid(format_args!("input.after[{index}]"), message);
        }
        leaders.extend(leader);
    }
    leaders
}

/// A restart counts as the cause that it retries.
fn origin(run: &PastRun) -> Option<Origin> {
    Some(run.cause.parse::<Cause>().ok()?.origin)
}

/// A leader's successes, oldest first. After a restore its runs are read in any order, so one counts only
/// once the ends of all before it are known.
fn successes(leader: &Progress) -> impl Iterator<Item = (Origin, &PastRun)> {
    let ended = leader.runs.iter().take_while(|run| run.succeeded.is_some());
    ended.filter(|run| run.succeeded == Some(true)).filter_map(|run| Some((origin(run)?, run)))
}

/// The causes for which every leader has succeeded `since` then, with the first leader's times.
fn common_successes(leaders: &[Progress], since: Timestamp, now: Timestamp) -> Vec<Success> {
    let counts = |run: &PastRun| run.finished_at.is_none_or(|time| time >= since);
    let is_common = |origin: Origin| {
        leaders.iter().all(|it| successes(it).any(|(other, run)| other == origin && counts(run)))
    };
    let first = leaders.iter().take(1).flat_map(successes);
    let success = |(origin, run): (Origin, &PastRun)| {
        // An EMRContainer's run has no `$(time)`.
        let time = run.time.as_ref().and_then(|time| time.parse().ok());
        Success {
            origin,
            time: time.unwrap_or(RunTime::new(run.finished_at.unwrap_or(now), Offset::UTC)),
        }
    };
    first.filter(|(origin, _)| is_common(*origin)).map(success).collect()
}

/// One run for all of `due`. The newest names it.
fn run_for<'a>(
    due: impl Iterator<Item = &'a Success>,
    asked: &Asked,
    history: &History<'_>,
) -> Option<NewRun> {
    let mut spends = history.spent();
    let newest = due.inspect(|it| spends.add_followed(it.origin)).last()?;
    Some(NewRun { cause: newest.origin.into(), time: newest.time, spends, terms: asked.terms })
}

/// Whether some leader has had so many runs since that it no longer lists the one for `cause`.
fn is_forgotten(cause: Cause, leaders: &[Progress]) -> bool {
    let lacks = |leader: &Progress| leader.runs.iter().all(|run| origin(run) != Some(cause.origin));
    leaders.iter().any(|leader| !leader.runs.is_empty() && lacks(leader))
}

fn skipped_event(cause: Cause) -> Event {
    let message = format!(
        "Nothing follows {}, since the earlier step has run five times more before this one could \
         start. A backfill makes up for a date.",
        cause.label(None)
    );
    Event { is_warning: true, reason: "SuccessSkipped", message }
}

/// What a job tells its followers. `backfill` is the earliest date that it is not finished with.
pub fn progress(history: &History<'_>, backfill: Option<BackfillDate>) -> Progress {
    let runs = history.runs.values().map(|run| PastRun {
        cause: run.cause.to_string(),
        time: run.time.map(|time| time.to_string()),
        succeeded: run.end.map(|end| end.result == RunResult::Completed),
        finished_at: run.end.and_then(|end| end.finished_at),
    });
    Progress { runs: runs.collect(), backfill }
}

/// The steps after this one, directly or not, that are not finished with the dates before `date`.
///
/// They run later in the pipeline, so only their published status can be seen. That is never too hopeful:
/// a follower names a date from the moment that its leader begins it.
pub fn lagging_followers<'a>(composite: &Composite<'a>, date: BackfillDate) -> Vec<&'a str> {
    let Some(own) = &composite.step else { return Vec::new() };
    let fields: BTreeMap<&str, IgnoredAny> = composite.object.get(&["status"]).unwrap_or_default();
    let following = |step| Some((step, composite.object.get(&["status", step, "after"])?));
    let mut others: Vec<(&str, Following)> = fields.into_keys().filter_map(following).collect();
    let (mut leaders, mut lagging) = (vec![own.as_str()], Vec::new());
    while let Some(leader) = leaders.pop() {
        for (step, its) in others.extract_if(.., |(_, its)| its.steps.iter().any(|it| it == leader))
        {
            leaders.push(step);
            lagging.extend(its.backfill.filter(|open| *open < date).map(|_| step));
        }
    }
    lagging
}
