//! Finding the secrets inside a text, and hiding them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use aho_corasick::{Input, MatchKind};

use super::patterns::made_of;

/// `value` without the secret that a URL may hold.
pub(crate) fn without_secrets(value: &str) -> String {
    redact(value, embedded_secrets(value), SHORT_SECRET)
}

/// What stands in for a secret.
pub const HIDDEN: &str = "[hidden]";

/// A shorter secret only counts as a whole word, or a password `a` would leave nothing of a text.
pub(crate) const SHORT_SECRET: usize = 4;

/// `text` with [`HIDDEN`] in place of each of `secrets`, in one pass. Of two that begin at one place
/// the longer goes, or its end would be left. One that is shorter than `short` only counts as a whole
/// word.
pub(crate) fn redact<'a>(
    text: &str,
    secrets: impl IntoIterator<Item = &'a str>,
    short: usize,
) -> String {
    // A long secret is found by its start, which bounds how far the search ever has to go back.
    let mut lengths = BTreeMap::<&[u8], usize>::new();
    for secret in secrets.into_iter().map(str::as_bytes).filter(|secret| !secret.is_empty()) {
        let longest = lengths.entry(secret.get(..64).unwrap_or(secret)).or_default();
        *longest = secret.len().max(*longest);
    }
    if lengths.is_empty() {
        return text.to_owned();
    }
    let finder = NFA::builder().match_kind(MatchKind::LeftmostLongest).build(lengths.keys());
    let Ok(finder) = finder else { return HIDDEN.to_owned() };
    let lengths: Vec<_> = lengths.into_values().collect();
    let (mut redacted, mut copied, mut from) = (String::new(), 0, 0);
    while let Ok(Some(found)) = finder.try_find(&Input::new(text).range(from..)) {
        let length = lengths.get(found.pattern().as_usize()).copied().unwrap_or(found.len());
        let end = text.ceil_char_boundary(found.start() + length);
        let before = text.get(copied..found.start()).unwrap_or_default();
        let after = text.get(end..).unwrap_or_default();
        let in_word =
            before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if in_word && length < short {
            from = found.start() + 1;
        } else {
            redacted.extend([before, HIDDEN]);
            (copied, from) = (end, end);
        }
    }
    redacted + text.get(copied..).unwrap_or_default()
}

/// The secrets inside a longer value. URLs and Java options carry them.
pub(crate) fn embedded_secrets(value: &str) -> Vec<&str> {
    if !value.bytes().any(|b| matches!(b, b'=' | b'@' | b' ')) {
        return Vec::new();
    }
    // Whoever has a presigned URL's signature can use that URL.
    const LABELS: [&str; 2] = ["password=", "signature="];
    let mut offset = 0;
    let inner = value.split(['&', ';', ' ']).filter_map(|word| {
        let (lower, start) = (word.to_ascii_lowercase(), offset);
        offset += word.len() + 1;
        let secret = LABELS.iter().find_map(|label| Some(lower.find(label)? + label.len()))?;
        let bare = word.get(secret..)?;
        // One in quotes may go on past the end of its word.
        let whole = value.get(start + secret..).and_then(in_quotes);
        Some(whole.filter(|whole| whole.len() > bare.len()).unwrap_or(bare))
    });
    let in_urls = value.split("://").skip(1).filter_map(credentials);
    let oracles =
        value.split(":thin:").skip(1).filter_map(|it| it.split_once('@')?.0.split_once('/'));
    let bearers = value.split("Bearer ").skip(1).filter_map(|it| it.split([' ', '"', '\'']).next());
    let inner = inner.chain(oracles.map(|(_, password)| password)).chain(bearers);
    inner.chain(in_urls).filter(|secret| !secret.is_empty()).collect()
}

/// The start of `text` up to its closing quote, if it begins with a quote.
fn in_quotes(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    text.get(..text.get(1..)?.find(quote)? + 2)
}

/// The `password` of `password=hunter2`. A key that was written together with its value is shown
/// without it.
pub fn key_only(key: &str) -> &str {
    key.split(|c: char| c == '=' || c.is_whitespace()).next().unwrap_or_default()
}

/// The `user:password` or the token after a URL's `://`. An AWS secret key may hold a slash, so none
/// ends the search.
fn credentials(url: &str) -> Option<&str> {
    // Anything shorter is a user's name, such as `git`.
    const TOKEN_LENGTHS: RangeInclusive<usize> = 20..=usize::MAX;
    let (user_info, _) = url.rsplit_once('@')?;
    let is_secret = match user_info.split_once(':') {
        Some((user, _)) => !user.contains('/'),
        None => made_of(user_info, TOKEN_LENGTHS, "._-"),
    };
    is_secret.then_some(user_info)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_password_in_quotes_is_hidden_whole() {
        for quoted in ["'hunter 11'", "\"a;b&c d\""] {
            let hidden = super::without_secrets(&format!("-Da=1 -Dx.password={quoted} -Db=2"));
            assert_eq!(hidden, "-Da=1 -Dx.password=[hidden] -Db=2");
        }
    }
}
