//! The controller of JobRuns. Both scopes run this same code.

mod events;
mod group;
mod object;
mod pass;
mod write;

use std::convert::Infallible;
use std::sync::Arc;

use futures::StreamExt;
use jiff::SignedDuration;
use kube::Api;
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::{ObjectRef, Store, store::Writer};
use kube::runtime::{Controller, WatchStreamExt, watcher};
use provider_emr_core::api::Scope;
use tokio::sync::Semaphore;

use crate::aws::Sessions;
use crate::kubernetes::{Kubernetes, watch_failure};
use crate::metrics::Metrics;
use crate::shutdown::Shutdown;
use object::JobRun;

/// Each write that is under way takes a connection to the API server.
const WRITES_AT_ONCE: usize = 16;

/// What the passes of both scopes share.
pub struct Shared {
    kubernetes: Kubernetes,
    sessions: Arc<Sessions>,
    poll: SignedDuration,
    metrics: Arc<Metrics>,
    shutdown: Shutdown,
    writes: Semaphore,
}

impl Shared {
    pub fn new(
        kubernetes: Kubernetes,
        sessions: Arc<Sessions>,
        poll: SignedDuration,
        metrics: Arc<Metrics>,
        shutdown: &Shutdown,
    ) -> Self {
        let (shutdown, writes) = (shutdown.clone(), Semaphore::new(WRITES_AT_ONCE));
        Self { kubernetes, sessions, poll, metrics, shutdown, writes }
    }
}

/// What the passes of one scope share.
struct Context {
    shared: Arc<Shared>,
    scope: Scope,
    cache: Store<JobRun>,
}

impl Context {
    /// The JobRuns that stand where `run` does: in its namespace, or in the cluster.
    fn beside(&self, run: &JobRun) -> Api<JobRun> {
        let client = self.shared.kubernetes.calls.clone();
        match &run.metadata.namespace {
            Some(namespace) => Api::namespaced_with(client, namespace, &self.scope),
            None => Api::all_with(client, &self.scope),
        }
    }
}

/// Reconciles the JobRuns of `scope`, until the provider is asked to stop and the passes have ended.
pub async fn control(scope: Scope, shared: Arc<Shared>) {
    let writer = Writer::new(scope);
    let cache = writer.as_reader();
    let all = Api::<JobRun>::all_with(shared.kubernetes.watches.clone(), &scope);
    // A page is held whole while it is read, so its size sets the provider's peak memory.
    let watch = watcher(all, watcher::Config::default().page_size(100)).default_backoff();
    let (wake, woken) = futures::channel::mpsc::unbounded();
    let known = cache.clone();
    let changes = watch.reflect(writer).inspect(move |event| {
        let runs = match event {
            Ok(watcher::Event::Apply(run) | watcher::Event::Delete(run)) => {
                Vec::from_iter(group::next_after(run, &known, scope))
            }
            // When a broken watch lists the runs anew, the cache has them only at the end. A pass
            // that began before then found an old copy, or none.
            Ok(watcher::Event::InitDone) => {
                known.state().iter().map(|run| ObjectRef::from_obj_with(&**run, scope)).collect()
            }
            _ => Vec::new(),
        };
        runs.into_iter().for_each(|run| drop(wake.unbounded_send(run)));
    });

    let reconcile = |run, context: Arc<Context>| async move {
        let wait = pass::reconcile(run, &context).await;
        Ok::<_, Infallible>(wait.map_or_else(Action::await_change, Action::requeue))
    };
    Controller::for_stream_with(changes.applied_objects(), cache.clone(), scope)
        .reconcile_on(woken)
        .graceful_shutdown_on(shared.shutdown.asked())
        .run(
            reconcile,
            |_, _, _| Action::await_change(),
            Arc::new(Context { shared, scope, cache }),
        )
        .for_each(|result| {
            if let Err(controller::Error::QueueError(error)) = result {
                let error = watch_failure(&error);
                tracing::warn!(group = scope.group(), error, "cannot watch JobRuns");
            }
            std::future::ready(())
        })
        .await;
}
