//! Reads a request's fields by their shapes, and spells them as the API does.

use function_emr_core::spark;
use function_emr_core::text::{nearest, scalar};
use serde_json::{Map, Value};

use super::carrier::Carrier;
use super::found::Found;
use super::notes::path_of;
use super::page::is_empty;
use super::passwords::Passwords;
use super::shape::{CLASSIFICATION, REQUEST, Shape};
use super::submit_line;
use crate::input::Error;

const BY_STEP_FUNCTIONS: &str = "which Step Functions fills in; write its value in the claim";

pub(super) struct Reader<'a> {
    pub carrier: Carrier<'a>,
}

impl<'a> Reader<'a> {
    /// Reads the request once to learn its passwords, since one may recur before its name does.
    pub fn new(found: &'a Found) -> Result<Self, Error> {
        let new = |passwords| Self { carrier: Carrier::new(found, passwords) };
        let mut first = new(Passwords::default());
        first.read("", &found.value, REQUEST)?;
        Ok(new(first.carrier.passwords.remembered()))
    }

    /// The `value` of `field`. It is empty if nothing of it is carried over.
    pub fn read(&mut self, field: &str, value: &Value, shape: Shape) -> Result<Value, Error> {
        Ok(match (shape, value) {
            _ if is_empty(value) => Value::Null,
            (Shape::OfARun, _) => Value::Null,
            (Shape::LeftOut(why), _) => {
                self.carrier.notes.add(field, format!("left out `{field}`, {why}"));
                Value::Null
            }
            (Shape::Lacking(why), _) => {
                self.carrier.notes.lack(field, format!("left out `{field}`, {why}"));
                Value::Null
            }
            (Shape::Label, _) => self.scalar(field, value)?.into(),
            (Shape::Text, _) => self.carrier.text(field, &self.scalar(field, value)?).into(),
            (Shape::Count, _) => match self.carrier.text(field, &self.scalar(field, value)?) {
                text if spark::unfilled_variable(&text).is_some() => text.into(),
                text => (text.trim().parse::<u32>().map(Value::from))
                    .map_err(|_| self.carrier.notes.error(field, "must be a whole number"))?,
            },
            (Shape::SubmitLine | Shape::SqlLine, _) => {
                let line = self.scalar(field, value)?;
                submit_line::read(field, &line, matches!(shape, Shape::SqlLine), &mut self.carrier)
            }
            (Shape::Arguments, Value::Array(items)) => {
                let word =
                    |(field, item): (String, _)| Ok((field.clone(), self.scalar(&field, item)?));
                let words = entries(field, items).map(word).collect::<Result<_, _>>()?;
                self.carrier.arguments(words).into()
            }
            (Shape::Classifications, Value::Array(items)) => {
                let read = |(field, item): (String, _)| self.read(&field, item, CLASSIFICATION);
                let list = entries(field, items).map(read).collect::<Result<Vec<_>, _>>()?;
                list.into_iter().filter(|it| !is_empty(it)).collect()
            }
            (Shape::Properties, Value::Object(map)) => self.properties(field, map)?.into(),
            (Shape::Fields(known), Value::Object(map)) => self.fields(field, map, known)?.into(),
            // A variable may stand for a whole list or map.
            (_, Value::String(text)) if text.starts_with('$') => {
                self.carrier.text(field, text).into()
            }
            (Shape::Arguments | Shape::Classifications, _) => {
                return Err(self.carrier.notes.error(field, "must be a list"));
            }
            _ => return Err(self.carrier.notes.error(field, "must be a map")),
        })
    }

    /// Names may be in any case, since Step Functions begins them with a capital.
    fn fields(
        &mut self,
        parent: &str,
        map: &Map<String, Value>,
        known: &[(&str, Shape)],
    ) -> Result<Map<String, Value>, Error> {
        let (mut read, mut of_a_run) = (Map::new(), Vec::new());
        for (key, value) in map {
            let field = path_of(parent, key);
            let Some((name, shape)) = known.iter().find(|it| it.0.eq_ignore_ascii_case(key)) else {
                let meant = nearest(key, known.iter().map(|(name, _)| *name));
                let fix = meant.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
                let why = match key.ends_with(".$") {
                    true => BY_STEP_FUNCTIONS.into(),
                    false => format!("which is no field of a request{fix}"),
                };
                self.carrier.notes.lack(&field, format!("left out `{field}`, {why}"));
                continue;
            };
            of_a_run.extend(matches!(shape, Shape::OfARun).then_some(key.as_str()));
            let value = self.read(&field, value, *shape)?;
            if !is_empty(&value) && read.insert((*name).into(), value).is_some() {
                return Err(self
                    .carrier
                    .notes
                    .error(&field, "is there in two spellings; keep one of them"));
            }
        }
        if let Some(first) = of_a_run.first() {
            let names = of_a_run.join("`, `");
            self.carrier.notes.add(first, format!("left out what describes one run: `{names}`"));
        }
        Ok(read)
    }

    fn properties(
        &mut self,
        parent: &str,
        map: &Map<String, Value>,
    ) -> Result<Map<String, Value>, Error> {
        let mut read = Map::new();
        for (name, value) in map {
            let field = path_of(parent, name);
            if value.is_null() {
                return Err(self
                    .carrier
                    .notes
                    .error(&field, "has no value; give it one, or remove it"));
            }
            if name.ends_with(".$") {
                self.carrier.notes.lack(&field, format!("left out `{field}`, {BY_STEP_FUNCTIONS}"));
                continue;
            }
            let property = self.carrier.property(&field, name, &self.scalar(&field, value)?);
            read.extend(property.map(|(name, value)| (name, value.into())));
        }
        Ok(read)
    }

    /// The API takes only text, but people write `true` and `2048` bare.
    fn scalar(&self, field: &str, value: &Value) -> Result<String, Error> {
        scalar(value).ok_or_else(|| self.carrier.notes.error(field, "must be text"))
    }
}

fn entries<'v>(field: &str, items: &'v [Value]) -> impl Iterator<Item = (String, &'v Value)> {
    items.iter().enumerate().map(move |(index, item)| (format!("{field}[{index}]"), item))
}
