//! How the function is reached.

use bytes::Bytes;

/// Why a call gave no response: a trap, a lost connection, damaged protobuf.
pub type CallError = Box<dyn std::error::Error + Send + Sync>;

/// An encoded `RunFunctionRequest` in, an encoded `RunFunctionResponse` out.
pub type Function<'a> = dyn FnMut(Bytes) -> Result<Bytes, CallError> + 'a;

/// The function, linked in.
pub fn native(request: Bytes) -> Result<Bytes, CallError> {
    Ok(function_emr_core::run(request)?.into())
}
