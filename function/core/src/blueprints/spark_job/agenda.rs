//! Which run comes next.
//!
//! | Rank | Cause | It is due |
//! |---|---|---|
//! | 1 | A number, a request and a tick | When its time has come, even beside an active run. Together they make one run |
//! | 2 | A restart | After its wait, unless one of those has come |
//! | 3 | A backfill's next date | When nothing else is active, due or waiting to restart, and the steps after this one are finished with the dates before it |
//!
//! A job with `after` ranks another step's success as it would rank that cause of its own.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::asked::Asked;
use super::cause::Origin;
use super::follower::Follower;
use super::history::{History, NewRun};
use super::leader;
use super::restart::{self, Restart};
use super::ticks::Ticks;
use crate::api::{
    AnnouncedTick, Backfill, BackfillDate, Following, RestartTerms, SparkJobStatus, SpentCauses,
};
use crate::blueprints::Event;
use crate::checks::Findings;
use crate::schedule::RunTime;

/// What a job is to do, now and later.
pub struct Agenda {
    pub ticks: Ticks,
    pub follower: Option<Follower>,
    /// The later steps for which the backfill's next date waits.
    pub waits_for_steps: Vec<String>,
    /// When the latest run restarts, if that is still to come.
    pub restart_at: Option<Timestamp>,
    request_at: Option<Timestamp>,
    /// The latest backfill that has begun.
    old_backfill: Option<Backfill>,
    /// One that begins now, unless the claim is held.
    new_backfill: Option<Backfill>,
}

/// The part of an agenda that goes into status and events.
pub struct Outlook<'a> {
    pub next_run_at: Option<Timestamp>,
    pub announced: Option<&'a AnnouncedTick>,
    pub events: Vec<Event>,
    pub backfill: Option<&'a Backfill>,
    pub following: Option<&'a Following>,
}

impl Outlook<'_> {
    /// The earliest date of a backfill for which the job may still succeed.
    pub fn open_date(&self) -> Option<BackfillDate> {
        let own = self.backfill.and_then(Backfill::origin).and_then(Origin::backfill_date);
        own.or(self.following.and_then(|it| it.backfill))
    }
}

impl Agenda {
    /// The agenda, and the run that is due. It narrows the latest runs' terms in `history`.
    pub fn draw_up(
        asked: &Asked,
        history: &mut History<'_>,
        published: &SparkJobStatus,
        findings: &mut Findings,
    ) -> (Self, Option<NewRun>) {
        let now = history.snapshot.now;
        let ticks = Ticks::read(asked, history, published.announced.as_ref());
        let mut follower = Follower::catch_up(asked, history, published, findings);
        let fresh = match &follower {
            Some(follower) => follower.fresh_run(asked, history),
            None => fresh_run(asked, history, ticks.due),
        };
        // If the latest run is shelved, the one before it will be the latest again.
        for run in history.runs.values_mut().rev().take(2) {
            restart::narrow_terms(run, asked, fresh.is_some());
        }

        let mut backfill = Backfill::latest(published.backfill.clone(), history);
        if let Some(backfill) = backfill.as_mut().filter(|it| it.next.is_some()) {
            backfill.removed |= asked.has_removed(backfill);
        }
        let restart = history.latest().and_then(Restart::of).filter(|it| match it.cause.origin {
            _ if asked.suspend || fresh.is_some() => false,
            date @ Origin::Backfill(..) if !asked.is_follower => {
                backfill.as_ref().and_then(Backfill::origin) == Some(date)
            }
            _ => true,
        });
        let restarting = restart.map(|it| it.cause.origin);
        backfill.iter_mut().for_each(|it| it.settle(history, restarting));
        follower.iter_mut().for_each(|it| it.note_own_dates(history, restarting));

        let range = asked.backfill.zip(asked.schedule());
        let mut agenda = Self {
            ticks,
            follower,
            waits_for_steps: Vec::new(),
            restart_at: restart.map(|it| it.at).filter(|time| *time > now),
            request_at: asked.request.filter(|time| *time > now),
            new_backfill: range.and_then(|(it, by)| it.begin(backfill.as_ref(), by, now, findings)),
            old_backfill: backfill,
        };
        let run = match restart {
            Some(restart) if restart.at > now => None,
            Some(restart) => Some(restarted_run(restart, asked, history)),
            None => fresh.or_else(|| agenda.backfill_run(asked, history, published)),
        };
        (agenda, run)
    }

