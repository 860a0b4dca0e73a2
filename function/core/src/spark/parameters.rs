//! A line of options for `spark-submit`, split as a shell would split it.

use super::options::FLAGS;
use super::property::Property;

/// What a line sets, in order.
pub fn properties_in(line: &str) -> Vec<Property> {
    properties(words(line).0.iter().map(String::as_str))
}

pub(super) fn is_option(word: &str) -> bool {
    word.starts_with("--") || word == "-c"
}

/// Pairs each option with its value: `--jars a`, `--jars=a`, `--conf k=v` or `--conf=k=v`. Any
/// other word is split at its `=`, or is a value without a name.
pub(super) fn properties<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Property> {
    let mut words = words.peekable();
    let mut properties = Vec::new();
    while let Some(word) = words.next() {
        let pair = match word.split_once('=') {
            Some(pair) if !pair.0.contains("://") => pair,
            _ if FLAGS.contains(&word) => (word, ""),
            _ if is_option(word) => (word, words.next_if(|w| !is_option(w)).unwrap_or_default()),
            _ => ("", word),
        };
        let (name, value) = match pair {
            ("--conf" | "-c", setting) => setting.split_once('=').unwrap_or((setting, "")),
            pair => pair,
        };
        properties.push(Property { name: name.into(), value: value.into() });
    }
    properties
}

/// What a character of a line, or an escape, is to a shell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Text(char),
    Quote,
    /// White space outside quotes.
    Space,
    /// A backslash and the line break after it, which count for nothing.
    Continuation,
}

/// Each token of a line, with its spelling. There are no comments: the libraries for this drop the
/// rest of a line at a word that begins with `#`, and a file named after it would get no grant.
fn tokens(mut rest: &str) -> impl Iterator<Item = (Token, &str)> {
    let mut quote = None;
    std::iter::from_fn(move || {
        let mut chars = rest.chars();
        let (c, next) = (chars.next()?, chars.next());
        let (token, length) = match (quote, c, next) {
            (None, '\\', Some('\r')) if chars.next() == Some('\n') => (Token::Continuation, 3),
            (None, '\\', Some('\n' | '\r')) => (Token::Continuation, 2),
            (None, '\\', Some(escaped)) | (Some('"'), '\\', Some(escaped @ ('"' | '\\'))) => {
                (Token::Text(escaped), 1 + escaped.len_utf8())
            }
            (None, '"' | '\'', _) => (Token::Quote, 1),
            (Some(open), ..) if open == c => (Token::Quote, 1),
            (None, ..) if c.is_whitespace() => (Token::Space, c.len_utf8()),
            _ => (Token::Text(c), c.len_utf8()),
        };
        if token == Token::Quote {
            quote = quote.xor(Some(c));
        }
        let spelling;
        (spelling, rest) = rest.split_at_checked(length)?;
        Some((token, spelling))
    })
}

/// The words of a line, and whether a quote was left open.
pub fn words(line: &str) -> (Vec<String>, bool) {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, false);
    for (token, _) in tokens(line) {
        match token {
            Token::Text(c) => word.get_or_insert_default().push(c),
            Token::Quote => {
                open_quote = !open_quote;
                word.get_or_insert_default();
            }
            Token::Space => words.extend(word.take()),
            Token::Continuation => {}
        }
    }
    words.extend(word);
    (words, open_quote)
}

/// The same words on one line, which is all that EMR's pattern for the field takes. White space
/// that holds a line break becomes one space, or none at either end. All else stays as it is.
pub fn on_one_line(text: &str) -> String {
    let is_gap = |token| matches!(token, Token::Space | Token::Continuation);
    let is_break = |c| matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (mut line, mut tokens) = (String::with_capacity(text.len()), tokens(text).peekable());
    while let Some(&(token, spelling)) = tokens.peek() {
        if !is_gap(token) {
            line += spelling;
            tokens.next();
            continue;
        }
        let gap: Vec<_> = std::iter::from_fn(|| tokens.next_if(|(it, _)| is_gap(*it))).collect();
        let is_inside = !line.is_empty() && tokens.peek().is_some();
        if !gap.iter().any(|(_, spelling)| spelling.contains(is_break)) {
            line.extend(gap.iter().map(|(_, spelling)| *spelling));
        } else if is_inside && gap.iter().any(|(token, _)| *token == Token::Space) {
            line.push(' ');
        }
    }
    line
}

/// The option that sets a property, in quotes if it would not read back as one word.
pub fn conf_option(Property { name, value }: &Property) -> String {
    let pair = format!("{name}={value}");
    if pair.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\')) {
        format!(r#"--conf "{}""#, pair.replace('\\', r"\\").replace('"', r#"\""#))
    } else {
        format!("--conf {pair}")
    }
}
