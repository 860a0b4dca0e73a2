//! The time in a simulation. The system's clock is never read, so every run is the same.

use jiff::{SignedDuration, Timestamp};

/// A clock that moves only when it is told to, or when a provider waits to retry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock(Timestamp);

impl Default for Clock {
    /// The start of 2024, which is the time that `crossplane render` gives to conditions.
    fn default() -> Self {
        Self(Timestamp::constant(1_704_067_200, 0))
    }
}

impl Clock {
    /// A clock that shows `time`, in whole seconds.
    pub fn at(time: Timestamp) -> Self {
        Self(Timestamp::from_second(time.as_second()).unwrap_or(time))
    }

    /// The present time.
    pub fn now(&self) -> Timestamp {
        self.0
    }

    /// Moves the clock on, or back for a negative duration. It stays if that would be out of range.
    pub fn advance(&mut self, by: SignedDuration) {
        self.0 = self.0.checked_add(by).unwrap_or(self.0);
    }

    /// Moves the clock to one second after `time`, unless it is there already.
    pub(crate) fn advance_past(&mut self, time: Timestamp) {
        self.0 = self.0.max(time.checked_add(SignedDuration::from_secs(1)).unwrap_or(time));
    }

    /// The present time as Kubernetes writes it, in whole seconds.
    pub fn stamp(&self) -> String {
        format!("{:.0}", self.0)
    }
}
