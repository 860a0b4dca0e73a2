//! `$(date)` and `$(time)`, by which a job learns which tick it runs for.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

const OPENING: &str = "$(";
/// How a plain `$(` is written.
const ESCAPED: &str = "$$(";
const DATE: &str = "$(date)";
const TIME: &str = "$(time)";

/// The time that a run is for, as the clocks of its schedule show it. It is displayed as `$(time)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunTime {
    instant: Timestamp,
    offset: Offset,
}

impl RunTime {
    pub(crate) fn new(instant: Timestamp, offset: Offset) -> Self {
        Self { instant, offset }
    }

    /// `$(date)`.
    pub fn date(self) -> Date {
        self.offset.to_datetime(self.instant).date()
    }

    /// `text` with its variables filled in, and with `$(` for each `$$(`.
    pub(crate) fn fill(self, text: &str) -> String {
        let (date, time) = (self.date().to_string(), self.to_string());
        let parts = text.split(ESCAPED).map(|part| part.replace(DATE, &date).replace(TIME, &time));
        parts.collect::<Vec<_>>().join(OPENING)
    }
}

impl fmt::Display for RunTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            Offset::UTC => write!(f, "{}", self.instant),
            offset => write!(f, "{}", self.instant.display_with_offset(offset)),
        }
    }
}

impl FromStr for RunTime {
    type Err = jiff::Error;

    fn from_str(text: &str) -> Result<Self, jiff::Error> {
        let offset = Pieces::parse(text)?.to_numeric_offset().unwrap_or(Offset::UTC);
        Ok(Self { instant: text.parse()?, offset })
    }
}

/// The text that a SparkJob passes on as `text`.
pub fn escape(text: &str) -> String {
    text.replace(OPENING, ESCAPED)
}

/// `text` with `$(` for each `$$(`.
pub fn unescape(text: &str) -> String {
    text.replace(ESCAPED, OPENING)
}

/// A variable that `text` holds, if it holds one.
pub fn first_variable(text: &str) -> Option<&'static str> {
    text.split(ESCAPED).find_map(|part| [DATE, TIME].into_iter().find(|it| part.contains(it)))
}

/// The first call of a shell's `date` with options, such as `$(date +%F)`, or sum such as `$(date-1)`.
pub fn shell_date(text: &str) -> Option<&str> {
    text.split(ESCAPED).find_map(|part| {
        let mut calls = part.match_indices("$(date").filter_map(|(start, name)| {
            let call = part.get(start..)?;
            call.strip_prefix(name)?.starts_with([' ', '+', '-']).then_some(call)
        });
        calls.next()?.split_inclusive(')').next()
    })
}
