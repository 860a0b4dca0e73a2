//! `RunFunction`: read the request, wait for a turn, run the engine, answer.

use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use function_emr_preview::Timestamp;
use function_emr_rpc::{Api, Undecoded};
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response};
use hyper::body::Incoming;
use tokio::sync::Semaphore;
use tonic::body::Body;
use tonic::codec::{EncodeBody, SingleMessageCompressionOverride};
use tonic::codegen::tokio_stream;
use tonic::{Code, Status};

use super::Options;
use super::metrics::{self, Counted, Metrics};
use super::upload::{Share, Upload, acquire};
use crate::engine::{self, Engine};

/// A request up to this size is first tried on the I/O thread. Waking another would cost a good
/// part of such a call, and each busy thread keeps a sandbox's memory resident.
const SMALL_REQUEST: usize = 256 << 10;

pub struct Function {
    engine: Engine,
    metrics: Arc<Metrics>,
    turns: Arc<Semaphore>,
    /// The time of every call, in place of the system's.
    fixed_time: Option<Timestamp>,
}

impl Function {
    pub fn new(engine: Engine, metrics: Arc<Metrics>, options: &Options) -> Self {
        let turns = Arc::new(Semaphore::new(options.max_concurrent_calls.into()));
        Self { engine, metrics, turns, fixed_time: options.now }
    }

    pub async fn serve(
        self: &Arc<Self>,
        api: Api,
        request: Request<Incoming>,
        share: &Share,
    ) -> Response<Body> {
        let mut record = Record::start(&self.metrics, api);
        match self.call(request, share, &mut record).await {
            Ok(response) => {
                record.outcome = Some(Ok(response.len()));
                respond(response)
            }
            Err(status) => {
                record.outcome = Some(Err(status.clone()));
                status.into_http()
            }
        }
    }

    async fn call(
        self: &Arc<Self>,
        request: Request<Incoming>,
        share: &Share,
        record: &mut Record<'_>,
    ) -> Result<Bytes, Status> {
        if request.headers().get("grpc-encoding").is_some_and(|name| name != "identity") {
            return Err(Status::unimplemented("compressed requests are not supported"));
        }

        // Only a whole request gets a turn, so no caller decides how long one is held.
        let waiting = Counted::new(&self.metrics.waiting);
        let Upload { request, room, place } = share.read(request.into_body()).await?;
        record.received(request.len());
        let turn = (acquire(&self.turns, 1).await?, place, Counted::new(&self.metrics.running));
        drop((waiting, room));

        let now = self.fixed_time.unwrap_or_else(Timestamp::now);
        if request.len() <= SMALL_REQUEST {
            let start = Instant::now();
            if let Some(outcome) = self.engine.call_briefly(&request, now) {
                return self.finish(start, outcome);
            }
        }

        // The thread holds the turn, since it runs on if the caller goes away.
        let function = Arc::clone(self);
        let thread = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let start = Instant::now();
            function.finish(start, function.engine.call_at(request, now))
        });
        thread.await.unwrap_or_else(|_| Err(self.status(&engine::Error::Crash("panic".into()))))
    }

    fn finish(
        &self,
        start: Instant,
        outcome: Result<Bytes, engine::Error>,
    ) -> Result<Bytes, Status> {
        self.metrics.guest_seconds.observe(start.elapsed().as_secs_f64());
        outcome.map_err(|error| self.status(&error))
    }

    fn status(&self, error: &engine::Error) -> Status {
        let (code, trap) = match error {
            engine::Error::Damaged(_) => (Code::InvalidArgument, None),
            engine::Error::Memory(_) => (Code::ResourceExhausted, Some("memory")),
            engine::Error::Time(_) => (Code::DeadlineExceeded, Some("time")),
            engine::Error::Crash(_) => (Code::Internal, Some("crash")),
            engine::Error::Host(_) | engine::Error::AddressSpace => (Code::Internal, None),
        };
        if let Some(cause) = trap {
            self.metrics.trapped(cause);
        }
        Status::new(code, error.to_string())
    }
}

fn respond(message: Bytes) -> Response<Body> {
    let messages = tokio_stream::once(Ok(message));
    let compression = SingleMessageCompressionOverride::default();
    let body = EncodeBody::new_server(Undecoded, messages, None, compression, None);
    let mut response = Response::new(Body::new(body));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    response
}

/// Counts and logs a call when dropped, which covers one that the caller abandons. It knows the
/// sizes of messages and never their contents.
struct Record<'a> {
    method: &'a metrics::Method,
    api: Api,
    start: Instant,
    request_bytes: Option<usize>,
    outcome: Option<Result<usize, Status>>,
}

impl<'a> Record<'a> {
    fn start(metrics: &'a Metrics, api: Api) -> Self {
        let method = metrics.method(api);
        method.started.inc();
        Self { method, api, start: Instant::now(), request_bytes: None, outcome: None }
    }

    fn received(&mut self, bytes: usize) {
        self.method.received.inc();
        self.request_bytes = Some(bytes);
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        let Self { method, request_bytes, .. } = *self;
        let (api, seconds) = (self.api.package(), self.start.elapsed().as_secs_f64());
        method.seconds.observe(seconds);
        match self.outcome.take().unwrap_or_else(|| Err(Status::cancelled("the caller left"))) {
            Ok(response_bytes) => {
                method.sent.inc();
                method.handled(Code::Ok);
                tracing::debug!(api, seconds, request_bytes, response_bytes, "call answered");
            }
            Err(status) => {
                method.handled(status.code());
                let (code, error) = (metrics::code_name(status.code()), status.message());
                tracing::warn!(api, seconds, request_bytes, code, error, "call failed");
            }
        }
    }
}
