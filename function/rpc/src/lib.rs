//! What the gRPC servers and clients share: the method's names, and a codec that decodes nothing.

use bytes::{Buf, BufMut, Bytes};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

/// A version of Crossplane's function API. They differ only in their package's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Crossplane 1.17 and later.
    V1,
    /// Crossplane 1.14 to 1.16.
    V1Beta1,
}

impl Api {
    /// Newest first.
    pub const ALL: [Self; 2] = [Self::V1, Self::V1Beta1];

    /// The protobuf package.
    pub fn package(self) -> &'static str {
        match self {
            Self::V1 => "apiextensions.fn.proto.v1",
            Self::V1Beta1 => "apiextensions.fn.proto.v1beta1",
        }
    }

    /// The service's full name.
    pub fn service(self) -> String {
        format!("{}.FunctionRunnerService", self.package())
    }

    /// The HTTP path of the service's one method.
    pub fn path(self) -> &'static str {
        match self {
            Self::V1 => "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction",
            Self::V1Beta1 => "/apiextensions.fn.proto.v1beta1.FunctionRunnerService/RunFunction",
        }
    }
}

/// Passes messages on as bytes, so that only the sandbox ever parses a request.
#[derive(Clone, Copy)]
pub struct Undecoded;

impl Codec for Undecoded {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
