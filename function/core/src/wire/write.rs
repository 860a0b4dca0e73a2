//! Writing Structs. Keys come out in the map's own order, so equal objects give equal bytes.

use bytes::Bytes;
use serde_json::{Map, Value};

use super::read::{Members, RawValue, split_entry};
use super::*;

/// Encodes an object as a Struct.
pub fn encode(object: &Map<String, Value>) -> Bytes {
    let mut out = Writer(Vec::with_capacity(1024));
    out.object(object);
    out.0.into()
}

/// Sets `fields` in the object at `path` in an encoded Struct, which is made if it is absent. A field
/// that is given as null is removed. Everything else is copied without being decoded.
pub fn merge(base: &[u8], path: &[&str], fields: &Map<String, Value>) -> Result<Bytes, Error> {
    let mut out = Writer(Vec::with_capacity(base.len() + 512));
    out.merged(Members(base), path, fields)?;
    Ok(out.0.into())
}

/// Encodes any JSON as a `google.protobuf.Value`.
pub(super) fn encode_value(value: &Value) -> Vec<u8> {
    let mut out = Writer(Vec::new());
    out.value(value);
    out.0
}

pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    fn merged(
        &mut self,
        base: Members<'_>,
        path: &[&str],
        fields: &Map<String, Value>,
    ) -> Result<(), Error> {
        let replaced = |key: &[u8]| match path.first() {
            Some(next) => next.as_bytes() == key,
            None => fields.keys().any(|name| name.as_bytes() == key),
        };
        let mut entries = base;
        while let Some(entry) = entries.next_item()? {
            if !replaced(split_entry(entry)?.0) {
                self.bytes(MEMBER, entry);
            }
        }
        let Some((key, path)) = path.split_first() else {
            for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
                self.entry(key, |out| out.value(value));
            }
            return Ok(());
        };
        let inner = match base.get(key)? {
            RawValue::Object(inner) => inner,
            _ => Members(&[]),
        };
        self.entry(key, |out| out.delimited(OBJECT, |out| out.merged(inner, path, fields)))
    }

    fn object(&mut self, object: &Map<String, Value>) {
        for (key, value) in object {
            self.entry(key, |out| out.value(value));
        }
    }

    fn entry<T>(&mut self, key: &str, value: impl FnOnce(&mut Self) -> T) -> T {
        self.delimited(MEMBER, |out| {
            out.bytes(KEY, key.as_bytes());
            out.delimited(VALUE, value)
        })
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.null(),
            Value::Bool(flag) => self.flag(*flag),
            Value::Number(number) => self.number(number.as_f64().unwrap_or_default()),
            Value::String(text) => self.bytes(TEXT, text.as_bytes()),
            Value::Object(object) => self.delimited(OBJECT, |out| out.object(object)),
            Value::Array(items) => self.delimited(LIST, |out| {
                for item in items {
                    out.delimited(MEMBER, |out| out.value(item));
                }
            }),
        }
    }

    pub fn null(&mut self) {
        self.0.extend([tag(NULL, VARINT), 0]);
    }

    pub fn flag(&mut self, flag: bool) {
        self.0.extend([tag(BOOL, VARINT), u8::from(flag)]);
    }

    pub fn number(&mut self, number: f64) {
        self.0.push(tag(NUMBER, FIXED64));
        self.0.extend(number.to_le_bytes());
    }

    #[inline(always)]
    pub fn bytes(&mut self, field: u64, bytes: &[u8]) {
        self.header(field, bytes.len());
        self.0.extend_from_slice(bytes);
    }

    /// Begins a field whose body will have `length`.
    #[inline(always)]
    pub fn header(&mut self, field: u64, length: usize) {
        if length < 0x80 {
            self.0.extend([tag(field, DELIMITED), length as u8]);
        } else {
            self.0.push(tag(field, DELIMITED));
            prost::encoding::encode_varint(length as u64, &mut self.0);
        }
    }

    /// Writes a field whose length is known only afterwards. Most lengths fit the one byte that
    /// is set aside; a longer one moves the body up.
    fn delimited<T>(&mut self, field: u64, body: impl FnOnce(&mut Self) -> T) -> T {
        self.0.extend([tag(field, DELIMITED), 0]);
        let start = self.0.len();
        let result = body(self);
        let length = self.0.len() - start;
        if let (..0x80, Some(slot)) = (length, self.0.get_mut(start - 1)) {
            *slot = length as u8;
        } else {
            let mut prefix = [0; 10];
            prost::encoding::encode_varint(length as u64, &mut prefix.as_mut_slice());
            let used = prost::length_delimiter_len(length);
            self.0.splice(start - 1..start, prefix.into_iter().take(used));
        }
        result
    }
}

const fn tag(field: u64, wire_type: u64) -> u8 {
    (field << 3 | wire_type) as u8
}
