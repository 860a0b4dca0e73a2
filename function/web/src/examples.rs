//! The claims of `examples/`, as they were when the page was built.

use serde::Serialize;

/// Each claim's name, its text, and the text of its settings.
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The one that the page opens with.
const FIRST: &str = "wordcount";

/// A claim to start from.
#[derive(Debug, Serialize)]
pub struct Example {
    /// Its folder, and its file's name unless that is `claim.yaml`.
    pub name: &'static str,
    /// The claim's text.
    pub claim: &'static str,
    /// The text of the settings that go with it.
    pub settings: &'static str,
}

/// The simplest, and then the others by name.
pub fn examples() -> Vec<Example> {
    let examples = FILES.iter().map(|&(name, claim, settings)| Example { name, claim, settings });
    let mut examples: Vec<_> = examples.collect();
    examples.sort_by_key(|example| example.name != FIRST);
    examples
}
