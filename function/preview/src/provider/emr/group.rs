//! Serial groups, whose runs take turns. `peers` are the other JobRuns of a run's group.

use std::sync::Arc;

use serde_json::Value;

use super::job_run::{is_queued, record};
use crate::object::Object;
use crate::provider::fields::{PAUSED, parameter};

/// The serial group of a JobRun that has one.
pub(crate) fn serial_group(object: &Value) -> Option<&str> {
    Some(parameter(object, "serialGroup")).filter(|group| !group.is_empty())
}

/// The name of a run that goes before `object`.
pub(super) fn ahead(object: &Value, peers: &[Arc<Value>]) -> Option<String> {
    let waiting = peers.iter().filter(|other| other.annotation(PAUSED) != "true").filter(|other| {
        // One that the provider has not seen yet may have been restored, and have a job.
        let is_unseen = other.list(&["status", "conditions"]).is_empty();
        is_unseen || (is_queued(other) && rank(other) < rank(object))
    });
    rival(peers).or_else(|| Some(waiting.min_by_key(|other| rank(other))?.name().to_owned()))
}

/// The name of a run that may be active.
pub(super) fn rival(peers: &[Arc<Value>]) -> Option<String> {
    let active = peers.iter().find(|other| record(other).is_ok_and(|it| it.may_be_active()));
    active.map(|other| other.name().to_owned())
}

/// The order in which runs were made. The model's uids count up.
fn rank(object: &Value) -> [&str; 2] {
    [object.text(&["metadata", "creationTimestamp"]), object.text(&["metadata", "uid"])]
}
