//! `function-emr rbac`.

use std::path::PathBuf;

use function_emr_core::yaml;
use function_emr_preview::rbac;

use super::files::{read_all, read_some, stdin_once};
use super::{Error, Verdict, emit, findings, report};

/// Print the ClusterRoles that it takes to make the Kubernetes objects of all that may be composed
///
/// For claims that is provider-kubernetes's, which you bind to its ServiceAccount. For namespaced
/// kinds it is Crossplane's own, which needs no binding, and EMR's. Print and apply them again when
/// the allowed kinds change.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP)]
pub struct Command {
    /// Compositions, or the settings alone for all packaged Compositions; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The EnvironmentConfig that a Composition names in `settingsFrom`
    #[arg(long, value_name = "FILE")]
    settings: Vec<PathBuf>,

    /// Take the settings alone for the namespaced package, and a kind without an XRD for a namespaced one
    #[arg(long)]
    namespaced: bool,
}

const AFTER_HELP: &str = "\
Examples:
  function-emr rbac examples/kafka/settings.yaml | kubectl apply -f -
  function-emr rbac --namespaced examples/namespaced/settings.yaml | kubectl apply -f -
  function-emr rbac examples/kafka/composition.yaml --settings examples/kafka/settings.yaml

Exit status: 0 fine, 1 invalid settings, 2 unreadable input or usage.";

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let paths = [&*self.files, &*self.settings].concat();
        stdin_once(&paths)?;
        match rbac::for_documents(&read_all(&paths, read_some)?, self.namespaced) {
            Ok(roles) => {
                let documents: Vec<_> = roles.iter().map(yaml::to_string).collect();
                emit(&documents.join("---\n")).map(|()| Verdict::Fine)
            }
            Err(rbac::Error::Invalid(all)) => {
                all.iter().for_each(|finding| report(&findings::finding(finding)));
                Ok(Verdict::Blocked)
            }
            Err(error) => Err(error.into()),
        }
    }
}
