//! Files as people save them, and places in them.

mod encoding;
mod export;
mod outline;
pub(crate) mod schema;
mod size;
mod slip;

use std::sync::{Arc, OnceLock};

use function_emr_core::{text, yaml};
use serde_json::Value;

use crate::object::Object;
pub use crate::place::Place;
pub use export::{MAX_EXPORT_BYTES, read_export};
use outline::Outline;
use slip::Slip;

/// Input that cannot be used at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Error {
    /// Where the fault is.
    pub place: Place,
    /// The fault and its fix.
    pub message: String,
}

impl Error {
    fn new(file: &str, (line, column): (usize, usize), message: impl ToString) -> Self {
        let file = file.to_owned();
        Self { place: Place { file, line, column }, message: message.to_string() }
    }
}

#[derive(Debug)]
struct Source {
    name: String,
    text: String,
    /// The lines of the file before `text`, which may be a piece of it.
    lines_before: usize,
    /// Made on first use: most files never have a finding.
    outlines: OnceLock<Vec<Outline>>,
}

/// A Kubernetes object, and where it was read.
#[derive(Clone, Debug)]
pub struct Document {
    /// The object.
    pub object: Arc<Value>,
    source: Arc<Source>,
    index: usize,
    /// The path of the object in its document: empty unless it is in a list.
    prefix: String,
}

impl Document {
    /// The place of a field, or else of the nearest field around it.
    pub fn place(&self, field: &str) -> Place {
        self.place_by(field, Outline::start)
    }

    /// The same, but of the field's value if that starts on a line below its key.
    pub(crate) fn place_of_value(&self, field: &str) -> Place {
        self.place_by(field, Outline::start_of_value)
    }

    fn place_by(&self, field: &str, start: fn(&Outline) -> (usize, usize)) -> Place {
        let source = &self.source;
        let outlines = source.outlines.get_or_init(|| Outline::of(&source.text));
        let path = format!("{}.{field}", self.prefix);
        let (line, column) = outlines.get(self.index).map_or((1, 1), |it| start(it.find(&path)));
        let file = source.name.clone();
        Place { file, line: source.lines_before + line, column }
    }

    /// Another object, whose fields are placed as this one's are.
    pub(crate) fn with_object(&self, object: Arc<Value>) -> Self {
        Self { object, ..self.clone() }
    }

    /// The error for a second claim of one name.
    pub(crate) fn repeats(&self, first: &Self) -> Error {
        let (kind, name) = (self.object.kind(), self.object.name());
        let message = format!(
            "the {kind} `{name}` is also at {}, and applying this one would replace it; rename or \
             remove one",
            first.place("metadata.name")
        );
        self.error("metadata.name", message)
    }

    pub(crate) fn error(&self, field: &str, message: impl ToString) -> Error {
        Error { place: self.place(field), message: message.to_string() }
    }
}

/// Reads the objects in a file of YAML or JSON. A `List` stands for its items.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Document>, Error> {
    let text = text(name, bytes)?;
    let values = parse(name, &text, 0)?;
    documents(name, text, 0, values)
}

/// The same for a file that was found in a folder, and may be some other program's: a document that has
/// nothing of a Kubernetes object is left out.
pub fn read_found(name: &str, bytes: &[u8]) -> Result<Vec<Document>, Error> {
    let text = text(name, bytes)?;
    let mut values = parse(name, &text, 0)?;
    let is_object = |it: &Value| {
        ["apiVersion", "kind", "metadata", "spec"].iter().filter_map(|field| it.get(field)).count()
            > 1
    };
    for value in &mut values {
        if !is_object(value) && !value.list(&[]).iter().any(is_object) {
            *value = Value::Null;
        }
    }
    documents(name, text, 0, values)
}

/// The text of a file that is within the limits on size.
pub fn text(name: &str, bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > yaml::MAX_BYTES {
        return Err(Error::new(name, (1, 1), yaml::Problem::TooLarge));
    }
    let text = encoding::decode(name, bytes)?;
    size::check_entries(name, &text, size::MAX_MILLIONS).map(|()| text)
}

/// Reads documents of any shape from a `text` that has `lines_before` it in its file.
pub fn values(name: &str, text: &str, lines_before: usize) -> Result<Vec<Document>, Error> {
    let values = parse(name, text, lines_before)?;
    let (name, text) = (name.to_owned(), text.to_owned());
    let source = Arc::new(Source { name, text, lines_before, outlines: OnceLock::new() });
    let document = |(index, value)| Document {
        object: Arc::new(value),
        source: Arc::clone(&source),
        index,
        prefix: String::new(),
    };
    Ok(values.into_iter().enumerate().map(document).collect())
}

fn documents(
    name: &str,
    text: String,
    lines_before: usize,
    values: Vec<Value>,
) -> Result<Vec<Document>, Error> {
    let name = name.to_owned();
    let source = Arc::new(Source { name, text, lines_before, outlines: OnceLock::new() });
    let mut documents = Vec::new();
    for (index, value) in values.into_iter().enumerate() {
        unpack(String::new(), value, &mut |prefix, object| {
            let (object, source) = (Arc::new(object), Arc::clone(&source));
            documents.push(identified(Document { object, source, index, prefix })?);
            Ok(())
        })?;
    }
    Ok(documents)
}

/// The values in a `text` that has `lines_before` it in its file.
fn parse(name: &str, text: &str, lines_before: usize) -> Result<Vec<Value>, Error> {
    size::check_entries(name, text, size::MAX_MILLIONS).map_err(|mut error| {
        error.place.line += lines_before;
        error
    })?;
    yaml::documents(text).or_else(|error| {
        // JSON is YAML, but for surrogate pairs and for objects that follow
        // one another, as jq prints them.
        let is_syntax = matches!(error.problem, yaml::Problem::Syntax(_));
        let json = || serde_json::Deserializer::from_str(text).into_iter().collect();
        match is_syntax.then(json) {
            Some(Ok(values)) => Ok(values),
            _ => {
                let Slip { line, column, message } = Slip::behind(&error, text, lines_before);
                Err(Error::new(name, (line, column), message))
            }
        }
    })
}

/// Hands each object in `value` to `take`, with its path, until one is refused.
fn unpack(
    path: String,
    mut value: Value,
    take: &mut dyn FnMut(String, Value) -> Result<(), Error>,
) -> Result<(), Error> {
    let is_list = value.kind().ends_with("List") && value.get("items").is_some();
    match value {
        Value::Array(items) => (items.into_iter().enumerate())
            .try_for_each(|(index, item)| unpack(format!("{path}[{index}]"), item, take)),
        Value::Null => Ok(()),
        _ if is_list => unpack(format!("{path}.items"), value.at_mut(&["items"]).take(), take),
        _ => take(path, value),
    }
}

fn identified(document: Document) -> Result<Document, Error> {
    let object = &document.object;
    if !object.is_object() {
        let message = "this is not a Kubernetes object: it needs `apiVersion` and `kind`";
        return Err(document.error("", message));
    }
    for field in ["apiVersion", "kind"] {
        if object.text(&[field]).is_empty() {
            let keys = object.entries(&[]).map(|(key, _)| key.as_str());
            return Err(match text::nearest(field, keys).filter(|key| *key != field) {
                Some(key) => document.error(key, format!("`{key}` should be `{field}`")),
                None => document.error(field, format!("this object needs `{field}`")),
            });
        }
    }
    Ok(document)
}

pub(crate) fn of_kind<'a>(
    documents: &'a [Document],
    kind: &'a str,
) -> impl Iterator<Item = &'a Document> {
    documents.iter().filter(move |document| document.object.kind() == kind)
}
