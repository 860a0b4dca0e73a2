//! The whole function: it never panics, and gives every well-formed request a well-formed response.
//!
//! Changing protobuf at random mostly breaks its lengths. So an input is JSON, as in `seeds/run`,
//! that describes several reconciles. After a NUL may follow damage for the last request, as
//! triples of two bytes of offset and one of value. Any other input is taken as a request.

use function_emr_core::wire::proto::{Resource, RunFunctionRequest, RunFunctionResponse, State};
use function_emr_core::{run, wire};
use prost::Message;
use serde_json::Value;

pub fn check(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |byte| *byte == 0);
    let Some(Ok(case)) = parts.next().map(serde_json::from_slice::<Value>) else {
        return answers_or_refuses(bytes);
    };
    let mut request = reconcile(&case).encode_to_vec();
    if let Some(damage) = parts.next() {
        for [high, low, value] in damage.as_chunks().0 {
            let at = usize::from(u16::from_be_bytes([*high, *low])) % request.len();
            request[at] = *value;
        }
        answers_or_refuses(&request);
    }
}

/// Bytes that may be damaged get the same outcome twice, and any response to them can be decoded.
fn answers_or_refuses(request: &[u8]) {
    let call = || run(request.to_vec().into()).map_err(|damage| damage.to_string());
    let outcome = call();
    assert_eq!(outcome, call());
    if let Ok(response) = outcome {
        RunFunctionResponse::decode(&response[..]).expect("the response is well formed");
    }
}

/// Returns the last request.
pub(crate) fn reconcile(case: &Value) -> RunFunctionRequest {
    let mut composite = case["composite"].clone();
    let earlier = [("earlier".to_owned(), resource(&case["earlier"]))];
    let earlier = earlier.into_iter().filter(|_| case["earlier"].is_object()).collect();
    let mut request = RunFunctionRequest {
        desired: Some(State { composite: None, resources: earlier }),
        input: Some(resource(&case["input"]).resource),
        ..Default::default()
    };
    let mut observed = State::default();
    for round in case["rounds"].as_array().into_iter().flatten().take(6) {
        patch(&mut composite, &round["composite"]);
        observed.composite = Some(resource(&composite));
        request.observed = Some(observed.clone());

        let response = run(request.encode_to_vec().into()).expect("the request is well formed");
        let desired = RunFunctionResponse::decode(&response[..]).unwrap().desired;
        let desired = desired.unwrap_or_default();
        patch(&mut composite, &object(&desired.composite.unwrap_or_default()));
        for (key, wanted) in desired.resources {
            let mut object = object(&wanted);
            patch(&mut object, &round["every"]);
            patch(&mut object, &round[&key]);
            observed.resources.insert(key, resource(&object));
        }
    }
    request
}

fn resource(object: &Value) -> Resource {
    Resource {
        resource: object.as_object().map(wire::encode).unwrap_or_default(),
        ..Default::default()
    }
}

fn object(resource: &Resource) -> Value {
    match wire::decode(&resource.resource) {
        Err(wire::Error::Mismatch(_)) => Value::Null,
        decoded => decoded.expect("the response is well formed"),
    }
}

fn patch(base: &mut Value, change: &Value) {
    match (base, change) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(change)) => {
            for (key, change) in change {
                patch(base.entry(key).or_insert(Value::Null), change);
            }
        }
        (base, change) => *base = change.clone(),
    }
}
