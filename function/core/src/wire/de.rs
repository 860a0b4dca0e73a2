//! Serde over an encoded Struct. A field that the target type does not name costs one jump.

use std::fmt::Display;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Expected, Unexpected, Visitor};
use serde_path_to_error::Path;

use super::read::{Members, RawValue, text};
use super::{Error, MAX_DEPTH, MAX_EXACT, Mismatch};
use crate::text::did_you_mean;

/// Reads an encoded Struct as a `T`, which may borrow its text.
///
/// The protocol has only doubles, so whole ones are read as integers.
pub fn decode<'a, T: Deserialize<'a>>(object: &'a [u8]) -> Result<T, Error> {
    decode_at(object, &[])
}

/// Reads the value at `path` in an encoded Struct. What is absent reads as null.
pub fn decode_at<'a, T: Deserialize<'a>>(object: &'a [u8], path: &[&str]) -> Result<T, Error> {
    decode_as(object, path, Strictness::Lenient)
}

/// What becomes of a field that the target type does not name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// It is stepped over.
    Lenient,
    /// It is a mismatch, at any depth.
    Strict,
}

/// The encoded object at `path`, unless nothing is there.
pub(super) fn object_at<'a>(object: &'a [u8], path: &[&str]) -> Result<Option<&'a [u8]>, Error> {
    match value_at(object, path)? {
        RawValue::Object(Members(bytes)) => Ok(Some(bytes)),
        RawValue::Null => Ok(None),
        _ => Err(Error::Mismatch(Mismatch {
            field: path.join("."),
            problem: "must be a map".into(),
        })),
    }
}

/// The keys of an encoded object that hold objects, with those.
pub(super) fn objects_in(object: &[u8]) -> Result<Vec<(&str, &[u8])>, Error> {
    let (mut members, mut objects) = (Members(object), Vec::new());
    while let Some((key, value)) = members.next_entry()? {
        if let RawValue::Object(Members(bytes)) = RawValue::read(value)? {
            objects.push((text(key)?, bytes));
        }
    }
    Ok(objects)
}

fn value_at<'a>(object: &'a [u8], path: &[&str]) -> Result<RawValue<'a>, Error> {
    let mut node = RawValue::Object(Members(object));
    for key in path {
        node = match node {
            RawValue::Object(members) => members.get(key)?,
            _ => RawValue::Null,
        };
    }
    Ok(node)
}

pub(super) fn decode_as<'a, T: Deserialize<'a>>(
    object: &'a [u8],
    path: &[&str],
    strictness: Strictness,
) -> Result<T, Error> {
    let node = value_at(object, path)?;
    let reader = ValueDeserializer { node, depth: 0, tracks_path: false, strictness };
    // Tracking the path allocates at every field, so it is left to a second pass after a failure.
    T::deserialize(reader).or_else(|_| {
        serde_path_to_error::deserialize(ValueDeserializer { tracks_path: true, ..reader })
            .map_err(|error| placed(error, path))
    })
}

/// The error, with its place given from the top of the object.
fn placed(error: serde_path_to_error::Error<Error>, path: &[&str]) -> Error {
    let inner = error.path().iter().next().map(|_| error.path().to_string());
    match error.into_inner() {
        Error::Mismatch(Mismatch { problem, .. }) => {
            let steps = path.iter().copied().chain(inner.as_deref());
            let field = steps.collect::<Vec<_>>().join(".").replace(".[", "[");
            Error::Mismatch(Mismatch { field, problem })
        }
        damage => damage,
    }
}

/// Where an encoded Struct first fails to be a `T`, and how.
pub(super) fn first_mismatch<'a, T: Deserialize<'a>>(
    object: &'a [u8],
    strictness: Strictness,
) -> Option<(Path, String)> {
    let reader = ValueDeserializer {
        node: RawValue::Object(Members(object)),
        depth: 0,
        tracks_path: true,
        strictness,
    };
    let error = serde_path_to_error::deserialize::<_, T>(reader).err()?;
    Some((error.path().clone(), error.into_inner().to_string()))
}

#[derive(Clone, Copy)]
struct ValueDeserializer<'a> {
    node: RawValue<'a>,
    depth: usize,
    tracks_path: bool,
    strictness: Strictness,
}

impl<'a> ValueDeserializer<'a> {
    /// The entries of a map or struct. Serde would also fill a struct from a list, by position.
    fn entries(self) -> Result<Children<'a>, Error> {
        let found = match self.node {
            RawValue::Object(members) => return self.enter(members),
            RawValue::Null => return self.enter(Members(&[])),
            RawValue::List(_) => Unexpected::Seq,
            RawValue::Text(bytes) => Unexpected::Str(text(bytes)?),
            RawValue::Bool(flag) => Unexpected::Bool(flag),
            RawValue::Number(n) if n.fract() == 0.0 => Unexpected::Signed(n as i64),
            RawValue::Number(n) => Unexpected::Float(n),
        };
        Err(de::Error::invalid_type(found, &"a map"))
    }

    fn enter(self, members: Members<'a>) -> Result<Children<'a>, Error> {
        if self.depth == MAX_DEPTH {
            let problem = format_args!("is nested more than {MAX_DEPTH} levels deep");
            return Err(de::Error::custom(problem));
        }
        let Self { depth, tracks_path, strictness, .. } = self;
        Ok(Children { members, value: &[], known: None, depth: depth + 1, tracks_path, strictness })
    }
}

