//! Serial groups: the runs of one group, in one namespace, take turns.
//!
//! The cache puts them in order. It can lag, so what keeps two from overlapping is the question that
//! each asks of the API server itself, after it has recorded its try.

use std::sync::Arc;

use kube::Api;
use kube::api::ListParams;
use kube::runtime::reflector::{ObjectRef, Store};
use provider_emr_core::api::Scope;
use provider_emr_core::digest;

use super::object::JobRun;

/// Holds a digest of the group on a run that may be active, so that the API server can select by it.
pub const LABEL: &str = "containers.emr.crossplane.io/serial-group";

fn group(object: &JobRun) -> Option<&str> {
    object.run.as_ref().ok()?.parameters.serial_group.as_deref()
}

/// The value of [`LABEL`] for a run.
pub fn label(object: &JobRun) -> Option<String> {
    group(object).map(digest)
}

fn may_be_active(object: &JobRun) -> bool {
    object.run.as_ref().is_ok_and(|run| run.record.may_be_active())
}

fn is_queued(object: &JobRun) -> bool {
    object.run.as_ref().is_ok_and(|run| run.is_queued) && !object.is_paused
}

/// Runs take their turns in the order in which they were made.
fn rank(object: &JobRun) -> impl Ord + use<> {
    (object.metadata.creation_timestamp.clone(), object.name().to_owned())
}

fn others(object: &JobRun, cache: &Store<JobRun>) -> Vec<Arc<JobRun>> {
    let Some(own) = group(object) else { return Vec::new() };
    cache.state_filter(|other| {
        group(other) == Some(own)
            && other.metadata.namespace == object.metadata.namespace
            && other.name() != object.name()
    })
}

/// The name of a run that goes before `object`.
pub fn ahead(object: &JobRun, cache: &Store<JobRun>) -> Option<String> {
    let goes_first = |other: &Arc<JobRun>| {
        // One that has not been searched for may have been restored, and have a job. Only a pass
        // that has got that far writes `Ready`.
        let has_ready = other.status.conditions.iter().any(|it| it.r#type == "Ready");
        let is_unseen = !has_ready && !other.is_paused;
        may_be_active(other) || is_unseen || (is_queued(other) && rank(other) < rank(object))
    };
    let ahead = others(object, cache).into_iter().filter(goes_first);
    ahead.min_by_key(|other| (!may_be_active(other), rank(other))).map(|it| it.name().to_owned())
}

/// The name of another run of the group that may be active, as of now.
pub async fn rival(object: &JobRun, api: &Api<JobRun>) -> kube::Result<Option<String>> {
    let selector = format!("{LABEL}={}", label(object).unwrap_or_default());
    let members = api.list(&ListParams::default().labels(&selector)).await?;
    let rival = members.iter().find(|other| other.name() != object.name() && may_be_active(other));
    Ok(rival.map(|rival| rival.name().to_owned()))
}

/// The run whose turn may have come, now that `changed` has changed or gone.
pub fn next_after(
    changed: &JobRun,
    cache: &Store<JobRun>,
    scope: Scope,
) -> Option<ObjectRef<JobRun>> {
    let queued = others(changed, cache).into_iter().filter(|other| is_queued(other));
    queued.min_by_key(|other| rank(other)).map(|next| ObjectRef::from_obj_with(&*next, scope))
}
