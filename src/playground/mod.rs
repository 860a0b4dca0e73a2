//! `function-emr playground`: the page and gRPC-Web, for a browser on this machine.
//!
//! It shares the engine with [`crate::server`] and nothing else, so no flag can make the port that
//! Crossplane calls speak gRPC-Web.

mod function;
mod local;
mod site;

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use function_emr_rpc::Api;
use http::{Method, Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::runtime;
use tonic::body::Body;

use self::function::Function;
use self::site::Site;
use crate::engine::{self, Engine};

/// How many calls run at once; the rest wait.
const MAX_CALLS: usize = 4;

/// Serve the playground, a page that composes a claim as you type it
///
/// The page runs the function itself, or calls this process for it over gRPC-Web. Only a browser on
/// this machine can reach it.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
pub struct Command {
    /// Where to serve; the host must be localhost or a loopback address
    #[arg(long, value_name = "[HOST]:PORT", default_value = "127.0.0.1:9480", value_parser = local::address)]
    address: SocketAddr,

    /// The folder that `make site` wrote [default: the page that is built in]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("help.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr playground
  function-emr playground --address localhost:0    # any free port";

/// Why the playground did not start.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Site(#[from] site::Error),
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error("--address: cannot listen on `{0}`: {1}")]
    Bind(SocketAddr, io::Error),
    #[error("cannot start the server: {0}")]
    Runtime(#[from] io::Error),
}

impl Command {
    /// Serves until the process is ended. The status is 2 if it could not start.
    pub fn run(&self) -> ExitCode {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MAX_CALLS)
            .build();
        let Err(error) = runtime.map_err(Error::from).and_then(|it| it.block_on(self.serve()));
        eprintln!("error: {error}");
        ExitCode::from(2)
    }

    async fn serve(&self) -> Result<Infallible, Error> {
        let site = Arc::new(self.site.as_deref().map_or_else(Site::built_in, Site::read)?);
        let (engine, note) = Engine::best()?;
        note.inspect(|note| eprintln!("note: {note}"));
        let function = Function::new(engine);
        let listener = TcpListener::bind(self.address).await;
        let listener = listener.map_err(|cause| Error::Bind(self.address, cause))?;
        let address = listener.local_addr()?;
        writeln!(io::stdout(), "The playground is at http://{address}/ until you press Ctrl-C.")?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, most likely. Some connection will end.
                tokio::time::sleep(Duration::from_millis(500)).await;
                continue;
            };
            // This fails only on a dead socket, which the first read reports.
            _ = stream.set_nodelay(true);
            let (site, function) = (Arc::clone(&site), function.clone());
            let service =
                service_fn(move |request| route(request, Arc::clone(&site), function.clone()));
            let mut http = http1::Builder::new();
            tokio::spawn(
                http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    }
}

async fn route(
    request: Request<Incoming>,
    site: Arc<Site>,
    function: Function,
) -> Result<Response<Body>, Infallible> {
    if let Err(why) = local::admit(&request) {
        return Ok(site::refusal(StatusCode::FORBIDDEN, why));
    }
    let path = request.uri().path();
    match *request.method() {
        Method::POST if path == Api::V1.path() => function.serve(request).await,
        Method::GET | Method::HEAD => Ok(site.serve(path)),
        _ => Ok(site::refusal(StatusCode::NOT_FOUND, "there is no such method")),
    }
}
