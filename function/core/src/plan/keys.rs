//! Numbered composed resource keys.

use std::collections::BTreeMap;

use super::observation::{Observation, Observations};
use crate::text::counting_number;

/// A family of keys: `policy`, `policy-2`, `policy-3` and so on.
#[derive(Clone, Copy, Debug)]
pub struct KeySeries(pub &'static str);

impl KeySeries {
    pub fn key(self, number: u32) -> String {
        match number {
            1 => self.0.to_owned(),
            _ => format!("{}-{number}", self.0),
        }
    }

    pub fn number(self, key: &str) -> Option<u32> {
        match key.strip_prefix(self.0)? {
            "" => Some(1),
            rest => counting_number(rest.strip_prefix('-')?).filter(|number| *number > 1),
        }
    }

    /// The members that exist, by number.
    pub fn observed(self, observed: &Observations) -> BTreeMap<u32, &Observation> {
        observed.iter().filter_map(|(key, seen)| Some((self.number(key)?, seen))).collect()
    }
}
