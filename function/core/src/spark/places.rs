//! The places in S3 that a property or an argument names, and what is done with each.
//!
//! To teach it another property that names a place, add that to `Use::under` and to
//! `docs/reference/access.md`. A property that names a service belongs in `services.rs`.

use super::Property;
use super::secrets::{is_plain_file, names_a_secret};
use crate::aws::S3Uri;

/// What is done with a place, as far as the name that it stands under tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// A file is fetched before the program starts. The text says what the file is.
    Fetched(&'static str),
    /// Spark writes its event log below it.
    EventLog,
    /// Spark always writes below it. The text says what.
    Written(&'static str),
    /// New tables are made below it. Jobs that only read set this too.
    Warehouse,
    /// Only the job knows, but the name suggests that it writes there, as `--output` does.
    Output,
    /// Only the job knows.
    Unknown,
}

impl Use {
    /// What Spark does with a place under the property or option `name`, or else what the name
    /// suggests.
    pub(super) fn under(name: &str) -> Self {
        match name {
            "--jars" | "spark.jars" => Self::Fetched("a jar"),
            "--files" | "spark.files" => Self::Fetched("a file"),
            "--py-files" | "spark.submit.pyFiles" => Self::Fetched("a Python file"),
            "--archives" | "spark.archives" => Self::Fetched("an archive"),
            "spark.kubernetes.driver.podTemplateFile"
            | "spark.kubernetes.executor.podTemplateFile" => Self::Fetched("a pod template"),
            "spark.eventLog.dir" => Self::EventLog,
            "spark.sql.streaming.checkpointLocation" | "spark.checkpoint.dir" => {
                Self::Written("Spark's checkpoints")
            }
            "spark.kubernetes.file.upload.path" | "spark.yarn.stagingDir" => {
                Self::Written("the files that `spark-submit` uploads")
            }
            "spark.driver.log.dfsDir" => Self::Written("the driver's log"),
            _ if name.ends_with(".warehouse") || name.ends_with(".warehouse.dir") => {
                Self::Warehouse
            }
            "yarn.nodemanager.remote-app-log-dir" => Self::Output,
            _ if suggests_writing(name) => Self::Output,
            _ => Self::Unknown,
        }
    }

    /// This use, for a name that the job's own code reads and Spark does not. Such a name is only a
    /// hint, and nothing is granted for it.
    pub(super) fn as_hint(self) -> Self {
        match self {
            Self::Fetched(_) => Self::Unknown,
            Self::EventLog | Self::Written(_) => Self::Output,
            Self::Warehouse | Self::Output | Self::Unknown => self,
        }
    }

    /// Whether the place is written, or seems to be.
    pub fn is_writing(self) -> bool {
        matches!(self, Self::EventLog | Self::Written(_) | Self::Output)
    }

    /// Whether Spark itself writes to the place, whatever the job does.
    pub(crate) fn is_always_written(self) -> bool {
        matches!(self, Self::EventLog | Self::Written(_))
    }

    /// Whether Spark gives the name a meaning, so that its whole value is places.
    fn is_read_by_spark(self) -> bool {
        matches!(self, Self::Fetched(_) | Self::EventLog | Self::Written(_))
    }
}

/// An S3 URI in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// What is done with it.
    pub usage: Use,
    /// The name that it stands under: the nearest one, as `sink` is in `--set=sink=s3://lake/a`.
    pub name: &'a str,
    text: &'a str,
}

impl<'a> Place<'a> {
    /// The URI as it is written. What follows a fetched file's `#` is the name that its copy gets.
    pub fn uri(&self) -> &'a str {
        if matches!(self.usage, Use::Fetched(_)) { self.without_fragment() } else { self.text }
    }

    /// The file that it would name if it were fetched.
    pub fn file(&self) -> Option<S3Uri> {
        self.without_fragment().parse().ok()
    }

    /// The folder, if Spark always writes there.
    pub fn always_written(&self) -> Option<S3Uri> {
        self.text.parse().ok().filter(|_| self.usage.is_always_written())
    }

    fn without_fragment(&self) -> &'a str {
        self.text.split_once('#').map_or(self.text, |(uri, _)| uri)
    }
}

impl Property {
    /// The places that the value names.
    pub fn places(&self) -> Vec<Place<'_>> {
        let mut places = places(&self.name, &self.value);
        if !Use::under(&self.name).is_read_by_spark() {
            places.iter_mut().for_each(|place| place.usage = place.usage.as_hint());
        }
        places
    }
}

