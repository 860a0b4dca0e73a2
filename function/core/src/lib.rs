//! The logic of function-emr: a request in, a response out, and no I/O.

pub mod text;
pub mod wire;
pub mod yaml;

use bytes::Bytes;
use prost::Message;

/// Answers an encoded `RunFunctionRequest` with an encoded `RunFunctionResponse`.
pub fn run(request: Bytes) -> Result<Vec<u8>, wire::Error> {
    let request = wire::proto::RunFunctionRequest::decode(request)?;
    let tag = request.meta.unwrap_or_default().tag;
    let ttl = Some(prost_types::Duration { seconds: 60, nanos: 0 });
    let response = wire::proto::RunFunctionResponse {
        meta: Some(wire::proto::ResponseMeta { tag, ttl }),
        desired: request.desired,
        context: request.context,
        ..Default::default()
    };
    Ok(response.encode_to_vec())
}
