//! Finds the members of a serial group: the runs that name it, in one namespace.
//!
//! The cache puts them in order. It can lag, so what keeps two from overlapping is the question that
//! each asks of the API server itself, after it has recorded its try.

use std::sync::Arc;

use kube::api::{ListParams, VersionMatch};
use kube::runtime::reflector::{ObjectRef, Store};
use kube::{Api, ResourceExt};
use provider_emr_core::api::Scope;
use provider_emr_core::{Member, digest};

use super::object::JobRun;

/// Holds a digest of the group on a run that may be active, so that the API server can select by it.
/// That is the first 40 hex digits of the SHA-256 of the group's name.
pub const LABEL: &str = "containers.emr.crossplane.io/serial-group";

fn group(object: &JobRun) -> Option<&str> {
    object.run.as_ref().ok()?.parameters.serial_group.as_deref()
}

/// The value of [`LABEL`] for a run.
pub fn label(object: &JobRun) -> Option<String> {
    group(object).map(digest)
}

fn member(object: &JobRun) -> Member<'_> {
    let ready = object.status.conditions.iter().find(|condition| condition.r#type == "Ready");
    Member {
        name: object.name(),
        created: object.metadata.creation_timestamp.as_ref().map(|time| time.0),
        // One that cannot be read is a member only through its label, and had that while active.
        may_be_active: object.run.as_ref().map_or(true, |run| run.record.may_be_active()),
        ready: ready.map(|ready| ready.reason.as_str()),
        is_paused: object.is_paused,
    }
}

fn others(object: &JobRun, cache: &Store<JobRun>) -> Vec<Arc<JobRun>> {
    let (Some(own), label) = (group(object), label(object)) else { return Vec::new() };
    cache.state_filter(|other| {
        let is_member = match other.run {
            Ok(_) => group(other) == Some(own),
            Err(_) => other.labels().get(LABEL) == label.as_ref(),
        };
        is_member
            && other.metadata.namespace == object.metadata.namespace
            && other.name() != object.name()
    })
}

/// The name of a run that goes before `object`.
pub fn ahead(object: &JobRun, cache: &Store<JobRun>) -> Option<String> {
    member(object).ahead(others(object, cache).iter().map(|other| member(other))).map(Into::into)
}

/// The name of another run of the group that may be active, as of `object`'s own version or later.
/// Of two runs, the one that recorded its try last thus sees the other's.
pub async fn rival(object: &JobRun, api: &Api<JobRun>) -> kube::Result<Option<String>> {
    let members = ListParams::default()
        .labels(&format!("{LABEL}={}", label(object).unwrap_or_default()))
        .at(&object.resource_version().unwrap_or_default())
        .matching(VersionMatch::NotOlderThan);
    let members = api.list(&members).await?;
    let rival = members.iter().map(member).find(|it| it.may_be_active && it.name != object.name());
    Ok(rival.map(|rival| rival.name.to_owned()))
}

/// The run whose turn may have come, now that `changed` has changed or gone.
pub fn next_after(
    changed: &JobRun,
    cache: &Store<JobRun>,
    scope: Scope,
) -> Option<ObjectRef<JobRun>> {
    let others = others(changed, cache);
    let name = Member::first_queued(others.iter().map(|other| member(other)))?;
    let next = others.iter().find(|other| other.name() == name)?;
    Some(ObjectRef::from_obj_with(&**next, scope))
}
