//! Generated files, and their comparison with those on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// The root of the checkout that this program was built from.
pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The text that each of some files should have, by its path from [`repository`].
#[derive(Debug, Default)]
pub struct Generated(pub BTreeMap<String, String>);

impl Generated {
    /// The files that are missing or have another text, with the text that they should have.
    fn outdated(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter().filter(|(path, text)| {
            !fs::read_to_string(repository().join(path)).is_ok_and(|found| found == **text)
        })
    }

    /// The paths that [`Self::write`] would change.
    pub fn stale(&self) -> Vec<&str> {
        self.outdated().map(|(path, _)| path.as_str()).collect()
    }

    /// Writes the files that are stale. The others keep their times, so nothing is built again.
    pub fn write(&self) -> Result<()> {
        for (path, text) in self.outdated() {
            let file = repository().join(path);
            fs::create_dir_all(file.with_file_name(""))?;
            fs::write(file, text).with_context(|| format!("cannot write {path}"))?;
        }
        Ok(())
    }
}
