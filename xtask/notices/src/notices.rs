//! The file: a list of the components, and then each different text once.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Something of other people's that a product holds.
pub struct Component {
    pub title: String,
    /// Its licence, its home and any remarks. Empty ones are left out.
    pub lines: Vec<String>,
    /// Its licences and notices, in full.
    pub texts: Vec<String>,
}

pub struct Notices {
    pub product: String,
    pub components: Vec<Component>,
}

impl fmt::Display for Notices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // In this order texts that are nearly the same stand together, and compress to very little.
        let mut all = Vec::from_iter(self.components.iter().flat_map(|it| &it.texts));
        all.sort();
        let texts = BTreeMap::from_iter(all.into_iter().map(|text| (words(text), text)));
        let numbers: BTreeMap<_, usize> = texts.keys().zip(1..).collect();

        writeln!(f, "Third-party notices: {} {}\n", self.product, env!("CARGO_PKG_VERSION"))?;
        writeln!(
            f,
            "This software is licensed under Apache-2.0; see LICENSE. It holds the components"
        )?;
        writeln!(f, "below. The numbered texts of their licences and notices follow the list.")?;
        for Component { title, lines, texts } in &self.components {
            writeln!(f, "\n{title}")?;
            lines.iter().filter(|it| !it.is_empty()).try_for_each(|it| writeln!(f, "  {it}"))?;
            let own = BTreeSet::from_iter(texts.iter().filter_map(|it| numbers.get(&words(it))));
            if !own.is_empty() {
                writeln!(
                    f,
                    "  Texts: {}",
                    Vec::from_iter(own.iter().map(ToString::to_string)).join(", ")
                )?;
            }
        }
        for (text, number) in texts.values().zip(1..) {
            writeln!(f, "\n======== Text {number} ========\n")?;
            let lines = text.trim_end().lines().map(str::trim_end);
            lines.skip_while(|line| line.is_empty()).try_for_each(|line| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}

/// Two texts are the same if they differ only in their spacing.
fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_given_once_however_it_is_spaced() {
        let component = |title: &str, texts: &[&str]| Component {
            title: title.to_owned(),
            lines: vec!["MIT".to_owned(), String::new()],
            texts: texts.iter().map(ToString::to_string).collect(),
        };
        let components =
            vec![component("a 1", &["Use it.", "By A."]), component("b 2", &["\nUse\r\n  it.\n"])];
        let file = Notices { product: "x".to_owned(), components }.to_string();
        let expected = "\n\na 1\n  MIT\n  Texts: 1, 2\n\nb 2\n  MIT\n  Texts: 2\n\n\
                        ======== Text 1 ========\n\nBy A.\n\n======== Text 2 ========\n\nUse it.\n";
        assert!(file.ends_with(expected), "{file}");
    }
}
