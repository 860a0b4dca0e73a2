//! Reads a request's fields by their shapes: as the API spells them, without passwords, and with
//! variables marked. All of a user's text passes through here on its way into a claim.

use function_emr_core::spark::{self, Secrets};
use function_emr_core::text::{HIDDEN, key_only, nearest, scalar};
use function_emr_preview::input::Error;
use serde_json::{Map, Value};

use super::files::Found;
use super::notes::{Notes, path_of};
use super::page::is_empty;
use super::passwords::{self, Cleaned, STAND_IN};
use super::shape::{CLASSIFICATION, Shape};
use super::{submit_line, variables};

/// How many passwords are also looked for under other names. Every value is compared with each.
const MAX_KNOWN: usize = 32;

pub(super) struct Reader<'a> {
    pub notes: Notes<'a>,
    /// Whether this is the description of a run.
    has_run: bool,
    /// The passwords that their names give away.
    known: Vec<Secrets>,
}

impl<'a> Reader<'a> {
    pub fn new(found: &'a Found) -> Self {
        let has_run = ["id", "state"].iter().all(|name| found.value.get(name).is_some());
        let mut request = found.value.as_object().cloned().unwrap_or_default();
        request.retain(|key, _| !key.eq_ignore_ascii_case("clientToken"));
        let mut known = spark::secrets_in_object("", &request.into());
        known.truncate(MAX_KNOWN);
        Self { notes: Notes::new(found), has_run, known }
    }

    /// The `value` of `field`. It is empty if nothing of it is carried over.
    pub fn read(&mut self, field: &str, value: &Value, shape: Shape) -> Result<Value, Error> {
        Ok(match (shape, value) {
            _ if is_empty(value) => Value::Null,
            (Shape::OfARun, _) => Value::Null,
            (Shape::LeftOut(why), _) => {
                self.notes.add(field, format!("left out `{field}`, {why}"));
                Value::Null
            }
            (Shape::Label, _) => self.scalar(field, value)?.into(),
            (Shape::Text, _) => self.text(field, &self.scalar(field, value)?).into(),
            (Shape::Count, _) => match self.text(field, &self.scalar(field, value)?) {
                text if spark::unfilled_variable(&text).is_some() => text.into(),
                text => (text.trim().parse::<u32>().map(Value::from))
                    .map_err(|_| self.notes.error(field, "must be a whole number"))?,
            },
            (Shape::SubmitLine | Shape::SqlLine, _) => {
                let line = self.scalar(field, value)?;
                submit_line::read(field, &line, matches!(shape, Shape::SqlLine), self)
            }
            (Shape::Arguments, Value::Array(items)) => {
                let word =
                    |(field, item): (String, _)| Ok((field.clone(), self.scalar(&field, item)?));
                let words = entries(field, items).map(word).collect::<Result<_, _>>()?;
                self.arguments(words).into()
            }
            (Shape::Classifications, Value::Array(items)) => {
                let read = |(field, item): (String, _)| self.read(&field, item, CLASSIFICATION);
                let list = entries(field, items).map(read).collect::<Result<Vec<_>, _>>()?;
                list.into_iter().filter(|it| !is_empty(it)).collect()
            }
            (Shape::Properties, Value::Object(map)) => self.properties(field, map)?.into(),
            (Shape::Fields(known), Value::Object(map)) => self.fields(field, map, known)?.into(),
            // A variable may stand for a whole list or map.
            (_, Value::String(text)) if text.starts_with('$') => self.text(field, text).into(),
            (Shape::Arguments | Shape::Classifications, _) => {
                return Err(self.notes.error(field, "must be a list"));
            }
            _ => return Err(self.notes.error(field, "must be a map")),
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
                let text = format!("left out `{field}`, which is no field of a request{fix}");
                self.notes.add(&field, text);
                continue;
            };
            of_a_run.extend(matches!(shape, Shape::OfARun).then_some(key.as_str()));
            let value = self.read(&field, value, *shape)?;
            if !is_empty(&value) && read.insert((*name).into(), value).is_some() {
                return Err(self
                    .notes
                    .error(&field, "is there in two spellings; keep one of them"));
            }
        }
        if let Some(first) = of_a_run.first() {
            let names = of_a_run.join("`, `");
            self.notes.add(first, format!("left out what describes one run: `{names}`"));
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
                return Err(self.notes.error(&field, "has no value; give it one, or remove it"));
            }
            let property = self.property(&field, name, &self.scalar(&field, value)?);
            read.extend(property.map(|(name, value)| (name, value.into())));
        }
        Ok(read)
    }

    /// A name and its value, unless that is a password.
    pub fn property(&mut self, field: &str, name: &str, value: &str) -> Option<(String, String)> {
        let holder = passwords::holder(name, value);
        let value = self.carry(field, &holder, value, Cleaned::property(name, value))?;
        Some((self.carry(field, key_only(name), name, Cleaned::text(name))?, value))
    }

    pub fn text(&mut self, field: &str, text: &str) -> String {
        let holder = field.rsplit('.').next().unwrap_or_default();
        self.carry(field, holder, text, Cleaned::text(text)).unwrap_or_default()
    }

    /// The words of a command, each of which comes after its field.
    pub fn arguments(&mut self, words: Vec<(String, String)>) -> Vec<String> {
        let (mut kept, mut before) = (Vec::new(), String::new());
        for (field, word) in words {
            let (cleaned, is_paired) = Cleaned::argument(&before, &word);
            let holder = match &cleaned {
                Cleaned::Gone if is_paired && !Cleaned::is_pair_option(&before) => before.as_str(),
                Cleaned::Gone => key_only(&word),
                _ => field.rsplit('.').next().unwrap_or_default(),
            };
            let carried = self.carry(&field, holder, &word, cleaned);
            if carried.is_none() && is_paired {
                kept.pop();
            }
            before = if carried.is_some() { word } else { String::new() };
            kept.extend(carried);
        }
        kept
    }

    /// What a claim gets of `text`, which stands in `holder`.
    fn carry(&mut self, field: &str, holder: &str, text: &str, cleaned: Cleaned) -> Option<String> {
        let (has_run, notes) = (self.has_run, &mut self.notes);
        match cleaned.or_known(text, &self.known) {
            Cleaned::Unchanged => Some(variables::mark(field, text, has_run, notes)),
            Cleaned::Changed(rest) => {
                passwords::note(field, holder, rest.contains(HIDDEN), notes);
                Some(variables::mark(field, &rest, has_run, notes).replace(HIDDEN, STAND_IN))
            }
            Cleaned::Gone => {
                passwords::note(field, holder, false, notes);
                None
            }
        }
    }

    /// The API takes only text, but people write `true` and `2048` bare.
    fn scalar(&self, field: &str, value: &Value) -> Result<String, Error> {
        scalar(value).ok_or_else(|| self.notes.error(field, "must be text"))
    }
}

fn entries<'v>(field: &str, items: &'v [Value]) -> impl Iterator<Item = (String, &'v Value)> {
    items.iter().enumerate().map(move |(index, item)| (format!("{field}[{index}]"), item))
}
