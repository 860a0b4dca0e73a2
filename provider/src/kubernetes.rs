//! The clients of Kubernetes, and what every controller reads in their answers.

use std::time::Duration;

use kube::api::DynamicObject;
use kube::runtime::watcher;
use kube::{Client, Config};
use serde_json::Value;

/// The annotation with which the provider is told to leave an object alone.
pub const PAUSED: &str = "crossplane.io/paused";

/// How long a call may be silent. Runs wait behind one another, so one that hung would stop them all.
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Kubernetes {
    /// For watches, which are silent for minutes.
    pub watches: Client,
    /// For all else. A pass that fails is made again, so this retries nothing itself.
    pub calls: Client,
}

impl Kubernetes {
    /// Uses KUBECONFIG, or else the cluster that the provider runs in.
    pub async fn connect() -> kube::Result<Self> {
        let config = Config::infer().await.map_err(kube::Error::InferConfig)?;
        let mut bounded = config.clone();
        (bounded.connect_timeout, bounded.read_timeout) = (Some(TIMEOUT), Some(TIMEOUT));
        (bounded.write_timeout, bounded.default_retry) = (Some(TIMEOUT), false);
        Ok(Self { watches: config.try_into()?, calls: bounded.try_into()? })
    }
}

/// An error, without any part of an object that the API server may have quoted.
pub fn brief(error: &kube::Error) -> String {
    match error {
        kube::Error::Api(status) if status.is_forbidden() => status.message.clone(),
        kube::Error::Api(status) => format!("HTTP {} {}", status.code, status.reason),
        kube::Error::SerdeError(_) => "the answer cannot be parsed".into(),
        other => other.to_string(),
    }
}

/// The same for an error of a watch.
pub fn watch_failure(error: &watcher::Error) -> String {
    use watcher::Error::{InitialListFailed, WatchFailed, WatchStartFailed};
    match error {
        InitialListFailed(cause) | WatchStartFailed(cause) | WatchFailed(cause) => brief(cause),
        other => other.to_string(),
    }
}

/// Whether the object has changed or gone since it was read.
pub fn is_stale(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Api(status) if status.is_conflict() || status.is_not_found())
}

/// An object's `spec` or `status`, or null.
pub fn field<'a>(object: &'a DynamicObject, name: &str) -> &'a Value {
    object.data.get(name).unwrap_or(&Value::Null)
}
