//! Prometheus metrics.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{Response, StatusCode};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

type Counters<const LABELS: usize> = Family<[(&'static str, &'static str); LABELS], Counter>;

pub struct Metrics {
    registry: Registry,
    calls: Counters<2>,
    reconciles: Counters<1>,
    pub writes: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let (calls, reconciles, writes) =
            (Family::default(), Family::default(), Counter::default());
        let mut registry = Registry::with_prefix("provider_emr");
        let build = Info::new([("version", env!("CARGO_PKG_VERSION"))]);
        registry.register("build", "The running version", build);
        registry.register("aws_calls", "Calls to EMR, by how they ended", calls.clone());
        registry.register("reconciles", "Passes over a JobRun", reconciles.clone());
        registry.register("kubernetes_writes", "Writes to a JobRun", writes.clone());
        Self { registry, calls, reconciles, writes }
    }

    pub fn called(&self, call: &'static str, outcome: &'static str) {
        self.calls.get_or_create(&[("call", call), ("outcome", outcome)]).inc();
    }

    pub fn reconciled(&self, outcome: &'static str) {
        self.reconciles.get_or_create(&[("outcome", outcome)]).inc();
    }

    /// Answers `/metrics` until the process ends.
    pub async fn serve(self: Arc<Self>, listener: TcpListener) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // File descriptors have run out, most likely.
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            };
            let metrics = Arc::clone(&self);
            let service = service_fn(move |request: http::Request<_>| {
                std::future::ready(Ok::<_, Infallible>(metrics.page(request.uri().path())))
            });
            let mut http = http1::Builder::new();
            let http = http.timer(TokioTimer::new());
            tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
        }
    }

    fn page(&self, path: &str) -> Response<String> {
        let mut page = Response::new(String::new());
        if path == "/metrics" && text::encode(page.body_mut(), &self.registry).is_ok() {
            let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
            page.headers_mut().insert(CONTENT_TYPE, http::HeaderValue::from_static(format));
        } else {
            *page.status_mut() = StatusCode::NOT_FOUND;
        }
        page
    }
}

/// Listens at `HOST:PORT`, or with `:PORT` on every interface.
pub async fn bind(address: &str) -> io::Result<TcpListener> {
    let Some(port) = address.strip_prefix(':').and_then(|port| port.parse::<u16>().ok()) else {
        return TcpListener::bind(address).await;
    };
    let every: [SocketAddr; 2] =
        [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    TcpListener::bind(every.as_slice()).await
}
