//! Where the passwords in a request's texts are, and the variable that each is to come from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use function_emr_core::spark::{self, names_a_secret};

/// How many passwords one text is searched for. Each takes a pass over it.
const MAX_SEARCHED: usize = 32;

/// The place of a password in a text.
pub(super) struct Gap {
    pub range: Range<usize>,
    /// What it stands under: a field, an option or a property, and any name inside the text.
    pub holder: String,
    pub variable: String,
    /// Whether `${VARIABLE}` takes its place. If not, nothing does.
    pub is_marked: bool,
}

#[derive(Default)]
pub(super) struct Passwords {
    /// For each stem of a variable's name, its passwords and their variables.
    named: BTreeMap<String, BTreeMap<String, String>>,
    /// The passwords that are looked for under any name, and their variables.
    known: BTreeMap<String, String>,
}

impl Passwords {
    /// From now on, also finds those found so far wherever they recur. A short or plain one is too
    /// likely to be some other value by chance.
    pub fn remembered(self) -> Self {
        let is_telling = |it: &str| {
            let is_mixed = it.contains(char::is_alphabetic) && !it.chars().all(char::is_alphabetic);
            it.len() >= if is_mixed { 6 } else { 8 } && !it.eq_ignore_ascii_case("password")
        };
        let all = self.named.values().flatten().filter(|(password, _)| is_telling(password));
        let known = all.take(MAX_SEARCHED).map(|(a, b)| (a.clone(), b.clone())).collect();
        Self { known, ..self }
    }

    /// The gaps in a `text` under `name`, which may be empty, in order.
    pub fn gaps(&mut self, name: &str, holder: &str, text: &str) -> Vec<Gap> {
        let mut all = Vec::from_iter(by_name(name, text).into_iter().map(|range| (range, None)));
        for (password, variable) in &self.known {
            all.extend(occurrences(text, password).map(|range| (range, Some(variable.clone()))));
        }
        let gap = |(range, variable): (Range<usize>, Option<String>)| {
            let inner = text.get(..range.start).and_then(name_before);
            let password = text.get(range.clone()).unwrap_or_default();
            let variable =
                variable.unwrap_or_else(|| self.variable(inner.unwrap_or(holder), password));
            let holder = inner.map_or_else(|| holder.into(), |inner| format!("{holder} {inner}"));
            Gap { range, holder, variable, is_marked: true }
        };
        merged(all).into_iter().map(gap).collect()
    }

    /// The same for a property, where a Java option that is a password goes whole.
    pub fn gaps_in_property(&mut self, name: &str, holder: &str, value: &str) -> Vec<Gap> {
        let mut gaps = self.gaps(name, holder, value);
        for Gap { range, is_marked, .. } in &mut gaps {
            let before = value.get(..range.start).unwrap_or_default();
            let after = value.get(range.end..).unwrap_or_default();
            let option = name_before(before).filter(|it| it.starts_with("-D"));
            if let Some(option) = option.filter(|_| after.is_empty() || after.starts_with(' ')) {
                let rest = before.get(..before.len() - option.len() - "=".len());
                range.start = rest.unwrap_or_default().trim_end().len();
                *is_marked = false;
            } else if before.is_empty() && after.is_empty() {
                *is_marked = !find(name, value).contains(value);
            }
        }
        gaps
    }

    /// Different passwords under one name get different variables.
    fn variable(&mut self, holder: &str, password: &str) -> String {
        let stem = stem(holder);
        let same = self.named.entry(stem.clone()).or_default();
        let next = if same.is_empty() { stem } else { format!("{stem}_{}", same.len() + 1) };
        same.entry(password.into()).or_insert(next).clone()
    }
}

/// Whether a property is one of the access keys that S3A or EMRFS would use in place of the role.
pub(super) fn is_access_key(name: &str, value: &str) -> bool {
    let endings = [".access.key", ".secret.key", ".session.token", "AccessKeyId", "AccessKey"];
    name.contains("fs.s3")
        && endings.iter().any(|ending| name.ends_with(ending))
        && !value.is_empty()
        && !value.starts_with("${env:")
}

