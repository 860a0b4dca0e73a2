//! `RunFunction` over gRPC-Web.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use function_emr_rpc::Undecoded;
use http::{Request, Response};
use hyper::body::Incoming;
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::{BoxFuture, Service};
use tonic::server::{Grpc, UnaryService};
use tonic_web::GrpcWebLayer;
use tower_layer::Layer;

use crate::engine::{self, Engine};

/// The server's default.
const MAX_REQUEST_BYTES: usize = 32 << 20;

#[derive(Clone)]
pub struct Function(Arc<Engine>);

impl Function {
    pub fn new(engine: Engine) -> Self {
        Self(Arc::new(engine))
    }

    pub async fn serve(self, request: Request<Incoming>) -> Result<Response<Body>, Infallible> {
        GrpcWebLayer::new().layer(Framed(self)).call(request).await
    }
}

impl UnaryService<Bytes> for Function {
    type Response = Bytes;
    type Future = BoxFuture<tonic::Response<Bytes>, Status>;

    fn call(&mut self, request: tonic::Request<Bytes>) -> Self::Future {
        let engine = Arc::clone(&self.0);
        // The time is the one in the request, since the page has a clock that the user moves.
        let call = move || engine.call(request.into_inner());
        let thread = tokio::task::spawn_blocking(call);
        Box::pin(async {
            match thread.await.map_err(|_| Status::internal("the function crashed"))? {
                Ok(response) => Ok(tonic::Response::new(response)),
                Err(engine::Error::Damaged(damage)) => Err(Status::invalid_argument(damage)),
                Err(error) => Err(Status::internal(error.to_string())),
            }
        })
    }
}

/// The function as plain gRPC, which is what tonic-web translates to.
struct Framed(Function);

impl Service<Request<Body>> for Framed {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Response<Body>, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let function = self.0.clone();
        let mut grpc = Grpc::new(Undecoded).max_decoding_message_size(MAX_REQUEST_BYTES);
        Box::pin(async move { Ok(grpc.unary(function, request).await) })
    }
}
