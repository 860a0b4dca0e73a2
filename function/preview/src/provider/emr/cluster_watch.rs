//! provider-emr's pass over a ClusterWatch, on the model's AWS.

use provider_emr_core::Sighting;
use provider_emr_core::api::{self, Cluster, ClusterStep, ClusterWatchSpec, StepState};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::clock::Clock;
use crate::object::Object;
use crate::provider::aws::Aws;

pub(crate) fn is_watch(object: &Value) -> bool {
    object.kind() == "ClusterWatch"
}

/// The error is the message of `Synced`.
pub(super) fn reconcile(aws: &Aws, object: &mut Value) -> Result<(), String> {
    let watched = api::read::<ClusterWatchSpec>("spec", object.at(&["spec"]))?.for_provider;
    let mut sighting = Sighting::resume(&watched, reported(object));
    if !sighting.is_final() {
        aws.read(object.key())?;
        // An export may name a cluster that failed to start, of which the model knows no more.
        let Some(cluster) = aws.clusters.get(&watched.cluster_id) else { return Ok(()) };
        sighting.see_cluster(Cluster { steps: Vec::new(), ..cluster.clone() });
        sighting.see_steps(cluster.steps.iter().cloned());
    }
    object.set(&["status", "atProvider"], json!(sighting.report()));
    let generation = object.at(&["metadata", "generation"]).as_i64().unwrap_or_default();
    // Every condition in the model has the same time.
    object.set_condition(json!(sighting.ready().condition(
        generation,
        &[],
        Clock::default().now()
    )));
    Ok(())
}

/// Takes in what a ClusterWatch from a real cluster says that EMR has.
pub(super) fn import(aws: &mut Aws, object: &Value) {
    let Some(reported) = reported(object) else { return };
    let cluster = aws.clusters.entry(reported.id.clone()).or_default();
    // A step's Stack may have told of one that the watch has not read yet.
    let is_unread = |step: &ClusterStep| reported.steps.iter().all(|it| it.id != step.id);
    let unread = std::mem::take(&mut cluster.steps).into_iter().filter(is_unread);
    let steps = unread.chain(reported.steps.iter().cloned()).collect();
    *cluster = Cluster { steps, ..reported };
}

fn reported(object: &Value) -> Option<Cluster> {
    Cluster::deserialize(object.at(&["status", "atProvider"])).ok()
}

impl Aws {
    /// Gives EMR the cluster `id`, unless it has it.
    pub fn add_cluster(&mut self, id: &str) -> &mut Cluster {
        let waiting = || Cluster { id: id.into(), state: "WAITING".into(), ..Cluster::default() };
        self.clusters.entry(id.into()).or_insert_with(waiting)
    }

    /// Queues the step `id` on a `cluster`, unless that has it. It stays queued, since a plan cannot
    /// tell how a step will go.
    pub(crate) fn add_step(&mut self, cluster: &str, id: &str) {
        let steps = &mut self.add_cluster(cluster).steps;
        if steps.iter().all(|step| step.id != id) {
            steps.push(ClusterStep::new(id, StepState::Pending));
        }
    }

    /// Ends the cluster `id` for EMR's reason, unless it has ended, and cancels its active steps.
    pub fn end_cluster(&mut self, id: &str, code: &str, message: &str) {
        let Some(cluster) = self.clusters.get_mut(id).filter(|it| !it.has_ended()) else { return };
        let is_asked = matches!(code, "USER_REQUEST" | "ALL_STEPS_COMPLETED");
        cluster.state = if is_asked { "TERMINATED" } else { "TERMINATED_WITH_ERRORS" }.into();
        let (code, message) = (Some(code.into()), Some(message.into()));
        cluster.state_change_reason = Some(api::StateChangeReason { code, message });
        let active = cluster.steps.iter_mut().filter(|step| !step.has_ended());
        active.for_each(|step| step.state = StepState::Cancelled);
    }
}

#[cfg(test)]
mod tests {
    /// Neither crate depends on the other, so each spells the tag out.
    #[test]
    fn the_provider_looks_for_the_namespace_tag_that_the_function_writes() {
        assert_eq!(provider_emr_core::api::NAMESPACE_TAG, function_emr_core::api::NAMESPACE_TAG);
    }
}
