//! The controller of ClusterWatches. Both scopes run this same code.

mod pass;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::store::Writer;
use kube::runtime::{Controller, Predicate, WatchStreamExt, predicates, watcher};
use kube::{Api, ResourceExt};
use provider_emr_core::api::{self, Scope};

use crate::aws::Sessions;
use crate::kubernetes::{Kubernetes, watch_failure};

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
        let wait = Box::pin(pass::reconcile(&watch, &context)).await;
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
