//! One gRPC connection: the TLS handshake, then HTTP/2.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::graceful::Watcher;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::routes::Routes;
use super::upload::{STREAM_WINDOW, Share};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// Above the 100 reconciles that Crossplane runs at once. A client queues any more by itself.
const MAX_STREAMS: u32 = 128;

/// Room for every stream's window, and as much again for credit that is not yet returned. With
/// less, waiting calls could use it all up, and starve the ones that are being read.
const CONNECTION_WINDOW: u32 = 2 * MAX_STREAMS * STREAM_WINDOW;

/// Finds the connections of a Crossplane pod that vanished, soon: its half-sent calls and its unread
/// responses hold memory until then.
const KEEP_ALIVE: Duration = Duration::from_secs(10);

pub async fn serve(
    (stream, peer): (TcpStream, SocketAddr),
    tls: Option<TlsAcceptor>,
    routes: Arc<Routes>,
    share: Share,
    drain: Watcher,
) {
    let ended = match tls {
        None => http(stream, routes, share, drain).await,
        Some(tls) => match timeout(HANDSHAKE_TIMEOUT, tls.accept(stream)).await {
            Ok(Ok(stream)) => http(stream, routes, share, drain).await,
            // rustls turned the peer down. A TCP probe, which just hangs up, is not worth a warning.
            Ok(Err(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                return tracing::warn!(%peer, %error, "TLS handshake failed");
            }
            Ok(Err(error)) => Err(error.into()),
            Err(late) => Err(late.into()),
        },
    };
    if let Err(error) = ended {
        tracing::debug!(%peer, %error, "connection lost");
    }
}

async fn http<S>(
    stream: S,
    routes: Arc<Routes>,
    share: Share,
    drain: Watcher,
) -> Result<(), Box<dyn Error + Send + Sync>>
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let share = Arc::new(share);
    let service = service_fn(move |request| Arc::clone(&routes).serve(request, Arc::clone(&share)));
    let connection = http2::Builder::new(TokioExecutor::new())
        .timer(TokioTimer::new())
        .auto_date_header(false)
        .max_concurrent_streams(MAX_STREAMS)
        .initial_stream_window_size(STREAM_WINDOW)
        .initial_connection_window_size(CONNECTION_WINDOW)
        .keep_alive_interval(KEEP_ALIVE)
        .serve_connection(TokioIo::new(stream), service);
    Ok(drain.watch(connection).await?)
}
