//! The cause Tick.
//!
//! Status *announces* the next tick, and only ticks from that one on can start a run. A schedule that is
//! new, edited, restored or resumed announces its first tick after now, so none of those starts a job.

use jiff::{SignedDuration, Timestamp};

use super::asked::Asked;
use super::history::History;
use crate::api::{AnnouncedTick, ScheduleSpec, SpentCauses};
use crate::blueprints::Event;
use crate::checks::{Check, Findings};
use crate::schedule::{Cron, Schedule, time_zone};
use crate::settings::Timeout;
use crate::text::{digest, present, shown};

/// Under this, a tick could be too old by the time that Crossplane calls.
const MIN_DEADLINE: SignedDuration = SignedDuration::from_secs(10);

/// How far two replicas' clocks may differ before one of them counts as having been put back.
pub const SKEW: SignedDuration = SignedDuration::from_mins(1);

/// `spec.schedule`, checked.
pub struct Timetable {
    pub schedule: Schedule,
    deadline: Option<SignedDuration>,
}

impl Timetable {
    pub fn read(spec: &ScheduleSpec, findings: &mut Findings) -> Option<Self> {
        let cron = match present(&spec.cron) {
            Some(line) => line.parse::<Cron>(),
            None => Err("is required; `0 2 * * *` is every day at 02:00".into()),
        };
        let cron = cron.map_err(|problem| findings.invalid("spec.schedule.cron", problem));
        if let Some((step, name)) = cron.as_ref().ok().and_then(Cron::overlong_step) {
            let message = format_args!(
                "the step `/{step}` has no effect, since the {name} starts over before that; list \
                 the times, as `0 2,14 * * *` does"
            );
            findings.add(Check::IGNORED_FIELD, "spec.schedule.cron", message);
        }
        let zone = time_zone(spec.zone_name());
        let zone = zone.map_err(|problem| findings.invalid("spec.schedule.timeZone", problem));
        let deadline = present(&spec.starting_deadline).map(|it| read_deadline(it, findings));
        let deadline = deadline.map_or(Some(None), |read| read.map(Some))?;
        Some(Self { schedule: Schedule { cron: cron.ok()?, zone: zone.ok()? }, deadline })
    }

    /// The first second at which `tick` may no longer start.
    fn too_late(&self, tick: Timestamp, history: &History<'_>) -> Option<Timestamp> {
        // A run that was cancelled to make room must not have been cancelled for nothing.
        let since = tick.max(history.made_room_at().unwrap_or(tick));
        since.checked_add(self.deadline? + SignedDuration::from_secs(1)).ok()
    }

    fn digest(&self) -> String {
        let Schedule { cron, zone } = &self.schedule;
        let deadline = self.deadline.unwrap_or_default().as_secs().to_string();
        digest([cron.normalized(), zone.iana_name().unwrap_or_default(), &deadline], 12)
    }
}

fn read_deadline(text: &str, findings: &mut Findings) -> Option<SignedDuration> {
    const FIELD: &str = "spec.schedule.startingDeadline";
    let deadline = findings.parse::<Timeout>(FIELD, text)?.length()?;
    if deadline < MIN_DEADLINE {
        let problem = "is so short that the schedule might never fire; use `10s` or more";
        findings.invalid(FIELD, format_args!("{} {problem}", shown(text)));
    }
    Some(deadline).filter(|deadline| *deadline >= MIN_DEADLINE)
}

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
        let deadline = history.unsubmitted_tick().and_then(|it| timetable.too_late(it, history));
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
        if timetable.too_late(latest, history).is_some_and(|time| time <= now) {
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
