//! What a JobRun asks for, in terms that are the same for both scopes.

use sha2::{Digest, Sha256};

use crate::api::{DeletionPolicy, JobRunSpec, ManagementPolicy, Parameters, Scope};
use crate::record::{Intent, Record};

/// A JobRun, as far as the decision needs it.
#[derive(Clone, Debug)]
pub struct Run {
    /// Where it runs, and when it stops.
    pub parameters: Parameters,
    /// What the provider may do.
    pub permissions: Permissions,
    /// What is wrong with the request, if it cannot be sent.
    pub flaw: Option<String>,
    /// Its `metadata.generation`.
    pub generation: i64,
    /// Whether the object is being deleted.
    pub is_deleting: bool,
    /// Whether its status says that it waits for another run of its serial group.
    pub is_queued: bool,
    /// What the provider has written on it.
    pub record: Record,
}

/// What the provider may do besides watching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permissions {
    /// Whether it may start the job.
    pub start: bool,
    /// Whether it may cancel the job for `cancel` or `timeout`.
    pub cancel: bool,
    /// Whether it may cancel the job when the object is deleted.
    pub cancel_on_deletion: bool,
}

impl Permissions {
    /// Reads the deletion policy or the management policies, whichever the scope has.
    pub fn of(spec: &JobRunSpec) -> Self {
        let policies = spec.management_policies.as_deref().unwrap_or(&[ManagementPolicy::All]);
        let allows = |it| policies.contains(&ManagementPolicy::All) || policies.contains(&it);
        Self {
            start: allows(ManagementPolicy::Create),
            cancel: allows(ManagementPolicy::Update),
            cancel_on_deletion: allows(ManagementPolicy::Delete)
                && spec.deletion_policy != Some(DeletionPolicy::Orphan),
        }
    }
}

impl Run {
    /// The region and the virtual cluster of its job. The intent wins over the spec, which can be
    /// edited just after a restore, while no status says that it is frozen.
    pub fn place(&self) -> (&str, &str) {
        match &self.record.intent {
            Some(intent) => (&intent.region, &intent.virtual_cluster_id),
            None => (&self.parameters.region, &self.parameters.virtual_cluster_id),
        }
    }

    /// The intent to have its job in `account`.
    pub(crate) fn intent(&self, account: &str) -> Intent {
        let (region, cluster) = self.place();
        Intent {
            account: account.into(),
            region: region.into(),
            virtual_cluster_id: cluster.into(),
        }
    }
}

/// The client token of a run. It leaves out the uid, so that a JobRun which is restored, or deleted
/// and made again, finds its first job.
///
/// It is the first 40 hex digits of the SHA-256 of `GROUP/NAMESPACE/NAME/VIRTUAL-CLUSTER`, where
/// `GROUP` is the API group. The namespace is empty for the cluster-scoped kind.
pub fn client_token(scope: Scope, namespace: &str, name: &str, virtual_cluster: &str) -> String {
    digest(&[scope.group(), namespace, name, virtual_cluster].join("/"))
}

/// Forty hexadecimal digits, which fit both a client token and a label's value.
pub fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(20).map(|byte| format!("{byte:02x}")).collect()
}
