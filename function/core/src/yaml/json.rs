//! JSON, strictly. As YAML it could have a stray comma or an unquoted word, and mean something else.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{Error, Problem, embedded};
use crate::text::{MAX_SHOWN, key_only, one_line};

/// Reads one document: as JSON if it begins like JSON, and else as YAML. A blank one is null.
pub(crate) fn json_or_yaml(text: &str) -> Result<Value, Error> {
    let text = text.trim_start_matches('\u{feff}');
    if !text.trim_start().starts_with(['[', '{']) {
        let mut documents = embedded(text)?.into_iter();
        return match (documents.next(), documents.next()) {
            (only, None) => Ok(only.unwrap_or_default()),
            _ => Err(syntax(1, 1, "there must be one document, with no `---` inside")),
        };
    }
    serde_json::from_str::<NoRepeats>(text).and_then(|_| serde_json::from_str(text)).map_err(
        |error| {
            let words = error.to_string();
            let words = words.rsplit_once(" at line ").map_or(words.as_str(), |(words, _)| words);
            syntax(error.line(), error.column().max(1), words)
        },
    )
}

fn syntax(line: usize, column: usize, words: &str) -> Error {
    Error { line, column, problem: Problem::Syntax(words.to_owned()) }
}

/// Any JSON in which no object repeats a key. `serde_json` would silently keep the last value.
struct NoRepeats;

impl<'de> Deserialize<'de> for NoRepeats {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for NoRepeats {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    accept!(visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(Problem::RepeatedKey(one_line(
                    key_only(&key),
                    MAX_SHOWN,
                ))));
            }
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}
