//! Which tick may start a run, and which must. They differ where a lost status, a stale read or a clock
//! that went back lets the function announce a later tick than it had.

use function_emr_behaviour::{Object, Value, json};

use super::deadline::Deadline;
use super::look::Look;
use super::spent::Spent;
use crate::spark::timed::line::{Line, MINUTE};

#[derive(Clone, Default)]
pub struct Ticks {
    /// The composite's uid and its schedule, or null while none is in force.
    schedule: Value,
    /// The earliest time at which the function was shown those. No tick up to it may start.
    shown_at: i64,
    /// Every tick after this time counts.
    sure_after: Option<i64>,
    /// The function's clock at its last two reconciles, and the furthest that it has been.
    previous: i64,
    last: i64,
    furthest: i64,
    pub spent: Spent,
    pub deadline: Deadline,
}

impl Ticks {
    pub fn note(&mut self, look: &Look) {
        let given = &look.spec["schedule"];
        let uid = look.reconciled.composite.at(&["metadata", "uid"]);
        let schedule = match look.line {
            _ if given.is_null() || given["paused"] == true || look.is_suspended => Value::Null,
            Some(_) => json!([uid, given["cron"], given["timeZone"], given["startingDeadline"]]),
            // A mistake in the line holds the claim, and is no new schedule.
            None => self.schedule.clone(),
        };
        if schedule != self.schedule {
            (self.schedule, self.shown_at, self.sure_after) = (schedule, look.now, None);
        }
        self.shown_at = self.shown_at.min(look.now);
        self.doubt_if(!look.is_fresh || look.now < self.last);
        (self.previous, self.last) = (self.last, look.now);
        self.furthest = self.furthest.max(look.now);
        if look.is_fresh && !look.is_held {
            // A clock that is back by little does not move the announced tick.
            let margin = if look.now < self.furthest { MINUTE } else { 0 };
            self.sure_after.get_or_insert(look.now + margin);
        }
    }

    pub fn doubt_if(&mut self, is_in_doubt: bool) {
        self.sure_after.take_if(|_| is_in_doubt);
    }

    /// The latest tick, if the schedule was in force before it, whatever its age.
    pub fn latest(&self, look: &Look) -> Option<i64> {
        let line = look.line.filter(|_| !self.schedule.is_null())?;
        Some(line.at_or_before(look.now)).filter(|tick| *tick > self.shown_at)
    }

    /// That tick, if nothing but an active run can keep it from starting. A later tick of an earlier
    /// schedule that has had its run counts as the latest.
    pub fn owed(&self, look: &Look) -> Option<i64> {
        self.latest(look).filter(|tick| {
            self.sure_after.is_some_and(|time| *tick > time)
                && !self.deadline.has_passed(look, *tick)
                && !self.spent.any(|it| (*tick..=look.now).contains(&it))
                && !self.spent.may_bar()(*tick)
        })
    }

    /// The first tick after `now` that has to start.
    pub fn next_sure(&self, line: Line, now: i64) -> i64 {
        let mut tick = line.after(self.sure_after.map_or(now, |time| time.max(now)));
        let may_be_barred = self.spent.may_bar();
        while may_be_barred(tick) {
            tick = line.after(tick);
        }
        tick
    }

    pub fn spend(&mut self, look: &Look) {
        if let Some((tick, line)) = self.latest(look).zip(look.line) {
            self.spent.add(tick, line.period);
        }
    }

    /// Whether a line has had a tick since the reconcile before the last.
    pub fn has_just_passed(&self, line: Line) -> bool {
        self.previous > 0 && line.after(self.previous) <= self.last
    }

    /// Whether the tick before the latest was owed too, and got no run.
    pub fn has_skipped(&self, look: &Look) -> bool {
        let before = self.latest(look).zip(look.line).map(|(tick, line)| tick - line.period);
        before.is_some_and(|tick| tick > self.shown_at && !self.spent.any(|it| it == tick))
    }

    pub fn has_spent_after(&self, time: i64) -> bool {
        self.spent.any(|tick| tick > time)
    }
}
