//! Schedules. A *tick* is an instant at which a cron line matches the clocks of a time zone.
//!
//! `30 2 * * *` in New York ticks at 02:30 local time. On the day when the clocks skip that time, it
//! ticks at the instant of the change. A local time that the clocks repeat ticks only the first time.

mod cron;
mod variables;
mod zone;

use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp, ToSpan};

pub(crate) use cron::Cron;
pub use variables::{RunTime, escape, first_variable};
pub(crate) use variables::{shell_date, unescape};
pub(crate) use zone::time_zone;

/// The longest wait for a day that a line matches. From 2096 the next 29 February is eight years away.
const MAX_DAYS: usize = 8 * 366;

const SECOND: SignedDuration = SignedDuration::from_secs(1);
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A cron line in a time zone.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub(crate) cron: Cron,
    pub(crate) zone: TimeZone,
}

impl Schedule {
    /// The schedule, if the line and the zone are valid.
    pub fn new(cron: &str, zone: &str) -> Option<Self> {
        Some(Self { cron: cron.parse().ok()?, zone: time_zone(zone).ok()? })
    }

    /// The first tick after `time`.
    pub fn after(&self, time: Timestamp) -> Option<Timestamp> {
        let start = self.zone.to_datetime(time);
        let days = start.date().series(1.day()).take(MAX_DAYS);
        let local = days.flat_map(|day| self.cron.times_on(day)).filter(|local| *local > start);
        local.filter_map(|local| self.instant(local)).find(|tick| *tick > time)
    }

    /// The latest tick that is not after `time`.
    pub fn at_or_before(&self, time: Timestamp) -> Option<Timestamp> {
        // Just after the clocks went back, the latest tick may have a later local time than they show.
        let offset =
            self.zone.to_offset(time).max(self.zone.to_offset(time.checked_sub(DAY).ok()?));
        let start = offset.to_datetime(time);
        let days = start.date().series(-1.day()).take(MAX_DAYS);
        let local = days.flat_map(|day| self.cron.times_on(day).rev()).filter(|it| *it <= start);
        local.filter_map(|local| self.instant(local)).find(|tick| *tick <= time)
    }

    /// The latest tick before `time`.
    pub(crate) fn before(&self, time: Timestamp) -> Option<Timestamp> {
        self.at_or_before(time.checked_sub(SECOND).ok()?)
    }

    /// The ticks of the dates `from` to `to`, oldest first.
    pub fn ticks_of(&self, from: Date, to: Date) -> impl Iterator<Item = Timestamp> {
        let eve = self.instant(from.into()).and_then(|start| start.checked_sub(SECOND).ok());
        let ticks = std::iter::successors(eve, |tick| self.after(*tick)).skip(1);
        ticks
            .skip_while(move |tick| self.run_time(*tick).date() < from)
            .take_while(move |tick| self.run_time(*tick).date() <= to)
    }

    /// What `$(date)` and `$(time)` are for the run of `tick`.
    pub fn run_time(&self, tick: Timestamp) -> RunTime {
        let earlier = self.zone.to_offset(tick.checked_sub(SECOND).unwrap_or(tick));
        let (skipped_from, offset) = (earlier.to_datetime(tick), self.zone.to_offset(tick));
        // In Nuuk the clocks skip a day's last hour. The tick that makes up for it keeps that day's date.
        let is_carried_over = skipped_from.date() < offset.to_datetime(tick).date()
            && self.cron.times_on(skipped_from.date()).any(|local| local >= skipped_from);
        RunTime::new(tick, if is_carried_over { earlier } else { offset })
    }

    /// When the clocks first show `local`, or else when they skip it.
    fn instant(&self, local: DateTime) -> Option<Timestamp> {
        let candidates = self.zone.to_ambiguous_timestamp(local);
        let is_skipped = matches!(candidates.offset(), AmbiguousOffset::Gap { .. });
        let earlier = candidates.earlier().ok()?;
        match is_skipped {
            true => self.zone.following(earlier).next().map(|change| change.timestamp()),
            false => Some(earlier),
        }
    }
}
