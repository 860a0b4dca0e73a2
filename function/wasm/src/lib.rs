//! How the function is compiled to WebAssembly, and from there to machine code.
//!
//! The root `build.rs` builds the guest with [`compile`], and `xtask/site` the playground's module.

mod compile;
#[cfg(feature = "wasmtime")]
mod config;

pub use compile::compile;
#[cfg(feature = "wasmtime")]
pub use config::wasmtime_config;
