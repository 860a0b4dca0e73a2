//! The output that the manual shows under a command.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::examples::printed;
use crate::repository;

const PAGE: &str = "docs/tasks/preview.md";

/// How a block that is kept current begins.
const PROMPT: &str = "```console\n$ function-emr ";

/// The page, with what `binary` prints in each `console` block.
pub(super) fn page(binary: &Path) -> Result<(String, String)> {
    let page = fs::read_to_string(repository().join(PAGE))?;
    let mut parts: Vec<_> = page.split(PROMPT).map(str::to_owned).collect();
    ensure!(parts.len() > 1, "{PAGE} has no `console` block");
    for part in parts.iter_mut().skip(1) {
        let (block, rest) = part.split_once("```").context("a `console` block has no end")?;
        let line = block.lines().next().unwrap_or_default();
        let output = printed(binary, &line.split(' ').collect::<Vec<_>>(), "", 0)?;
        *part = format!("{line}\n{output}```{rest}");
    }
    Ok((PAGE.to_owned(), parts.join(PROMPT)))
}
