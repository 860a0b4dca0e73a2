//! `after`: a job whose causes are those of other steps.
//!
//! With `after: [extract]`, `load` is a *follower* and `extract` is its *leader*. Once every leader has
//! succeeded for some cause, the follower gets a run for that same cause, with the same date. Successes
//! that wait make a queue, so a slow follower misses no date.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::asked::Asked;
use super::cause::{Cause, Origin};
use super::clock::SKEW;
use super::history::{Entry, History, NewRun};
use crate::api::{ConcurrencyPolicy, Following, SparkJobStatus};
use crate::blueprints::handover::{PastRun, Progress};
use crate::blueprints::{Event, Snapshot};
use crate::checks::{Check, Findings};
use crate::schedule::RunTime;
use crate::text::quoted;

pub struct Follower {
    pub status: Following,
    /// The successes that have had no run, oldest first.
    queue: Vec<Success>,
    pub skipped: Option<Event>,
    /// The cause of each leader's latest success, in the order of `after`.
    latest: Vec<(String, Option<Origin>)>,
}

#[derive(Clone, Copy)]
struct Success {
    origin: Origin,
    time: RunTime,
}

impl Follower {
    /// Absent unless the step has `after`, and has had a spec. It spends in `history` the successes that
    /// are never to have a run.
    pub fn catch_up(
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
                let runs = leaders.iter().flat_map(|leader| &leader.runs);
                let earlier = runs.filter(|run| run.succeeded == Some(true));
                earlier.for_each(|run| history.pass_over(run.cause.origin));
                now
            }
        };

        let mut queue = match leaders.len() == steps.len() {
            true => common_successes(&leaders, since, now),
            false => Vec::new(),
        };
        let spent = history.spent();
        leaders.iter().for_each(|leader| report_if_barred(leader, since, history, findings));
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
        let latest = leaders.iter().map(|it| successes(it).last().map(|(origin, _)| origin));
        let latest = after.iter().map(ToString::to_string).zip(latest).collect();
        Some(Self { status, queue, skipped: skipped.map(skipped_event), latest })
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
        let own = history.unsettled_dates().chain(restarting.and_then(Origin::backfill_date));
        self.status.backfill = own.chain(self.status.backfill).min();
    }

    /// What its next run waits for, as the end of a sentence.
    pub fn awaited(&self) -> String {
        let steps = quoted(&self.status.steps);
        if self.latest.len() < 2 {
            return format!("after the next success of {steps}");
        }
        let each = self.latest.iter().map(|(step, origin)| match origin {
            Some(origin) => format!("`{step}` last did for {}", Cause::from(*origin)),
            None => format!("`{step}` has not yet"),
        });
        format!("once {steps} succeed for the same cause; {}", Vec::from_iter(each).join(", and "))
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

/// A leader's successes, oldest first. After a restore its runs are read in any order, so one counts only
/// once the ends of all before it are known. A restart counts as the cause that it retries.
fn successes(leader: &Progress) -> impl Iterator<Item = (Origin, &PastRun)> {
    let ended = leader.runs.iter().take_while(|run| run.succeeded.is_some());
    ended.filter(|run| run.succeeded == Some(true)).map(|run| (run.cause.origin, run))
}

/// The causes for which every leader has succeeded `since` then, with the first leader's times.
fn common_successes(leaders: &[Progress], since: Timestamp, now: Timestamp) -> Vec<Success> {
    let counts = |run: &PastRun| run.finished_at.is_none_or(|time| time >= since);
    let is_common = |origin: Origin| {
        leaders.iter().all(|it| successes(it).any(|(other, run)| other == origin && counts(run)))
    };
    let first = leaders.iter().take(1).flat_map(successes);
    let success = |(origin, run): (Origin, &PastRun)| {
        let end = RunTime::new(run.finished_at.unwrap_or(now), Offset::UTC);
        Success { origin, time: run.time.unwrap_or(end) }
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

/// Warns if a leader's latest success has a number or a backfill's `id` that this job has used before, as
/// when it has come to follow another step.
fn report_if_barred(
    leader: &Progress,
    since: Timestamp,
    history: &History<'_>,
    findings: &mut Findings,
) {
    let Some((origin, run)) = successes(leader).last() else { return };
    let is_counted = matches!(origin, Origin::Number(_) | Origin::Backfill(..));
    let is_new = run.finished_at.is_some_and(|end| end.duration_since(since) > SKEW);
    let started_at = |own: &Entry<'_>| own.published.as_ref()?.started_at;
    let is_followed = history
        .latest_of(origin)
        .is_some_and(|own| started_at(own).is_none_or(|start| since.duration_since(start) <= SKEW));
    if is_counted && is_new && !is_followed && history.spent().has(origin) {
        let message = format_args!(
            "{} has succeeded, and nothing follows it, since this job has used that number or a \
             higher one; give the earlier job a higher one",
            run.cause.label(run.time)
        );
        findings.add(Check::RUN_LOWERED, "input.after", message);
    }
}

/// Whether some leader has had so many runs since that it no longer lists the one for `cause`.
fn is_forgotten(cause: Cause, leaders: &[Progress]) -> bool {
    let lacks = |leader: &Progress| leader.runs.iter().all(|run| run.cause.origin != cause.origin);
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
