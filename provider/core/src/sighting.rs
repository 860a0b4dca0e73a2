//! What a ClusterWatch knows, and so what is left to ask EMR. What has ended is never asked about again.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::{Cluster, ClusterStep, StepState, Watched};
use crate::report::Verdict;

/// What has been seen of the cluster and the steps that a ClusterWatch names.
#[derive(Clone, Debug)]
pub struct Sighting<'a> {
    watched: &'a Watched,
    /// Without its steps.
    cluster: Option<Cluster>,
    steps: BTreeMap<String, ClusterStep>,
}

impl<'a> Sighting<'a> {
    /// Takes up what was `reported`, unless that is about another cluster.
    pub fn resume(watched: &'a Watched, reported: Option<Cluster>) -> Self {
        let mut cluster = reported.filter(|cluster| cluster.id == watched.cluster_id);
        let steps = cluster.iter_mut().flat_map(|cluster| std::mem::take(&mut cluster.steps));
        let steps = steps.map(|step| (step.id.clone(), step)).collect();
        Self { watched, cluster, steps }
    }

    /// Whether the cluster is known to have ended.
    pub fn has_ended(&self) -> bool {
        self.cluster.as_ref().is_some_and(Cluster::has_ended)
    }

    /// The IDs of the steps that are not known to have ended.
    pub fn awaited_steps(&self) -> BTreeSet<&'a str> {
        let ids = self.watched.step_ids.iter().map(String::as_str);
        ids.filter(|id| !self.steps.get(*id).is_some_and(ClusterStep::has_ended)).collect()
    }

    /// Whether nothing is left to ask.
    pub fn is_final(&self) -> bool {
        self.has_ended() && self.awaited_steps().is_empty()
    }

    /// Takes in EMR's description of the cluster.
    pub fn see_cluster(&mut self, cluster: Cluster) {
        self.cluster = Some(cluster);
    }

    /// Takes in all that EMR has `listed` of the awaited steps. The listing must be later than the
    /// description, or a step that ended between the two would count as lost.
    pub fn see_steps(&mut self, listed: impl IntoIterator<Item = ClusterStep>) {
        let told = listed.into_iter().filter(|step| step.has_ended() || !self.has_ended());
        let mut told: BTreeMap<_, _> = told.map(|step| (step.id.clone(), step)).collect();
        for id in self.awaited_steps() {
            let step = told.remove(id).unwrap_or_else(|| ClusterStep::new(id, StepState::Lost));
            self.steps.insert(id.to_owned(), step);
        }
    }

    /// The status's `atProvider`.
    pub fn report(&self) -> Option<Cluster> {
        let steps = self.watched.step_ids.iter().filter_map(|id| self.steps.get(id));
        Some(Cluster { steps: steps.cloned().collect(), ..self.cluster.clone()? })
    }

    /// The condition `Ready`.
    pub fn ready(&self) -> Verdict {
        let cluster = self.cluster.as_ref();
        let holds = cluster.is_some_and(|it| matches!(it.state.as_str(), "RUNNING" | "WAITING"));
        let reason = if holds { "Available" } else { "Unavailable" };
        let message = cluster.map(|it| format!("cluster {} is {}", it.id, it.state));
        Verdict { kind: "Ready", holds, reason, message }
    }
}
