//! Serde over an encoded Struct. A field that the target type does not name costs one jump.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Unexpected, Visitor};

use super::failure::Failure;
use super::read::{Entry, Members, RawValue, text};
use super::{Error, MAX_DEPTH, MAX_EXACT, Mismatch};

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
    read(value_at(object, path)?, strictness).map_err(|failure| failure.into_error(path))
}

/// Where an encoded Struct first fails to be a `T`, and how.
pub(super) fn first_failure<'a, T: Deserialize<'a>>(
    object: &'a [u8],
    strictness: Strictness,
) -> Option<Failure> {
    read::<T>(RawValue::Object(Members(object)), strictness).err()
}

/// It is not inlined, so that each type's reader is compiled once.
#[inline(never)]
fn read<'a, T: Deserialize<'a>>(node: RawValue<'a>, strictness: Strictness) -> Result<T, Failure> {
    T::deserialize(ValueDeserializer { node, depth: 0, strictness })
}

#[derive(Clone, Copy)]
struct ValueDeserializer<'a> {
    node: RawValue<'a>,
    depth: usize,
    strictness: Strictness,
}

impl<'a> ValueDeserializer<'a> {
    /// The entries of a map or struct. Serde would also fill a struct from a list, by position.
    fn entries(self) -> Result<Children<'a>, Failure> {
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

    fn enter(self, members: Members<'a>) -> Result<Children<'a>, Failure> {
        if self.depth == MAX_DEPTH {
            let problem = format_args!("is nested more than {MAX_DEPTH} levels deep");
            return Err(de::Error::custom(problem));
        }
        let Self { depth, strictness, .. } = self;
        Ok(Children {
            members,
            entry: (&[], &[]),
            items_read: 0,
            known: None,
            depth: depth + 1,
            strictness,
        })
    }
}

impl<'a> de::Deserializer<'a> for ValueDeserializer<'a> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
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

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.node {
            RawValue::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    // Kubernetes treats null as absent, and YAML gives one for a key with nothing after it.
    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.node {
            RawValue::Null => visitor.visit_seq(self.enter(Members(&[]))?),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        let known = Some(fields).filter(|_| self.strictness == Strictness::Strict);
        visitor.visit_map(Children { known, ..self.entries()? })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        match self.node {
            RawValue::Text(bytes) => visitor.visit_enum(BorrowedStrDeserializer::new(text(bytes)?)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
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
    /// The entry whose key was read last.
    entry: Entry<'a>,
    items_read: usize,
    /// The only keys that there may be, if others are refused.
    known: Option<&'static [&'static str]>,
    depth: usize,
    strictness: Strictness,
}

impl<'a> Children<'a> {
    fn read<T: DeserializeSeed<'a>>(&self, seed: T, value: &'a [u8]) -> Result<T::Value, Failure> {
        seed.deserialize(ValueDeserializer {
            node: RawValue::read(value)?,
            depth: self.depth,
            strictness: self.strictness,
        })
    }
}

impl<'a> de::MapAccess<'a> for Children<'a> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Failure> {
        let Some((key, value)) = self.members.next_entry()? else {
            return Ok(None);
        };
        self.entry = (key, value);
        let is_known = self.known.map_or(Ok(()), |known| refuse_unknown(key, known));
        let read = is_known.and_then(|()| seed.deserialize(Key(key)));
        read.map(Some).map_err(|failure| failure.under_key(key))
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Failure> {
        let (key, value) = self.entry;
        self.read(seed, value).map_err(|failure| failure.under_key(key))
    }
}

#[cold]
fn refuse_unknown(key: &[u8], known: &'static [&'static str]) -> Result<(), Failure> {
    let key = text(key)?;
    if known.contains(&key) { Ok(()) } else { Err(de::Error::unknown_field(key, known)) }
}

impl<'a> de::SeqAccess<'a> for Children<'a> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Failure> {
        let (item, index) = (self.members.next_item()?, self.items_read);
        self.items_read += 1;
        item.map(|item| self.read(seed, item).map_err(|it| it.at_index(index))).transpose()
    }
}

struct Key<'a>(&'a [u8]);

impl<'a> de::Deserializer<'a> for Key<'a> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_borrowed_str(text(self.0)?)
    }

    /// A struct's field is matched as bytes, which spares checking that each key is UTF-8.
    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_borrowed_bytes(self.0)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}
