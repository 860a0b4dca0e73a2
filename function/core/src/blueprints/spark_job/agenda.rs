//! Which run comes next.
//!
//! | Rank | Cause | It is due |
//! |---|---|---|
//! | 1 | A number, a request and a tick | When its time has come, even beside an active run. Together they make one run |
//! | 2 | A restart | After its wait, unless one of those has come |
//! | 3 | A backfill's next date | When nothing else is active, due or waiting to restart |

use jiff::Timestamp;
use jiff::tz::Offset;

use super::asked::Asked;
use super::cause::{Cause, Origin};
use super::history::{History, NewRun};
use super::restart::Restart;
use super::ticks::Ticks;
use crate::api::{AnnouncedTick, Backfill, RestartTerms, SparkJobStatus};
use crate::blueprints::{Event, Snapshot};
use crate::checks::Findings;
use crate::schedule::RunTime;

/// What a job is to do, now and later.
pub struct Agenda {
    /// The run that is due.
    pub run: Option<NewRun>,
    pub ticks: Ticks,
    /// When the latest run restarts, if that is still to come.
    pub restart_at: Option<Timestamp>,
    request_at: Option<Timestamp>,
    /// The latest backfill that has begun.
    begun: Option<Backfill>,
    /// One that begins now, unless the claim is held.
    beginning: Option<Backfill>,
}

/// The part of an agenda that goes into status and events.
pub struct Outlook<'a> {
    pub next_run_at: Option<Timestamp>,
    pub announced: Option<&'a AnnouncedTick>,
    pub skipped: &'a [Event],
    pub backfill: Option<&'a Backfill>,
}

impl Agenda {
    pub fn draw_up(
        snapshot: &Snapshot<'_>,
        asked: &Asked,
        history: &mut History<'_>,
        published: &SparkJobStatus,
        findings: &mut Findings,
    ) -> Self {
        let now = snapshot.now;
        let mut begun = history.backfill(published.backfill.clone());
        if let Some(backfill) = begun.as_mut().filter(|it| it.next.is_some()) {
            backfill.removed |= asked.has_removed(backfill);
        }
        let range = asked.backfill.zip(asked.schedule());
        let mut agenda = Self {
            run: None,
            ticks: Ticks::read(snapshot, asked, history, published.announced.as_ref()),
            restart_at: None,
            request_at: asked.request.filter(|time| *time > now),
            beginning: range.and_then(|(it, by)| it.begin(begun.as_ref(), by, now, findings)),
            begun,
        };

        let date = agenda.backfill().and_then(Backfill::origin);
        let fresh = agenda.fresh_run(asked, history, now);
        let restart = history.latest_mut().and_then(|latest| Restart::of(latest, asked));
        let restart = restart.filter(|restart| match restart.cause.origin {
            _ if fresh.is_some() => false,
            origin @ Origin::Backfill(..) => Some(origin) == date,
            _ => true,
        });
        if let Some(backfill) = &mut agenda.begun {
            backfill.settle(history, restart.map(|it| it.cause.origin));
        }
        agenda.restart_at = restart.map(|it| it.at).filter(|time| *time > now);
        agenda.run = match restart {
            Some(_) if agenda.restart_at.is_some() => None,
            Some(restart) => Some(restarted_run(restart, asked, history, now)),
            None => fresh.or_else(|| agenda.backfill_run(asked, history)),
        };
        agenda
    }

    pub fn backfill(&self) -> Option<&Backfill> {
        self.beginning.as_ref().or(self.begun.as_ref())
    }

    /// What is put on record. A held claim announces nothing new, loses no tick and begins no backfill.
    pub fn outlook(&self, is_held: bool) -> Outlook<'_> {
        let (announced, skipped, backfill) = match is_held {
            true => (self.ticks.kept.as_ref(), &[][..], self.begun.as_ref()),
            false => {
                (self.ticks.announced.as_ref(), self.ticks.skipped.as_slice(), self.backfill())
            }
        };
        let next_run_at = self.earliest(announced.map(|it| it.tick));
        Outlook { next_run_at, announced, skipped, backfill }
    }

    /// When the agenda will be another, even if nothing else changes.
    pub fn changes_at(&self) -> Option<Timestamp> {
        self.earliest(self.ticks.coming)
    }

    fn earliest(&self, tick: Option<Timestamp>) -> Option<Timestamp> {
        [tick, self.request_at, self.restart_at].into_iter().flatten().min()
    }

    /// One run for the number, request and tick that are due. The first of them names it.
    fn fresh_run(&self, asked: &Asked, history: &History<'_>, now: Timestamp) -> Option<NewRun> {
        let due = [
            asked.number.map(|number| (Origin::Number(number), now)),
            asked.request.filter(|time| *time <= now).map(|time| (Origin::Request(time), time)),
            self.ticks.due.map(|tick| (Origin::Tick(tick), tick)),
        ];
        let due = || due.into_iter().flatten();
        let cause = due().next()?.0.into();
        let time = run_time(asked, due().map(|(_, time)| time).max()?);
        let mut spends = history.spent_by(|_| true);
        due().for_each(|(origin, _)| spends.add(origin, asked.schedule()));
        Some(NewRun { cause, time, spends, terms: asked.terms })
    }

    fn backfill_run(&self, asked: &Asked, history: &History<'_>) -> Option<NewRun> {
        let backfill = self.backfill().filter(|_| history.is_idle())?;
        let origin = backfill.origin().filter(|origin| history.latest_of(*origin).is_none())?;
        let (cause, time) = (Cause::from(origin), backfill.run_time()?);
        Some(NewRun { cause, time, spends: Default::default(), terms: asked.terms })
    }
}

fn restarted_run(restart: Restart, asked: &Asked, history: &History<'_>, now: Timestamp) -> NewRun {
    NewRun {
        cause: restart.cause,
        time: history.latest_time().unwrap_or_else(|| run_time(asked, now)),
        spends: Default::default(),
        terms: RestartTerms { wait_minutes: restart.next_wait_minutes, ..asked.terms },
    }
}

/// `$(date)` and `$(time)` for a cause that came at `time`: the latest tick by then, or else that time.
pub fn run_time(asked: &Asked, time: Timestamp) -> RunTime {
    let of_tick = asked.schedule().and_then(|it| Some(it.run_time(it.at_or_before(time)?)));
    of_tick.unwrap_or(RunTime::new(time, Offset::UTC))
}
