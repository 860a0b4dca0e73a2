//! A server in this process, around the guest of tests/guests/unruly.wat.

use clap::Parser;
use function_emr::engine::{Engine, Error, Limits, Sandbox};
use function_emr::server::{Options, Server};

use super::caller::Caller;
use super::metrics::Metrics;

#[derive(Parser)]
pub struct Flags {
    #[command(flatten)]
    pub options: Options,
}

#[expect(unsafe_code, reason = "loads precompiled code")]
pub fn load(limits: Limits) -> Result<Sandbox, Error> {
    let code = include_bytes!(concat!(env!("OUT_DIR"), "/unruly.cwasm"));
    // SAFETY: build.rs precompiled it.
    unsafe { Sandbox::load(code, limits) }
}

pub async fn serve(limits: Limits, flags: &[&str]) -> (Caller, Metrics) {
    let sandbox = load(limits).unwrap();
    let base = ["test", "--insecure", "--address=127.0.0.1:0", "--metrics-address=127.0.0.1:0"];
    let options = Flags::parse_from(base.iter().chain(flags)).options;
    let server = Server::bind(&options, Engine::Wasm(sandbox)).await.unwrap();
    let (address, metrics) = (server.address(), server.metrics_address().unwrap());
    tokio::spawn(server.serve(std::future::pending()));
    (Caller::plain(address).await.unwrap(), Metrics(metrics))
}
