//! The options of `spark-submit`.

/// A Spark property, or an option that is not `--conf` under its own name, such as `--jars`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// The property's or option's name.
    pub name: String,
    /// Empty for a bare option such as `--verbose`.
    pub value: String,
}

/// A line of options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameters {
    /// What the line sets, in order.
    pub properties: Vec<Property>,
    /// Whether a quote was left open.
    pub open_quote: bool,
}

impl Parameters {
    /// Reads a line. It never fails: EMR is the judge of what it accepts.
    pub fn read(line: &str) -> Self {
        let (words, open_quote) = words(line);
        Self { properties: properties(words.iter().map(String::as_str)), open_quote }
    }
}

/// Pairs each option with its value: `--jars a`, `--jars=a`, `--conf k=v` or `--conf=k=v`. Any
/// other word is split at its `=`, or is a value without a name.
pub(super) fn properties<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Property> {
    let is_option = |word: &str| word.starts_with("--") || word == "-c";
    let mut words = words.peekable();
    let mut properties = Vec::new();
    while let Some(word) = words.next() {
        let pair = match word.split_once('=') {
            Some(pair) if !pair.0.contains("://") => pair,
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

/// Splits a line as a shell would, but with no comments: the libraries for this drop the rest of
/// a line at a word that begins with `#`, and a file named after it would get no grant.
pub(super) fn words(line: &str) -> (Vec<String>, bool) {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, '\\') if chars.next_if(|c| matches!(c, '\n' | '\r')).is_some() => {}
            (None | Some('"'), '\\') => {
                let escaped = chars.next_if(|c| quote.is_none() || matches!(c, '"' | '\\'));
                word.get_or_insert_default().push(escaped.unwrap_or(c));
            }
            (None, '"' | '\'') => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            (Some(open), _) if open == c => quote = None,
            (None, _) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    (words, quote.is_some())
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
