//! Reads a request's fields by their shapes: as the API spells them, without passwords, and with
//! variables marked. All of a user's text passes through here on its way into a claim.

use function_emr_core::spark::{self, names_a_secret};
use function_emr_core::text::{key_only, nearest, scalar};
use serde_json::{Map, Value};

use super::found::Found;
use super::notes::{Notes, path_of};
use super::page::is_empty;
use super::passwords::{Gap, Passwords, is_access_key};
use super::shape::{CLASSIFICATION, REQUEST, Shape};
use super::{submit_line, variables};
use crate::input::Error;

const FROM_A_SECRET: &str = "TODO: put each password in a Secret in the job's namespace, have the job \
                             read it from its environment, and add this to `sparkConf`:";

const MARKERS: &str = "TODO: remove each password's marker, since nothing fills it in, and read the \
                       variable of that name in the job's code. If it was no password, put the \
                       value back.";

const BY_STEP_FUNCTIONS: &str = "which Step Functions fills in; write its value in the claim";

pub(super) struct Reader<'a> {
    pub notes: Notes<'a>,
    /// Whether this is the description of a run.
    has_run: bool,
    passwords: Passwords,
}

impl<'a> Reader<'a> {
    /// Reads the request once to learn its passwords, since one may recur before its name does.
    pub fn new(found: &'a Found) -> Result<Self, Error> {
        let new =
            |passwords| Self { notes: Notes::new(found), has_run: found.has_run(), passwords };
        let mut first = new(Passwords::default());
        first.read("", &found.value, REQUEST)?;
        Ok(new(first.passwords.remembered()))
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
            (Shape::Lacking(why), _) => {
                self.notes.lack(field, format!("left out `{field}`, {why}"));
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
                let why = match key.ends_with(".$") {
                    true => BY_STEP_FUNCTIONS.into(),
                    false => format!("which is no field of a request{fix}"),
                };
                self.notes.lack(&field, format!("left out `{field}`, {why}"));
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
            if name.ends_with(".$") {
                self.notes.lack(&field, format!("left out `{field}`, {BY_STEP_FUNCTIONS}"));
                continue;
            }
            let property = self.property(&field, name, &self.scalar(&field, value)?);
            read.extend(property.map(|(name, value)| (name, value.into())));
        }
        Ok(read)
    }

    /// A name and its value, unless that is a password.
    pub fn property(&mut self, field: &str, name: &str, value: &str) -> Option<(String, String)> {
        let holder = key_only(name);
        let gaps = self.passwords.gaps_in_property(name, holder, value);
        if is_access_key(name, value) {
            let text = format!(
                "left out `{holder}`, so that the job reaches S3 as its role; give the role that \
                 access, and remove any credentials provider that needs the key"
            );
            self.notes.lack(field, text);
            return None;
        }
        let mut value = self.carry(field, value, &gaps);
        if gaps.iter().any(|gap| !gap.is_marked) {
            value = Some(value.trim().to_owned()).filter(|rest| !rest.is_empty())?;
        }
        let gaps = self.passwords.gaps("", holder, name);
        Some((self.carry(field, name, &gaps), value))
    }

    pub fn text(&mut self, field: &str, text: &str) -> String {
        let gaps = self.passwords.gaps("", field.rsplit('.').next().unwrap_or_default(), text);
        self.carry(field, text, &gaps)
    }

    /// The words of a command, each of which comes after its field. None is left out.
    pub fn arguments(&mut self, words: Vec<(String, String)>) -> Vec<String> {
        let mut kept = Vec::<String>::new();
        for (field, word) in words {
            let option = kept.last().filter(|it| it.starts_with('-') && key_only(it) == *it);
            let carried = match option {
                Some(option) if !is_option(&word) => {
                    let gaps = self.passwords.gaps(option, option, &word);
                    self.carry(&field, &word, &gaps)
                }
                Some(option) if names_a_secret(option) && is_odd_option(&word) => {
                    let text = format!(
                        "took the word after `{option}` for an option; if it is a password, remove it"
                    );
                    self.notes.add(&field, text);
                    self.text(&field, &word)
                }
                _ => self.text(&field, &word),
            };
            kept.push(carried);
        }
        kept
    }

    /// What a claim gets of `text`: all but its `gaps`, each of which is noted.
    fn carry(&mut self, field: &str, text: &str, gaps: &[Gap]) -> String {
        let (has_run, notes) = (self.has_run, &mut self.notes);
        let (mut carried, mut from) = (String::new(), 0);
        for Gap { range, holder, variable, is_marked } in gaps {
            let before = text.get(from..range.start).unwrap_or_default();
            carried += &variables::mark(field, before, has_run, notes);
            from = range.end;
            let mut note = format!("left out the password in `{holder}`");
            if *is_marked {
                carried += &format!("${{{variable}}}");
                note += &format!(", where `${{{variable}}}` marks the gap");
                notes.advise(MARKERS, []);
            } else {
                note += &format!(", which is to come from the variable `{variable}`");
            }
            notes.lack(field, note);
            let line =
                |pod| format!("spark.kubernetes.{pod}.secretKeyRef.{variable}: SECRET_NAME:KEY");
            notes.advise(FROM_A_SECRET, ["driver", "executor"].map(line));
        }
        carried + &variables::mark(field, text.get(from..).unwrap_or_default(), has_run, notes)
    }

    /// The API takes only text, but people write `true` and `2048` bare.
    fn scalar(&self, field: &str, value: &Value) -> Result<String, Error> {
        scalar(value).ok_or_else(|| self.notes.error(field, "must be text"))
    }
}

/// As `--verbose`, `-v` and `-Da=b` are. A word such as `-Hunter2` may as well be a value.
fn is_option(word: &str) -> bool {
    word.starts_with("--")
        || (word.starts_with('-') && word.len() == 2)
        || (word.starts_with("-D") && word.contains('='))
}

/// Whether an option is spelt as a password may be, as `--abc123def` is.
fn is_odd_option(word: &str) -> bool {
    word.len() > 2 && key_only(word).contains(|c: char| !c.is_lowercase() && !"-_.".contains(c))
}

fn entries<'v>(field: &str, items: &'v [Value]) -> impl Iterator<Item = (String, &'v Value)> {
    items.iter().enumerate().map(move |(index, item)| (format!("{field}[{index}]"), item))
}
