//! Reading the objects of one request.
//!
//! A read can fail in two ways. A value of the wrong type is a user's mistake, and gets a finding.
//! Damaged protobuf is the caller's fault, and fails the whole call. So a [`Reader`] records damage,
//! lets the call run to its end, and then reports the damage in place of the response.

use std::cell::OnceCell;

use bytes::Bytes;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::de::{Strictness, decode_as, decode_at, object_at, objects_in};
use super::write::merge;
use super::{Error, Mismatch, mismatches};

/// Gives out [`Struct`]s, and records the first damage that any of them meets.
#[derive(Debug, Default)]
pub struct Reader {
    damage: OnceCell<Error>,
}

impl Reader {
    /// The object that is encoded in `bytes`.
    pub fn object<'a>(&'a self, bytes: &'a [u8]) -> Struct<'a> {
        Struct { bytes, reader: self }
    }

    /// Ends the reading.
    ///
    /// # Errors
    ///
    /// The first damage that was met. Whatever was worked out from the objects must then be dropped.
    pub fn finish(self) -> Result<(), Error> {
        self.damage.into_inner().map_or(Ok(()), Err)
    }

    fn record(&self, error: Error) -> Mismatch {
        match error {
            Error::Mismatch(mismatch) => mismatch,
            damage => {
                let problem = self.damage.get_or_init(|| damage).to_string();
                Mismatch { field: String::new(), problem }
            }
        }
    }
}

/// An encoded `google.protobuf.Struct`, such as a Kubernetes object.
#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    bytes: &'a [u8],
    reader: &'a Reader,
}

impl<'a> Struct<'a> {
    /// The value at `path`. What is absent reads as null.
    pub fn decode<T: Deserialize<'a>>(self, path: &[&str]) -> Result<T, Mismatch> {
        decode_at(self.bytes, path).map_err(|error| self.reader.record(error))
    }

    /// The value at `path`, unless it is absent or has the wrong type.
    pub fn get<T: Deserialize<'a>>(self, path: &[&str]) -> Option<T> {
        self.decode::<Option<T>>(path).ok().flatten()
    }

    /// The object at `path`, unless nothing is there.
    pub fn at(self, path: &[&str]) -> Result<Option<Self>, Mismatch> {
        let bytes = object_at(self.bytes, path).map_err(|error| self.reader.record(error))?;
        Ok(bytes.map(|bytes| self.reader.object(bytes)))
    }

    /// The object at `path`, which is empty if none is there.
    pub fn at_or_empty(self, path: &[&str]) -> Self {
        self.at(path).ok().flatten().unwrap_or(self.reader.object(&[]))
    }

    /// Each of its fields that holds an object.
    pub fn objects(self) -> impl Iterator<Item = (&'a str, Self)> {
        let fields = objects_in(self.bytes).map_err(|error| self.reader.record(error));
        fields.unwrap_or_default().into_iter().map(|(key, bytes)| (key, self.reader.object(bytes)))
    }

    /// The value at `path`, or else every part of it that is wrong.
    pub fn validate<T: DeserializeOwned>(
        self,
        path: &[&str],
        strictness: Strictness,
    ) -> Result<T, Vec<Mismatch>> {
        decode_as(self.bytes, path, strictness).map_err(|first| {
            let (first, object) =
                (self.reader.record(first), self.decode(path).unwrap_or_default());
            let all = mismatches::all::<T>(object, &path.join("."), strictness);
            if all.is_empty() { vec![first] } else { all }
        })
    }

    /// The same object with `fields` set in the object at `path`, which is made if it is absent. Null
    /// removes a field.
    pub fn merged(self, path: &[&str], fields: &Map<String, Value>) -> Bytes {
        merge(self.bytes, path, fields)
            .map_err(|error| self.reader.record(error))
            .unwrap_or_default()
    }
}
