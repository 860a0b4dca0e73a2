//! Writing Structs. Keys come out in the map's own order, so equal objects give equal bytes.

use bytes::Bytes;
use serde_json::{Map, Value};

use super::read::{Members, Node};
use super::*;

/// Encodes an object as a Struct.
pub fn encode(object: &Map<String, Value>) -> Bytes {
    let mut out = Writer(Vec::with_capacity(1024));
    out.object(object);
    out.0.into()
}

/// Sets `fields` in the object at `path` in an encoded Struct, which is made if it is absent.
/// Everything else is copied without being decoded.
pub fn merge(base: &[u8], path: &[&str], fields: &Map<String, Value>) -> Result<Bytes, Error> {
    let mut out = Writer(Vec::with_capacity(base.len() + 512));
    out.merged(Members(base), path, fields)?;
    Ok(out.0.into())
}

/// Removes each field that is null, blank, or a map or list with nothing left in it.
///
/// Whatever we generate passes through here, which is the promise that nothing is sent empty.
pub(crate) fn omit_empty(object: &mut Map<String, Value>) {
    fn has_content(value: &mut Value) -> bool {
        match value {
            Value::Null => false,
            Value::String(text) => !text.trim().is_empty(),
            Value::Object(object) => {
                omit_empty(object);
                !object.is_empty()
            }
            // An item's position has a meaning, so no item is removed.
            Value::Array(items) => {
                items.iter_mut().filter_map(Value::as_object_mut).for_each(omit_empty);
                !items.is_empty()
            }
            Value::Bool(_) | Value::Number(_) => true,
        }
    }
    object.retain(|_, value| has_content(value));
}

struct Writer(Vec<u8>);

impl Writer {
    fn merged(
        &mut self,
        base: Members<'_>,
        path: &[&str],
        fields: &Map<String, Value>,
    ) -> Result<(), Error> {
        let replaced =
            |key| path.first().map_or_else(|| fields.contains_key(key), |next| *next == key);
        let mut entries = base;
        while let Some((key, value)) = entries.next_entry()? {
            if !replaced(key) {
                self.entry(key, |out| out.0.extend_from_slice(value));
            }
        }
        let Some((key, path)) = path.split_first() else {
            self.object(fields);
            return Ok(());
        };
        let inner = match base.get(key)? {
            Node::Object(inner) => inner,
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
            out.text(KEY, key);
            out.delimited(VALUE, value)
        })
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.0.extend([tag(NULL, VARINT), 0]),
            Value::Bool(flag) => self.0.extend([tag(BOOL, VARINT), u8::from(*flag)]),
            Value::Number(number) => {
                self.0.push(tag(NUMBER, FIXED64));
                self.0.extend(number.as_f64().unwrap_or_default().to_le_bytes());
            }
            Value::String(text) => self.text(TEXT, text),
            Value::Object(object) => self.delimited(OBJECT, |out| out.object(object)),
            Value::Array(items) => self.delimited(LIST, |out| {
                for item in items {
                    out.delimited(MEMBER, |out| out.value(item));
                }
            }),
        }
    }

    fn text(&mut self, field: u64, text: &str) {
        self.0.push(tag(field, DELIMITED));
        prost::encoding::encode_varint(text.len() as u64, &mut self.0);
        self.0.extend_from_slice(text.as_bytes());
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
