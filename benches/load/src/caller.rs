//! The load generator: gRPC calls over one HTTP/2 connection, as Crossplane makes them.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use h2::client::{Builder, SendRequest};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::timeout;

const METHOD: &str = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction";
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

/// The bytes before a gRPC message: whether it is compressed, and its length.
const PREFIX: usize = 5;

/// What every answer under load must be.
#[derive(Clone)]
pub enum Expected {
    Bytes(Bytes),
    /// For Go, which writes a map's entries in any order.
    Length(usize),
}

/// How much to call: each of `callers` makes `calls`, one after another.
#[derive(Clone, Copy)]
pub struct Load {
    pub callers: usize,
    pub calls: usize,
}

#[derive(Clone)]
pub struct Caller {
    connection: SendRequest<Bytes>,
    uri: http::Uri,
}

impl Caller {
    pub async fn connect(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (connection, driver) = Builder::new()
            .initial_window_size(4 << 20)
            .initial_connection_window_size(64 << 20)
            .handshake(stream)
            .await?;
        tokio::spawn(driver);
        Ok(Self { connection, uri: format!("http://{address}{METHOD}").parse()? })
    }

    pub async fn call(&self, request: &[u8]) -> Result<Bytes> {
        self.send(framed(request)?).await
    }

    /// Returns each call's time. The first wrong answer ends it.
    pub async fn load(
        &self,
        request: &[u8],
        expected: &Expected,
        load: Load,
    ) -> Result<Vec<Duration>> {
        let request = framed(request)?;
        let mut callers = JoinSet::new();
        for _ in 0..load.callers {
            let (caller, request, expected) = (self.clone(), request.clone(), expected.clone());
            callers.spawn(async move {
                let mut times = Vec::with_capacity(load.calls);
                for _ in 0..load.calls {
                    let start = Instant::now();
                    let answer = caller.send(request.clone()).await?;
                    times.push(start.elapsed());
                    let is_right = match &expected {
                        Expected::Bytes(bytes) => answer == bytes,
                        Expected::Length(length) => answer.len() == *length,
                    };
                    ensure!(is_right, "an answer under load is wrong");
                }
                Ok(times)
            });
        }
        Ok(callers.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    async fn send(&self, message: Bytes) -> Result<Bytes> {
        let exchange = async {
            let head = http::Request::post(&self.uri)
                .header("content-type", "application/grpc")
                .header("te", "trailers")
                .body(())?;
            let (response, mut body) =
                self.connection.clone().ready().await?.send_request(head, false)?;
            body.send_data(message, true)?;

            let (head, mut body) = response.await?.into_parts();
            let mut answer = Vec::new();
            while let Some(data) = body.data().await.transpose()? {
                body.flow_control().release_capacity(data.len())?;
                answer.extend_from_slice(&data);
            }
            let end = body.trailers().await?.unwrap_or(head.headers);
            let is_ok = end.get("grpc-status").is_some_and(|status| status == "0");
            ensure!(is_ok && answer.len() >= PREFIX, "the call failed: {end:?}");
            Ok(Bytes::from(answer).slice(PREFIX..))
        };
        timeout(CALL_TIMEOUT, exchange).await.context("no answer")?
    }
}

fn framed(message: &[u8]) -> Result<Bytes> {
    Ok([&[0][..], &u32::try_from(message.len())?.to_be_bytes(), message].concat().into())
}
