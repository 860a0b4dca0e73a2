//! The clients of Kubernetes.

use std::time::Duration;

use kube::{Client, Config};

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
