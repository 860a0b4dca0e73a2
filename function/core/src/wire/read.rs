//! Views of an encoded Struct that decode one level at a time and copy nothing.
//!
//! A call spends more time here than anywhere else, and in WebAssembly a function call costs more
//! than stepping over a field. So the usual case is read inline, and an error is one word.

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
pub(super) enum RawValue<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// Not yet known to be UTF-8.
    Text(&'a [u8]),
    Object(Members<'a>),
    List(Members<'a>),
}

impl<'a> RawValue<'a> {
    pub fn read(mut value: &'a [u8]) -> Result<Self, Damage> {
        let mut node = RawValue::Null;
        if let Some((field, body, [])) = short_field(value) {
            return Ok(node.updated(field, Payload::Bytes(body)));
        }
        while !value.is_empty() {
            let (field, payload) = field(&mut value)?;
            node = node.updated(field, payload);
        }
        Ok(node)
    }

    /// Of the kinds that a Value names, the last counts.
    #[inline(always)]
    fn updated(self, field: u64, payload: Payload<'a>) -> Self {
        match (field, payload) {
            (NULL, Payload::Varint(_)) => RawValue::Null,
            (NUMBER, Payload::Fixed64(bits)) => RawValue::Number(f64::from_le_bytes(bits)),
            (TEXT, Payload::Bytes(bytes)) => RawValue::Text(bytes),
            (BOOL, Payload::Varint(flag)) => RawValue::Bool(flag != 0),
            (OBJECT, Payload::Bytes(bytes)) => RawValue::Object(Members(bytes)),
            (LIST, Payload::Bytes(bytes)) => RawValue::List(Members(bytes)),
            _ => self,
        }
    }
}

/// The entries of an object or the items of a list, each still encoded.
#[derive(Clone, Copy)]
pub(super) struct Members<'a>(pub &'a [u8]);

/// A key and its value.
pub(super) type Entry<'a> = (&'a [u8], &'a [u8]);

impl<'a> Members<'a> {
    pub fn next_item(&mut self) -> Result<Option<&'a [u8]>, Damage> {
        if let Some((MEMBER, member, rest)) = short_field(self.0) {
            self.0 = rest;
            return Ok(Some(member));
        }
        while !self.0.is_empty() {
            if let (MEMBER, Payload::Bytes(member)) = field(&mut self.0)? {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub fn next_entry(&mut self) -> Result<Option<Entry<'a>>, Damage> {
        if let Some((MEMBER, entry, rest)) = short_field(self.0)
            && let Some((KEY, key, entry)) = short_field(entry)
            && let Some((VALUE, value, [])) = short_field(entry)
        {
            self.0 = rest;
            return Ok(Some((key, value)));
        }
        if self.0.is_empty() { Ok(None) } else { self.next_item()?.map(split_entry).transpose() }
    }

    /// The value under `key`, or null.
    pub fn get(mut self, key: &str) -> Result<RawValue<'a>, Damage> {
        while let Some((name, value)) = self.next_entry()? {
            if name == key.as_bytes() {
                return RawValue::read(value);
            }
        }
        Ok(RawValue::Null)
    }
}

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

/// The number and body of a first field that is delimited and under 16 KiB, and what follows it.
/// Nearly all are, and reading one takes no loop.
#[inline(always)]
fn short_field(bytes: &[u8]) -> Option<(u64, &[u8], &[u8])> {
    let (tag, length, rest) = match *bytes {
        [tag, only @ ..0x80, ref rest @ ..] => (tag, only.into(), rest),
        [tag, low, high @ ..0x80, ref rest @ ..] => {
            (tag, usize::from(low & 0x7f) | usize::from(high) << 7, rest)
        }
        _ => return None,
    };
    let (body, rest) = rest.split_at_checked(length)?;
    (u64::from(tag) & 0x87 == DELIMITED).then_some(((tag >> 3).into(), body, rest))
}

pub(super) enum Payload<'a> {
    Varint(u64),
    Fixed64([u8; 8]),
    Fixed32,
    Bytes(&'a [u8]),
}

pub(super) fn field<'a>(bytes: &mut &'a [u8]) -> Result<(u64, Payload<'a>), Damage> {
    let tag = varint(bytes)?;
    let payload = match tag & 7 {
        VARINT => Payload::Varint(varint(bytes)?),
        FIXED64 => Payload::Fixed64(take(bytes, 8)?.try_into().or(Err(TRUNCATED))?),
        FIXED32 => take(bytes, 4).map(|_| Payload::Fixed32)?,
        DELIMITED => {
            let length = varint(bytes)?;
            Payload::Bytes(take(bytes, length)?)
        }
        _ => return Err(Damage(&"an object holds an unknown wire type")),
    };
    Ok((tag >> 3, payload))
}

fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Result<&'a [u8], Damage> {
    let length = usize::try_from(length).or(Err(TRUNCATED))?;
    bytes.split_off(..length).ok_or(TRUNCATED)
}

fn varint(bytes: &mut &[u8]) -> Result<u64, Damage> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(TRUNCATED)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(Damage(&"an object holds an endless varint"))
}

#[inline(always)]
pub(super) fn text(bytes: &[u8]) -> Result<&str, Damage> {
    str::from_utf8(bytes).or(Err(Damage(&"an object holds text that is not UTF-8")))
}
