//! Why a run starts. A run's key and name follow from its cause, so a cause that is emitted twice
//! finds its first job.
//!
//! # Adding a cause
//!
//! 1. Add its variant here, with its key and name.
//! 2. Add what is spent of it to `api::SpentCauses` and to `spent.rs`.
//! 3. Read it from the claim in `asked.rs`.
//! 4. Rank it among the other causes in `agenda.rs`.
//! 5. Put what its runs must remember in `record.rs`.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;

use crate::api::BackfillDate;
use crate::schedule::RunTime;
use crate::text::{counting_number, digest};

/// One reason to run. No cause starts two jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// What began the run, or the run that it restarts.
    pub origin: Origin,
    /// Which restart of the origin's run this is. It is 0 for that run itself.
    pub restart: u32,
}

/// A cause other than a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `spec.run` has reached this number.
    Number(u32),
    /// The annotation has asked for a run at this second.
    Request(Timestamp),
    /// The schedule has come due.
    Tick(Timestamp),
    /// The backfill with this ID has got to this tick.
    Backfill(u32, Timestamp),
}

impl Origin {
    /// The date, if it is a backfill's.
    pub(super) fn backfill_date(self) -> Option<BackfillDate> {
        match self {
            Self::Backfill(id, tick) => Some(BackfillDate { id, tick }),
            Self::Number(_) | Self::Request(_) | Self::Tick(_) => None,
        }
    }
}

/// With its two letters, a digest fills the 13 characters that a name's suffix may have.
const DIGITS: usize = 11;

impl Cause {
    /// The key of its JobRun.
    pub fn key(self) -> String {
        let origin = match self.origin {
            Origin::Number(number) => format!("run-{number}"),
            Origin::Request(time) => format!("request-{}", time.as_second()),
            Origin::Tick(tick) => format!("tick-{}", tick.as_second()),
            Origin::Backfill(id, tick) => format!("backfill-{id}-{}", tick.as_second()),
        };
        if self.restart == 0 { origin } else { format!("restart-{}-{origin}", self.restart) }
    }

    /// The cause that has this key, if one has.
    pub fn of_key(key: &str) -> Option<Self> {
        let time = |text: &str| Timestamp::from_second(text.parse().ok()?).ok();
        let words = ["restart", "run", "request", "tick", "backfill"];
        Self::parse(key, '-', words, time).filter(|cause| cause.key() == key)
    }

    /// What follows the composite's `BASE` in its JobRun's name.
    pub fn suffix(self) -> String {
        match self.origin {
            _ if self.restart > 0 => format!("re{}", digest([self.key().as_str()], DIGITS)),
            Origin::Number(number) => format!("run{number}"),
            Origin::Request(time) => format!("req{}", time.as_second()),
            Origin::Tick(tick) => format!("t{}", tick.as_second()),
            Origin::Backfill(..) => format!("bf{}", digest([self.key().as_str()], DIGITS)),
        }
    }

    /// What a message calls its run. A tick is given as the run's `time`, whose date is the one that
    /// the job knows.
    pub fn label(self, time: Option<RunTime>) -> String {
        let local = |tick: Timestamp| time.map_or(tick.to_string(), |time| time.to_string());
        let origin = match self.origin {
            Origin::Number(number) => format!("run {number}"),
            Origin::Request(time) => format!("the run requested at {time}"),
            Origin::Tick(tick) => format!("the run scheduled for {}", local(tick)),
            Origin::Backfill(id, tick) => format!("backfill {id}'s run for {}", local(tick)),
        };
        if self.restart == 0 { origin } else { format!("restart {} of {origin}", self.restart) }
    }

    /// The tick, if this is a tick's own run and not a restart or a backfill's.
    pub(super) fn own_tick(self) -> Option<Timestamp> {
        match self {
            Self { origin: Origin::Tick(tick), restart: 0 } => Some(tick),
            _ => None,
        }
    }

    /// Reads a key, or a cause as status has it. They differ in their separator, words and times.
    fn parse(
        text: &str,
        separator: char,
        [restart, number, request, tick, backfill]: [&str; 5],
        time: impl Fn(&str) -> Option<Timestamp>,
    ) -> Option<Self> {
        let counted = |text| {
            let (count, rest) = str::split_once(text, separator)?;
            Some((counting_number(count)?, rest))
        };
        let (restart, origin) = match text.split_once(separator)? {
            (word, rest) if word == restart => counted(rest)?,
            _ => (0, text),
        };
        let origin = match origin.split_once(separator)? {
            (word, rest) if word == number => Origin::Number(counting_number(rest)?),
            (word, rest) if word == request => Origin::Request(time(rest)?),
            (word, rest) if word == tick => Origin::Tick(time(rest)?),
            (word, rest) if word == backfill => {
                let (id, rest) = counted(rest)?;
                Origin::Backfill(id, time(rest)?)
            }
            _ => return None,
        };
        Some(Self { origin, restart })
    }
}

impl From<Origin> for Cause {
    fn from(origin: Origin) -> Self {
        Self { origin, restart: 0 }
    }
}

/// As status has it.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.restart > 0 {
            write!(f, "Restart/{}/", self.restart)?;
        }
        match self.origin {
            Origin::Number(number) => write!(f, "Number/{number}"),
            Origin::Request(time) => write!(f, "Request/{time}"),
            Origin::Tick(tick) => write!(f, "Tick/{tick}"),
            Origin::Backfill(id, tick) => write!(f, "Backfill/{id}/{tick}"),
        }
    }
}

impl FromStr for Cause {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let words = ["Restart", "Number", "Request", "Tick", "Backfill"];
        Self::parse(text, '/', words, |time| time.parse().ok()).ok_or(())
    }
}
