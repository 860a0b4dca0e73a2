//! The server's flags.

use std::path::PathBuf;

use clap::value_parser;
use function_emr_preview::Timestamp;

use crate::engine::{EngineKind, MAX_INSTANCES};
use crate::time;

/// How to serve. Crossplane passes no flags, so the defaults are what a cluster runs.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Where to serve gRPC; without a host, on every interface
    #[arg(long, value_name = "[HOST]:PORT", default_value = ":9443")]
    pub address: String,

    /// Serve without TLS, even if a certificate folder is given
    #[arg(long)]
    pub insecure: bool,

    /// The folder with tls.crt, tls.key and the ca.crt that signs clients
    ///
    /// The files are read again for each new connection. Open connections are not checked again,
    /// so restart the pods after you withdraw an authority.
    #[arg(long, value_name = "DIR", env = "TLS_SERVER_CERTS_DIR")]
    pub tls_certs_dir: Option<PathBuf>,

    /// Log every call
    #[arg(short, long)]
    pub debug: bool,

    /// The largest request, in MB of 1,048,576 bytes
    #[arg(long, value_name = "MB", default_value_t = 32, value_parser = value_parser!(u16).range(1..=2047))]
    pub max_recv_message_size: u16,

    /// How many calls run at once; the rest wait
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..=i64::from(MAX_INSTANCES)))]
    pub max_concurrent_calls: u16,

    /// Where to serve Prometheus metrics; empty turns them off
    #[arg(long, value_name = "[HOST]:PORT", default_value = ":8080")]
    pub metrics_address: String,

    /// How to run the function
    #[arg(long, value_enum, default_value = "wasm")]
    pub engine: EngineKind,

    /// Tell the function this time in every call, as in 2026-12-24T02:00:00Z; for tests only
    ///
    /// In a cluster, no later tick or request to run would ever come due.
    #[arg(long, value_name = "TIME", value_parser = time::parse)]
    pub now: Option<Timestamp>,
}
