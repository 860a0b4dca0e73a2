//! Text to JSON values, within limits.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use serde_json::{Map, Number, Value};

use super::{Error, Problem, scalar};

/// The most text that is read, with aliases expanded.
pub const MAX_BYTES: usize = 32 << 20;

/// Below the parser's own 128, so that the refusal is ours.
pub(super) const MAX_DEPTH: usize = 100;

/// Without aliases a text has fewer values than bytes. A value takes far more
/// memory than its text, so those that aliases add are limited by count too.
const MAX_ALIASED_VALUES: usize = 250_000;

/// Reads every document that is not empty.
///
/// Merge keys are applied, and repeated keys refused. Keys stay as written,
/// where Kubernetes would turn a bare `on` into `true`.
pub fn documents(text: &str) -> Result<Vec<Value>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    if text.len() > MAX_BYTES {
        return Err(error_after("", Problem::TooLarge));
    }
    // The parser refuses these too, but gives no line.
    if let Some((before, _)) = text.split_once(|c| !scalar::is_printable(c)) {
        return Err(error_after(before, Problem::ControlCharacter));
    }
    if let Some(Err(error)) = bracket_heavy_prefix(text).map(parse)
        && error.problem == Problem::TooDeep
    {
        return Err(error);
    }
    parse(text)
}

/// The parser scans a whole document before any of it is visited, in time
/// quadratic in its open brackets. So a text with very many is first tried up
/// to that point. They may be in a string, which only the parser can tell.
fn bracket_heavy_prefix(text: &str) -> Option<&str> {
    let mut open = 0_usize;
    let end = text.bytes().position(|byte| {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        open > 20 * MAX_DEPTH
    })?;
    text.get(..end)
}

fn error_after(before: &str, problem: Problem) -> Error {
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    Error { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1, problem }
}

fn parse(text: &str) -> Result<Vec<Value>, Error> {
    let reader = Reader {
        text,
        bytes_left: Cell::new(MAX_BYTES),
        values_left: Cell::new(text.len() + MAX_ALIASED_VALUES),
        refusal: Cell::new(None),
    };
    let root = Node { reader: &reader, depth: 0 };
    serde_yaml::Deserializer::from_str(text)
        .map(|document| root.deserialize(document))
        .filter(|document| !matches!(document, Ok(Value::Null)))
        .collect::<Result<_, _>>()
        .map_err(|cause| reader.explain(&cause))
}

struct Reader<'a> {
    text: &'a str,
    bytes_left: Cell<usize>,
    values_left: Cell<usize>,
    /// Serde's errors carry only text, so the typed reason waits here.
    refusal: Cell<Option<Problem>>,
}

impl Reader<'_> {
    fn refuse<E: de::Error>(&self, problem: Problem) -> E {
        self.refusal.set(Some(problem));
        E::custom("refused")
    }

    fn spend<E: de::Error>(&self, left: &Cell<usize>, amount: usize) -> Result<(), E> {
        let rest = left.get().checked_sub(amount);
        left.set(rest.ok_or_else(|| self.refuse(Problem::TooLarge))?);
        Ok(())
    }

    /// Serde does not say how a scalar was written. But one that is borrowed
    /// from the text shows it by what stands before it.
    fn is_bare(&self, scalar: &str) -> bool {
        let offset = scalar.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        offset.and_then(|offset| self.text.get(..offset)).is_some_and(|before| {
            !before.ends_with(['"', '\'']) && !before.trim_end().ends_with("!!str")
        })
    }

    fn explain(&self, cause: &serde_yaml::Error) -> Error {
        let (line, column) = cause.location().map_or((1, 1), |at| (at.line(), at.column()));
        let words = cause.to_string();
        let problem = self.refusal.take().unwrap_or_else(|| {
            // These two are serde's, and quote the value.
            if words.contains("invalid value: ") {
                Problem::Tag
            } else if words.contains("invalid type: ") {
                Problem::ComplexKey
            } else if words == "repetition limit exceeded" {
                Problem::TooLarge
            } else {
                let place = format!(" at line {line} column {column}");
                Problem::Syntax(words.replacen(&place, "", 1))
            }
        });
        Error { line, column, problem }
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    reader: &'a Reader<'a>,
    depth: usize,
}

impl Node<'_> {
    fn child<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(self.reader.refuse(Problem::TooDeep));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, node: D) -> Result<Value, D::Error> {
        self.reader.spend(&self.reader.values_left, 1)?;
        node.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        let number = Number::from_f64(value).map(Value::Number);
        number.ok_or_else(|| self.reader.refuse(Problem::NotFinite))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.reader.spend(&self.reader.bytes_left, text.len())?;
        let resolved = scalar::resolve(text).filter(|_| self.reader.is_bare(text));
        Ok(resolved.unwrap_or_else(|| text.into()))
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _: A) -> Result<Value, A::Error> {
        Err(self.reader.refuse(Problem::Tag))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(child)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (reader, child) = (self.reader, self.child()?);
        let mut own = Map::new();
        let mut merged = Vec::new();
        while let Some(key) = map.next_key_seed(Key { reader, seen: &own })? {
            match (key, map.next_value_seed(child)?) {
                (Some(key), value) => _ = own.insert(key, value),
                (None, Value::Array(sources)) => merged.extend(sources),
                (None, source) => merged.push(source),
            }
        }
        for source in merged {
            let Value::Object(source) = source else {
                return Err(reader.refuse(Problem::Merge));
            };
            for (key, value) in source {
                own.entry(key).or_insert(value);
            }
        }
        Ok(own.into())
    }
}

/// Reads a key, or `None` for the merge key. Repeats are refused here so that
/// the error points at the key and not at its map.
struct Key<'a> {
    reader: &'a Reader<'a>,
    seen: &'a Map<String, Value>,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, key: D) -> Result<Self::Value, D::Error> {
        key.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        self.reader.spend(&self.reader.bytes_left, key.len())?;
        if key == "<<" && self.reader.is_bare(key) {
            Ok(None)
        } else if self.seen.contains_key(key) {
            Err(self.reader.refuse(Problem::RepeatedKey(key.to_owned())))
        } else {
            Ok(Some(key.to_owned()))
        }
    }
}
