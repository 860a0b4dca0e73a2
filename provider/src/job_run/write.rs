//! Writes to a JobRun. Each is made only if it changes something, and only on the version that the
//! pass has read.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, Patch, PatchParams, PostParams};
use kube::runtime::reflector::ObjectRef;
use kube::{Api, ResourceExt};
use provider_emr_core::api::JobRunStatus;
use provider_emr_core::{ANNOTATIONS, Obstacle, Record, Run, Verdict, conditions};
use serde_json::{Value, json};

use super::object::JobRun;
use super::{Context, events, group};

const FINALIZER: &str = "finalizer.managedresource.crossplane.io";

const CACHE_POLL: Duration = Duration::from_millis(20);

/// A JobRun as a pass last read or wrote it.
pub struct Writer<'a> {
    pub context: &'a Context,
    pub object: Arc<JobRun>,
    /// Whether this pass has recorded a try. Its writes then skip the queue, since the try has to be
    /// made soon, and the quota bounds their number.
    is_starting: bool,
    /// The versions that its writes have replaced.
    replaced: Vec<Option<String>>,
}

impl<'a> Writer<'a> {
    pub fn new(context: &'a Context, object: Arc<JobRun>) -> Self {
        Self { context, object, is_starting: false, replaced: Vec::new() }
    }

    /// Waits until the cache shows all of its writes. Each of them causes another pass, and one that began
    /// from an earlier version would ask AWS again, and then have its own write refused.
    pub async fn until_cached(&self) {
        let reference = ObjectRef::from_obj_with(&*self.object, self.context.scope);
        let is_replaced = |cached: Arc<JobRun>| self.replaced.contains(&cached.resource_version());
        while self.context.cache.get(&reference).is_some_and(is_replaced) {
            tokio::time::sleep(CACHE_POLL).await;
        }
    }

    /// Writes `record`, with the status that follows from it.
    pub async fn save(
        &mut self,
        run: &Run,
        record: &Record,
        obstacle: Option<&Obstacle>,
    ) -> kube::Result<()> {
        let status = self.status_of(run, record, obstacle);
        // Status is what freezes the request, so it does from before the intent until after it.
        // An end is shown only once it would outlast a restore.
        if record.is_frozen() && !record.has_ended() {
            // No event delays the record, and the two writes may then cost the composite one reconcile.
            let before = Arc::clone(&self.object);
            self.write_status(status).await?;
            let recorded = self.record(record).await;
            self.announce(&before.status).await;
            recorded?;
        } else {
            self.record(record).await?;
            self.status(status).await?;
        }
        if run.is_deleting && !record.needs_finalizer(self.has_finalizer()) {
            self.release().await?;
        }
        Ok(())
    }

    /// Writes a `record` that has a new try. The try is dated after status is written, so that a slow
    /// API server takes less of the time that is left for its call.
    pub async fn save_try(&mut self, run: &Run, mut record: Record) -> kube::Result<()> {
        self.is_starting = true;
        self.status(self.status_of(run, &record, None)).await?;
        record.attempt.iter_mut().for_each(|attempt| attempt.at = Timestamp::now());
        self.record(&record).await
    }

    /// Says why nothing is done, and leaves all else as it is.
    pub async fn report(&mut self, obstacle: &Obstacle) -> kube::Result<()> {
        self.status(self.status_with([Verdict::synced(Some(obstacle))])).await
    }

    /// Lets the object be deleted.
    ///
    /// This replaces the object, since only a replacement names the uid. After a patch that removes
    /// the last finalizer the API server deletes by name, and a late one would delete a JobRun that has
    /// been made again.
    pub async fn release(&mut self) -> kube::Result<()> {
        if !self.has_finalizer() {
            return Ok(());
        }
        let (shared, name) = (&self.context.shared, self.object.name());
        let (client, kind) =
            (shared.kubernetes.calls.clone(), ApiResource::erase::<JobRun>(&self.context.scope));
        let api: Api<DynamicObject> = match &self.object.metadata.namespace {
            Some(namespace) => Api::namespaced_with(client, namespace, &kind),
            None => Api::all_with(client, &kind),
        };
        let _slot = shared.writes.acquire().await;
        let mut whole = Box::pin(api.get(name)).await?;
        whole.metadata.resource_version = self.object.resource_version();
        whole.finalizers_mut().retain(|name| name != FINALIZER);
        shared.metrics.writes.inc();
        Box::pin(api.replace(name, &PostParams::default(), &whole)).await.map(drop)
    }

