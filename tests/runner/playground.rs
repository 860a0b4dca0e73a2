//! `function-emr playground` as a browser meets it, and the production port as a browser must not.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Stdio};

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::client::conn::{http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use tempfile::TempDir;
use tokio::net::TcpStream;

use crate::support::caller::V1;
use crate::support::requests::{REQUESTED, requested_job, tagged};
use crate::support::runner::{Runner, command};

const GRPC_WEB: &str = "application/grpc-web+proto";

struct Playground {
    child: Child,
    address: SocketAddr,
    _folder: TempDir,
}

/// A folder with a site in `site/`, and a file beside that.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("site")).unwrap();
    for name in ["site/index.html", "site/module.wasm", "site/runner.json", "beside.json"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    folder
}

impl Playground {
    fn start() -> Self {
        let folder = folder();
        let mut command = command();
        command.args(["playground", "--address=localhost:0", "--site=site"]).current_dir(&folder);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.split('/').nth(2).unwrap().parse().unwrap(), _folder: folder }
    }

    async fn get(&self, path: &str) -> Response<Bytes> {
        let request = Request::get(path).header("host", self.address.to_string());
        over_http1(self.address, request.body(Full::default()).unwrap()).await.unwrap()
    }

    async fn call(&self, message: &[u8], host: &str, origin: Option<&str>) -> Response<Bytes> {
        over_http1(self.address, grpc_web(V1, message, host, origin)).await.unwrap()
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn frame(flags: u8, message: &[u8]) -> Vec<u8> {
    [&[flags][..], &u32::try_from(message.len()).unwrap().to_be_bytes(), message].concat()
}

fn grpc_web(uri: &str, message: &[u8], host: &str, origin: Option<&str>) -> Request<Full<Bytes>> {
    let mut request = Request::post(uri).header("host", host).header("content-type", GRPC_WEB);
    if let Some(origin) = origin {
        request = request.header("origin", origin);
    }
    request.body(frame(0, message).into()).unwrap()
}

async fn over_http1(
    to: SocketAddr,
    request: Request<Full<Bytes>>,
) -> hyper::Result<Response<Bytes>> {
    let stream = TokioIo::new(TcpStream::connect(to).await.unwrap());
    let (mut sender, connection) = http1::handshake(stream).await?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request).await?.into_parts();
    Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
}

#[tokio::test]
async fn it_answers_grpc_web_with_the_functions_own_bytes() {
    let playground = Playground::start();
    let (host, origin) = ("localhost:1", Some("http://localhost:1"));
    let damaged = playground.call(b"\xff", host, origin).await;
    assert_eq!(damaged.headers()["grpc-status"], "3");

    let request = tagged("web").encode_to_vec();
    let response = playground.call(&request, host, origin).await;
    assert_eq!(response.headers()["content-type"], GRPC_WEB);
    let expected = function_emr_core::run(request.into()).unwrap();
    assert_eq!(*response.body(), [frame(0, &expected), frame(0x80, b"grpc-status:0\r\n")].concat());
}

#[tokio::test]
async fn it_tells_the_function_the_pages_time() {
    let playground = Playground::start();
    for (time, starts) in [(REQUESTED - 1, false), (REQUESTED, true)] {
        let request = requested_job(Some(time)).encode_to_vec();
        let response = playground.call(&request, "localhost:1", Some("http://localhost:1")).await;
        let body = String::from_utf8_lossy(response.body());
        assert_eq!(body.contains(&format!("request-{REQUESTED}")), starts, "{response:?}");
        assert_eq!(body.contains("nextRunAt"), !starts, "{response:?}");
    }
}

#[tokio::test]
async fn it_answers_its_own_origin_only() {
    let playground = Playground::start();
    let request = tagged("web").encode_to_vec();
    for (host, origin, status) in [
        ("127.0.0.1:1", Some("http://127.0.0.1:1"), 200),
        ("[::1]:1", Some("http://[::1]:1"), 200),
        ("127.0.0.1:1", Some("http://127.0.0.1:2"), 403),
        ("127.0.0.1:1", Some("http://other.example"), 403),
        ("127.0.0.1:1", Some("null"), 403),
        ("127.0.0.1:1", None, 403),
        ("other.example:1", Some("http://other.example:1"), 403),
        ("localhost.example:1", Some("http://localhost.example:1"), 403),
    ] {
        let response = playground.call(&request, host, origin).await;
        assert_eq!(response.status(), status, "{host} {origin:?}");
        assert!(!response.headers().contains_key("access-control-allow-origin"));
    }
    let page = Request::get("/").header("host", "other.example").body(Full::default()).unwrap();
    assert_eq!(over_http1(playground.address, page).await.unwrap().status(), 403);
}

#[tokio::test]
async fn it_serves_the_site_and_nothing_beside_it() {
    let playground = Playground::start();
    let page = playground.get("/?query").await;
    assert_eq!(page.body(), "site/index.html");
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("frame-ancestors 'none'"));
    assert_eq!(playground.get("/module.wasm").await.headers()["content-type"], "application/wasm");
    assert_eq!(playground.get("/runner.json").await.body(), r#"{"available": true}"#);
    for path in ["/../beside.json", "/%2e%2e/beside.json", "/missing.js", V1] {
        assert_eq!(playground.get(path).await.status(), 404, "{path}");
    }
}

#[test]
fn it_says_why_it_cannot_start() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("--address={}", taken.local_addr().unwrap());
    let folder = folder();
    for (flags, expected) in [
        (&["--site=missing"][..], "--site: cannot read `missing`"),
        (&["--site=."], "--site: `.` has no index.html"),
        (&["--site=site"], "--address: cannot listen on"),
        match option_env!("FUNCTION_EMR_SITE") {
            None | Some("") => (&[], "built without the playground's page: run `make build`"),
            Some(_) => (&[], "--address: cannot listen on"),
        },
    ] {
        let mut command = command();
        command.args(["playground", &address]).args(flags).current_dir(&folder);
        let output = command.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{flags:?}");
        assert!(error.contains(expected), "{flags:?}: {error}");
    }
}

#[tokio::test]
async fn the_production_port_does_not_speak_grpc_web() {
    let runner = Runner::insecure(&["--engine=native"]).await;
    let (address, message) = (runner.address(), tagged("web").encode_to_vec());
    let (host, origin) = (address.to_string(), format!("http://{address}"));
    let request = |uri: &str| grpc_web(uri, &message, &host, Some(&origin));
    assert!(over_http1(address, request(V1)).await.is_err());

    // Over HTTP/2 it is taken for gRPC, whose status is in trailers that no page can read.
    let stream = TokioIo::new(TcpStream::connect(address).await.unwrap());
    let (mut sender, connection) = http2::handshake(TokioExecutor::new(), stream).await.unwrap();
    tokio::spawn(connection);
    let response = sender.send_request(request(&format!("{origin}{V1}"))).await.unwrap();
    assert_eq!(response.headers()["content-type"], "application/grpc");
    assert!(!response.headers().contains_key("access-control-allow-origin"));
    let body = response.into_body().collect().await.unwrap().to_bytes();
    assert!(!body.ends_with(b"grpc-status:0\r\n"));
}
