//! The parts of the manual that are generated: the reference of fields, checks and commands, and
//! the output that a page shows under a command.

mod checks;
mod commands;
mod console;
mod fields;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::{Generated, repository};

/// The line of a page after which all is generated.
const MARK: &str = "<!-- `make generate` writes the rest of this page from the code. -->\n";

/// Those pages. `binary` is the function-emr whose help and output they show.
pub fn generate(binary: &Path) -> Result<Generated> {
    let mut pages = fields::pages();
    pages.extend([
        continued("docs/reference/checks.md", &checks::sections())?,
        continued("docs/reference/commands.md", &commands::sections(binary)?)?,
        console::page(binary)?,
    ]);
    Ok(Generated(pages.into_iter().collect()))
}

/// A page with its own introduction, and `rest` after it.
fn continued(path: &str, rest: &str) -> Result<(String, String)> {
    let page = fs::read_to_string(repository().join(path))?;
    let (own, _) = page.split_once(MARK).with_context(|| format!("{path} lacks its mark"))?;
    Ok((path.to_owned(), format!("{own}{MARK}{rest}")))
}
