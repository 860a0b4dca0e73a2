//! The standard texts of licences, for what comes with none of its own.

use crate::Result;

/// By SPDX identifier.
const TEXTS: [(&str, &str); 5] = [
    ("Apache-2.0", include_str!("../../../LICENSE")),
    ("LGPL-2.1-or-later", include_str!("../texts/LGPL-2.1.txt")),
    ("LLVM-exception", include_str!("../texts/LLVM-exception.txt")),
    ("MIT", include_str!("../texts/MIT.txt")),
    ("Unicode-3.0", include_str!("../texts/Unicode-3.0.txt")),
];

/// The text of each licence that an SPDX expression names.
pub fn texts(expression: &str) -> Result<Vec<String>> {
    let words = expression.split([' ', '/', '(', ')']).filter(|word| !word.is_empty());
    let text = |name| match TEXTS.iter().find(|(known, _)| *known == name) {
        Some((_, text)) => Ok((*text).to_owned()),
        None => Err(format!("there is no text of `{name}`; add it to xtask/notices/texts").into()),
    };
    match Vec::from_iter(words.filter(|word| !["AND", "OR", "WITH"].contains(word))) {
        names if names.is_empty() => Err("no licence is named".into()),
        names => names.into_iter().map(text).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_licence_without_a_text_stops_the_build() {
        assert_eq!(texts("(MIT/Apache-2.0) WITH LLVM-exception").unwrap().len(), 3);
        assert!(texts("MIT AND Zlib").unwrap_err().to_string().contains("no text of `Zlib`"));
        assert!(texts("").is_err());
    }
}
