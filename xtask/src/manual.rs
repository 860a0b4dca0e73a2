//! The output that the manual shows under a command.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::examples::command;
use crate::{Generated, repository};

const PAGE: &str = "docs/commands.md";

/// How a block that is kept current begins. Other blocks are marked `text`.
const PROMPT: &str = "```console\n$ function-emr ";

/// The page, with what `binary` prints in each `console` block.
pub fn generate(binary: &Path) -> Result<Generated> {
    let page = fs::read_to_string(repository().join(PAGE))?;
    let mut parts: Vec<_> = page.split(PROMPT).map(str::to_owned).collect();
    ensure!(parts.len() > 1, "{PAGE} has no `console` block");
    for part in parts.iter_mut().skip(1) {
        let (block, rest) = part.split_once("```").context("a `console` block has no end")?;
        let arguments = block.lines().next().unwrap_or_default();
        let output =
            String::from_utf8(command(binary).args(arguments.split(' ')).output()?.stdout)?;
        *part = format!("{arguments}\n{output}```{rest}");
    }
    Ok(Generated([(PAGE.to_owned(), parts.join(PROMPT))].into()))
}
