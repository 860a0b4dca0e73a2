//! The order in which the runs of a serial group take their turns.

use jiff::Timestamp;

/// A run, as the others of its serial group see it.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// Its name.
    pub name: &'a str,
    /// When it was made.
    pub created: Option<Timestamp>,
    /// Whether it has an active job, or may have.
    pub may_be_active: bool,
    /// The reason of its condition `Ready`. It has none until its job has been searched for.
    pub ready: Option<&'a str>,
    /// Whether the provider leaves it alone.
    pub is_paused: bool,
}

impl<'a> Member<'a> {
    /// The name of the one among `others` that goes before this run, if any does.
    pub fn ahead(&self, others: impl IntoIterator<Item = Self>) -> Option<&'a str> {
        let goes_first = |other: &Self| {
            // One that has not been searched for may have been restored, and have a job.
            let is_unseen = other.ready.is_none() && !other.is_paused;
            other.may_be_active || is_unseen || (other.is_queued() && other.rank() < self.rank())
        };
        let ahead = others.into_iter().filter(goes_first);
        ahead.min_by_key(|other| (!other.may_be_active, other.rank())).map(|other| other.name)
    }

    /// The name of the one among `members` that has waited longest for its turn.
    pub fn first_queued(members: impl IntoIterator<Item = Self>) -> Option<&'a str> {
        members.into_iter().filter(Self::is_queued).min_by_key(Self::rank).map(|first| first.name)
    }

    fn is_queued(&self) -> bool {
        self.ready == Some(crate::Verdict::QUEUED) && !self.is_paused
    }

    fn rank(&self) -> (Option<Timestamp>, &'a str) {
        (self.created, self.name)
    }
}
