//! Reads the metrics page.

use std::net::SocketAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::eventually;

pub struct Metrics(pub SocketAddr);

impl Metrics {
    /// The whole HTTP response.
    pub async fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(self.0).await.unwrap();
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
        let mut page = String::new();
        stream.read_to_string(&mut page).await.unwrap();
        page
    }

    /// The value of a series, given with all its labels.
    pub async fn value(&self, series: &str) -> Option<u64> {
        let page = self.get("/metrics").await;
        page.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    pub async fn wait_for(&self, series: &str, value: u64) {
        let what = format!("{series} to be {value}");
        eventually(&what, async || self.value(series).await.filter(|now| *now == value)).await;
    }
}

/// The series of a `grpc_server_*` counter for the v1 API.
pub fn of_v1(name: &str) -> String {
    let service = "apiextensions.fn.proto.v1.FunctionRunnerService";
    format!("{name}{{grpc_method=\"RunFunction\",grpc_service=\"{service}\",grpc_type=\"unary\"}}")
}
