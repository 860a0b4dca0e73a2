//! Passing on the fields of the desired state that a later Crossplane adds to the protocol. prost drops
//! what it does not know, so they are copied from the request's bytes to the response's.

use std::collections::BTreeMap;

use prost::Message;

use super::proto::{Resource, RunFunctionResponse};
use super::read::{Payload, field, split_entry};
use super::write::Writer;
use super::{KEY, VALUE};

const REQUEST_DESIRED: u64 = 3;
const RESPONSE_DESIRED: u64 = 2;
// The fields of a State.
const COMPOSITE: u64 = 1;
const RESOURCES: u64 = 2;
/// The highest field of a Resource that `run_function.proto` has.
const READY: u64 = 3;

/// The unknown fields of a request's desired state, still encoded.
#[derive(Default)]
pub struct UnknownFields<'a> {
    state: Vec<u8>,
    composite: Vec<u8>,
    resources: BTreeMap<&'a [u8], Vec<u8>>,
}

impl<'a> UnknownFields<'a> {
    pub fn of(request: &'a [u8]) -> Self {
        let of_resource = |resource| -> Vec<u8> {
            let unknown = fields(resource).filter(|(number, ..)| *number > READY);
            unknown.flat_map(|(.., whole)| whole).copied().collect()
        };
        let mut unknown = Self::default();
        let desired = fields(request).filter(|(number, ..)| *number == REQUEST_DESIRED);
        for (number, body, whole) in desired.flat_map(|(_, state, _)| fields(state)) {
            match number {
                COMPOSITE => unknown.composite.extend(of_resource(body)),
                RESOURCES => {
                    let (key, resource) = split_entry(body).unwrap_or_default();
                    let own = Some(of_resource(resource)).filter(|it| !it.is_empty());
                    unknown.resources.extend(own.map(|own| (key, own)));
                }
                _ => unknown.state.extend(whole),
            }
        }
        unknown
    }

    /// Encodes `response`, with each field back in its place.
    pub fn encode(&self, mut response: RunFunctionResponse) -> Vec<u8> {
        let has_any = self.state.len() + self.composite.len() + self.resources.len() > 0;
        let desired = response.desired.take_if(|_| has_any);
        let mut out = Writer(response.encode_to_vec());
        let Some(desired) = desired else { return out.0 };

        let with = |known: &Resource, unknown: &[u8]| [&known.encode_to_vec(), unknown].concat();
        let mut state = Writer(self.state.clone());
        desired.composite.inspect(|it| state.bytes(COMPOSITE, &with(it, &self.composite)));
        for (key, resource) in &desired.resources {
            let unknown = self.resources.get(key.as_bytes()).map_or(&[][..], Vec::as_slice);
            let mut entry = Writer(Vec::new());
            entry.bytes(KEY, key.as_bytes());
            entry.bytes(VALUE, &with(resource, unknown));
            state.bytes(RESOURCES, &entry.0);
        }
        out.bytes(RESPONSE_DESIRED, &state.0);
        out.0
    }
}

/// Each field of a message: its number, its body if it is delimited, and all of its bytes.
fn fields(mut rest: &[u8]) -> impl Iterator<Item = (u64, &[u8], &[u8])> {
    std::iter::from_fn(move || {
        let start = rest;
        let (number, payload) = field(&mut rest).ok()?;
        let body = if let Payload::Bytes(body) = payload { body } else { &[] };
        Some((number, body, start.get(..start.len() - rest.len())?))
    })
}
