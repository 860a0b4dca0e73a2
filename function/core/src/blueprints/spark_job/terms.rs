//! The terms on which a run is restarted.
//!
//! A run is submitted with *terms*: the claim's policy and limit at that moment, and how long its restart
//! would wait. Terms only ever narrow.

use crate::api::{RestartPolicy, RestartTerms};

pub const FIRST_WAIT_MINUTES: u32 = 1;

impl RestartTerms {
    /// The terms of a run that is not itself a restart.
    pub(super) fn first(policy: RestartPolicy, backoff_limit: u32) -> Self {
        Self { policy, backoff_limit, wait_minutes: FIRST_WAIT_MINUTES }
    }

    /// Whether they are those of a run that is not meant to end.
    pub(super) fn is_stream(self) -> bool {
        self.policy == RestartPolicy::Always
    }

    /// These terms, unless they never restart anything.
    pub(super) fn if_any(self) -> Option<Self> {
        Some(self).filter(|terms| terms.policy != RestartPolicy::Never)
    }

    /// The narrower of two copies. Either may be stale.
    pub(super) fn narrowest(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let (one, other) = one.zip(other)?;
        Some(Self { wait_minutes: one.wait_minutes.min(other.wait_minutes), ..one })
    }

    /// Whether they ask for some restart that a run's `own` terms do not.
    pub(super) fn exceed(&self, own: Option<Self>) -> bool {
        let reach = |terms: &Self| match terms.policy {
            RestartPolicy::Never => 0,
            RestartPolicy::OnFailure => terms.backoff_limit,
            RestartPolicy::Always => u32::MAX,
        };
        reach(self) > own.as_ref().map_or(0, reach)
    }
}