/// The places in a `value` that stands under `name`, which may be empty. Messages quote places,
/// so a value under a secret's name yields none, unless it is just the URI of a file.
pub fn places<'a>(name: &'a str, value: &'a str) -> Vec<Place<'a>> {
    if !value.contains("://") || (names_a_secret(name) && !is_plain_file(value)) {
        return Vec::new();
    }
    let usage = Use::under(name);
    if usage.is_read_by_spark() {
        let uris = value.split(',').map(str::trim).filter(|it| S3Uri::strip_scheme(it).is_some());
        return uris.map(|uri| Place { usage, name, text: without_query(uri) }).collect();
    }
    // A key may hold a space, unless the value goes on as a command line does.
    let is_one_uri = S3Uri::strip_scheme(value).is_some_and(|rest| {
        !rest.contains(|c| c != ' ' && ends_uri(c)) && !rest.contains(" -") && !rest.contains("://")
    });
    if is_one_uri {
        return vec![Place { usage, name, text: without_query(value.trim_end()) }];
    }
    let (mut places, mut rest) = (Vec::new(), value);
    let mut under = Some((name, usage));
    while let Some((before, uri, after)) = next_uri(rest) {
        // A further entry of a list stands under the same name as the first.
        if before != "," {
            under = match name_before(before) {
                Some(inner) => Some((inner, Use::under(inner))),
                None => Some((name, usage)),
            };
        }
        let is_whole = is_plain_file(uri) && after.chars().next().is_none_or(char::is_whitespace);
        under = under.filter(|(name, _)| is_whole || !names_a_secret(name));
        // A comma has cut `{a,b}` short, and what is left of it is no place.
        let under = under.filter(|_| !uri.contains('{') || uri.contains('}'));
        places.extend(under.map(|(name, usage)| Place { usage, name, text: without_query(uri) }));
        rest = after;
    }
    places
}

/// Splits `text` around its first S3 URI.
fn next_uri(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.match_indices(['s', 'S']).find_map(|(start, _)| {
        let (before, rest) = text.split_at_checked(start)?;
        let begins_a_word = !before.ends_with(char::is_alphanumeric);
        (begins_a_word && S3Uri::strip_scheme(rest).is_some()).then_some((before, rest))
    })?;
    let (uri, after) = rest.split_at_checked(rest.find(ends_uri).unwrap_or(rest.len()))?;
    Some((before, uri.trim_end_matches([')', ']']), after))
}

/// Whether a list, a quote or a command goes on at `c`.
fn ends_uri(c: char) -> bool {
    c.is_whitespace() || ",;&|\"'`\\".contains(c)
}

/// A URI without its `?name=value`, which may hold a token. Any other `?` is a pattern's.
fn without_query(uri: &str) -> &str {
    let is_query = |rest: &str| rest.split('/').next().is_some_and(|part| part.contains('='));
    uri.split_once('?').filter(|(_, rest)| is_query(rest)).map_or(uri, |(path, _)| path)
}

/// The name at the end of `text`: that of `--name `, `-Dname=` or `"name": "`.
fn name_before(text: &str) -> Option<&str> {
    let is_gap = |c: char| c.is_whitespace() || "\"'\\[".contains(c);
    let text = text.trim_end_matches(is_gap);
    let assigned = text.strip_suffix(['=', ':']).map(|text| text.trim_end_matches(is_gap));
    let is_part = |c: char| c.is_alphanumeric() || "._-".contains(c);
    let name = assigned.unwrap_or(text).rsplit(|c| !is_part(c)).next()?;
    let is_name = (assigned.is_some() && !name.is_empty()) || name.starts_with('-');
    is_name.then(|| name.strip_prefix("-D").unwrap_or(name))
}

#[rustfmt::skip]
const WRITING: &[&str] = &[
    "checkpoint", "checkpoints", "dest", "destdir", "destination", "dst", "export", "out", "outdir",
    "outfile", "outpath", "output", "outputdir", "outputpath", "outputs", "results", "rootdir",
    "save", "savepoints", "sink", "target", "temp", "tempdir", "tmp", "write",
];
const READING: &[&str] = &["config", "input", "model", "read", "schema", "source", "src"];

/// Whether `name` suggests writing, as `--target-base-path` does. `--target-schema` and
/// `--model-checkpoint` do not: a word for something that is read, later in the name or just before
/// the word for writing, cancels it.
pub fn suggests_writing(name: &str) -> bool {
    let mut spaced = String::with_capacity(name.len());
    for (before, c) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(if c.is_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
    }
    let words: Vec<_> = spaced.split_whitespace().collect();
    let Some(last) = words.iter().rposition(|word| WRITING.contains(word)) else {
        return matches!(name, "-o" | "--to");
    };
    let is_checkpoint = words.get(last).is_some_and(|word| word.starts_with("checkpoint"));
    let from = if is_checkpoint { last.saturating_sub(1) } else { last };
    !words.iter().skip(from).any(|word| READING.contains(word))
}
