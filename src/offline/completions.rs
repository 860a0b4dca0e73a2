//! `function-emr completions`.

use clap_complete::Shell;

use super::{Error, Verdict, emit};

/// Print the script that completes commands and flags in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Command {
    /// The shell to write it for
    shell: Shell,
}

const AFTER_HELP: &str = "\
Examples:
  source <(function-emr completions bash)
  function-emr completions zsh > ~/.zfunc/_function-emr
  function-emr completions fish > ~/.config/fish/completions/function-emr.fish";

impl Command {
    pub fn run(&self, mut cli: clap::Command) -> Result<Verdict, Error> {
        // The generator panics if it cannot write, as it would into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "function-emr", &mut script);
        // For bash, clap_complete 4.6 spells a name with a hyphen in two ways that never match.
        let script = String::from_utf8_lossy(&script);
        emit(&script.replace("function__subcmd__emr", "function__emr")).map(|()| Verdict::Fine)
    }
}
