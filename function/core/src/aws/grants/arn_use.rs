//! The simplest sort of grant: some actions on the one resource that an ARN names.

use super::Mode;
use crate::aws::{Permission, Permissions};

/// One way to use a resource, such as decrypting with a key. Each service's file declares its own.
#[derive(Debug, PartialEq, Eq)]
pub struct ArnUse {
    /// What the ARN names, which decides the list of `guardrails.allow` that must cover it.
    pub of: ArnType,
    /// Whether it changes anything.
    pub mode: Mode,
    /// The word for it in a plan: `decrypt`.
    pub(super) verb: &'static str,
    /// The words before the ARN in a message: `decrypting with`.
    pub(super) phrase: &'static str,
    /// The actions of each statement, separated by spaces.
    pub(super) statements: &'static [&'static str],
}

/// The sorts of ARN that the allow-list tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArnType {
    /// A KMS key.
    Key,
    /// A secret that a job's own code reads.
    Secret,
    /// A secret that EMR fetches for a cluster.
    ClusterSecret,
    /// A role to act as.
    AssumedRole,
    /// A role to hand to a service.
    PassedRole,
    /// An existing managed policy.
    Policy,
}

impl ArnUse {
    pub(super) fn permissions(&self, arn: &str) -> Permissions {
        self.statements.iter().map(|actions| Permission::new(actions, arn.to_owned())).collect()
    }
}
