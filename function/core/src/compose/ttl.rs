//! How soon Crossplane is to reconcile a composite again if it sees no change.
//!
//! Each reconcile applies every resource anew, so at rest the ttl decides what a claim costs.

use super::gate::Desired;
use crate::blueprints::{Snapshot, has_ended};
use crate::plan::{Composite, Kind, Observation, PublishedCondition};

/// In seconds.
#[derive(Clone, Copy)]
pub enum Ttl {
    /// The next run waits for a deleted resource to go, which Crossplane does not watch before 2.4.
    Deleting = 5,
    /// Before 2.4 Crossplane does not watch the settings, so this is how soon a right is revoked.
    Usual = 60,
    /// Crossplane watches all that the response depends on, so this only makes up for a lost event.
    Settled = 600,
}

/// The changes at which Crossplane reconciles a composite by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watched {
    /// None that can be relied on. It drops the events of a composite that it does not call `Responsive`.
    Nothing,
    /// Those to the composite and its resources.
    Resources,
    /// Those to what was required too, such as the settings.
    Everything,
}

impl Watched {
    pub fn of(composite: &Composite<'_>, remembers_requirements: bool) -> Self {
        match PublishedCondition::of(composite.object, "Responsive") {
            Some(responsive) if !responsive.is_true() => Self::Nothing,
            _ if remembers_requirements => Self::Everything,
            _ => Self::Resources,
        }
    }

    /// The ttl of a step that waits for nothing but new settings.
    pub fn ttl_at_rest(self) -> Ttl {
        if self == Self::Everything { Ttl::Settled } else { Ttl::Usual }
    }

    /// The ttl of a step that composes.
    pub fn ttl(self, snapshot: &Snapshot<'_>, desired: &Desired, is_waiting: bool) -> Ttl {
        let observed = snapshot.observed;
        let mut deleting = desired.deleting.iter().filter_map(|key| observed.get(key));
        // A resource that the API server refuses to create causes no event, so it is not yet watched.
        let all_exist = desired.emitted.keys().all(|key| observed.contains_key(key));
        if deleting.any(|seen| seen.blocker().is_none()) {
            Ttl::Deleting
        } else if is_waiting || !all_exist {
            Ttl::Usual
        } else if self == Self::Resources && desired.is_complete && has_only_ended_runs(snapshot) {
            Ttl::Settled
        } else {
            self.ttl_at_rest()
        }
    }
}

/// New settings can revoke or mend nothing of such a composite, and its next run reads them afresh.
fn has_only_ended_runs(snapshot: &Snapshot<'_>) -> bool {
    let is_ended_run =
        |it: &Observation| it.node.kind() == Kind::JobRun && has_ended(it.job.state.as_deref());
    snapshot.foreign_resources.is_empty() && snapshot.observed.values().all(is_ended_run)
}
