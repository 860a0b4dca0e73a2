//! The command line of the generators.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xtask::{definitions, examples, manual, stages, tag_table, ticks, typescript};

/// Writes the files of this repository that are generated
#[derive(Parser)]
enum Task {
    /// Write the XRDs, the input's CRD and the playground's TypeScript types from the Rust types
    Types,
    /// Write the examples' generated files, and the manual's reference pages
    Examples {
        /// The function-emr binary whose output is shown
        binary: PathBuf,
    },
    /// Write the resources that Crossplane observes at each stage of an example
    Observed {
        /// The name of a folder in examples/
        example: String,
        /// Where to write one file for each stage
        folder: PathBuf,
    },
    /// Print the ticks of schedules as JSON, with null for one that the function refuses
    Ticks {
        /// A JSON list of objects with `cron`, `zone`, and `after` and `until` in seconds since 1970
        questions: PathBuf,
    },
    /// Add the kinds in providers' CRDs to the guardrails' table of tag fields
    ///
    /// A kind that the folders lack keeps its line. What a schema cannot settle is named on
    /// standard error for a person to decide, and the exit status is then 1.
    TagTable {
        /// The table, which is rewritten in place
        table: PathBuf,
        /// Folders of CRDs, such as a provider's package/crds
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Types => {
            definitions::generate().write()?;
            typescript::generate().write()?;
        }
        Task::Examples { binary } => {
            let binary = binary.canonicalize()?;
            examples::generate(&binary)?.write()?;
            manual::generate(&binary)?.write()?;
        }
        Task::Observed { example, folder } => {
            fs::create_dir_all(&folder)?;
            for stage in stages::of(&example)? {
                fs::write(folder.join(format!("{}.yaml", stage.name)), stage.observed)?;
            }
        }
        Task::Ticks { questions } => {
            let questions: Vec<_> = serde_json::from_slice(&fs::read(questions)?)?;
            let answers: Vec<_> = questions.iter().map(ticks::answer).collect::<Result<_>>()?;
            println!("{}", serde_json::to_string(&answers)?);
        }
        Task::TagTable { table, folders } => {
            let questions = tag_table::update_file(&table, &folders)?;
            questions.iter().for_each(|question| eprintln!("{question}"));
            return Ok(u8::from(!questions.is_empty()).into());
        }
    }
    Ok(ExitCode::SUCCESS)
}
