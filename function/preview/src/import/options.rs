//! What the user chooses about an import.

use function_emr_core::aws::Namespace;

/// How the claims are written.
#[derive(Debug)]
pub struct Options {
    /// The namespace of the claims.
    pub namespace: Namespace,
    /// Whether they are Crossplane 2's namespaced SparkJobs.
    pub namespaced: bool,
    /// Whether each job runs as its request's execution role, in place of a role of its own.
    pub keep_role: bool,
    /// Whether applying a claim starts its job, unless the job lacks something.
    pub start: bool,
}
