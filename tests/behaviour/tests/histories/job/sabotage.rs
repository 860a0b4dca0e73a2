//! The real function, with a part of its request or response altered. The judge must catch each of these.

use bytes::Bytes;
use function_emr_behaviour::{call, call_seeing};
use function_emr_core::wire::{self, proto};
use function_emr_preview::{CallError, Object};
use prost::Message;
use serde_json::{Value, json};

/// Sees neither copy of the ledger.
pub fn without_ledger(request: Bytes) -> Result<Bytes, CallError> {
    call_seeing(request, |object| {
        object.unset(&["status", "runs"]);
        object.unset(&["metadata", "annotations", "emr.fn.crossplane.io/runs"]);
    })
}

/// Sees no record of what has been allowed.
pub fn without_record(request: Bytes) -> Result<Bytes, CallError> {
    call_seeing(request, |it| {
        it.unset(&["metadata", "annotations", "emr.fn.crossplane.io/allowed"])
    })
}

/// Is told that every resource is Ready.
pub fn without_gate(request: Bytes) -> Result<Bytes, CallError> {
    call_seeing(request, |object| {
        if !object.key().is_empty() {
            object.set_condition(json!({"type": "Ready", "status": "True", "reason": "Available"}));
        }
    })
}

/// Is told that whatever it has dropped is gone.
pub fn blind_to_dropped(request: Bytes) -> Result<Bytes, CallError> {
    let mut request = proto::RunFunctionRequest::decode(request)?;
    let answers = request.extra_resources.iter_mut().chain(&mut request.required_resources);
    answers.filter(|(name, _)| name.starts_with("deleting/")).for_each(|(_, it)| it.items.clear());
    call(request.encode_to_vec().into())
}

/// Sees no references on a composite that has a phase.
pub fn trusting_status(request: Bytes) -> Result<Bytes, CallError> {
    call_seeing(request, |object| {
        if !object.at(&["status", "phase"]).is_null() {
            object.unset(&["spec", "resourceRefs"]);
        }
    })
}

/// Withholds the attachment whenever it is not Ready, as a naive gate would.
pub fn forgetful(request: Bytes) -> Result<Bytes, CallError> {
    let observed = proto::RunFunctionRequest::decode(request.clone())?.observed.unwrap_or_default();
    let mut response = proto::RunFunctionResponse::decode(call(request)?)?;
    if let Some(attachment) = observed.resources.get("attachment-policy")
        && !wire::decode::<Value>(&attachment.resource)?.is("Ready")
    {
        response.desired.get_or_insert_default().resources.remove("attachment-policy");
    }
    Ok(response.encode_to_vec().into())
}
