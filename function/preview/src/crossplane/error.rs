//! Why a reconcile could not be simulated.

use function_emr_core::wire;

use crate::function::CallError;

/// Crossplane calls a step at most this often for its requirements to settle.
pub(super) const MAX_CALLS: usize = 6;

/// Why a pipeline did not get as far as a result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The function gave no response.
    #[error("cannot call the function")]
    Call(#[source] CallError),
    /// The response is not protobuf.
    #[error("cannot decode the function's response")]
    Response(#[from] prost::DecodeError),
    /// An object in the response is damaged.
    #[error("cannot decode an object in the function's response")]
    Object(#[from] wire::Error),
    /// Each answer made the function ask for something else.
    #[error("the function's requirements still change after {MAX_CALLS} calls")]
    Requirements,
    /// The selected object is not a composite of this world.
    #[error("there is no such composite")]
    NoComposite,
    /// Reconciling never stops writing.
    #[error("the resources never stop changing")]
    NeverSettles,
}
