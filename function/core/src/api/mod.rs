//! What users write and read: the step's input, and the composites' specs and statuses.
//!
//! The XRDs and the input's CRD are generated from these types, so a doc comment here is what
//! `kubectl explain` prints. Values stay plain text, and all fields are optional to serde, so that
//! the checks can report every problem at once.

mod cluster;
mod cluster_status;
mod common;
mod deleting;
mod explanation;
mod finding;
mod input;
mod job;
mod recurrence;
mod spark_job;
mod spark_role;
mod standalone;
mod step;
mod virtual_cluster;

pub use cluster::*;
pub use cluster_status::*;
pub use common::*;
pub use deleting::*;
pub use explanation::*;
pub use finding::*;
pub use input::*;
pub use job::*;
pub use recurrence::*;
pub use spark_job::*;
pub use spark_role::*;
pub use standalone::*;
pub use step::*;
pub use virtual_cluster::*;

/// What the function's own annotations and context keys begin with.
pub const PREFIX: &str = "emr.fn.crossplane.io/";

/// The annotation of a directly composed object that has the digest of its manifest.
pub const APPLIED: &str = "emr.fn.crossplane.io/applied";

/// The annotation of such an object that has the type of the condition that makes it Ready.
pub const READY_WHEN: &str = "emr.fn.crossplane.io/ready-when";

/// The tag of an EMR cluster that has its composite's namespace. provider-emr reports on a cluster to a
/// namespaced ClusterWatch only if this tag names the watch's namespace.
pub const NAMESPACE_TAG: &str = "emr.crossplane.io/namespace";

/// Whether the key of a label or an annotation is Crossplane's or this function's.
pub(crate) fn is_reserved_key(key: &str) -> bool {
    key.starts_with("crossplane.io/") || key.starts_with(PREFIX)
}

/// The schema of a field that takes any YAML.
#[cfg(feature = "schema")]
fn anything(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"x-kubernetes-preserve-unknown-fields": true})
}

/// The schema of a whole Kubernetes object. It is not marked as embedded, since a name is optional.
#[cfg(feature = "schema")]
fn any_object(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

/// The schema of a map of strings, numbers and booleans. Kubernetes has no closer type.
#[cfg(feature = "schema")]
fn scalars(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "object", "additionalProperties": anything(generator)})
}
