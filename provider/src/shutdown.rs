//! The request to stop.

use std::io;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use tokio::signal::unix::{SignalKind, signal};

/// Tells each of its clones of the first SIGTERM or SIGINT.
#[derive(Clone)]
pub struct Shutdown(Shared<BoxFuture<'static, ()>>);

impl Shutdown {
    pub fn on_signals() -> io::Result<Self> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let either = async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            tracing::info!("draining");
        };
        Ok(Self(either.boxed().shared()))
    }

    /// Ends when the provider is asked to stop.
    pub fn asked(&self) -> impl Future<Output = ()> + Send + Sync + use<> {
        self.0.clone()
    }

    /// Whether the provider has been asked to stop.
    pub fn is_asked(&self) -> bool {
        self.0.peek().is_some()
    }

    /// Does `work`, and abandons it if the provider is asked to stop.
    pub async fn unless_asked<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.asked() => None,
            done = work => Some(done),
        }
    }
}
