//! The cause Tick.
//!
//! Status *announces* the next tick, and only ticks from that one on can start a run. A schedule that is
//! new, edited, restored or resumed announces its first tick after now, so none of those starts a job.

use jiff::Timestamp;

use super::asked::Asked;
use super::clock::SKEW;
use super::history::History;
use super::timetable::Timetable;
use crate::api::{AnnouncedTick, SpentCauses};
use crate::blueprints::Event;
use crate::schedule::Schedule;

/// Where the schedule stands.
#[derive(Default)]
pub struct Ticks {
    /// The tick that is to run now.
    pub due: Option<Timestamp>,
    /// The first tick after now that could run.
    pub after_now: Option<Timestamp>,
    /// What status announces, if that still counts.
    pub published: Option<AnnouncedTick>,
    /// What it is to announce.
    pub announced: Option<AnnouncedTick>,
    pub skipped: Vec<Event>,
    /// Why no tick's run is wanted any more, if the schedule is paused or gone.
    pub stopped: Option<&'static str>,
    /// Whether a tick's JobRun has not been submitted by its deadline.
    pub has_lapsed: bool,
    /// When such a JobRun will have waited too long.
    pub lapses_at: Option<Timestamp>,
}

impl Ticks {
    pub fn read(asked: &Asked, history: &History<'_>, published: Option<&AnnouncedTick>) -> Self {
        let (uid, now) = (history.snapshot.composite.uid, history.snapshot.now);
        let published = published.filter(|it| it.uid == uid).cloned();
        let stopped = |why| Self { stopped: Some(why), ..Self::default() };
        let timetable = match &asked.timetable {
            // Its ticks are another step's.
            _ if asked.is_follower => return Self::default(),
            _ if !asked.has_spec => return Self { published, ..Self::default() },
            _ if !asked.has_schedule => return stopped("the schedule was removed"),
            _ if asked.is_paused => return stopped("the schedule was paused"),
            _ if asked.suspend => return Self::default(),
            // The claim is held for that mistake.
            None => return Self { published, ..Self::default() },
            Some(timetable) => timetable,
        };
        let (schedule, spent) = (timetable.digest(), history.spent());
        let deadline = history
            .unsubmitted_tick()
            .and_then(|it| timetable.too_late(it, history.made_room_at()));
        let mut ticks = Self {
            published: published.filter(|it| it.schedule == schedule),
            after_now: spent.next_tick(&timetable.schedule, now),
            has_lapsed: deadline.is_some_and(|it| it <= now),
            lapses_at: deadline.filter(|it| *it > now),
            ..Self::default()
        };
        let first = ticks.move_past_spent(&timetable.schedule, &spent, now);
        let first = match first.filter(|first| *first <= now) {
            Some(first) => ticks.take_latest(first, timetable, history),
            None => first,
        };
        ticks.announced = first.map(|tick| AnnouncedTick { tick, uid: uid.into(), schedule });
        ticks
    }

    /// Notes the ticks that a later one has passed over, and returns the first that may still start a run.
    fn move_past_spent(
        &mut self,
        schedule: &Schedule,
        spent: &SpentCauses,
        now: Timestamp,
    ) -> Option<Timestamp> {
        let Some(AnnouncedTick { tick, .. }) = self.published else { return self.after_now };
        let was_announced_by_a_wrong_clock = tick > now
            && spent.next_tick(schedule, now.checked_add(SKEW).ok()?).is_some_and(|it| it < tick);
        if was_announced_by_a_wrong_clock {
            return self.after_now;
        }
        // The announcement moves on once a JobRun shows that this tick, or a later one, is spent.
        let passed = spent.ticks.iter().rfind(|it| it.to >= tick && it.from <= now.max(tick));
        let Some(passed) = passed else { return Some(tick) };
        if let Some(last) = schedule.before(passed.from).filter(|last| *last >= tick) {
            self.skip(tick, last, "a later one was due before a run could start");
        }
        spent.next_tick(schedule, passed.to)
    }

    /// Of the ticks from `first` until now, the latest runs unless it is too old. Returns what to announce.
    fn take_latest(
        &mut self,
        first: Timestamp,
        timetable: &Timetable,
        history: &History<'_>,
    ) -> Option<Timestamp> {
        let now = history.snapshot.now;
        let latest = timetable.schedule.at_or_before(now)?;
        if timetable.too_late(latest, history.made_room_at()).is_some_and(|time| time <= now) {
            self.skip(first, latest, "no run could start within `startingDeadline`");
            return self.after_now;
        }
        self.due = Some(latest);
        Some(first)
    }

    fn skip(&mut self, first: Timestamp, last: Timestamp, why: &str) {
        let message = match first == last {
            true => format!("The tick of {first} was skipped, since {why}."),
            false => format!("The ticks from {first} to {last} were skipped, since {why}."),
        };
        self.skipped.push(Event { is_warning: true, reason: "TicksSkipped", message });
    }
}
