//! Why a value could not be read, and where it is.
//!
//! The place is gathered as the error returns, so reading costs nothing for it. `serde_path_to_error` would
//! compile every type's reader a second time, and the image has no room for that.

use std::fmt::{Display, Write};

use serde::de::{self, Expected, Unexpected};

use super::read::{Damage, text};
use super::{Error, Mismatch};
use crate::text::{did_you_mean, instead};

/// It is boxed, since every level of every reader passes it on.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.error)]
pub(super) struct Failure(Box<Placed>);

#[derive(Debug)]
struct Placed {
    error: Error,
    /// Innermost first.
    path: Vec<Segment>,
}

/// One step from an object or list into it.
#[derive(Debug)]
pub(super) enum Segment {
    Key(String),
    Index(usize),
}

impl Failure {
    #[cold]
    fn new(error: Error) -> Self {
        Self(Box::new(Placed { error, path: Vec::new() }))
    }

    #[cold]
    pub fn under_key(mut self, key: &[u8]) -> Self {
        match text(key) {
            Ok(key) => self.0.path.push(Segment::Key(key.to_owned())),
            Err(damage) => return damage.into(),
        }
        self
    }

    #[cold]
    pub fn at_index(mut self, index: usize) -> Self {
        self.0.path.push(Segment::Index(index));
        self
    }

    /// The steps to the value, outermost first.
    pub fn path(&self) -> impl Iterator<Item = &Segment> {
        self.0.path.iter().rev()
    }

    /// The error, for an object whose reading began at `start`.
    #[cold]
    pub fn into_error(self, start: &[&str]) -> Error {
        let mut field = start.join(".");
        self.path().for_each(|segment| segment.append_to(&mut field));
        match self.0.error {
            Error::Mismatch(mismatch) => Error::Mismatch(Mismatch { field, ..mismatch }),
            damage => damage,
        }
    }
}

impl Segment {
    pub fn append_to(&self, field: &mut String) {
        match self {
            Self::Key(key) => field.extend([if field.is_empty() { "" } else { "." }, key]),
            Self::Index(index) => _ = write!(field, "[{index}]"),
        }
    }
}

impl From<Damage> for Failure {
    #[cold]
    fn from(damage: Damage) -> Self {
        Self::new(damage.into())
    }
}

/// Serde's complaints, in the words of someone who writes YAML.
impl de::Error for Failure {
    fn custom<T: Display>(problem: T) -> Self {
        Self::new(Error::Mismatch(Mismatch { field: String::new(), problem: problem.to_string() }))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let expected = match expected.split(' ').next().unwrap_or_default() {
            "struct" => "a map",
            "enum" => "a string",
            "u32" | "u64" | "i64" => "a whole number",
            _ if expected == "a sequence" => "a list",
            _ => &expected,
        };
        let (found, fix) = match found {
            Unexpected::Str(_) => ("a string", ""),
            Unexpected::Seq => ("a list", ""),
            Unexpected::Map => ("a map", ""),
            Unexpected::Unit => ("null", ""),
            Unexpected::Bool(_) => ("a boolean", "; put it in quotes"),
            Unexpected::Float(_) => ("a fraction", "; put it in quotes"),
            _ => ("a number", "; put it in quotes"),
        };
        let fix = match (expected, found) {
            ("a list", "a map") => "; start each entry with `- `",
            _ if expected.ends_with("string") => fix,
            _ => "",
        };
        Self::custom(format_args!("must be {expected}, not {found}{fix}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Signed(n) => Self::custom(format_args!("`{n}` is out of range")),
            _ => Self::invalid_type(found, expected),
        }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let fix = fix_for_unknown(name, known);
        Self::custom(format_args!("unknown value `{name}`; {fix}"))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let fix = fix_for_unknown(name, known);
        Self::custom(format_args!("unknown field `{name}`; {fix}"))
    }
}

fn fix_for_unknown(name: &str, known: &[&str]) -> String {
    instead(name, known.iter().copied()).map_or_else(|| did_you_mean(name, known), str::to_owned)
}
