//! The floor under any function: an HTTP/2 server that discards each request, and answers with an
//! empty gRPC message.

use anyhow::{Context, Result};
use bytes::Bytes;
use h2::RecvStream;
use h2::server::{Builder, SendResponse};
use http::{HeaderMap, Response};
use tokio::net::{TcpListener, TcpStream};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let address = std::env::args().nth(2).context("usage: bare --address HOST:PORT")?;
    let listener = TcpListener::bind(address).await?;
    loop {
        tokio::spawn(serve(listener.accept().await?.0));
    }
}

async fn serve(stream: TcpStream) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut connection =
        Builder::new().initial_connection_window_size(16 << 20).handshake(stream).await?;
    while let Some((request, reply)) = connection.accept().await.transpose()? {
        tokio::spawn(answer(request.into_body(), reply));
    }
    Ok(())
}

async fn answer(mut request: RecvStream, mut reply: SendResponse<Bytes>) -> Result<()> {
    while let Some(data) = request.data().await {
        request.flow_control().release_capacity(data?.len())?;
    }
    let head = Response::builder().header("content-type", "application/grpc").body(())?;
    let mut body = reply.send_response(head, false)?;
    body.send_data(Bytes::from_static(&[0; 5]), false)?;
    Ok(body.send_trailers(HeaderMap::from_iter([("grpc-status".parse()?, 0.into())]))?)
}
