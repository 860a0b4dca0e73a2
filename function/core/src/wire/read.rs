//! Views of an encoded Struct that decode one level at a time and copy nothing.
//!
//! A call spends more time here than anywhere else, and in WebAssembly a function call costs more
//! than stepping over a field. So the small functions are inlined, and their error is a word.

use super::*;

/// How an object is damaged.
#[derive(Clone, Copy)]
pub(super) struct Damage(&'static &'static str);

const TRUNCATED: Damage = Damage(&"a field runs past the end of its object");

impl From<Damage> for Error {
    #[cold]
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage.0)
    }
}

/// A `google.protobuf.Value`, decoded as far as its kind.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// Not yet known to be UTF-8.
    Text(&'a [u8]),
    Object(Members<'a>),
    List(Members<'a>),
}

impl<'a> Node<'a> {
    pub fn read(mut value: &'a [u8]) -> Result<Self, Damage> {
        let mut node = Node::Null;
        while !value.is_empty() {
            node = match field(&mut value)? {
                (NULL, Payload::Varint(_)) => Node::Null,
                (NUMBER, Payload::Fixed64(bits)) => Node::Number(f64::from_le_bytes(bits)),
                (TEXT, Payload::Bytes(bytes)) => Node::Text(bytes),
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

/// A key and its value.
pub(super) type Entry<'a> = (&'a [u8], &'a [u8]);

impl<'a> Members<'a> {
    #[inline(always)]
    pub fn next_item(&mut self) -> Result<Option<&'a [u8]>, Damage> {
        while !self.0.is_empty() {
            if let (MEMBER, Payload::Bytes(member)) = field(&mut self.0)? {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry<'a>>, Damage> {
        self.next_item()?.map(split_entry).transpose()
    }

    /// The value under `key`, or null.
    pub fn get(mut self, key: &str) -> Result<Node<'a>, Damage> {
        while let Some(entry) = self.next_item()? {
            let (name, value) = split_entry(entry)?;
            if name == key.as_bytes() {
                return Node::read(value);
            }
        }
        Ok(Node::Null)
    }
}

#[inline(always)]
pub(super) fn split_entry(mut entry: &[u8]) -> Result<Entry<'_>, Damage> {
    let mut parts: Entry<'_> = (&[], &[]);
    while !entry.is_empty() {
        match field(&mut entry)? {
            (KEY, Payload::Bytes(bytes)) => parts.0 = bytes,
            (VALUE, Payload::Bytes(bytes)) => parts.1 = bytes,
            _ => {}
        }
    }
    Ok(parts)
}

enum Payload<'a> {
    Varint(u64),
    Fixed64([u8; 8]),
    Fixed32,
    Bytes(&'a [u8]),
}

#[inline(always)]
fn field<'a>(bytes: &mut &'a [u8]) -> Result<(u64, Payload<'a>), Damage> {
    let tag = varint(bytes)?;
    let payload = if tag & 7 == DELIMITED {
        let length = varint(bytes)?;
        Payload::Bytes(take(bytes, length)?)
    } else {
        match tag & 7 {
            VARINT => Payload::Varint(varint(bytes)?),
            FIXED64 => Payload::Fixed64(take(bytes, 8)?.try_into().or(Err(TRUNCATED))?),
            FIXED32 => take(bytes, 4).map(|_| Payload::Fixed32)?,
            _ => return Err(Damage(&"an object holds an unknown wire type")),
        }
    };
    Ok((tag >> 3, payload))
}

#[inline(always)]
fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Result<&'a [u8], Damage> {
    let length = usize::try_from(length).or(Err(TRUNCATED))?;
    bytes.split_off(..length).ok_or(TRUNCATED)
}

/// Nearly every tag and length has one byte or two.
#[inline(always)]
fn varint(bytes: &mut &[u8]) -> Result<u64, Damage> {
    let (value, rest) = match **bytes {
        [only @ ..0x80, ref rest @ ..] => (only.into(), rest),
        [low, high @ ..0x80, ref rest @ ..] => (u64::from(low & 0x7f) | u64::from(high) << 7, rest),
        _ => long_varint(bytes)?,
    };
    *bytes = rest;
    Ok(value)
}

#[cold]
fn long_varint(mut bytes: &[u8]) -> Result<(u64, &[u8]), Damage> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(TRUNCATED)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok((value, bytes));
        }
    }
    Err(Damage(&"an object holds an endless varint"))
}

#[inline(always)]
pub(super) fn text(bytes: &[u8]) -> Result<&str, Damage> {
    str::from_utf8(bytes).or(Err(Damage(&"an object holds text that is not UTF-8")))
}
