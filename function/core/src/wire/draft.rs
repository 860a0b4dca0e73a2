//! Building the manifests that we emit. This is what keeps empty fields out of them.
//!
//! A field is left out if it is absent or blank, or a map or list with nothing left in it. An item
//! of a list never is, since its position has a meaning.

use std::borrow::Cow;

use bytes::Bytes;
use prost::length_delimiter_len;
use serde_json::{Map, Value};

use super::write::{Writer, encode_value};
use super::*;

/// A value that borrows its text and knows its encoded length, so that it is written in one pass.
pub(crate) enum Draft<'a> {
    Absent,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Self>, usize),
    Object(Fields<'a>, usize),
    /// Someone else's value, encoded as it is.
    Verbatim(Vec<u8>),
}

type Fields<'a> = Vec<(Cow<'a, str>, Draft<'a>)>;

/// A [`Draft`] of an object, from literal keys and whatever converts into a draft.
macro_rules! draft {
    ($($key:tt: $value:expr),* $(,)?) => {
        $crate::wire::Draft::of_fields(vec![$(($key.into(), $value.into())),*])
    };
}
pub(crate) use draft;

impl<'a> Draft<'a> {
    pub fn of_fields(mut fields: Fields<'a>) -> Self {
        fields.retain(|(_, value)| value.has_content());
        let length = fields.iter().map(|(key, value)| delimited(entry_length(key, value))).sum();
        Self::Object(fields, length)
    }

    pub fn object<K: Into<Cow<'a, str>>>(
        fields: impl IntoIterator<Item = (K, impl Into<Self>)>,
    ) -> Self {
        Self::of_fields(fields.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let items: Vec<Self> = items.into_iter().map(Into::into).collect();
        let length = items.iter().map(|item| delimited(item.length())).sum();
        Self::List(items, length)
    }

    /// A user's value, whose empty fields are kept.
    pub fn verbatim(value: &Value) -> Self {
        Self::Verbatim(encode_value(value))
    }

    /// This object, with one more field.
    pub fn with(self, key: &'a str, value: impl Into<Self>) -> Self {
        let Self::Object(mut fields, _) = self else { return self };
        fields.push((key.into(), value.into()));
        Self::of_fields(fields)
    }

    /// This object as a Struct.
    pub fn encode(&self) -> Bytes {
        let mut out = Writer(Vec::with_capacity(self.length()));
        if let Self::Object(fields, _) = self {
            write_fields(fields, &mut out);
        }
        out.0.into()
    }

    fn has_content(&self) -> bool {
        match self {
            Self::Absent => false,
            Self::Text(text) => !is_blank(text),
            Self::List(_, length) | Self::Object(_, length) => *length > 0,
            Self::Bool(_) | Self::Number(_) | Self::Verbatim(_) => true,
        }
    }

    /// Its length as a `google.protobuf.Value`.
    #[inline(always)]
    fn length(&self) -> usize {
        match self {
            Self::Absent | Self::Bool(_) => 2,
            Self::Number(_) => 9,
            Self::Text(text) => delimited(text.len()),
            Self::List(_, length) | Self::Object(_, length) => delimited(*length),
            Self::Verbatim(bytes) => bytes.len(),
        }
    }

    fn write(&self, out: &mut Writer) {
        match self {
            Self::Absent => out.null(),
            Self::Bool(flag) => out.flag(*flag),
            Self::Number(number) => out.number(*number),
            Self::Text(text) => out.bytes(TEXT, text.as_bytes()),
            Self::List(items, length) => {
                out.header(LIST, *length);
                for item in items {
                    out.header(MEMBER, item.length());
                    item.write(out);
                }
            }
            Self::Object(fields, length) => {
                out.header(OBJECT, *length);
                write_fields(fields, out);
            }
            Self::Verbatim(bytes) => out.0.extend_from_slice(bytes),
        }
    }
}

fn write_fields(fields: &Fields<'_>, out: &mut Writer) {
    for (key, value) in fields {
        out.header(MEMBER, entry_length(key, value));
        out.bytes(KEY, key.as_bytes());
        out.header(VALUE, value.length());
        value.write(out);
    }
}

#[inline(always)]
fn entry_length(key: &str, value: &Draft<'_>) -> usize {
    delimited(key.len()) + delimited(value.length())
}

/// The length of a field with a body of `length`.
#[inline(always)]
fn delimited(length: usize) -> usize {
    1 + if length < 0x80 { 1 } else { length_delimiter_len(length) } + length
}

fn is_blank(text: &str) -> bool {
    text.chars().all(char::is_whitespace)
}

macro_rules! drafts_from {
    ($($type:ty: $make:expr;)*) => {
        $(impl<'a> From<$type> for Draft<'a> {
            fn from(value: $type) -> Self {
                ($make)(value)
            }
        })*
    };
}

drafts_from! {
    bool: Draft::Bool;
    i64: |number| Draft::Number(number as f64);
    &'a str: |text| Draft::Text(Cow::Borrowed(text));
    &'a String: |text: &'a String| text.as_str().into();
    &'a Option<String>: |text: &'a Option<String>| text.as_ref().into();
    String: |text| Draft::Text(Cow::Owned(text));
}

impl<'a, T: Into<Draft<'a>>> From<Option<T>> for Draft<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

/// The same rule for JSON: a status, or a template.
pub(crate) fn omit_empty(object: &mut Map<String, Value>) {
    fn has_content(value: &mut Value) -> bool {
        match value {
            Value::Null => false,
            Value::String(text) => !is_blank(text),
            Value::Object(object) => {
                omit_empty(object);
                !object.is_empty()
            }
            Value::Array(items) => {
                items.iter_mut().filter_map(Value::as_object_mut).for_each(omit_empty);
                !items.is_empty()
            }
            Value::Bool(_) | Value::Number(_) => true,
        }
    }
    object.retain(|_, value| has_content(value));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn draft_of(value: &Value) -> Draft<'_> {
        match value {
            Value::Null => Draft::Absent,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.as_i64().into(),
            Value::String(text) => text.into(),
            Value::Array(items) => Draft::list(items.iter().map(draft_of)),
            Value::Object(fields) => Draft::object(fields.iter().map(|(k, v)| (k, draft_of(v)))),
        }
    }

    #[test]
    fn a_draft_has_the_bytes_of_its_tidied_json_where_a_length_needs_another_byte() {
        for length in (0..140).chain(16_340..16_400) {
            let text = "x".repeat(length);
            let mut value = json!({
                "a": {"text": text, "blank": " \n", "none": null, "hollow": {"list": []}},
                "b": [text, "", null, {"blank": ""}, {"n": 7}, false],
            });
            let drafted = draft_of(&value).encode();
            let object = value.as_object_mut().unwrap();
            omit_empty(object);
            assert_eq!(drafted, encode(object), "{length}");
        }
    }
}
