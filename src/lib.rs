//! The native side of function-emr: the WebAssembly host, and gRPC in both directions.

pub mod client;
pub mod engine;
pub mod playground;
pub mod rpc;
pub mod server;

/// What `--version` prints after the name.
pub const VERSION: &str = if engine::HAS_GUEST {
    env!("CARGO_PKG_VERSION")
} else {
    concat!(env!("CARGO_PKG_VERSION"), " (built without the wasm guest: native engine only)")
};
