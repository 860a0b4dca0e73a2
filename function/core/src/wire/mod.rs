//! Protobuf in and out.
//!
//! A request is mostly Kubernetes objects, and those are mostly `managedFields`. So every
//! `google.protobuf.Struct` stays a slice of the request. [`decode`] reads the fields that a type
//! names and steps over the rest, and [`merge`] changes an object without decoding what it leaves
//! alone. The function itself reads through a [`Reader`], which keeps damage out of its signatures.
//!
//! For speed, a field is stepped over inline, keys are matched as bytes, each observed object is
//! walked once, and manifests are written from borrowed text. Together these halve the guest's
//! instructions for the benchmark's request `old-layout`.

mod de;
mod draft;
mod failure;
mod mismatches;
mod read;
mod reader;
mod unknown;
mod write;

pub use de::{Strictness, decode, decode_at};
pub(crate) use draft::{Draft, draft, omit_empty};
pub use reader::{Reader, Struct};
pub(crate) use unknown::UnknownFields;
pub use write::{encode, merge};

/// The messages of Crossplane's function protocol.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/apiextensions.r#fn.proto.v1.rs"));
}

/// The `v1` protocol file and its imports, encoded as a `FileDescriptorSet`.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The bytes that tell the function the time when they are appended to an encoded request.
pub fn time_field(seconds: i64) -> Vec<u8> {
    let request = proto::RunFunctionRequest { now: Some(seconds), ..Default::default() };
    prost::Message::encode_to_vec(&request)
}

/// How deep [`decode`] follows objects and lists.
pub const MAX_DEPTH: usize = 30;

/// The protocol has only doubles, which hold every integer up to here.
pub(crate) const MAX_EXACT: f64 = (1u64 << 53) as f64;

/// Why bytes could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request's envelope is not protobuf.
    #[error("damaged protobuf: {0}")]
    Envelope(#[from] prost::DecodeError),
    /// An object in the request is not a protobuf Struct.
    #[error("damaged protobuf: {0}")]
    Damaged(&'static str),
    /// An object is valid protobuf, but not what its reader expects.
    #[error("{0}")]
    Mismatch(Mismatch),
}

/// A value of the wrong type. It is described by its type, since the value may be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Where it is, such as `spec.jobParams.run`. Empty for the object itself.
    pub field: String,
    /// What is wrong with it.
    pub problem: String,
}

impl Mismatch {
    pub(crate) fn absent(field: &str, fix: &str) -> Self {
        Self { field: field.into(), problem: format!("is required; {fix}") }
    }

    /// The same, with its place given from `parent`.
    pub(crate) fn within(self, parent: &str) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self { field: format!("{parent}{dot}{}", self.field), ..self }
    }
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.problem),
            field => write!(f, "{field}: {}", self.problem),
        }
    }
}

// Field numbers of `google.protobuf.Value`.
const NULL: u64 = 1;
const NUMBER: u64 = 2;
const TEXT: u64 = 3;
const BOOL: u64 = 4;
const OBJECT: u64 = 5;
const LIST: u64 = 6;

// Field numbers of a Struct's or ListValue's members, and of a map entry's parts.
const MEMBER: u64 = 1;
const KEY: u64 = 1;
const VALUE: u64 = 2;

// Wire types.
const VARINT: u64 = 0;
const FIXED64: u64 = 1;
const DELIMITED: u64 = 2;
const FIXED32: u64 = 5;
