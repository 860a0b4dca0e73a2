//! The gRPC server that Crossplane calls.
//!
//! One thread does all I/O, and answers the calls that are quick. A large or slow call gets a thread
//! of its own, so it holds up the others for 100 ms at most.
//!
//! Answering there wakes no thread, and keeps one sandbox warm in place of eight. The price is that
//! small calls use one core. A call that is still running at the sandbox's next tick starts again
//! on a thread of its own. The native engine cannot be stopped, so it always takes a thread.

mod connection;
mod function;
mod listen;
mod metrics;
mod options;
mod process;
mod routes;
mod tls;
mod upload;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::server::graceful::GracefulShutdown;
use tokio_rustls::TlsAcceptor;

use self::function::Function;
use self::listen::{Address, Listener};
use self::metrics::Metrics;
pub use self::options::Options;
pub use self::process::run;
use self::routes::Routes;
use self::tls::Certificates;
use self::upload::Room;
use crate::engine::{self, Engine};

/// Twice a call's time limit, and well inside the 30 s that Kubernetes gives a pod to stop.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// Why the server did not start.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    #[error(
        "no certificates: pass `--tls-certs-dir DIR` or set TLS_SERVER_CERTS_DIR, or pass \
         `--insecure` to serve without TLS"
    )]
    NoCertificates,
    #[error(transparent)]
    Certificates(#[from] tls::Error),
    #[error("{flag}: `{address}` is not a [HOST]:PORT to listen on: {cause}")]
    Address { flag: &'static str, address: String, cause: io::Error },
    #[error("{flag}: cannot listen on `{address}`: {cause}")]
    Bind { flag: &'static str, address: String, cause: io::Error },
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error("cannot start the server: {0}")]
    Runtime(io::Error),
}

/// A server whose settings are checked and whose ports are bound.
pub struct Server {
    grpc: Listener,
    scrapes: Option<Listener>,
    certificates: Option<Certificates>,
    metrics: Arc<Metrics>,
    routes: Arc<Routes>,
    room: Room,
}

impl Server {
    /// Binds no port unless every setting is good.
    pub async fn bind(options: &Options, engine: Engine) -> Result<Self, Error> {
        let certificates = match &options.tls_certs_dir {
            _ if options.insecure => None,
            Some(folder) if !folder.as_os_str().is_empty() => Some(Certificates::load(folder)?),
            _ => return Err(Error::NoCertificates),
        };
        let grpc = Address::resolve("--address", &options.address)?;
        let scrapes = match options.metrics_address.as_str() {
            "" => None,
            address => Some(Address::resolve("--metrics-address", address)?),
        };
        let metrics = Arc::new(Metrics::new(engine.name()));
        let routes = Routes::new(Function::new(engine, Arc::clone(&metrics), options)).await;
        Ok(Self {
            grpc: grpc.bind()?,
            scrapes: scrapes.map(Address::bind).transpose()?,
            certificates,
            metrics,
            routes: Arc::new(routes),
            room: Room::new(options),
        })
    }

    /// Where gRPC is served.
    pub fn address(&self) -> SocketAddr {
        self.grpc.address
    }

    /// Where metrics are served, if they are.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.scrapes.as_ref().map(|listener| listener.address)
    }

    /// Serves until `stop` completes, then takes no new calls and finishes those that it has.
    pub async fn serve(mut self, stop: impl Future<Output = ()>) {
        let scrapes = self.scrapes.take();
        let scrapes = scrapes.map(|port| tokio::spawn(Arc::clone(&self.metrics).serve(port)));
        let connections = GracefulShutdown::new();
        let mut stop = pin!(stop);
        loop {
            let accepted = tokio::select! {
                accepted = self.grpc.accept() => accepted,
                () = &mut stop => break,
            };
            let (tls, routes, share) = (self.tls(), Arc::clone(&self.routes), self.room.share());
            tokio::spawn(connection::serve(accepted, tls, routes, share, connections.watcher()));
        }

        drop(self.grpc);
        tracing::info!(connections = connections.count(), "draining");
        self.routes.stop().await;
        if tokio::time::timeout(DRAIN_TIMEOUT, connections.shutdown()).await.is_err() {
            tracing::warn!("closing the connections that outlasted the drain");
        }
        if let Some(scrapes) = scrapes {
            scrapes.abort();
        }
    }

    fn tls(&mut self) -> Option<TlsAcceptor> {
        let certificates = self.certificates.as_mut()?;
        match certificates.reload() {
            None => {}
            Some(Ok(())) => tracing::info!("reloaded the certificates"),
            Some(Err(error)) => {
                self.metrics.tls_reload_failures.inc();
                tracing::error!(%error, "keeping the previous certificates");
            }
        }
        Some(certificates.acceptor())
    }
}