    /// The run of a backfill's next date, if its turn has come.
    fn backfill_run(
        &mut self,
        asked: &Asked,
        history: &History<'_>,
        published: &SparkJobStatus,
    ) -> Option<NewRun> {
        if let Some(follower) = &self.follower {
            return follower.backfill_run(asked, history);
        }
        let (backfill, composite) = (self.backfill()?, history.snapshot.composite);
        let is_due = |origin: &Origin| history.is_idle() && history.latest_of(*origin).is_none();
        let (origin, time) = (backfill.origin().filter(is_due)?, backfill.run_time()?);
        let lagging = leader::lagging_followers(composite, origin.backfill_date()?);
        self.waits_for_steps = lagging.into_iter().map(str::to_owned).collect();
        // Only status tells of followers, and a restore drops it.
        let may_have_unseen_followers = composite.step.is_some() && published.phase.is_none();
        let (cause, spends) = (origin.into(), SpentCauses::default());
        (self.waits_for_steps.is_empty() && !may_have_unseen_followers).then_some(NewRun {
            cause,
            time,
            spends,
            terms: asked.terms,
        })
    }

    pub fn backfill(&self) -> Option<&Backfill> {
        self.new_backfill.as_ref().or(self.old_backfill.as_ref())
    }

    /// What is put on record. A held claim announces nothing new, loses no tick and begins no backfill.
    pub fn outlook(&self, is_held: bool, published: &SparkJobStatus) -> Outlook<'_> {
        let (announced, mut events, backfill) = match is_held {
            true => (self.ticks.published.as_ref(), Vec::new(), self.old_backfill.as_ref()),
            false => (self.ticks.announced.as_ref(), self.ticks.skipped.clone(), self.backfill()),
        };
        let is_superseded = !is_held && self.new_backfill.is_some();
        let old = self.old_backfill.as_ref();
        events.extend(old.and_then(|it| it.event(published.backfill.as_ref(), is_superseded)));
        let next_run_at = self.earliest([announced.map(|it| it.tick), None]);
        events.extend(self.follower.as_ref().and_then(|it| it.skipped.clone()));
        let following = self.follower.as_ref().map(|it| &it.status);
        Outlook { next_run_at, announced, events, backfill, following }
    }

    /// When the agenda will be another, even if nothing else changes.
    pub fn changes_at(&self) -> Option<Timestamp> {
        self.earliest([self.ticks.after_now, self.ticks.lapses_at])
    }

    fn earliest(&self, of_ticks: [Option<Timestamp>; 2]) -> Option<Timestamp> {
        of_ticks.into_iter().chain([self.request_at, self.restart_at]).flatten().min()
    }
}

/// One run for the number, request and `tick` that are due. The first of them names it.
fn fresh_run(asked: &Asked, history: &History<'_>, tick: Option<Timestamp>) -> Option<NewRun> {
    let now = history.snapshot.now;
    let due = [
        asked.number.map(|number| (Origin::Number(number), now)),
        asked.request.filter(|time| *time <= now).map(|time| (Origin::Request(time), time)),
        tick.map(|tick| (Origin::Tick(tick), tick)),
    ];
    let due = || due.into_iter().flatten();
    let cause = due().next()?.0.into();
    let time = run_time(asked, due().map(|(_, time)| time).max()?);
    let mut spends = history.spent();
    due().for_each(|(origin, _)| spends.add(origin, asked.schedule()));
    Some(NewRun { cause, time, spends, terms: asked.terms })
}

fn restarted_run(restart: Restart, asked: &Asked, history: &History<'_>) -> NewRun {
    NewRun {
        cause: restart.cause,
        time: latest_run_time(asked, history),
        spends: SpentCauses::default(),
        terms: RestartTerms { wait_minutes: restart.next_wait_minutes, ..asked.terms },
    }
}

/// `$(date)` and `$(time)` for the latest run, or else for one that would come now.
pub fn latest_run_time(asked: &Asked, history: &History<'_>) -> RunTime {
    let recorded = history.latest().and_then(|run| run.time);
    recorded.unwrap_or_else(|| run_time(asked, history.snapshot.now))
}

/// `$(date)` and `$(time)` for a cause that came at `time`: the latest tick by then, or else that time.
fn run_time(asked: &Asked, time: Timestamp) -> RunTime {
    let of_tick = asked.schedule().and_then(|it| Some(it.run_time(it.at_or_before(time)?)));
    of_tick.unwrap_or(RunTime::new(time, Offset::UTC))
}
