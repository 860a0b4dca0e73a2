//! Finds a bare value that does not survive being read and written as text again, as `022` becomes
//! `18` and `OFF` becomes `false`.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, Visitor};
use serde_json::Value;

use crate::text::scalar;

/// The line of the first such value in `text`, which has been read as these `documents`.
pub fn first_respelt(text: &str, documents: &[Value]) -> Option<usize> {
    let all = serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let errors = all.zip(documents).filter_map(|(text, read)| Read(read).deserialize(text).err());
    let mut respelt = errors.filter(|error| error.to_string().contains(RESPELT));
    respelt.find_map(|error| Some(error.location()?.line()))
}

const RESPELT: &str = "is respelt";

/// Walks the text again beside what was read from it. The parser gives a value as it is written only
/// when it is asked for text, which takes knowing that it is no map or list.
struct Read<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for Read<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, node: D) -> Result<(), D::Error> {
        match self.0 {
            Value::Bool(_) | Value::Number(_) => node.deserialize_str(self),
            Value::Array(_) | Value::Object(_) => node.deserialize_any(self),
            Value::Null | Value::String(_) => node.deserialize_ignored_any(IgnoredAny).map(drop),
        }
    }
}

impl<'de> Visitor<'de> for Read<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what was read before")
    }

    fn visit_str<E: de::Error>(self, written: &str) -> Result<(), E> {
        let is_same = scalar(self.0).is_some_and(|read| read.eq_ignore_ascii_case(written));
        if is_same { Ok(()) } else { Err(E::custom(RESPELT)) }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let mut items = self.0.as_array().into_iter().flatten();
        items.try_for_each(|item| list.next_element_seed(Read(item)).map(drop))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            map.next_value_seed(Read(self.0.get(&key).unwrap_or(&Value::Null)))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_value_that_would_be_sent_as_another_is_found() {
        let line = |value: &str| {
            let text = format!("- a: b\n  c:\n    d: {value}\n");
            first_respelt(&text, &crate::yaml::documents(&text).unwrap())
        };
        for changed in ["OFF", "022", "012345670123", "1.10", "1_000", "[1, 0x10]"] {
            assert_eq!(line(changed), Some(3), "{changed}");
        }
        for kept in ["'OFF'", "\"022\"", "111122223333", "0.5", "-1", "True", "4G", "", "{}"] {
            assert_eq!(line(kept), None, "{kept}");
        }
    }
}
