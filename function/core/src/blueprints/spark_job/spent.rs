//! The causes that have had their run.
//!
//! Of numbers and requests only the highest is kept. That would not do for ticks: one that a wrong
//! clock spent in 2036 would stop the schedule for ten years. So ticks are kept as a few spans of time,
//! each of consecutive ticks that are all spent.

use jiff::Timestamp;

use super::cause::Origin;
use crate::api::{SpentCauses, SpentTicks};
use crate::schedule::Schedule;

const MAX_SPANS: usize = 4;

impl SpentCauses {
    /// Adds all that `other` has spent.
    pub(super) fn include(&mut self, other: &Self) {
        self.number = self.number.max(other.number);
        self.request = self.request.max(other.request);
        self.backfill = self.backfill.max(other.backfill);
        other.ticks.iter().for_each(|span| self.add_span(*span));
    }

    /// Adds one cause. With its `schedule`, a tick joins the span of the tick before it.
    pub(super) fn add(&mut self, origin: Origin, schedule: Option<&Schedule>) {
        match origin {
            Origin::Number(number) => self.number = self.number.max(Some(number)),
            Origin::Request(time) => self.request = self.request.max(Some(time)),
            Origin::Tick(tick) => {
                let before = schedule.and_then(|schedule| schedule.before(tick));
                let from = before.filter(|it| self.span_of(*it).is_some()).unwrap_or(tick);
                self.add_span(SpentTicks { from, to: tick });
                while self.ticks.len() > MAX_SPANS {
                    self.close_a_gap(tick);
                }
            }
            // A backfill keeps its own progress.
            Origin::Backfill(..) => {}
        }
    }

    /// Adds a cause of another step's. A follower has neither that step's schedule nor its backfill.
    pub(super) fn add_followed(&mut self, origin: Origin) {
        self.backfill = self.backfill.max(origin.backfill_date());
        self.add(origin, None);
    }

    pub(super) fn has(&self, origin: Origin) -> bool {
        match origin {
            Origin::Number(number) => Some(number) <= self.number,
            Origin::Request(time) => Some(time) <= self.request,
            Origin::Tick(tick) => self.span_of(tick).is_some(),
            Origin::Backfill(..) => origin.backfill_date() <= self.backfill,
        }
    }

    /// The first tick after `time` that is not spent.
    pub fn next_tick(&self, schedule: &Schedule, time: Timestamp) -> Option<Timestamp> {
        let mut tick = schedule.after(time)?;
        while let Some(span) = self.span_of(tick) {
            tick = schedule.after(span.to)?;
        }
        Some(tick)
    }

    fn span_of(&self, tick: Timestamp) -> Option<&SpentTicks> {
        self.ticks.iter().find(|span| (span.from..=span.to).contains(&tick))
    }

    /// Keeps the spans in order, and joins those that overlap.
    fn add_span(&mut self, span: SpentTicks) {
        self.ticks.push(span);
        self.ticks.sort_by_key(|span| span.from);
        self.ticks.dedup_by(|later, earlier| {
            let overlaps = later.from <= earlier.to;
            if overlaps {
                earlier.to = earlier.to.max(later.to);
            }
            overlaps
        });
    }

    /// Joins two spans, which only ever bars more ticks. It picks the gap that is shortest for its
    /// distance from `now`, since a clock that is put right is least likely to land there.
    fn close_a_gap(&mut self, now: Timestamp) {
        let seconds = |from: Timestamp, to: Timestamp| from.as_second().abs_diff(to.as_second());
        let share = |gap: &SpentTicks| {
            let distance = seconds(gap.from, now).max(seconds(gap.to, now));
            seconds(gap.from, gap.to) * 1_000_000 / distance.max(1)
        };
        let pairs = self.ticks.iter().zip(self.ticks.iter().skip(1));
        let gaps = pairs.map(|(earlier, later)| SpentTicks { from: earlier.to, to: later.from });
        gaps.min_by_key(share).into_iter().for_each(|gap| self.add_span(gap));
    }
}
