//! provider-emr: a Crossplane provider that runs a job on Amazon EMR on EKS exactly once, and reports
//! on clusters on EC2.
//!
//! `provider-emr-core` decides what to do. This crate does it: `job_run` carries out each step,
//! against Kubernetes and, through `aws`, against EMR. `cluster_watch` only reads.
//!
//! Thousands of passes can be waiting at once, and a future is as large as the largest call that it
//! may ever make. So the calls of the AWS SDK and of kube are boxed where they are made.

mod aws;
mod cluster_watch;
mod job_run;
mod kubernetes;
mod leader;
mod metrics;
mod options;
mod provider_config;
mod shutdown;

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use provider_emr_core::api::Scope;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use kubernetes::Kubernetes;
use leader::Leadership;
use metrics::Metrics;
use options::Options;
use shutdown::Shutdown;

/// Enough for a start that is under way, and less than the 30 s after which a pod is killed.
const LONGEST_DRAIN: Duration = Duration::from_secs(25);

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("cannot reach Kubernetes; set KUBECONFIG, or run in a cluster: {0}")]
    Kubernetes(#[from] kube::Error),
    #[error("cannot serve metrics at `{0}`; change `--metrics-address`: {1}")]
    Metrics(String, io::Error),
    #[error("cannot wait for signals: {0}")]
    Signals(io::Error),
    #[error("cannot take part in leader election: {0}")]
    Election(#[from] kube_lease_manager::LeaseManagerError),
    #[error("another replica has taken the lease")]
    Deposed,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let options = Options::parse();
    log_to_stderr(if options.debug { Level::DEBUG } else { Level::INFO });
    match run(&options).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error}");
            ExitCode::from(2)
        }
    }
}

async fn run(options: &Options) -> Result<(), Error> {
    let shutdown = Shutdown::on_signals().map_err(Error::Signals)?;
    let kubernetes = Kubernetes::connect().await?;
    let metrics = Arc::new(Metrics::new());
    let address = &options.metrics_address;
    if !address.is_empty() {
        let listener = metrics::bind(address).await;
        let listener = listener.map_err(|cause| Error::Metrics(address.clone(), cause))?;
        tokio::spawn(Arc::clone(&metrics).serve(listener));
    }
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");

    let work = reconcile(&kubernetes, options, metrics, &shutdown);
    if options.leader_election {
        let mut leadership = Leadership::campaign(kubernetes.calls.clone()).await?;
        if shutdown.unless_asked(leadership.won()).await.is_some() {
            tokio::select! {
                () = work => {}
                () = leadership.lost() => return Err(Error::Deposed),
            }
        }
        leadership.resign().await;
    } else {
        work.await;
    }
    tracing::info!("stopped");
    Ok(())
}

/// Runs the controllers until they have drained.
async fn reconcile(
    kubernetes: &Kubernetes,
    options: &Options,
    metrics: Arc<Metrics>,
    shutdown: &Shutdown,
) {
    let sessions =
        aws::Sessions::new(kubernetes.calls.clone(), &options.quota, Arc::clone(&metrics));
    let sessions = Arc::new(sessions);
    let watches = [Scope::Cluster, Scope::Namespaced].map(|scope| {
        let poll = options.poll.unsigned_abs();
        cluster_watch::control(scope, kubernetes.clone(), Arc::clone(&sessions), poll)
    });
    let shared =
        job_run::Shared::new(kubernetes.clone(), sessions, options.poll, metrics, shutdown);
    let shared = Arc::new(shared);
    let controllers = futures::future::join4(
        job_run::control(Scope::Cluster, Arc::clone(&shared)),
        job_run::control(Scope::Namespaced, shared),
        shutdown.unless_asked(provider_config::control(kubernetes, options.poll)),
        shutdown.unless_asked(futures::future::join_all(watches)),
    );
    let deadline = async {
        shutdown.asked().await;
        tokio::time::sleep(LONGEST_DRAIN).await;
    };
    tokio::select! {
        _ = controllers => {}
        () = deadline => tracing::warn!("gave up draining"),
    }
}

/// The AWS SDK and the Kubernetes client log keys and bodies, so only our own lines get through.
fn log_to_stderr(level: Level) {
    let targets = Targets::new()
        .with_target("provider_emr", level)
        .with_target("kube_lease_manager", Level::ERROR);
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    tracing_subscriber::registry().with(lines.with_writer(io::stderr)).with(targets).init();
}
