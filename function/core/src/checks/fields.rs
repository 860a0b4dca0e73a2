//! Reading one field of a claim or of the settings. Each method reports what is wrong with it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::catalog::Check;
use super::findings::Findings;
use super::placeholder::placeholder;
use crate::aws::Invalid;
use crate::text::{present, shown};
use crate::wire::Mismatch;

impl Findings {
    /// The value that was decoded, or else a finding for each part of it that has the wrong type.
    pub fn decoded<T>(&mut self, read: Result<T, impl IntoIterator<Item = Mismatch>>) -> Option<T> {
        let report = |Mismatch { field, problem }| self.invalid(field, problem);
        read.map_err(|all| all.into_iter().for_each(report)).ok()
    }

    /// The identifier that `text` spells, or else a finding.
    pub fn parse<T: FromStr<Err = Invalid>>(&mut self, field: &str, text: &str) -> Option<T> {
        self.parse_as(Check::INVALID_FIELD, field, text)
    }

    /// As [`Findings::parse`], for a field that may be absent or blank.
    pub fn optional<T: FromStr<Err = Invalid>>(
        &mut self,
        field: &str,
        text: &Option<String>,
    ) -> Option<T> {
        self.parse(field, present(text)?)
    }

    /// As [`Findings::parse`], for a field that must be there.
    pub fn required<T: FromStr<Err = Invalid>>(
        &mut self,
        field: &str,
        text: &Option<String>,
        fix: &str,
    ) -> Option<T> {
        if present(text).is_none() {
            self.invalid(field, format_args!("is required; {fix}"));
        }
        self.optional(field, text)
    }

    /// A text that must be there, and within EMR's `limit`. Empty if it is absent.
    pub fn required_text<'a>(
        &mut self,
        limit: usize,
        field: &str,
        text: &'a Option<String>,
    ) -> &'a str {
        let text = present(text).unwrap_or_default();
        if text.is_empty() {
            self.invalid(field, "is required; give it a value");
        }
        self.fits(limit, field, text);
        text
    }

    /// The number, if there is one and it is in `range`. One that is not gets a finding.
    pub fn within(
        &mut self,
        range: RangeInclusive<u32>,
        field: impl Display,
        number: Option<i64>,
    ) -> Option<u32> {
        let number = number?;
        let valid = u32::try_from(number).ok().filter(|number| range.contains(number));
        if valid.is_none() {
            let (least, most) = range.into_inner();
            self.invalid(field, format_args!("`{number}` is out of range; use {least} to {most}"));
        }
        valid
    }

    /// As [`Findings::within`], up to the largest number that AWS takes.
    pub fn at_least(
        &mut self,
        least: u32,
        field: impl Display,
        number: Option<i64>,
    ) -> Option<u32> {
        self.within(least..=i32::MAX.unsigned_abs(), field, number)
    }

    /// Whether `text` is within EMR's `limit` of characters. If not, it gets a finding.
    pub fn fits(&mut self, limit: usize, field: impl Display, text: &str) -> bool {
        let length = text.chars().count();
        if length > limit {
            let message =
                format_args!("has {length} characters, and EMR takes {limit}; shorten it");
            self.invalid(field, message);
        }
        length <= limit
    }

    /// As [`Findings::parse`], but the finding is one of `check`.
    pub fn parse_as<T: FromStr<Err = Invalid>>(
        &mut self,
        check: Check,
        field: &str,
        text: &str,
    ) -> Option<T> {
        let text = text.trim();
        if let Some(sign) = placeholder(text) {
            let message = format_args!("{} {sign}; put in the real value", shown(text));
            self.add(Check::PLACEHOLDER, field, message);
        }
        let parsed = text.parse();
        parsed.map_err(|why| self.add(check, field, format_args!("{} {why}", shown(text)))).ok()
    }
}
