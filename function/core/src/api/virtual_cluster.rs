//! The composite `XEMRVirtualCluster`, and its claim `EMRVirtualCluster`.

use std::collections::BTreeMap;

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An EMR virtual cluster for the claim's namespace, with the RBAC that EMR needs there. The
/// namespace's jobs run in it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["eksClusterName"])))]
#[serde(default, rename_all = "camelCase")]
pub struct VirtualClusterSpec {
    /// The name or ARN of the EKS cluster that has the namespace. Its name must be in the
    /// allow-list's `eksClusterNames`.
    ///
    /// A namespace takes one virtual cluster, which cannot move. A later change of this field or
    /// the region is ignored, with a warning.
    ///
    /// The namespaced kind makes its RoleBinding in the cluster that Crossplane runs in. For any
    /// other EKS cluster, give EMR access there yourself.
    pub eks_cluster_name: Option<String>,
    /// The AWS region. If absent, the platform's default.
    pub region: Option<String>,
    /// The ProviderConfig to use. If absent, the platform's default, or else `default`.
    pub provider_config_name: Option<String>,
    /// Tags for the virtual cluster. The platform's own tags win over these.
    pub tags: BTreeMap<String, String>,
}

/// The virtual cluster, once it is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct VirtualClusterStatus {
    /// The virtual cluster's ID.
    pub virtual_cluster_id: Option<String>,
}
