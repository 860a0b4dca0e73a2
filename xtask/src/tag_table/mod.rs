//! Keeps the guardrails' table of tag fields, `kinds.txt`, in step with providers' CRDs.
//!
//! The line `contrib ec2 list Subnet VPC` says that in provider-aws these two kinds of the service
//! `ec2` keep their tags in the shape `list`. `function/core/src/guardrails/tag_fields.rs` defines the
//! shapes.

mod crds;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};

/// A kind of managed resource.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ManagedKind {
    /// `contrib` or `upjet`.
    family: String,
    service: String,
    name: String,
}

impl ManagedKind {
    fn new(family: &str, service: &str, name: &str) -> Self {
        Self { family: family.into(), service: service.into(), name: name.into() }
    }
}

impl fmt::Display for ManagedKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.family, self.service, self.name)
    }
}

/// The shape of each kind.
type Table = BTreeMap<ManagedKind, String>;

/// The shape that each kind's schema has. It is `None` where the schema does not settle it.
type Derived = BTreeMap<ManagedKind, Option<String>>;

/// Adds the new kinds in `folders` of CRDs to the table at `path`, and returns what is left for a
/// person to decide.
pub fn update_file(path: &Path, folders: &[PathBuf]) -> Result<Vec<String>> {
    let text = fs::read_to_string(path);
    let old = parse(&text.with_context(|| format!("cannot read {}", path.display()))?)?;
    let derived = crds::shapes_in(folders)?;
    ensure!(!derived.is_empty(), "the folders hold no CRD of an AWS provider");
    let mut table = old.clone();
    let questions = update(&mut table, derived);
    if table != old {
        fs::write(path, print(&table))?;
    }
    Ok(questions)
}

fn parse(text: &str) -> Result<Table> {
    let mut table = Table::new();
    for line in text.lines() {
        let words: Vec<_> = line.split(' ').collect();
        let [family, service, shape, names @ ..] = words.as_slice() else {
            bail!("the line `{line}` needs a family, a service, a shape and kinds");
        };
        for name in names {
            table.insert(ManagedKind::new(family, service, name), (*shape).to_owned());
        }
    }
    Ok(table)
}

fn print(table: &Table) -> String {
    let mut lines = BTreeMap::<String, Vec<&str>>::new();
    for (ManagedKind { family, service, name }, shape) in table {
        lines.entry(format!("{family} {service} {shape}")).or_default().push(name);
    }
    lines.iter().map(|(start, names)| format!("{start} {}\n", names.join(" "))).collect()
}

/// A known kind never changes its shape here, since the supported release would refuse a new one.
fn update(table: &mut Table, derived: Derived) -> Vec<String> {
    let mut questions = Vec::new();
    for (kind, shape) in derived {
        match (table.get(&kind), shape) {
            (None, Some(shape)) => _ = table.insert(kind, shape),
            (None, None) => questions
                .push(format!("{kind}: its schema does not say how to tag it, so it is left out")),
            // A person wrote this shape, which no schema gives.
            (Some(known), None) if known.contains("specifications:") => {}
            (Some(known), Some(shape)) if *known == shape => {}
            (Some(known), shape) => questions.push(format!(
                "{kind}: the table says `{known}` and its schema `{}`, so it is left as it was",
                shape.as_deref().unwrap_or("?")
            )),
        }
    }
    questions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_the_lines_that_this_program_would_write() {
        let path = crate::repository().join("function/core/src/guardrails/kinds.txt");
        let text = fs::read_to_string(path).unwrap();
        let printed = print(&parse(&text).unwrap());
        let [mut found, mut expected] = [&text, &printed].map(|it| Vec::from_iter(it.lines()));
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }

    #[test]
    fn a_new_kind_is_added_and_a_changed_shape_is_left_to_a_person() {
        let mut table = parse("upjet s3 list Changed\nupjet s3 none Gained Unseen\n").unwrap();
        let map = Some("map");
        let derived = [("Changed", map), ("Gained", map), ("New", map), ("Odd", None)]
            .map(|(name, shape)| (ManagedKind::new("upjet", "s3", name), shape.map(Into::into)));

        let questions = update(&mut table, derived.into());

        let expected = "upjet s3 list Changed\nupjet s3 map New\nupjet s3 none Gained Unseen\n";
        assert_eq!(print(&table), expected);
        let kinds: Vec<_> = questions.iter().map(|it| it.split_once(':').unwrap().0).collect();
        assert_eq!(kinds, ["upjet s3 Changed", "upjet s3 Gained", "upjet s3 Odd"]);
    }
}
