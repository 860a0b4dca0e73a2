//! Runs the function: in a WebAssembly sandbox, or linked in.

mod config;
mod sandbox;

use std::time::Duration;

use bytes::Bytes;

pub use sandbox::{Limits, MAX_INSTANCES, Sandbox};

/// The guest's machine code; empty if the build found no wasm32 toolchain.
static GUEST: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/guest.cwasm"));

/// Whether this build holds the guest, and so offers [`Kind::Wasm`].
pub const HAS_GUEST: bool = !GUEST.is_empty();

/// The ways to run the function. Both give the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// A fresh WebAssembly instance for each call, with limits on memory and time
    Wasm,
    /// The same code linked in, without those limits; for debugging
    Native,
}

impl Kind {
    /// The sandbox if this build has it. For offline commands: a server never falls back.
    pub const BEST: Self = if HAS_GUEST { Self::Wasm } else { Self::Native };
}

/// The function, ready to be called from up to [`MAX_INSTANCES`] threads at once.
pub enum Engine {
    /// See [`Kind::Wasm`].
    Wasm(Sandbox),
    /// See [`Kind::Native`].
    Native,
}

impl Engine {
    /// Loads the function that is part of this binary.
    pub fn new(kind: Kind) -> Result<Self, Error> {
        match kind {
            Kind::Native => Ok(Self::Native),
            Kind::Wasm if !HAS_GUEST => Err(Error::NoGuest),
            Kind::Wasm => {
                // SAFETY: these are the bytes that wasmtime gave build.rs.
                #[expect(unsafe_code, reason = "loads precompiled code")]
                let sandbox = unsafe { Sandbox::load(GUEST, Limits::default()) };
                sandbox.map(Self::Wasm)
            }
        }
    }

    /// Turns an encoded `RunFunctionRequest` into an encoded response. Blocks.
    pub fn call(&self, request: Bytes) -> Result<Bytes, Error> {
        match self {
            Self::Wasm(sandbox) => sandbox.call(&request),
            Self::Native => function_emr_core::run(request)
                .map(Bytes::from)
                .map_err(|damage| Error::Damaged(damage.to_string())),
        }
    }

    /// The value of `--engine` that selects this one.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Wasm(_) => "wasm",
            Self::Native => "native",
        }
    }
}

/// Why an engine did not load, or a call got no response. A failed call affects no other.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request is not a `RunFunctionRequest`.
    #[error("{0}")]
    Damaged(String),
    /// The call passed [`Limits::memory`].
    #[error("the function needed more than its {} MiB of memory", .0 >> 20)]
    Memory(usize),
    /// The call passed [`Limits::time`].
    #[error("the function ran for more than its {0:?}")]
    Time(Duration),
    /// The function panicked or trapped, which is a bug in it.
    #[error("the function crashed: {0}")]
    Crash(String),
    /// The host could not provide a sandbox.
    #[error("cannot set up the WebAssembly sandbox: {0}")]
    Host(String),
    /// See [`HAS_GUEST`].
    #[error(
        "this binary was built without the wasm guest: run `rustup target add \
         wasm32-unknown-unknown` and build it again, or pass `--engine native`"
    )]
    NoGuest,
}
