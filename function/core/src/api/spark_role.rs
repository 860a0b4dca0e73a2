//! The composite `XSparkRole`, and its claim `SparkRole`.

use std::collections::BTreeMap;

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Access, Logs};

/// An IAM role for the EMR on EKS jobs of the claim's namespace, whoever submits them.
///
/// In IAM it is `PREFIX_NAMESPACE_NAME`, with `_m` added for the namespaced kind. That may have 64
/// characters. An edit or a deletion applies at once, even under a running job.
///
/// Providers adopt an existing role of that name, and delete it with the claim. A SparkRole that is
/// made again waits until the earlier role is gone.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkRoleSpec {
    /// The data that the role may use. List its jobs' scripts and jars too. What the platform's
    /// `defaults.sparkConf` uses is granted without an entry.
    pub access: Option<Access>,
    /// Where its jobs may write their logs. If absent, the platform's default. No bucket is made.
    pub logs: Logs,
    /// Tags for the role and its policies. The platform's own tags win over these.
    pub tags: BTreeMap<String, String>,
    /// The AWS region of its jobs. If absent, the platform's default.
    pub region: Option<String>,
    /// The ProviderConfig to use. If absent, the platform's default, or else `default`.
    pub provider_config_name: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the
    /// platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The AWS account. If absent, the platform's default, or else the account that the first
    /// policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
}

/// What it takes to submit a job as the role. A field appears once its source is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkRoleStatus {
    /// The role's ARN: a request's `executionRoleArn`.
    ///
    /// Submit jobs once the claim is Ready. Whoever may submit to the namespace's virtual cluster
    /// can run as the role, unless their own policy has the condition
    /// `emr-containers:ExecutionRoleArn`.
    pub role_arn: Option<String>,
    /// The role's name.
    pub role_name: Option<String>,
    /// The ID of the namespace's virtual cluster, if it has exactly one in the role's region.
    pub virtual_cluster_id: Option<String>,
    /// The places that the role may log to, as a request's
    /// `configurationOverrides.monitoringConfiguration`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::any_object"))]
    pub monitoring_configuration: Value,
    /// The last `metadata.generation` that AWS was seen to have applied whole.
    pub applied_generation: Option<i64>,
}
