//! The function's place in a pipeline, for tests that change it or read the function's explanation.

use std::collections::BTreeMap;

use bytes::Bytes;
use function_emr_core::api::{EXPLAIN, Explanation};
use function_emr_core::wire::{self, proto};
use function_emr_preview::CallError;
use prost::Message;
use serde_json::{Value, json};

use crate::function::{call, decode, encode};
use crate::step::{Step, take_turn};

/// What is added to each request, and what the function has answered. By default nothing is added.
#[derive(Clone, Default)]
pub struct Pipeline {
    /// What earlier steps desire.
    pub earlier: BTreeMap<String, Value>,
    /// Stands in for the packaged Composition's input.
    pub input: Option<Value>,
    /// The steps of [a platform's own Composition](crate::claims::pipeline).
    pub steps: Vec<Step>,
    /// Changes each observed resource, as a writer that the model lacks would.
    pub alter_observed: Option<fn(&mut Value)>,
    /// Whether the function is asked to explain itself, which fills in the two fields below.
    pub explain: bool,
    /// The last call's explanation.
    pub explanation: Explanation,
    /// Every result, condition, status and explanation so far.
    pub transcript: String,
}

impl Pipeline {
    pub(crate) fn call(&mut self, request: Bytes) -> Result<Bytes, CallError> {
        let mut request = proto::RunFunctionRequest::decode(request)?;
        if !self.steps.is_empty() {
            let place: usize = wire::decode_at(request.input.as_ref().unwrap(), &["place"])?;
            match self.steps.get(place).cloned().unwrap_or_else(Step::idle) {
                Step::Ours(input) => request.input = Some(encode(&input)),
                Step::Other(other) => {
                    return Ok(take_turn(&*other, request).encode_to_vec().into());
                }
            }
        }
        if self.explain {
            request.context = Some(encode(&json!({EXPLAIN: true})));
        }
        request.input = self.input.as_ref().map(encode).or(request.input);
        for (key, object) in &self.earlier {
            let desired = &mut request.desired.get_or_insert_default().resources;
            desired.entry(key.clone()).or_default().resource = encode(object);
        }
        if let Some(alter) = self.alter_observed {
            for observed in request.observed.as_mut().unwrap().resources.values_mut() {
                let mut object = decode(&observed.resource);
                alter(&mut object);
                observed.resource = encode(&object);
            }
        }

        let bytes = call(request.encode_to_vec().into())?;
        if self.explain {
            let response = proto::RunFunctionResponse::decode(bytes.clone())?;
            self.explanation = wire::decode_at(&response.context.unwrap(), &[EXPLAIN])?;
            let composite = response.desired.and_then(|it| it.composite).unwrap_or_default();
            let status = decode(&composite.resource);
            let (results, conditions) = (response.results, response.conditions);
            self.transcript +=
                &format!("{results:?} {conditions:?} {status} {:?}", self.explanation);
        }
        Ok(bytes)
    }
}
