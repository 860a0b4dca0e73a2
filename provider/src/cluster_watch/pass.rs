//! One pass over one ClusterWatch: it asks EMR about all that has not ended, and writes what has changed.

use std::time::Duration;

use jiff::Timestamp;
use kube::api::{DynamicObject, Patch, PatchParams};
use kube::{Api, ResourceExt};
use provider_emr_core::api::{self, ClusterWatchSpec, ClusterWatchStatus};
use provider_emr_core::{Obstacle, Sighting, Verdict};
use serde_json::json;

use super::Context;
use crate::aws::{Ec2Cluster, Failure};
use crate::kubernetes::{PAUSED, brief, field, is_stale};
use crate::provider_config;

/// The wait after a status could not be written.
const SOON: Duration = Duration::from_secs(2);

/// How many polls apart two passes are at most, while AWS refuses them.
const RAREST: u32 = 20;

struct Pass<'a> {
    context: &'a Context,
    watch: &'a DynamicObject,
    /// As it was last read or written.
    status: ClusterWatchStatus,
}

/// Makes one pass, and gives the wait until the next. There is none if only an edit can bring news.
pub async fn reconcile(watch: &DynamicObject, context: &Context) -> Option<Duration> {
    let status = api::read("status", field(watch, "status")).unwrap_or_default();
    Pass { context, watch, status }.run().await.unwrap_or_else(|error| {
        if !is_stale(&error) {
            let (cluster_watch, namespace) =
                (watch.name_any(), watch.metadata.namespace.as_deref());
            tracing::warn!(cluster_watch, namespace, error = brief(&error), "cannot write status");
        }
        Some(SOON.min(context.poll))
    })
}

impl Pass<'_> {
    async fn run(&mut self) -> kube::Result<Option<Duration>> {
        let spec = match api::read::<ClusterWatchSpec>("spec", field(self.watch, "spec")) {
            _ if self.watch.annotations().get(PAUSED).is_some_and(|it| it == "true") => {
                return self.stand_still(Obstacle::Paused).await;
            }
            Err(problem) => return self.stand_still(Obstacle::Problem(problem)).await,
            Ok(spec) => spec,
        };
        let mut sighting = Sighting::resume(&spec.for_provider, self.status.at_provider.clone());
        let failure = match sighting.is_final() {
            true => None,
            false => self.look(&spec, &mut sighting).await?.err(),
        };
        // Throttling is only a matter of waiting. It is no error to show, and no sign that one is mended.
        let is_throttled = failure.as_ref().is_some_and(Failure::is_throttling);
        let problem = failure.as_ref().map(|it| Obstacle::Problem(it.message.clone()));
        self.report(&sighting, (!is_throttled).then(|| Verdict::synced(problem.as_ref()))).await?;
        Ok(match failure {
            Some(failure) if !failure.is_passing() => Some(self.backoff()),
            _ => (!sighting.is_final()).then_some(self.context.poll),
        })
    }

    /// Adds to `sighting` what EMR says now. The cluster's state stays there if its steps cannot be read.
    async fn look(
        &mut self,
        spec: &ClusterWatchSpec,
        sighting: &mut Sighting<'_>,
    ) -> kube::Result<Result<(), Failure>> {
        // A tenant's status is no proof of whose cluster it is, so each look begins with this.
        let described = match Box::pin(self.describe(spec)).await {
            Ok(described) => described,
            Err(failure) => return Ok(Err(failure)),
        };
        let (was_seen, had_ended) = (sighting.report().is_some(), sighting.has_ended());
        sighting.see_cluster(described.cluster.clone());
        let awaited = sighting.awaited_steps();
        // Listing steps may have a long wait for its quota, and a first state or an end must not.
        if !awaited.is_empty() && (!was_seen || sighting.has_ended() != had_ended) {
            self.report(sighting, Some(Verdict::synced(None))).await?;
        }
        Ok(Box::pin(described.steps(&awaited)).await.map(|steps| sighting.see_steps(steps)))
    }

    async fn describe(&self, spec: &ClusterWatchSpec) -> Result<Ec2Cluster, Failure> {
        let (watched, config) = (&spec.for_provider, spec.provider_config_ref.as_ref());
        let config = config.map_or(provider_config::DEFAULT, |it| &it.name);
        let session = self.context.sessions.get(config, &watched.region, self.context.poll).await?;
        let namespace = self.watch.metadata.namespace.as_deref();
        Ec2Cluster::describe(session, &watched.cluster_id, namespace).await
    }

    /// A tenth of the time for which it has not been in sync, so that a cluster that EMR has forgotten
    /// does not use up the others' quota.
    fn backoff(&self) -> Duration {
        let synced = self.status.conditions.iter().find(|it| it.r#type == "Synced");
        let since = synced.map(|it| Timestamp::now().duration_since(it.last_transition_time));
        let poll = self.context.poll;
        (since.unwrap_or_default().unsigned_abs() / 10).clamp(poll, poll * RAREST)
    }

    async fn stand_still(&mut self, obstacle: Obstacle) -> kube::Result<Option<Duration>> {
        let verdict = Verdict::synced(Some(&obstacle));
        self.write(self.status.clone(), [verdict]).await.map(|()| None)
    }

    async fn report(
        &mut self,
        sighting: &Sighting<'_>,
        synced: Option<Verdict>,
    ) -> kube::Result<()> {
        let status = ClusterWatchStatus { at_provider: sighting.report(), ..self.status.clone() };
        self.write(status, [sighting.ready()].into_iter().chain(synced)).await
    }

    /// Replaces the status, if it has changed. This is the only writer, and the status names its
    /// cluster and generation, so an edit that was made during the pass need not cost its calls again.
    async fn write(
        &mut self,
        mut status: ClusterWatchStatus,
        verdicts: impl IntoIterator<Item = Verdict>,
    ) -> kube::Result<()> {
        let (metadata, mut problem) = (&self.watch.metadata, None);
        for verdict in verdicts {
            problem = verdict.message.clone().filter(|_| verdict.kind == "Synced");
            let generation = metadata.generation.unwrap_or_default();
            verdict.enter(generation, &mut status.conditions, Timestamp::now());
        }
        if status == self.status {
            return Ok(());
        }
        let (client, resource) = (self.context.kubernetes.calls.clone(), &self.context.resource);
        let (cluster_watch, namespace) = (self.watch.name_any(), metadata.namespace.as_deref());
        let api: Api<DynamicObject> = match namespace {
            Some(namespace) => Api::namespaced_with(client, namespace, resource),
            None => Api::all_with(client, resource),
        };
        let operations = json!([{"op": "add", "path": "/status", "value": status}]);
        let operations = serde_json::from_value(operations).map_err(kube::Error::SerdeError)?;
        let params =
            PatchParams { field_manager: Some("provider-emr".into()), ..Default::default() };
        Box::pin(api.patch_status(&cluster_watch, &params, &Patch::<()>::Json(operations))).await?;

        let state = status.at_provider.as_ref().map(|cluster| cluster.state.as_str());
        match problem {
            Some(problem) => tracing::warn!(cluster_watch, namespace, "{problem}"),
            None => tracing::info!(cluster_watch, namespace, state, "reported on a cluster"),
        }
        self.status = status;
        Ok(())
    }
}