impl<'a> de::Deserializer<'a> for ValueDeserializer<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            RawValue::Null => visitor.visit_unit(),
            RawValue::Bool(flag) => visitor.visit_bool(flag),
            RawValue::Number(n) if n.fract() == 0.0 && n.abs() <= MAX_EXACT => {
                visitor.visit_i64(n as i64)
            }
            RawValue::Number(n) => visitor.visit_f64(n),
            RawValue::Text(bytes) => visitor.visit_borrowed_str(text(bytes)?),
            RawValue::Object(members) => visitor.visit_map(self.enter(members)?),
            RawValue::List(members) => visitor.visit_seq(self.enter(members)?),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            RawValue::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    // Kubernetes treats null as absent, and YAML gives one for a key with nothing after it.
    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            RawValue::Null => visitor.visit_seq(self.enter(Members(&[]))?),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let known = Some(fields).filter(|_| self.strictness == Strictness::Strict);
        visitor.visit_map(Children { known, ..self.entries()? })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.node {
            RawValue::Text(bytes) => visitor.visit_enum(BorrowedStrDeserializer::new(text(bytes)?)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct tuple tuple_struct identifier
    }
}

struct Children<'a> {
    members: Members<'a>,
    /// The value of the key that was read last.
    value: &'a [u8],
    /// The only keys that there may be, if others are refused.
    known: Option<&'static [&'static str]>,
    depth: usize,
    tracks_path: bool,
    strictness: Strictness,
}

impl<'a> Children<'a> {
    fn read<T: DeserializeSeed<'a>>(&self, seed: T, value: &'a [u8]) -> Result<T::Value, Error> {
        seed.deserialize(ValueDeserializer {
            node: RawValue::read(value)?,
            depth: self.depth,
            tracks_path: self.tracks_path,
            strictness: self.strictness,
        })
    }
}

impl<'a> de::MapAccess<'a> for Children<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        let Some((key, value)) = self.members.next_entry()? else {
            return Ok(None);
        };
        self.value = value;
        // It is read first, so that the path of the error ends in it.
        let read = seed.deserialize(Key { bytes: key, tracks_path: self.tracks_path })?;
        match self.known {
            Some(known) => refuse_unknown(key, known).map(|()| Some(read)),
            None => Ok(Some(read)),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Error> {
        self.read(seed, self.value)
    }
}

#[cold]
fn refuse_unknown(key: &[u8], known: &'static [&'static str]) -> Result<(), Error> {
    let key = text(key)?;
    if known.contains(&key) { Ok(()) } else { Err(de::Error::unknown_field(key, known)) }
}

impl<'a> de::SeqAccess<'a> for Children<'a> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        self.members.next_item()?.map(|item| self.read(seed, item)).transpose()
    }
}

struct Key<'a> {
    bytes: &'a [u8],
    tracks_path: bool,
}

impl<'a> de::Deserializer<'a> for Key<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(text(self.bytes)?)
    }

    /// A struct's field is matched as bytes, which spares checking that each key is UTF-8.
    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.tracks_path {
            true => self.deserialize_any(visitor),
            false => visitor.visit_borrowed_bytes(self.bytes),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}

/// Serde's complaints, in the words of someone who writes YAML.
impl de::Error for Error {
    fn custom<T: Display>(problem: T) -> Self {
        Error::Mismatch(Mismatch { field: String::new(), problem: problem.to_string() })
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let expected = match expected.split(' ').next().unwrap_or_default() {
            "struct" => "a map",
            "enum" => "a string",
            "u32" | "u64" | "i64" => "a whole number",
            _ if expected == "a sequence" => "a list",
            _ => &expected,
        };
        let (found, fix) = match found {
            Unexpected::Str(_) => ("a string", ""),
            Unexpected::Seq => ("a list", ""),
            Unexpected::Map => ("a map", ""),
            Unexpected::Unit => ("null", ""),
            Unexpected::Bool(_) => ("a boolean", "; put it in quotes"),
            Unexpected::Float(_) => ("a fraction", "; put it in quotes"),
            _ => ("a number", "; put it in quotes"),
        };
        let fix = if expected.ends_with("string") { fix } else { "" };
        Self::custom(format_args!("must be {expected}, not {found}{fix}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Signed(n) => Self::custom(format_args!("`{n}` is out of range")),
            _ => Self::invalid_type(found, expected),
        }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let fix = did_you_mean(name, known);
        Self::custom(format_args!("unknown value `{name}`; {fix}"))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let fix = did_you_mean(name, known);
        Self::custom(format_args!("unknown field `{name}`; {fix}"))
    }
}
