//! The composites that stand beside a job: `XIRSA`, `XIAMPolicy` and `XObjectStorage`.

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ResourceConfig;

/// An IAM role that service accounts of the claim's namespace may assume.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["resourceConfig", "serviceAccountName"])))]
#[serde(default, rename_all = "camelCase")]
pub struct IrsaSpec {
    /// The region, provider config, tags and deletion policy of the claim's AWS resources.
    pub resource_config: ResourceConfig,
    /// The AWS account. If absent, the platform's default.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The role's permissions boundary. Where the platform sets one, this must be absent or the same.
    pub permissions_boundary_arn: Option<String>,
    /// ARNs of existing managed policies to attach. The role-only Composition attaches none.
    pub policy_arns: Vec<String>,
    /// The service account. With the role-only Composition it may end in `*`.
    pub service_account_name: Option<String>,
}

/// The role, once it is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct IrsaStatus {
    /// The role's ARN.
    pub role_arn: Option<String>,
    /// The role's name.
    pub role_name: Option<String>,
    /// The last `metadata.generation` that AWS was seen to have applied whole.
    pub applied_generation: Option<i64>,
}

/// A managed policy for one resource, attached to a role. The Composition decides what it allows.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["resourceArn", "resourceConfig"])))]
#[serde(default, rename_all = "camelCase")]
pub struct IamPolicySpec {
    /// The region, provider config, tags and deletion policy of the policy.
    pub resource_config: ResourceConfig,
    /// The resource. For the S3 Compositions, the ARN of a bucket or of a folder in one.
    pub resource_arn: Option<String>,
    /// The role to attach the policy to. If absent, it is attached to none.
    pub role_name: Option<String>,
}

/// The policy, once it is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct IamPolicyStatus {
    /// The policy's ARN.
    pub policy_arn: Option<String>,
    /// The last `metadata.generation` that AWS was seen to have applied whole.
    pub applied_generation: Option<i64>,
}

/// A private, encrypted S3 bucket.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["resourceConfig"])))]
#[serde(default, rename_all = "camelCase")]
pub struct ObjectStorageSpec {
    /// The bucket's name, region, provider config, tags and deletion policy.
    pub resource_config: ResourceConfig,
}

/// The bucket, once it is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ObjectStorageStatus {
    /// The bucket's name.
    pub bucket_name: Option<String>,
    /// The bucket's ARN.
    pub bucket_arn: Option<String>,
}
