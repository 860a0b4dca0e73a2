//! The reference of commands, from their `--help`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::examples::printed;

/// A section for the server, and one for each command that its help lists.
pub(super) fn sections(binary: &Path) -> Result<String> {
    let help = printed(binary, &["--help"], "", 0)?;
    let (_, listed) = help.split_once("Commands:\n").context("the help lists no commands")?;
    let names = listed.lines().map_while(|line| line.split_whitespace().next());

    let mut sections = section("function-emr", &help)?;
    for name in names.filter(|name| *name != "help") {
        let help = printed(binary, &[name, "--help"], "", 0)?;
        sections += &section(&format!("function-emr {name}"), &help)?;
    }
    Ok(sections)
}

/// What the help says before its usage is prose. The rest is laid out for a terminal.
fn section(title: &str, help: &str) -> Result<String> {
    let (about, usage) = help.split_once("Usage:").with_context(|| format!("{title}: no usage"))?;
    let usage: Vec<_> = usage.lines().map(str::trim_end).collect();
    Ok(format!("\n## {title}\n\n{about}```text\nUsage:{}\n```\n", usage.join("\n")))
}
