//! Views of an encoded Struct that decode one level at a time and copy nothing.

use super::*;

/// A `google.protobuf.Value`, decoded as far as its kind.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    Object(Members<'a>),
    List(Members<'a>),
}

impl<'a> Node<'a> {
    pub fn read(mut value: &'a [u8]) -> Result<Self, Error> {
        let mut node = Node::Null;
        while !value.is_empty() {
            node = match field(&mut value)? {
                (NULL, Payload::Varint(_)) => Node::Null,
                (NUMBER, Payload::Fixed64(bits)) => Node::Number(f64::from_le_bytes(bits)),
                (TEXT, Payload::Bytes(bytes)) => Node::Text(text(bytes)?),
                (BOOL, Payload::Varint(flag)) => Node::Bool(flag != 0),
                (OBJECT, Payload::Bytes(bytes)) => Node::Object(Members(bytes)),
                (LIST, Payload::Bytes(bytes)) => Node::List(Members(bytes)),
                _ => node,
            };
        }
        Ok(node)
    }
}

/// The entries of an object or the items of a list, each still encoded.
#[derive(Clone, Copy)]
pub(super) struct Members<'a>(pub &'a [u8]);

impl<'a> Members<'a> {
    pub fn next_item(&mut self) -> Result<Option<&'a [u8]>, Error> {
        while !self.0.is_empty() {
            if let (MEMBER, Payload::Bytes(member)) = field(&mut self.0)? {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    pub fn next_entry(&mut self) -> Result<Option<(&'a str, &'a [u8])>, Error> {
        let Some(mut entry) = self.next_item()? else {
            return Ok(None);
        };
        let (mut key, mut value) = ("", [].as_slice());
        while !entry.is_empty() {
            match field(&mut entry)? {
                (KEY, Payload::Bytes(bytes)) => key = text(bytes)?,
                (VALUE, Payload::Bytes(bytes)) => value = bytes,
                _ => {}
            }
        }
        Ok(Some((key, value)))
    }

    /// The value under `key`, or null.
    pub fn get(mut self, key: &str) -> Result<Node<'a>, Error> {
        while let Some((name, value)) = self.next_entry()? {
            if name == key {
                return Node::read(value);
            }
        }
        Ok(Node::Null)
    }
}

enum Payload<'a> {
    Varint(u64),
    Fixed64([u8; 8]),
    Fixed32,
    Bytes(&'a [u8]),
}

const TRUNCATED: Error = Error::Damaged("a field runs past the end of its object");

fn field<'a>(bytes: &mut &'a [u8]) -> Result<(u64, Payload<'a>), Error> {
    let tag = varint(bytes)?;
    let payload = match tag & 7 {
        VARINT => Payload::Varint(varint(bytes)?),
        FIXED64 => Payload::Fixed64(take(bytes, 8)?.try_into().or(Err(TRUNCATED))?),
        FIXED32 => take(bytes, 4).map(|_| Payload::Fixed32)?,
        DELIMITED => {
            let length = varint(bytes)?;
            Payload::Bytes(take(bytes, length)?)
        }
        _ => return Err(Error::Damaged("an object holds an unknown wire type")),
    };
    Ok((tag >> 3, payload))
}

fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Result<&'a [u8], Error> {
    let length = usize::try_from(length).or(Err(TRUNCATED))?;
    bytes.split_off(..length).ok_or(TRUNCATED)
}

fn varint(bytes: &mut &[u8]) -> Result<u64, Error> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(TRUNCATED)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(Error::Damaged("an object holds an endless varint"))
}

fn text(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).or(Err(Error::Damaged("an object holds text that is not UTF-8")))
}
