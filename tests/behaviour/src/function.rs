//! The one place where tests call the function, and helpers for its messages.

use std::collections::BTreeMap;

use bytes::Bytes;
use function_emr_core::wire;
use function_emr_core::wire::proto::{self, RunFunctionRequest, RunFunctionResponse, Severity};
use function_emr_preview::{CallError, native};
use prost::Message;
use serde_json::Value;

/// The function, or an altered copy of it.
pub type Function = fn(Bytes) -> Result<Bytes, CallError>;

/// Calls the function, linked into the test.
pub fn call(request: Bytes) -> Result<Bytes, CallError> {
    native(request)
}

/// Calls the function, which sees the observed composite and resources only after `alter`.
pub fn call_seeing(request: Bytes, alter: impl Fn(&mut Value)) -> Result<Bytes, CallError> {
    let mut request = RunFunctionRequest::decode(request)?;
    let observed = request.observed.get_or_insert_default();
    for resource in observed.composite.iter_mut().chain(observed.resources.values_mut()) {
        let mut object = decode(&resource.resource);
        alter(&mut object);
        resource.resource = encode(&object);
    }
    call(request.encode_to_vec().into())
}

pub fn encode(object: &Value) -> Bytes {
    wire::encode(object.as_object().unwrap())
}

pub fn decode(object: &[u8]) -> Value {
    wire::decode(object).unwrap()
}

pub fn resource(object: &Value) -> proto::Resource {
    proto::Resource { resource: encode(object), ..Default::default() }
}

pub fn respond(request: &RunFunctionRequest) -> RunFunctionResponse {
    RunFunctionResponse::decode(call(request.encode_to_vec().into()).unwrap()).unwrap()
}

pub fn desired(response: &RunFunctionResponse) -> BTreeMap<&str, Value> {
    let resources = response.desired.iter().flat_map(|state| &state.resources);
    resources.map(|(key, it)| (key.as_str(), decode(&it.resource))).collect()
}

pub fn fatal(response: &RunFunctionResponse) -> Option<&str> {
    let result = response.results.iter().find(|result| result.severity() == Severity::Fatal);
    result.map(|result| result.message.as_str())
}
