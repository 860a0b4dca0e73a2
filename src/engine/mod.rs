//! Runs the function: in a WebAssembly sandbox, or linked in.

mod embedded;
mod sandbox;

use std::time::Duration;

use bytes::{Bytes, BytesMut};
use function_emr_preview::Timestamp;

use crate::time;
pub use sandbox::{Limits, MAX_INSTANCES, Sandbox};

/// The ways to run the function. Both give the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    /// A fresh WebAssembly instance for each call, with limits on memory and time
    Wasm,
    /// The same code linked in, without those limits; for debugging
    Native,
}

/// The function, ready to be called from up to [`MAX_INSTANCES`] threads at once.
pub enum Engine {
    /// See [`EngineKind::Wasm`].
    Wasm(Sandbox),
    /// See [`EngineKind::Native`].
    Native,
}

impl Engine {
    /// Loads the function that is part of this binary.
    pub fn new(kind: EngineKind) -> Result<Self, Error> {
        match kind {
            EngineKind::Native => Ok(Self::Native),
            EngineKind::Wasm => embedded::load(Limits::default()).map(Self::Wasm),
        }
    }

    /// For the commands that run on a user's own files: the sandbox, or the linked code if there is
    /// no address space for one. The latter comes with a note for the user. A server never falls back.
    pub fn best() -> Result<(Self, Option<&'static str>), Error> {
        const NOTE: &str = "there is too little address space for the WebAssembly sandbox, so the \
                            function runs without one; see `ulimit -v`";
        match Self::new(EngineKind::Wasm) {
            Err(Error::AddressSpace) => Ok((Self::Native, Some(NOTE))),
            other => Ok((other?, None)),
        }
    }

    /// Turns an encoded `RunFunctionRequest` into an encoded response, at the time that the request
    /// itself holds. Blocks.
    pub fn call(&self, request: Bytes) -> Result<Bytes, Error> {
        match self {
            Self::Wasm(sandbox) => sandbox.call([&request, &[]]),
            Self::Native => function_emr_core::run(request)
                .map(Bytes::from)
                .map_err(|damage| Error::Damaged(damage.to_string())),
        }
    }

    /// Like [`Self::call`], but at the time `now`, whatever the request holds.
    pub fn call_at(&self, request: Bytes, now: Timestamp) -> Result<Bytes, Error> {
        let ending = time::ending(&request, now);
        match self {
            Self::Wasm(sandbox) => sandbox.call([&request, &ending]),
            Self::Native => {
                // The server's buffer has room for the ending, so this copies nothing.
                let mut whole = BytesMut::from(request);
                whole.extend_from_slice(&ending);
                self.call(whole.freeze())
            }
        }
    }

    /// Like [`Self::call_at`], but blocks for 100 ms at most. It may give up at any moment, and always
    /// does if it is native, which nothing can stop. A call has no effects, so it can be made again.
    pub fn call_briefly(&self, request: &[u8], now: Timestamp) -> Option<Result<Bytes, Error>> {
        match self {
            Self::Wasm(sandbox) => sandbox.call_briefly([request, &time::ending(request, now)]),
            Self::Native => None,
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
    /// The sandbox's slots could not be reserved.
    #[error(
        "cannot reserve 260 GiB of address space for the WebAssembly sandbox; that uses no memory, \
         so lift the limit with `ulimit -v unlimited`, or pass `--engine native`"
    )]
    AddressSpace,
}
