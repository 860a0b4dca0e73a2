//! Which watch and which cluster are a launch's, and what that watch says of that cluster.

use crate::api::Launch;
use crate::plan::{Observation, Observations, SeenCluster};
use crate::text::{counting_number, made_of};

/// The key of a launch's watch.
pub fn key(launch: u32) -> String {
    format!("watch-{launch}")
}

/// The launch that a key is of.
pub fn number(key: &str) -> Option<u32> {
    counting_number(key.strip_prefix("watch-")?)
}

/// The ID of the cluster of a launch with this `stack`. One that failed to start is named only in
/// CloudFormation's error. That may quote the claim, so an ID that the template has could be any team's.
pub fn cluster_id<'a>(launch: &'a Launch, stack: &Observation) -> Option<&'a str> {
    launch.id.as_deref().or_else(|| {
        let (_, rest) = launch.error.as_deref()?.split_once("Cluster with Id ")?;
        let (id, _) = rest.split_once(',')?;
        let is_id = made_of(id.strip_prefix("j-")?, 1..=32, "");
        (is_id && !stack.node.stack()?.template.contains(id)).then_some(id)
    })
}

/// What the watch of a launch with this `stack` says of its cluster, if it can tell.
pub fn reading<'a>(
    observed: &'a Observations,
    launch: &Launch,
    stack: &Observation,
) -> Option<&'a SeenCluster> {
    let seen = observed.get(&key(launch.launch))?.cluster.as_ref();
    seen.filter(|seen| Some(seen.id.as_str()) == cluster_id(launch, stack))
}