    fn has_finalizer(&self) -> bool {
        self.object.finalizers().iter().any(|name| name == FINALIZER)
    }

    fn status_of(&self, run: &Run, record: &Record, obstacle: Option<&Obstacle>) -> JobRunStatus {
        JobRunStatus {
            at_provider: record.job.clone(),
            request_frozen: record.is_frozen(),
            ..self.status_with(conditions(run, record, obstacle))
        }
    }

    fn status_with(&self, verdicts: impl IntoIterator<Item = Verdict>) -> JobRunStatus {
        let (mut status, now) = (self.object.status.clone(), Timestamp::now());
        let generation = self.object.metadata.generation.unwrap_or_default();
        for verdict in verdicts {
            verdict.enter(generation, &mut status.conditions, now);
        }
        status
    }

    /// Writes `status`, and the events that tell what is new in it.
    async fn status(&mut self, status: JobRunStatus) -> kube::Result<()> {
        let before = Arc::clone(&self.object);
        self.write_status(status).await?;
        self.announce(&before.status).await;
        Ok(())
    }

    async fn announce(&self, before: &JobRunStatus) {
        Box::pin(events::announce(self.context, &self.object, before, self.is_starting)).await;
    }

    async fn write_status(&mut self, status: JobRunStatus) -> kube::Result<()> {
        if status == self.object.status {
            return Ok(());
        }
        // A merge patch would keep the fields that the new status lacks.
        let operations = json!([
            {"op": "replace", "path": "/metadata/resourceVersion", "value": self.object.resource_version()},
            {"op": "add", "path": "/status", "value": status},
        ]);
        let operations = serde_json::from_value(operations).map_err(kube::Error::SerdeError)?;
        self.patch(Some("status"), Patch::Json(operations)).await
    }

    async fn record(&mut self, record: &Record) -> kube::Result<()> {
        let object = &self.object;
        let annotations = ANNOTATIONS.into_iter().zip(record.annotations());
        let annotations: serde_json::Map<_, _> = annotations
            .filter(|(name, value)| object.annotation(name) != value.as_ref())
            .map(|(name, value)| (name.to_owned(), value.into()))
            .collect();
        let label = group::label(object).filter(|_| record.may_be_active());
        // Kubernetes adds no finalizer to an object that is being deleted, and `release` removes it.
        let finalizers = self.finalizers(match object.metadata.deletion_timestamp {
            Some(_) => self.has_finalizer(),
            None => record.needs_finalizer(self.has_finalizer()),
        });
        if annotations.is_empty()
            && object.labels().get(group::LABEL) == label.as_ref()
            && object.finalizers() == finalizers
        {
            return Ok(());
        }
        let labels = json!({group::LABEL: label});
        let fields =
            json!({"annotations": annotations, "labels": labels, "finalizers": finalizers});
        self.patch(None, Patch::Merge(self.metadata(fields))).await
    }

    /// The object's finalizers, with or without ours.
    fn finalizers(&self, with_ours: bool) -> Vec<String> {
        let mut names = self.object.finalizers().to_vec();
        names.retain(|name| with_ours || name != FINALIZER);
        if with_ours && !names.iter().any(|name| name == FINALIZER) {
            names.push(FINALIZER.into());
        }
        names
    }

    /// A merge patch of these `fields` of the metadata.
    fn metadata(&self, mut fields: Value) -> Value {
        if let Some(fields) = fields.as_object_mut() {
            fields.insert("resourceVersion".into(), self.object.resource_version().into());
        }
        json!({"metadata": fields})
    }

    async fn patch(&mut self, subresource: Option<&str>, patch: Patch<Value>) -> kube::Result<()> {
        let shared = &self.context.shared;
        let _slot = if self.is_starting { None } else { shared.writes.acquire().await.ok() };
        shared.metrics.writes.inc();
        let params =
            PatchParams { field_manager: Some("provider-emr".into()), ..Default::default() };
        let (api, name) = (self.context.beside(&self.object), self.object.name());
        let written = match subresource {
            Some(subresource) => {
                Box::pin(api.patch_subresource(subresource, name, &params, &patch)).await?
            }
            None => Box::pin(api.patch(name, &params, &patch)).await?,
        };
        let before = std::mem::replace(&mut self.object, Arc::new(written)).resource_version();
        self.replaced.extend(Some(before).filter(|it| *it != self.object.resource_version()));
        Ok(())
    }
}
