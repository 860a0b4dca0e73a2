//! The composite `XSparkRole`, and its claim `SparkRole`.

use std::collections::BTreeMap;

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Access, Logs};

/// An IAM role for the EMR on EKS jobs of the claim's namespace, whoever submits them. In IAM it is called PREFIX_NAMESPACE_NAME.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkRoleSpec {
    /// The data that the role may use. That includes the scripts and jars of its jobs.
    pub access: Option<Access>,
    /// Where its jobs may write their logs. If absent, the platform's default.
    pub logs: Logs,
    /// Tags for the role and its policies. The platform's own tags win over these.
    pub tags: BTreeMap<String, String>,
    /// The AWS region of its jobs. If absent, the platform's default.
    pub region: Option<String>,
    /// The ProviderConfig to use. If absent, the platform's default, or else `default`.
    pub provider_config_name: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The AWS account. If absent, the platform's default, or else the account that the first policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
}

/// What it takes to submit a job as the role. A field appears once its source is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkRoleStatus {
    /// The role's ARN: a request's `executionRoleArn`.
    pub role_arn: Option<String>,
    /// The role's name.
    pub role_name: Option<String>,
    /// The ID of the namespace's virtual cluster, if it has exactly one in the role's region.
    pub virtual_cluster_id: Option<String>,
    /// The places that the role may log to, as a request's `configurationOverrides.monitoringConfiguration`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::any_object"))]
    pub monitoring_configuration: Value,
    /// The last `metadata.generation` that AWS was seen to have applied whole.
    pub applied_generation: Option<i64>,
}
