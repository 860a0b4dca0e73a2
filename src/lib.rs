//! The native side of function-emr: the WebAssembly host, and gRPC in both directions.

pub mod client;
pub mod engine;
pub mod playground;
pub mod server;
pub mod time;
