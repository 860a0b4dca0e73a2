//! A gRPC client on bare HTTP/2, which can also send what a well-behaved one would not.

use std::convert::Infallible;
use std::error::Error;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use function_emr_core::wire::proto::{RunFunctionRequest, RunFunctionResponse};
use http_body_util::BodyExt;
use hyper::body::{Body, Frame};
use hyper::client::conn::http2::{self, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_rustls::TlsConnector;
use tonic::{Code, Status};

pub const V1: &str = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction";
pub const V1BETA1: &str = "/apiextensions.fn.proto.v1beta1.FunctionRunnerService/RunFunction";

type Failure = Box<dyn Error + Send + Sync>;

#[derive(Clone)]
pub struct Caller(SendRequest<Chunks>);

impl Caller {
    pub async fn plain(address: SocketAddr) -> Result<Self, Failure> {
        Self::over(connect(address).await?).await
    }

    pub async fn tls(address: SocketAddr, config: rustls::ClientConfig) -> Result<Self, Failure> {
        let connector = TlsConnector::from(Arc::new(config));
        let stream = connector.connect(address.ip().into(), connect(address).await?).await?;
        assert_eq!(stream.get_ref().1.alpn_protocol(), Some(&b"h2"[..]));
        Self::over(stream).await
    }

    async fn over(
        io: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ) -> Result<Self, Failure> {
        let (sender, connection) = http2::handshake(TokioExecutor::new(), TokioIo::new(io)).await?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    pub async fn run(&self, request: &RunFunctionRequest) -> RunFunctionResponse {
        RunFunctionResponse::decode(self.call(request.encode_to_vec()).await.unwrap()).unwrap()
    }

    pub async fn call(&self, message: impl Into<Bytes>) -> Result<Bytes, Status> {
        self.call_path(V1, message).await
    }

    pub async fn call_path(&self, path: &str, message: impl Into<Bytes>) -> Result<Bytes, Status> {
        let message = message.into();
        self.open(path, prefix(message.len())).finish(message).await
    }

    /// Starts a call, and sends no more of its body than `first`.
    pub fn open(&self, path: &str, first: impl Into<Bytes>) -> Call {
        let (body, chunks) = mpsc::unbounded_channel();
        body.send(first.into()).unwrap();
        let request = http::Request::post(format!("http://function{path}"))
            .header("content-type", "application/grpc")
            .header("te", "trailers")
            .body(Chunks(chunks));
        let response = self.0.clone().send_request(request.unwrap());
        let answer = tokio::spawn(async {
            let lost = |error: hyper::Error| Status::unavailable(format!("{error:?}"));
            let (head, body) = response.await.map_err(lost)?.into_parts();
            if let Some(status) = Status::from_header_map(&head.headers) {
                return Err(status);
            }
            let body = body.collect().await.map_err(lost)?;
            let status = Status::from_header_map(body.trailers().unwrap()).unwrap();
            assert_eq!(status.code(), Code::Ok);
            let mut framed = body.to_bytes();
            let message = framed.split_off(5);
            assert_eq!(framed, prefix(message.len()));
            Ok(message)
        });
        Call { body: Some(body), answer }
    }
}

async fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// What gRPC puts before an uncompressed message.
pub fn prefix(length: usize) -> Vec<u8> {
    [&[0][..], &u32::try_from(length).unwrap().to_be_bytes()].concat()
}

/// A call whose request is not complete.
pub struct Call {
    body: Option<mpsc::UnboundedSender<Bytes>>,
    answer: JoinHandle<Result<Bytes, Status>>,
}

impl Call {
    pub async fn finish(mut self, rest: impl Into<Bytes>) -> Result<Bytes, Status> {
        // The server may have answered already, and closed the stream.
        let _ = self.body.take().unwrap().send(rest.into());
        self.answer.await.unwrap()
    }

    /// Ends the request where it is.
    pub fn end(&mut self) {
        self.body = None;
    }

    /// Waits for the answer, and sends nothing more.
    pub async fn stall(self) -> Result<Bytes, Status> {
        self.answer.await.unwrap()
    }

    /// Resets the stream, as a caller does whose own deadline has passed.
    pub fn abandon(self) {
        self.answer.abort();
    }
}

struct Chunks(mpsc::UnboundedReceiver<Bytes>);

impl Body for Chunks {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|chunk| chunk.map(|chunk| Ok(Frame::data(chunk))))
    }
}
