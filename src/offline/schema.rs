//! `function-emr schema`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use function_emr_core::text::nearest;
use function_emr_preview::json_schema::KindSchema;

use super::files::name;
use super::{Error, Verdict, emit_json};

/// Print a strict JSON Schema of a kind or of the settings, for editors and kubeconform
///
/// It refuses unknown fields and wrong types. The function's own checks need `plan`. kubeconform
/// applies the settings' schema to every EnvironmentConfig, so keep other functions' ones apart.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP)]
pub struct Command {
    /// A kind such as SparkJob, or Settings
    #[arg(required_unless_present = "output_dir")]
    kind: Option<String>,

    /// The kind in emr.m.crossplane.io, and not the claim
    #[arg(long, requires = "kind")]
    namespaced: bool,

    /// Write every schema there, as GROUP/KIND_VERSION.json
    #[arg(long, value_name = "DIR", conflicts_with = "kind")]
    output_dir: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
Examples:
  function-emr schema SparkJob
  function-emr schema Settings
  function-emr schema --output-dir /tmp/schemas

Exit status: 0 fine, 2 usage, or a file that cannot be written.";

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let all = KindSchema::all()?;
        match &self.output_dir {
            Some(folder) => all.iter().try_for_each(|schema| write(folder, schema))?,
            None => emit_json(&self.find(&all)?.schema)?,
        }
        Ok(Verdict::Fine)
    }

    fn find<'a>(&self, all: &'a [KindSchema]) -> Result<&'a KindSchema, Error> {
        let kind = self.kind.as_deref().unwrap_or_default();
        let in_scope = all.iter().filter(|it| it.is_namespaced == self.namespaced);
        in_scope.clone().find(|it| it.name.eq_ignore_ascii_case(kind)).ok_or_else(|| {
            let names: BTreeSet<_> = in_scope.map(|it| it.name.as_str()).collect();
            let fix = match nearest(kind, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("they are {}", Vec::from_iter(names).join(", ")),
            };
            let scope = if self.namespaced { "namespaced kinds" } else { "kinds" };
            Error::Usage(format!("`{kind}` is not among the {scope}; {fix}"))
        })
    }
}

fn write(folder: &Path, KindSchema { path, schema, .. }: &KindSchema) -> Result<(), Error> {
    let path = folder.join(path);
    let written = fs::create_dir_all(path.parent().unwrap_or(folder))
        .and_then(|()| fs::write(&path, format!("{schema:#}\n")));
    written.map_err(|source| Error::WriteFile { file: name(&path), source })
}
