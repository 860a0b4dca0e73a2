//! What the model of Crossplane lacks: another team's function before our steps, a Composition that
//! gains steps, and a write of the status that fails.

use bytes::Bytes;
use function_emr_behaviour::{
    Object, RunFunctionRequest, RunFunctionResponse, Value, decode, encode, json, proto, resource,
};
use function_emr_preview::Function;
use prost::Message;

use super::layout::{LANDING, LOAD, Step};
use crate::spark::sabotage::Response;

#[derive(Clone, Default)]
pub struct Surroundings {
    /// What the other function puts in the context.
    pub context: Value,
    /// Whether it marks [`LANDING`] as ready or unready.
    pub mark: Option<bool>,
    /// The steps that the Composition does not have yet, in the order in which it gains them.
    pub to_come: Vec<Step>,
    /// While a write of the status is to fail, the status that stays.
    pub unwritten: Option<Value>,
}

impl Surroundings {
    /// Answers Crossplane's call of a step, in a pipeline whose first step of ours is `first`.
    pub fn call(&self, request: Bytes, first: Step, function: &mut Function) -> Response {
        let mut decoded = RunFunctionRequest::decode(request.clone())?;
        let input = decode(decoded.input.as_ref().unwrap());
        let step = input.text(&["name"]);
        let response = if step == first {
            self.precede(&mut decoded);
            function(decoded.encode_to_vec().into())?
        } else if self.to_come.contains(&step) {
            let RunFunctionRequest { desired, context, .. } = decoded;
            RunFunctionResponse { desired, context, ..Default::default() }.encode_to_vec().into()
        } else {
            function(request)?
        };
        let Some(status) = self.unwritten.as_ref().filter(|_| step == LOAD) else {
            return Ok(response);
        };
        let mut response = RunFunctionResponse::decode(response)?;
        response.desired.get_or_insert_default().composite =
            Some(resource(&json!({"status": status})));
        Ok(response.encode_to_vec().into())
    }

    /// Does the other function's work.
    fn precede(&self, request: &mut RunFunctionRequest) {
        let mut context = request.context.as_deref().map_or(json!({}), decode);
        self.context.entries(&[]).for_each(|(key, value)| context.set(&[key], value.clone()));
        request.context = Some(encode(&context));

        let manifest = json!({
            "apiVersion": "acme.io/v1",
            "kind": "LandingZone",
            "metadata": {"name": "landing-of-orders"},
        });
        let ready = match self.mark {
            None => proto::Ready::Unspecified,
            Some(true) => proto::Ready::True,
            Some(false) => proto::Ready::False,
        };
        let landing = proto::Resource { ready: ready.into(), ..resource(&manifest) };
        request.desired.get_or_insert_default().resources.insert(LANDING.into(), landing);
    }
}
