//! A JobRun as the API server sends it.

use std::borrow::Cow;
use std::sync::Arc;

use kube::api::ObjectMeta;
use kube::core::DynamicResourceScope;
use kube::{Resource, ResourceExt};
use provider_emr_core::api::{self, JobRunSpec, JobRunStatus, Request, Scope};
use provider_emr_core::{Permissions, Record, Run, Verdict};
use serde::Deserialize;
use serde_json::Value;

use crate::kubernetes::PAUSED;
use crate::provider_config;

/// A JobRun of either scope. Reading one never fails, since one error would end the watch of all.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Unread")]
pub struct JobRun {
    pub metadata: ObjectMeta,
    pub status: JobRunStatus,
    /// What it asks for, or what is wrong with it.
    pub run: Result<Arc<Run>, String>,
    /// Empty if the run has a flaw.
    pub request: Request,
    pub provider_config: String,
    pub is_paused: bool,
}

#[derive(Deserialize)]
struct Unread {
    metadata: ObjectMeta,
    #[serde(default)]
    spec: Value,
    #[serde(default)]
    status: Value,
}

impl From<Unread> for JobRun {
    fn from(Unread { mut metadata, spec, status }: Unread) -> Self {
        let status: JobRunStatus = api::read("status", &status).unwrap_or_default();
        let request =
            api::read("spec.forProvider", spec.get("forProvider").unwrap_or(&Value::Null));
        let spec = api::read::<JobRunSpec>("spec", &spec);

        // These two are most of an object's size, and are never needed.
        metadata.managed_fields = None;
        let annotations = metadata.annotations.get_or_insert_default();
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");

        let readable = spec.as_ref().ok();
        let reference = readable.and_then(|spec| spec.provider_config_ref.as_ref());
        let provider_config = reference.map_or(provider_config::DEFAULT, |it| &it.name).to_owned();
        let is_paused = annotations.get(PAUSED).is_some_and(|it| it == "true")
            || readable
                .is_some_and(|it| it.management_policies.as_ref().is_some_and(Vec::is_empty));
        let record = Record::read(annotations, status.at_provider.as_ref());
        let run = spec.and_then(|spec| {
            Ok(Arc::new(Run {
                record: record?,
                permissions: Permissions::of(&spec),
                parameters: spec.for_provider,
                flaw: request.as_ref().err().cloned(),
                generation: metadata.generation.unwrap_or_default(),
                is_deleting: metadata.deletion_timestamp.is_some(),
                is_queued: status.conditions.iter().any(|it| it.reason == Verdict::QUEUED),
            }))
        });
        let request = request.unwrap_or_default();
        Self { metadata, status, run, request, provider_config, is_paused }
    }
}

impl JobRun {
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    pub fn uid(&self) -> &str {
        self.metadata.uid.as_deref().unwrap_or_default()
    }

    pub fn annotation(&self, name: &str) -> Option<&String> {
        self.annotations().get(name)
    }
}

impl Resource for JobRun {
    type DynamicType = Scope;
    type Scope = DynamicResourceScope;

    fn kind(_: &Scope) -> Cow<'_, str> {
        "JobRun".into()
    }

    fn group(scope: &Scope) -> Cow<'_, str> {
        scope.group().into()
    }

    fn version(_: &Scope) -> Cow<'_, str> {
        api::VERSION.into()
    }

    fn plural(_: &Scope) -> Cow<'_, str> {
        "jobruns".into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
