//! A launch in the ledger, which takes in only what stays true.
//!
//! ```json
//! {"version": 1, "launches": [{"launch": 1, "id": "j-2AXV9Q3LK7M1T", "primaryDns": "ip-10-0-0-7",
//!                              "ended": "Replaced", "stack": "7c1e5a90-…"}]}
//! ```
//!
//! The list has the last five launches, and any earlier one that still has its Stack.
//!
//! - `ended` is `Suspended`, `Replaced` or `Deleted`.
//! - `terminated` is `true` once EMR has said that the cluster is ending or has ended. Otherwise it
//!   is absent.
//! - `state` and `stateChangeReason` are there only once they are final. They and `terminated` go
//!   if the `id` changes.
//! - `overdue` is `true` from when the provider stops waiting for the stack, until there is an `id`
//!   or an `error`.
//! - `stack` is the last part of the ID of the stack that had the cluster. It is not in status. An
//!   `id` is erased only when another stack has taken that one's place and has rolled back.

use super::{explain_rollback, says_terminated};
use crate::api::Launch;
use crate::blueprints::cluster::template::{CLUSTER_ID, PRIMARY_DNS};
use crate::blueprints::shared::ledger::{Entry, Ledger};
use crate::plan::{Observation, SeenCluster};

/// Enters what the Stack of launch `number` shows, and returns all that is then known of that launch.
/// An error counts only while there is no cluster.
pub fn enter_launch(ledger: &mut Ledger<Launch>, number: u32, seen: &Observation) -> Launch {
    let (id, known) = (seen.output(CLUSTER_ID), ledger.get(&number));
    // A later error is about what is left of the stack, and would hide the cause.
    let has_cause = seen.is_rolled_back() && known.is_some_and(|it| it.error.is_some());
    // A stack that is still being created has no outputs either.
    let is_rolled_back = seen.is_rolled_back() && known.is_none_or(|it| it.overdue.is_none());
    let record = Launch {
        launch: number,
        primary_dns: seen.output(PRIMARY_DNS),
        error: seen.rejection().filter(|_| id.is_none() && !has_cause).cloned(),
        overdue: seen.is_overdue.then_some(true),
        stack: id.as_ref().and_then(|_| stack_of(seen)).map(str::to_owned),
        id,
        ..Launch::default()
    };
    ledger.enter(record.clone());
    ledger.revise(|old| {
        // Outputs that are missing from one reading do not end a cluster.
        if is_rolled_back && old.launch == number && (old.id.is_none() || is_made_again(old, seen))
        {
            if old.id.take().is_some() {
                (old.state, old.state_change_reason, old.terminated) = (None, None, None);
            }
            old.primary_dns = None;
            old.error = record.error.clone().or(old.error.take());
            explain_rollback(&mut old.error);
        }
        true
    });
    ledger.get(&number).cloned().unwrap_or(record)
}

/// Records the end of a launch's cluster, if its `stack` or the `reading` of its watch tells of one.
pub fn note_end(launch: &mut Launch, stack: &Observation, reading: Option<&SeenCluster>) {
    let is_refused = stack.rejection().is_some_and(|it| says_terminated(it));
    if is_refused || reading.is_some_and(SeenCluster::is_over) {
        launch.terminated = Some(true);
    }
    if let Some(ended) = reading.filter(|it| it.has_ended()) {
        launch.state = Some(ended.state.clone());
        launch.state_change_reason.clone_from(&ended.state_change_reason);
    }
}

/// Whether the ledger has EMR's last word on the cluster. It records no other state.
pub fn has_final_state(launch: &Launch) -> bool {
    launch.state.is_some()
}

/// Whether the provider has lost track of a launch's stack. Its cluster may well be up, and deleting
/// the Stack would not end it.
pub fn is_lost(launch: &Launch) -> bool {
    launch.error.as_ref().is_some_and(|error| error.contains("AlreadyExists"))
}

/// Whether the Stack now has another stack ID than the ledger recorded. The provider creates a stack
/// again if it is deleted in AWS.
fn is_made_again(launch: &Launch, seen: &Observation) -> bool {
    launch.stack.as_deref().zip(stack_of(seen)).is_some_and(|(old, new)| old != new)
}

/// The provider gives a stack's ID whole in one place, and only its end in another.
fn stack_of(seen: &Observation) -> Option<&str> {
    seen.id.as_deref()?.rsplit('/').next()
}

impl Entry for Launch {
    type Key = u32;
    const NAME: &'static str = "launches";
    const LENGTH: usize = 5;

    fn key(&self) -> Option<u32> {
        Some(self.launch).filter(|number| *number > 0)
    }

    /// A cluster ID that arrives late clears the error.
    fn merged(self, other: Self) -> Self {
        let id = other.id.clone().or_else(|| self.id.clone());
        // A stack that is made again has another cluster, which has not ended with the first.
        let copies = [&other, &self].map(|copy| Some(copy).filter(|it| it.id == id));
        let ended = copies.into_iter().flatten().find(|copy| has_final_state(copy));
        let terminated = copies.into_iter().flatten().find_map(|it| it.terminated);
        let error = other.error.clone().or(self.error.clone()).filter(|_| id.is_none());
        Self {
            launch: self.launch,
            state: ended.and_then(|it| it.state.clone()),
            state_change_reason: ended.and_then(|it| it.state_change_reason.clone()),
            terminated,
            overdue: other.overdue.or(self.overdue).filter(|_| id.is_none() && error.is_none()),
            error,
            id,
            primary_dns: other.primary_dns.or(self.primary_dns),
            ended: self.ended.or(other.ended),
            stack: other.stack.or(self.stack),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        self.ended.is_some() == other.ended.is_some()
            && has_final_state(self) >= has_final_state(other)
    }
}
