//! The provider's kinds. `make generate` writes the CRDs from these types, and their doc comments
//! are what `kubectl explain` prints.

mod cluster_watch;
mod condition;
mod job_run;
mod provider_config;
mod request;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use cluster_watch::*;
pub use condition::Condition;
pub use job_run::*;
pub use provider_config::*;
pub use request::*;

/// The version of every kind.
pub const VERSION: &str = "v1alpha1";

/// The fields of a JobRun's `forProvider` that may change after the job may have started.
pub const NEVER_FROZEN: [&str; 2] = ["timeout", "cancel"];

/// Whether a JobRun or ClusterWatch is cluster-scoped or namespaced. Each scope has an API group of
/// its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The scope of Crossplane 1's managed resources, and of every ProviderConfig.
    Cluster,
    /// The scope of a tenant's managed resources under Crossplane 2.
    Namespaced,
}

impl Scope {
    /// The API group of the kinds in this scope.
    pub const fn group(self) -> &'static str {
        match self {
            Self::Cluster => "containers.emr.crossplane.io",
            Self::Namespaced => "containers.emr.m.crossplane.io",
        }
    }
}

/// Reads the `value` that stands at `path` in an object.
///
/// The error names the field and what was expected there. It never quotes the value, which may be a
/// password.
pub fn read<T: DeserializeOwned>(path: &str, value: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let field = format!("{path}.{}", error.path());
        let message = error.inner().to_string();
        let problem = match message.rsplit_once(", expected ") {
            Some((_, known)) if message.starts_with("unknown field") => {
                format!("is not a field; write {known}")
            }
            Some((_, expected)) => format!("must be {expected}"),
            None if message.starts_with("missing field") => format!("has a {message}"),
            None => "is not valid".to_owned(),
        };
        format!("`{}` {problem}", field.trim_end_matches('.'))
    })
}
