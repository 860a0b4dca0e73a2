//! Prometheus metrics. The `grpc_server_*` names and labels are those of Crossplane's Go SDK.

use std::convert::Infallible;
use std::sync::Arc;

use function_emr_rpc::Api;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Response, StatusCode};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use tonic::Code;

use super::listen::Listener;

type Labels = Vec<(&'static str, String)>;

/// The Go client's default buckets, and more below them, where nearly every call falls.
const BUCKETS: [f64; 16] = [
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5,
    5.0, 10.0,
];

pub struct Metrics {
    registry: Registry,
    v1: Method,
    v1beta1: Method,
    traps: Family<[(&'static str, &'static str); 1], Counter>,
    pub guest_seconds: Histogram,
    pub waiting: Gauge,
    pub running: Gauge,
    pub tls_reload_failures: Counter,
}

/// The series of one API version, looked up once so that a call that succeeds hashes nothing.
pub struct Method {
    labels: Labels,
    handled: Family<Labels, Counter>,
    succeeded: Counter,
    pub started: Counter,
    pub received: Counter,
    pub sent: Counter,
    pub seconds: Histogram,
}

impl Method {
    pub fn handled(&self, code: Code) {
        match code {
            Code::Ok => self.succeeded.inc(),
            code => self.handled.get_or_create(&with_code(&self.labels, code)).inc(),
        };
    }
}

fn with_code(labels: &Labels, code: Code) -> Labels {
    [vec![("grpc_code", code_name(code))], labels.clone()].concat()
}

/// As grpc-go spells it.
pub fn code_name(code: Code) -> String {
    match code {
        Code::Ok => "OK".into(),
        Code::Cancelled => "Canceled".into(),
        other => format!("{other:?}"),
    }
}

impl Metrics {
    pub fn new(engine: &'static str) -> Self {
        let mut registry = Registry::default();
        let grpc = registry.sub_registry_with_prefix("grpc_server");
        let mut counters = |name, help| add(grpc, name, help, Family::<Labels, Counter>::default());
        let started = counters("started", "Calls started");
        let handled = counters("handled", "Calls ended, by status code");
        let received = counters("msg_received", "Requests read");
        let sent = counters("msg_sent", "Responses sent");
        let seconds = Family::<Labels, _>::new_with_constructor(|| Histogram::new(BUCKETS));
        let seconds = add(grpc, "handling_seconds", "Time of a call, with its wait", seconds);
        let [v1, v1beta1] = Api::ALL.map(|api| {
            let labels = vec![
                ("grpc_method", "RunFunction".into()),
                ("grpc_service", api.service()),
                ("grpc_type", "unary".into()),
            ];
            Method {
                handled: handled.clone(),
                succeeded: handled.get_or_create_owned(&with_code(&labels, Code::Ok)),
                started: started.get_or_create_owned(&labels),
                received: received.get_or_create_owned(&labels),
                sent: sent.get_or_create_owned(&labels),
                seconds: seconds.get_or_create_owned(&labels),
                labels,
            }
        });

        let own = registry.sub_registry_with_prefix("function_emr");
        let build = [("version", env!("CARGO_PKG_VERSION")), ("engine", engine)];
        own.register("build", "The running version and engine", Info::new(build));
        let traps = Family::<_, Counter>::default();
        // A series that first appears at 1 is invisible to `increase()`.
        for cause in ["memory", "time", "crash"] {
            traps.get_or_create_owned(&[("cause", cause)]);
        }
        Self {
            traps: add(own, "guest_traps", "Calls stopped by a limit or a crash", traps),
            guest_seconds: add(own, "guest_seconds", "Time in the engine", Histogram::new(BUCKETS)),
            waiting: add(own, "calls_waiting", "Calls with no turn yet", Gauge::default()),
            running: add(own, "calls_running", "Calls that have a turn", Gauge::default()),
            tls_reload_failures: add(
                own,
                "tls_reload_failures",
                "Changes to the certificate folder that were unusable",
                Counter::default(),
            ),
            registry,
            v1,
            v1beta1,
        }
    }

    pub fn method(&self, api: Api) -> &Method {
        match api {
            Api::V1 => &self.v1,
            Api::V1Beta1 => &self.v1beta1,
        }
    }

    pub fn trapped(&self, cause: &'static str) {
        self.traps.get_or_create(&[("cause", cause)]).inc();
    }

    /// Answers `/metrics` over HTTP/1, until the future is dropped.
    pub async fn serve(self: Arc<Self>, listener: Listener) {
        loop {
            let (stream, _) = listener.accept().await;
            let metrics = Arc::clone(&self);
            let service = service_fn(move |request: http::Request<_>| {
                std::future::ready(Ok::<_, Infallible>(metrics.page(request.uri().path())))
            });
            // The timer turns on hyper's 30 s limit for a silent client.
            let mut http = http1::Builder::new();
            tokio::spawn(
                http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    }

    fn page(&self, path: &str) -> Response<String> {
        let mut page = Response::new(String::new());
        if path != "/metrics" {
            *page.status_mut() = StatusCode::NOT_FOUND;
        } else if text::encode(page.body_mut(), &self.registry).is_err() {
            *page.status_mut() = StatusCode::INTERNAL_SERVER_ERROR;
        } else {
            let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
            page.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(format));
        }
        page
    }
}

fn add<M>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M
where
    M: prometheus_client::registry::Metric + Clone,
{
    registry.register(name, help, metric.clone());
    metric
}

/// Counts in a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
