//! An event, and a line in the log, for each change of a run's conditions that has news.
//!
//! The events are core/v1's, since Crossplane gives a provider no right to the newer kind.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, EventSource};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::api::{ObjectMeta, PostParams};
use kube::{Api, Resource};
use provider_emr_core::Verdict;
use provider_emr_core::api::{Condition, Job, JobRunStatus, State};

use super::Context;
use super::object::JobRun;
use crate::kubernetes::brief;

const SUBMITTED: &str = "Submitted";

/// Tells how the status of `object` differs from what it was `before`. The job of a pass that
/// `is_starting` it may have a state from the first.
pub async fn announce(
    context: &Context,
    object: &JobRun,
    before: &JobRunStatus,
    is_starting: bool,
) {
    let is_first = is_starting && before.at_provider.is_none();
    if is_first && let Some(Job { id: Some(id), state: Some(_), .. }) = &object.status.at_provider {
        publish(context, object, false, SUBMITTED, &format!("Job {id} was submitted.")).await;
    }
    let is_new = |new: &&Condition| {
        !before.conditions.iter().any(|old| old.r#type == new.r#type && old.message == new.message)
    };
    for condition in object.status.conditions.iter().filter(is_new) {
        if let Some((is_warning, reason)) = news(condition, &object.status) {
            let message = condition.message.as_deref().unwrap_or_default();
            publish(context, object, is_warning, reason, message).await;
        }
    }
}

/// Whether a new condition is a warning, and its event's reason. None if it is no news.
fn news(condition: &Condition, status: &JobRunStatus) -> Option<(bool, &'static str)> {
    if condition.r#type == "Synced" {
        return condition.message.is_some().then_some((true, "ReconcileError"));
    }
    let Some(job) = &status.at_provider else {
        return (condition.reason == Verdict::QUEUED).then_some((false, Verdict::QUEUED));
    };
    Some(match job.state {
        None if condition.reason == Verdict::ADOPTED => (false, Verdict::ADOPTED),
        None => (false, SUBMITTED),
        Some(State::Pending | State::Submitted) => return None,
        Some(State::Cancelled) if job.timed_out => (true, "TimedOut"),
        Some(State::Running) if job.timed_out => return None,
        Some(State::Running) => (false, "Running"),
        Some(State::CancelPending) => (false, "Cancelling"),
        Some(State::Completed) => (false, "Completed"),
        Some(State::Cancelled) => (false, "Cancelled"),
        Some(State::Failed) => (true, "Failed"),
        Some(State::Lost) => (true, "Lost"),
    })
}

async fn publish(
    context: &Context,
    object: &JobRun,
    is_warning: bool,
    reason: &str,
    message: &str,
) {
    let (job_run, namespace) = (object.name(), object.metadata.namespace.as_deref());
    match is_warning {
        true => tracing::warn!(job_run, namespace, reason, "{message}"),
        false => tracing::info!(job_run, namespace, reason, "{message}"),
    }
    let now = Some(Time(Timestamp::now()));
    let event = Event {
        metadata: ObjectMeta { generate_name: Some(format!("{job_run}-")), ..Default::default() },
        involved_object: object.object_ref(&context.scope),
        type_: Some(if is_warning { "Warning" } else { "Normal" }.into()),
        reason: Some(reason.into()),
        message: Some(message.into()),
        source: Some(EventSource { component: Some("provider-emr".into()), host: None }),
        count: Some(1),
        first_timestamp: now.clone(),
        last_timestamp: now,
        ..Event::default()
    };
    // Kubernetes keeps the events of cluster-scoped objects in `default`.
    let events =
        Api::namespaced(context.shared.kubernetes.calls.clone(), namespace.unwrap_or("default"));
    let _slot = context.shared.writes.acquire().await;
    if let Err(error) = events.create(&PostParams::default(), &event).await {
        tracing::warn!(job_run, namespace, error = brief(&error), "cannot write an event");
    }
}
