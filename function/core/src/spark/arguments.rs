//! The arguments of a job, a step or a bootstrap action, and the places that they name.

use std::collections::BTreeSet;

use super::options::FLAGS;
use super::places::{Place, Use, places};

/// The options and properties with which Hadoop's tools, Hive, Pig and Spark on YARN are given a
/// script or a dependency.
#[rustfmt::skip]
const FETCHING: [&str; 13] = [
    "-f", "-files", "-libjars", "-archives", "-cacheFile", "-mapper", "-reducer",
    "spark.yarn.archive", "spark.yarn.jars", "spark.yarn.dist.archives", "spark.yarn.dist.files",
    "spark.yarn.dist.jars", "spark.yarn.dist.pyFiles",
];

/// The extensions of files that hold code and not data.
const CODE: [&str; 11] = ["egg", "hql", "jar", "pig", "py", "q", "R", "scala", "sh", "sql", "whl"];

/// The commands whose last argument, but for options, is where they copy to.
const COPYING: [&str; 7] = ["cp", "mv", "sync", "distcp", "-cp", "-put", "-copyFromLocal"];

/// The commands that delete every place that they are given. A move deletes its source.
const DELETING: [&str; 4] = ["rm", "mv", "-rm", "-mv"];

/// One argument.
#[derive(Debug)]
pub struct Argument<'a> {
    /// The option or property that it gives the value of. Empty if there is none.
    pub name: &'a str,
    /// The argument, without the `NAME=` that it may begin with.
    pub value: &'a str,
    /// The places in the value.
    pub places: Vec<Place<'a>>,
    /// Whether it goes to the application's own code, and so sets nothing in Spark or Hadoop.
    pub is_for_application: bool,
}

impl<'a> Argument<'a> {
    /// A job's arguments. Only its own code knows what they mean, so none of their places is
    /// fetched or written for certain.
    pub fn of_job(words: &'a [String]) -> Vec<Self> {
        let mut arguments = Self::read(words);
        for argument in &mut arguments {
            argument.is_for_application = true;
            argument.revise(|place| place.usage.as_hint());
        }
        arguments
    }

    /// The arguments of a step that runs `jar`. Its program and dependencies are fetched.
    pub fn of_step(jar: &str, words: &'a [String]) -> Vec<Self> {
        let mut arguments = Self::read(words);
        let submit = words.iter().position(|word| word.rsplit('/').next() == Some("spark-submit"));
        let is_bare = |it: &Self| it.name.is_empty() && !it.value.starts_with('-');
        let application = submit.and_then(|submit| {
            Some(submit + 1 + arguments.iter().skip(submit + 1).position(is_bare)?)
        });
        let runs_first = jar.ends_with("script-runner.jar") || jar.ends_with("command-runner.jar");
        let is_any = |commands: &[&str]| words.iter().take(3).any(|it| commands.contains(&&**it));
        let deletes = is_any(&DELETING);
        let deletes_source = words.iter().any(|word| word == "--deleteOnSuccess");
        let target = arguments.iter().rposition(is_bare).filter(|_| is_any(&COPYING));
        for (index, argument) in arguments.iter_mut().enumerate() {
            let is_program = Some(index) == application || (runs_first && index == 0);
            let is_for_application = application.is_some_and(|program| index > program);
            argument.is_for_application = is_for_application;
            argument.revise(|place| match place.usage {
                _ if is_for_application => place.usage.as_hint(),
                _ if Some(index) == target || (deletes && !is_program) => Use::Output,
                _ if place.name == "--src" && deletes_source => Use::Output,
                _ if place.name == "--src" => Use::Unknown,
                Use::Unknown if FETCHING.contains(&place.name) => Use::Fetched("a file"),
                Use::Unknown if is_program || has_extension(place, |it| CODE.contains(&it)) => {
                    Use::Fetched("a program")
                }
                usage => usage,
            });
        }
        forget_replaced(&mut arguments);
        arguments
    }

    /// A bootstrap action's arguments. Its script sets a node up, so the files that it is given are
    /// fetched: the first argument, and any with an extension.
    pub fn of_bootstrap_action(words: &'a [String]) -> Vec<Self> {
        let mut arguments = Self::of_job(words);
        for (index, argument) in arguments.iter_mut().enumerate() {
            argument.revise(|place| match place.usage {
                Use::Unknown if index == 0 || has_extension(place, |_| true) => {
                    Use::Fetched("a file")
                }
                usage => usage,
            });
        }
        arguments
    }

    /// One entry for each word, named as in `--name value`, `--name=value` or `--conf name=value`.
    fn read(words: &'a [String]) -> Vec<Self> {
        let is_option = |word: &str| word.starts_with('-') && !word.contains(char::is_whitespace);
        let assignment = |word: &'a str| {
            word.split_once('=').filter(|(name, _)| !name.contains([' ', '\t', '\n', ':']))
        };
        let mut awaiting = "";
        let read = |word: &'a String| {
            let (name, value) = match assignment(word) {
                Some((name, value)) if is_option(name) => (name, value),
                _ if is_option(word) => ("", word.as_str()),
                _ => (awaiting, word.as_str()),
            };
            let takes_value = is_option(word) && !word.contains('=') && !FLAGS.contains(&&**word);
            awaiting = if takes_value { word } else { "" };
            let (name, value) = match name {
                "--conf" | "-c" | "-D" => assignment(value).unwrap_or((name, value)),
                _ => (name.strip_prefix("-D").filter(|it| !it.is_empty()).unwrap_or(name), value),
            };
            Self { name, value, places: places(name, value), is_for_application: false }
        };
        words.iter().map(read).collect()
    }

    fn revise(&mut self, usage: impl Fn(Place<'a>) -> Use) {
        self.places.iter_mut().for_each(|place| place.usage = usage(*place));
    }
}

/// Spark takes the last value of a property, so the places of an earlier one are not used. As in a
/// job, a file that is fetched counts wherever it stands.
fn forget_replaced(arguments: &mut [Argument<'_>]) {
    let mut later = BTreeSet::new();
    for argument in arguments.iter_mut().rev().filter(|it| !it.is_for_application) {
        if argument.name.starts_with("spark.") && !later.insert(argument.name) {
            argument.places.retain(|place| matches!(place.usage, Use::Fetched(_)));
        }
    }
}

fn has_extension(place: Place<'_>, wanted: impl Fn(&str) -> bool) -> bool {
    place.file().is_some_and(|file| file.extension().is_some_and(wanted))
}
