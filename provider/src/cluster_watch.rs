//! The controller of ClusterWatches. Both scopes run this same code.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::store::Writer;
use kube::runtime::{Controller, Predicate, WatchStreamExt, predicates, watcher};
use kube::{Api, ResourceExt};
use provider_emr_core::api::{self, ClusterWatchSpec, ClusterWatchStatus, Scope};
use provider_emr_core::{Obstacle, Sighting, Verdict};
use serde_json::json;

use crate::aws::{Ec2Cluster, Failure, Sessions};
use crate::kubernetes::{Kubernetes, PAUSED, brief, field, is_stale, watch_failure};
use crate::provider_config;

/// The wait after a status could not be written.
const SOON: Duration = Duration::from_secs(2);

/// What the passes of one scope share.
struct Context {
    kubernetes: Kubernetes,
    sessions: Arc<Sessions>,
    poll: Duration,
    resource: ApiResource,
}

/// Reconciles the ClusterWatches of `scope`. A pass leaves nothing half done, so it may be dropped.
pub async fn control(
    scope: Scope,
    kubernetes: Kubernetes,
    sessions: Arc<Sessions>,
    poll: Duration,
) {
    let kind = GroupVersionKind::gvk(scope.group(), api::VERSION, "ClusterWatch");
    let resource = ApiResource::from_gvk_with_plural(&kind, "clusterwatches");
    let all = Api::<DynamicObject>::all_with(kubernetes.watches.clone(), &resource);
    let writer = Writer::new(resource.clone());
    let cache = writer.as_reader();
    // When a broken watch lists the objects anew, the cache has them only at the end.
    let (listed, relistings) = futures::channel::mpsc::unbounded();
    let events = watcher(all, watcher::Config::default().page_size(100)).default_backoff();
    let edits = events
        .modify(|watch| watch.managed_fields_mut().clear())
        .reflect(writer)
        .filter(move |event| {
            if let Ok(watcher::Event::InitDone) = event {
                _ = listed.unbounded_send(());
            }
            std::future::ready(!matches!(event, Ok(watcher::Event::InitApply(_))))
        })
        .applied_objects()
        // Writing a status must not cause another call to AWS.
        .predicate_filter(predicates::generation.combine(predicates::annotations), <_>::default());

    let reconcile = |watch: Arc<DynamicObject>, context: Arc<Context>| async move {
        let wait = Box::pin(context.reconcile(&watch)).await;
        Ok::<_, Infallible>(wait.map_or_else(Action::await_change, Action::requeue))
    };
    let context = Context { kubernetes, sessions, poll, resource: resource.clone() };
    Controller::for_stream_with(edits, cache, resource)
        .reconcile_all_on(relistings)
        .run(reconcile, |_, _, _| Action::await_change(), Arc::new(context))
        .for_each(|result| {
            if let Err(controller::Error::QueueError(error)) = result {
                let error = watch_failure(&error);
                tracing::warn!(group = scope.group(), error, "cannot watch ClusterWatches");
            }
            std::future::ready(())
        })
        .await;
}

impl Context {
    /// Makes one pass, and gives the wait until the next. There is none if only an edit can bring news.
    async fn reconcile(&self, watch: &DynamicObject) -> Option<Duration> {
        let before: ClusterWatchStatus =
            api::read("status", field(watch, "status")).unwrap_or_default();
        let (mut at_provider, mut ready, mut wait) = (before.at_provider.clone(), None, None);
        let obstacle = match api::read::<ClusterWatchSpec>("spec", field(watch, "spec")) {
            _ if watch.annotations().get(PAUSED).is_some_and(|it| it == "true") => {
                Some(Obstacle::Paused)
            }
            Err(problem) => Some(Obstacle::Problem(problem)),
            Ok(spec) => {
                let mut sighting = Sighting::resume(&spec.for_provider, at_provider);
                let failure = self.look(watch, &spec, &mut sighting).await.err();
                (at_provider, ready) = (sighting.report(), Some(sighting.ready()));
                wait = (!sighting.is_final()).then_some(self.poll);
                // Throttling is only a matter of waiting, and so no error to show.
                failure.filter(|it| !it.is_throttling()).map(|it| Obstacle::Problem(it.message))
            }
        };

        let mut status = ClusterWatchStatus { at_provider, conditions: before.conditions.clone() };
        let generation = watch.metadata.generation.unwrap_or_default();
        for verdict in ready.into_iter().chain([Verdict::synced(obstacle.as_ref())]) {
            verdict.enter(generation, &mut status.conditions, Timestamp::now());
        }
        if status == before {
            return wait;
        }
        let (cluster_watch, namespace) = (watch.name_any(), watch.metadata.namespace.as_deref());
        match self.write(watch, &status).await {
            Ok(()) => {
                let state = status.at_provider.map(|cluster| cluster.state);
                match obstacle {
                    Some(Obstacle::Problem(it)) => tracing::warn!(cluster_watch, namespace, "{it}"),
                    _ => tracing::info!(cluster_watch, namespace, state, "reported on a cluster"),
                }
                return wait;
            }
            Err(error) if is_stale(&error) => {}
            Err(error) => {
                let error = brief(&error);
                tracing::warn!(cluster_watch, namespace, error, "cannot write status");
            }
        }
        Some(SOON.min(self.poll))
    }

    /// Asks EMR about all that has not ended. What was learnt before a failure stays in `sighting`.
    async fn look(
        &self,
        watch: &DynamicObject,
        spec: &ClusterWatchSpec,
        sighting: &mut Sighting<'_>,
    ) -> Result<(), Failure> {
        if sighting.is_final() {
            return Ok(());
        }
        let (watched, config) = (&spec.for_provider, spec.provider_config_ref.as_ref());
        let config = config.map_or(provider_config::DEFAULT, |it| &it.name);
        let session = self.sessions.get(config, &watched.region, self.poll).await?;
        let cluster = Ec2Cluster { session, id: &watched.cluster_id };
        // A tenant's status is no proof of whose cluster it is, so each look begins with this.
        sighting.see_cluster(cluster.describe(watch.metadata.namespace.as_deref()).await?);
        sighting.see_steps(cluster.steps(&sighting.awaited_steps()).await?);
        Ok(())
    }

    /// Replaces the status. This is the only writer, and the status names its cluster and generation,
    /// so an edit that was made during the pass need not cost its calls again.
    async fn write(&self, watch: &DynamicObject, status: &ClusterWatchStatus) -> kube::Result<()> {
        let client = self.kubernetes.calls.clone();
        let api: Api<DynamicObject> = match &watch.metadata.namespace {
            Some(namespace) => Api::namespaced_with(client, namespace, &self.resource),
            None => Api::all_with(client, &self.resource),
        };
        let operations = json!([{"op": "add", "path": "/status", "value": status}]);
        let operations = serde_json::from_value(operations).map_err(kube::Error::SerdeError)?;
        let params =
            PatchParams { field_manager: Some("provider-emr".into()), ..Default::default() };
        api.patch_status(&watch.name_any(), &params, &Patch::<()>::Json(operations)).await.map(drop)
    }
}
