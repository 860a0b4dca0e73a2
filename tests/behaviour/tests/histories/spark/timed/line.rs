//! The schedules that histories use. Their ticks are evenly spaced and their zones keep one offset, so
//! the judge finds them by division, with no cron parser. All times are seconds since 1970.

use function_emr_behaviour::claims::spark::HOUR;
use function_emr_behaviour::{Object, Value};
use function_emr_preview::Timestamp;

pub const MINUTE: i64 = 60;
pub const DAY: i64 = 24 * HOUR;

pub const NIGHTLY: &str = "0 2 * * *";
pub const MIDNIGHT: &str = "@daily";
pub const TWICE_DAILY: &str = "30 */12 * * *";
pub const HOURLY: &str = "0 * * * *";
pub const EVERY_MINUTE: &str = "* * * * *";
pub const EAST: &str = "Asia/Kolkata";
pub const WEST: &str = "America/Phoenix";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub period: i64,
    /// The first tick of a day, after local midnight.
    first: i64,
    /// The zone's offset from UTC.
    offset: i64,
}

impl Line {
    pub const UTC: Self = Self { period: 1, first: 0, offset: 0 };

    /// `None` if the spec has no schedule, or a wrong one.
    pub fn of(spec: &Value) -> Option<Self> {
        let (period, first) = match spec.text(&["schedule", "cron"]) {
            NIGHTLY => (DAY, 2 * HOUR),
            MIDNIGHT => (DAY, 0),
            TWICE_DAILY => (12 * HOUR, 30 * MINUTE),
            HOURLY => (HOUR, 0),
            EVERY_MINUTE => (MINUTE, 0),
            _ => return None,
        };
        let offset = match spec.text(&["schedule", "timeZone"]) {
            "" => 0,
            EAST => 5 * HOUR + 30 * MINUTE,
            WEST => -7 * HOUR,
            _ => return None,
        };
        Some(Self { period, first, offset })
    }

    pub fn at_or_before(self, time: i64) -> i64 {
        time - (time + self.offset - self.first).rem_euclid(self.period)
    }

    pub fn after(self, time: i64) -> i64 {
        self.at_or_before(time) + self.period
    }

    /// The ticks on a backfill's dates that are not after `now`.
    pub fn past_ticks(self, backfill: &Value, now: i64) -> Vec<i64> {
        let [from, to] = ["from", "to"].map(|end| {
            let midnight = format!("{}T00:00:00Z", backfill.text(&[end]));
            midnight.parse::<Timestamp>().unwrap().as_second() - self.offset
        });
        let last = now.min(to + DAY - 1);
        (self.after(from - 1)..=last).step_by(usize::try_from(self.period).unwrap()).collect()
    }

    /// What `$(time)` is for a tick.
    pub fn time(self, tick: i64) -> String {
        let local = Timestamp::from_second(tick + self.offset).unwrap().to_string();
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / MINUTE);
        match minutes {
            0 => local,
            _ => local.replace('Z', &format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)),
        }
    }
}

/// The `$(date)` of a `$(time)`.
pub fn date(time: &str) -> &str {
    time.split('T').next().unwrap()
}
