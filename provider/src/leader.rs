//! Leader election. It only saves calls: a job starts once however many replicas work on it.

use std::time::Duration;

use kube::Client;
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder, Result};
use tokio::sync::watch;
use tokio::task::JoinHandle;

/// In seconds: how long the lease lasts, and how long before its end it is renewed.
const LEASE: u64 = 15;
const RENEWAL: u64 = 5;

/// This replica's part in the election.
pub struct Leadership {
    is_leader: watch::Receiver<bool>,
    campaign: JoinHandle<Result<LeaseManager>>,
}

impl Leadership {
    pub async fn campaign(client: Client) -> Result<Self> {
        let namespace = std::env::var("POD_NAMESPACE");
        let namespace = namespace.unwrap_or_else(|_| client.default_namespace().to_owned());
        let lease = LeaseManagerBuilder::new(client, "provider-emr").with_namespace(namespace);
        let lease = lease.with_duration(LEASE).with_grace(RENEWAL).build().await?;
        let (is_leader, campaign) = lease.watch().await;
        Ok(Self { is_leader, campaign })
    }

    /// Ends when this replica holds the lease.
    pub async fn won(&mut self) {
        if self.is_leader.wait_for(|is_leader| *is_leader).await.is_ok() {
            tracing::info!("took the lease");
        }
    }

    /// Ends when it no longer does.
    pub async fn lost(&mut self) {
        // An error means that the campaign has ended, and so has lost the lease too.
        let _ = self.is_leader.wait_for(|is_leader| !is_leader).await;
    }

    /// Gives the lease up, so that another replica need not wait for it to run out.
    pub async fn resign(self) {
        drop(self.is_leader);
        let _ = tokio::time::timeout(Duration::from_secs(2), self.campaign).await;
    }
}
