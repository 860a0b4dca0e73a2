//! Why a run starts. A run's key and name follow from its cause, so a cause that is emitted twice
//! finds its first job.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;

use crate::api::SpentCauses;
use crate::text::counting_number;

/// One reason to run. No cause starts two jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// `spec.run` has reached this number.
    Number(u32),
    /// The annotation has asked for a run at this second.
    Request(Timestamp),
}

impl Cause {
    /// The key of its JobRun.
    pub fn key(self) -> String {
        match self {
            Self::Number(number) => format!("run-{number}"),
            Self::Request(time) => format!("request-{}", time.as_second()),
        }
    }

    /// The cause that has this key, if one has.
    pub fn of_key(key: &str) -> Option<Self> {
        let cause = match key.split_once('-')? {
            ("run", number) => Self::Number(counting_number(number)?),
            ("request", second) => {
                Self::Request(Timestamp::from_second(second.parse().ok()?).ok()?)
            }
            _ => return None,
        };
        Some(cause).filter(|cause| cause.key() == key)
    }

    /// What follows the composite's `BASE` in its JobRun's name. It has 13 characters at most.
    pub fn suffix(self) -> String {
        match self {
            Self::Number(number) => format!("run{number}"),
            Self::Request(time) => format!("req{}", time.as_second()),
        }
    }

    /// What a message calls its run.
    pub fn label(self) -> String {
        match self {
            Self::Number(number) => format!("run {number}"),
            Self::Request(time) => format!("the run requested at {time}"),
        }
    }

    /// It and every lower cause of its sort.
    pub fn and_lower(self) -> SpentCauses {
        match self {
            Self::Number(number) => SpentCauses { number: Some(number), ..SpentCauses::default() },
            Self::Request(time) => SpentCauses { request: Some(time), ..SpentCauses::default() },
        }
    }

    pub fn is_among(self, spent: SpentCauses) -> bool {
        union(spent, self.and_lower()) == spent
    }
}

/// The causes that either has spent.
pub fn union(one: SpentCauses, other: SpentCauses) -> SpentCauses {
    SpentCauses { number: one.number.max(other.number), request: one.request.max(other.request) }
}

/// As status has it.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "Number/{number}"),
            Self::Request(time) => write!(f, "Request/{time}"),
        }
    }
}

impl FromStr for Cause {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text.split_once('/') {
            Some(("Number", number)) => counting_number(number).map(Self::Number).ok_or(()),
            Some(("Request", time)) => time.parse().map(Self::Request).map_err(drop),
            _ => Err(()),
        }
    }
}