/// The passwords that names give away, also in lines of `name: value`. A small number is none.
fn find(name: &str, text: &str) -> BTreeSet<String> {
    let lines = text.lines().filter_map(|line| line.trim().split_once(": "));
    let settings =
        lines.filter(|(name, _)| !name.contains([' ', '/'])).chain([(name, text), ("", text)]);
    let found = settings.flat_map(|(name, value)| spark::secrets_in_object(name, &value.into()));
    // As one word, a line of Java options would be a single setting.
    let is_line = !name.is_empty() && text.starts_with("-D");
    let words = Vec::from_iter((!is_line).then(|| text.to_owned()));
    let found = found.chain(spark::secrets(text, &words));
    let is_small_number = |it: &str| it.len() <= 4 && it.chars().all(|c| c.is_ascii_digit());
    found.flat_map(|it| it.values).filter(|it| !is_small_number(it)).collect()
}

/// Where those passwords are. If that is in doubt, it is the whole text.
fn by_name(name: &str, text: &str) -> Vec<Range<usize>> {
    let found = find(name, text);
    let all = found.iter().take(MAX_SEARCHED).flat_map(|it| occurrences(text, it));
    let ranges = merged(all.map(|range| (range, None)).collect());
    let (mut rest, mut from) = (String::new(), 0);
    for (range, _) in &ranges {
        // `true` is never taken for a password.
        rest.extend([text.get(from..range.start).unwrap_or_default(), "true"]);
        from = range.end;
    }
    rest += text.get(from..).unwrap_or_default();
    // Quotes may spell a password otherwise than it is read, and one that is left open shows that
    // only a part was found.
    match found.is_empty() || (find(name, &rest).is_empty() && !spark::words(&rest).1) {
        true => ranges.into_iter().map(|(range, _)| range).collect(),
        false => Vec::from_iter(Some(0..text.len())),
    }
}

/// One that is short or all letters only counts as a whole word: `postgres` is not in `postgresql`.
fn occurrences(text: &str, password: &str) -> impl Iterator<Item = Range<usize>> {
    let is_plain = password.len() < 4 || password.chars().all(char::is_alphabetic);
    let is_in_a_word = |range: &Range<usize>| {
        text.get(..range.start).is_some_and(|it| it.ends_with(char::is_alphanumeric))
            || text.get(range.end..).is_some_and(|it| it.starts_with(char::is_alphanumeric))
    };
    let all = text.match_indices(password).map(|(start, it)| start..start + it.len());
    all.filter(move |range| !is_plain || !is_in_a_word(range))
}

/// In order, with those that overlap made one.
fn merged(mut all: Vec<(Range<usize>, Option<String>)>) -> Vec<(Range<usize>, Option<String>)> {
    all.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
    all.dedup_by(|(next, _), (range, _)| {
        let overlaps = next.start < range.end;
        if overlaps {
            range.end = range.end.max(next.end);
        }
        overlaps
    });
    all
}

/// The name in the word `NAME=` at the end of `text`.
fn name_before(text: &str) -> Option<&str> {
    let text = text.strip_suffix('=')?;
    let before = text.trim_end_matches(|c: char| c.is_alphanumeric() || "._-".contains(c));
    let begins_a_word = before.is_empty() || before.ends_with(char::is_whitespace);
    text.get(before.len()..).filter(|name| begins_a_word && !name.is_empty())
}

/// A variable's name: `DB_PASSWORD` for `--db-password`, `-DdbPassword`, `spark.db.password` or
/// `spark.executorEnv.DB_PASSWORD`, and `URL_PASSWORD` for `--url`.
fn stem(holder: &str) -> String {
    let last = holder.rsplit('.').next().unwrap_or_default();
    let is_variable = last.starts_with(char::is_uppercase) && !last.contains(char::is_lowercase);
    let name = if is_variable { last } else { holder };
    let name = name.trim_start_matches("-D").trim_start_matches("spark.");
    let mut spaced = String::new();
    for (before, c) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { ' ' });
    }
    let words = spaced.trim_start_matches(|c: char| !c.is_alphabetic()).split_whitespace();
    // A shell sets `PWD` itself.
    let is_taken = spaced.trim() == "PWD";
    let ending = (!is_variable && (is_taken || !names_a_secret(name))).then_some("PASSWORD");
    Vec::from_iter(words.chain(ending)).join("_")
}
