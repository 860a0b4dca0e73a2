//! What would keep a step's command from running as it is written. EMR gives each argument to the
//! program as it stands, with no shell between.

use crate::checks::{Check, Findings};
use crate::spark::{self, Argument};

/// The jar that runs its first argument as a program.
pub const COMMAND_RUNNER: &str = "command-runner.jar";

/// Checks the `words` that the step at `field` gives to [`COMMAND_RUNNER`], which were read as
/// `arguments`. None is shown, since any may be a secret.
pub fn check(field: &str, words: &[String], arguments: &[Argument<'_>], findings: &mut Findings) {
    let at = |index| format!("{field}.args[{index}]");
    let Some(program) = words.first() else { return };
    if let Some(mistake) = mistake_in_program(program) {
        findings.preflight(Check::STEP_INVALID, &at(0), mistake);
    }
    let is_spark = program.rsplit('/').next() == Some("spark-submit");
    let script = spark::shell_script(words);
    for (index, (word, argument)) in words.iter().zip(arguments).enumerate() {
        let name = word.split('=').next().unwrap_or_default();
        let is_joined = name.starts_with("--") && name.contains(char::is_whitespace);
        // An option's value, such as that of `--driver-java-options`, may be options itself.
        if is_spark && is_joined && argument.name.is_empty() && !argument.is_for_application {
            let message = "has an option and its value in one entry, which spark-submit takes as \
                           an unknown option; give each its own entry";
            findings.preflight(Check::STEP_INVALID, &at(index), message);
        }
        let is_cut = script == Some(index) && !word.contains([' ', '$']) && index + 1 < words.len();
        let (check, message) = match word.as_str() {
            "" => (Check::DROPPED_ARGUMENT, EMPTY),
            // A variable that is left in it has a finding already.
            _ if word.contains("}}") && !word.contains("{{") => (Check::DROPPED_ARGUMENT, BRACES),
            "&&" | "||" if script.is_none() => (Check::DOUBTFUL_VALUE, NO_SHELL),
            _ if is_cut => (Check::DOUBTFUL_VALUE, CUT_SCRIPT),
            _ => continue,
        };
        findings.add(check, at(index), message);
    }
}

const EMPTY: &str = "is empty, and command-runner.jar is reported to drop such an argument, which \
    shifts those after it; leave it out with its option, or write `--option=`";
const BRACES: &str = "has `}}`, which is reported to be dropped on the way from command-runner.jar \
    to the program; write `} }`, or put the text in a file that the step reads";
const NO_SHELL: &str = "goes to the program as it stands, since no shell reads a step's arguments; \
    make two steps, or write `[bash, -c, \"COMMAND\"]`";
const CUT_SCRIPT: &str = "is all that the shell runs, and the entries after it are not its \
    arguments; put the whole command in this one entry";

/// Why a step's first argument cannot be a program's name, and the fix.
fn mistake_in_program(program: &str) -> Option<&'static str> {
    Some(match program {
        _ if program.contains(|c: char| c.is_whitespace() || c == ',') => {
            "has a space or a comma, and all of the first argument is taken as the program's name; \
             give each word its own entry, or write `[bash, -c, \"COMMAND\"]`"
        }
        _ if program.starts_with('-') => {
            "is an option, and the first argument is the program; put one such as `spark-submit` \
             before it, or give the step a `jar`"
        }
        COMMAND_RUNNER => {
            "is the step's jar already, and the first argument is the program; remove it"
        }
        _ => return None,
    })
}
