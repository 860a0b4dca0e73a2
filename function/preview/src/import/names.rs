//! The claims' names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::request::Request;
use crate::object::Object;

/// Crossplane adds six characters to name the composite, and puts that name in a label.
const MAX_LENGTH: usize = 57;

#[derive(Default)]
pub(super) struct Names {
    taken: BTreeSet<String>,
    /// How many names have been tried for each stem.
    tries: BTreeMap<String, usize>,
}

impl Names {
    /// A name that Kubernetes takes and no earlier claim has: after the request's own, or else its
    /// entry point's.
    pub fn give(&mut self, request: &mut Request<'_>) -> String {
        let own = request.fields.text(&["name"]);
        let program = Path::new(request.driver.text(&["entryPoint"])).file_stem();
        let program = program.and_then(|stem| stem.to_str()).unwrap_or_default();
        let stem = [own, program].map(slug).into_iter().find(|stem| !stem.is_empty());
        let stem = stem.unwrap_or_else(|| "job".into());
        let tries = self.tries.entry(stem.clone()).or_default();
        loop {
            *tries += 1;
            let suffix = if *tries == 1 { String::new() } else { format!("-{tries}") };
            let start = stem.get(..MAX_LENGTH - suffix.len()).unwrap_or(&stem);
            let name = format!("{}{suffix}", start.trim_end_matches('-'));
            if self.taken.insert(name.clone()) {
                if !own.is_empty() && own != name {
                    request.notes.add("name", format!("renamed `{own}` to `{name}`"));
                }
                return name;
            }
        }
    }
}

fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}
