//! Reading a JobRun as the provider does, and writing the provider's record on it.

use provider_emr_core::api::{self, Job, JobRunSpec, Request};
use provider_emr_core::{ANNOTATIONS, Obstacle, Permissions, Record, Run, Verdict, conditions};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ProviderEmr;
use crate::clock::Clock;
use crate::object::Object;
use crate::provider::Controller;
use crate::provider::fields::FINALIZER;

pub(super) fn read(object: &Value) -> Result<Run, String> {
    let spec: JobRunSpec = api::read("spec", object.at(&["spec"]))?;
    let request = api::read::<Request>("spec.forProvider", object.at(&["spec", "forProvider"]));
    Ok(Run {
        record: record(object)?,
        permissions: Permissions::of(&spec),
        parameters: spec.for_provider,
        flaw: request.err(),
        generation: object.at(&["metadata", "generation"]).as_i64().unwrap_or_default(),
        is_deleting: object.is_deleted(),
        is_queued: object.condition("Ready").text(&["reason"]) == Verdict::QUEUED,
    })
}

pub(super) fn record(object: &Value) -> Result<Record, String> {
    let annotations = ANNOTATIONS.into_iter().map(|name| (name, object.annotation(name)));
    let annotations = annotations.filter(|(_, text)| !text.is_empty());
    let annotations = annotations.map(|(name, text)| (name.into(), text.into())).collect();
    let in_status = Job::deserialize(object.at(&["status", "atProvider"])).ok();
    Record::read(&annotations, in_status.as_ref())
}

/// Whether this is a JobRun of provider-emr to which nothing more will happen.
pub(crate) fn has_ended(object: &Value) -> bool {
    ProviderEmr.serves(object.group()) && record(object).is_ok_and(|record| record.has_ended())
}

/// The error with which AWS is refusing to start the job of provider-emr's JobRun.
pub(crate) fn refusal(object: &Value) -> Option<&str> {
    let is_refused = object.condition("Ready").text(&["reason"]) == "Refused";
    object.condition("Synced").at(&["message"]).as_str().filter(|_| is_refused)
}

/// Writes a record and the conditions that follow from it. The error is the message of `Synced`.
pub(super) fn save(
    object: &mut Value,
    run: &Run,
    record: &Record,
    obstacle: Option<&Obstacle>,
) -> Result<(), String> {
    let mut put = |path: &[&str], value: Option<Value>| match value {
        Some(value) => object.set(path, value),
        None => object.unset(path),
    };
    for (name, text) in ANNOTATIONS.into_iter().zip(record.annotations()) {
        put(&["metadata", "annotations", name], text.map(Value::from));
    }
    put(&["status", "atProvider"], record.job.as_ref().map(|job| json!(job)));
    put(&["status", "requestFrozen"], record.is_frozen().then_some(true.into()));

    let finalizers = ["metadata", "finalizers"];
    match record.needs_finalizer(!object.list(&finalizers).is_empty()) {
        true => object.set(&finalizers, vec![FINALIZER]),
        false => object.unset(&finalizers),
    }
    // Every condition in the model has the same time.
    let time = Clock::default().now();
    let [ready, synced] =
        conditions(run, record, obstacle).map(|it| it.condition(run.generation, &[], time));
    object.set_condition(json!(ready));
    object.set_condition(json!(synced));
    synced.message.map_or(Ok(()), Err)
}
