//! Serial groups, whose runs take turns. `peers` are the other JobRuns of a run's group.

use std::sync::Arc;

use provider_emr_core::Member;
use serde_json::Value;

use super::job_run::record;
use crate::object::Object;
use crate::provider::fields::{PAUSED, parameter};

/// The serial group of a JobRun that has one.
pub(crate) fn serial_group(object: &Value) -> Option<&str> {
    Some(parameter(object, "serialGroup")).filter(|group| !group.is_empty())
}

/// The name of a run that goes before `object`.
pub(super) fn ahead(object: &Value, peers: &[Arc<Value>]) -> Option<String> {
    member(object).ahead(peers.iter().map(|other| member(other))).map(str::to_owned)
}

/// The name of a run that may be active.
pub(super) fn rival(peers: &[Arc<Value>]) -> Option<String> {
    let active = peers.iter().map(|other| member(other)).find(|other| other.may_be_active);
    active.map(|other| other.name.to_owned())
}

/// An object that was made in the model has no time of creation, so its name gives its turn.
fn member(object: &Value) -> Member<'_> {
    Member {
        name: object.name(),
        created: object.text(&["metadata", "creationTimestamp"]).parse().ok(),
        may_be_active: record(object).is_ok_and(|record| record.may_be_active()),
        ready: object.condition("Ready").at(&["reason"]).as_str(),
        is_paused: object.annotation(PAUSED) == "true",
    }
}
