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
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the
    /// platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The role's permissions boundary. Where the platform sets one, this must be absent or the
    /// same.
    pub permissions_boundary_arn: Option<String>,
    /// ARNs of existing managed policies to attach. One that you remove is detached, even under
    /// `Orphan`. The role-only Composition attaches none, but keeps an attached one while it is
    /// listed.
    pub policy_arns: Vec<String>,
    /// The service account that may assume the role. It is made once every policy is attached. The
    /// role-only Composition makes none, and there the name may end in `*`.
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
///
/// It has no claim kind, so it gets only the allow-list's entries for `*`. To give it a team's,
/// label it `crossplane.io/claim-namespace: sales`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["resourceArn", "resourceConfig"])))]
#[serde(default, rename_all = "camelCase")]
pub struct IamPolicySpec {
    /// The region, provider config, tags and deletion policy of the policy.
    pub resource_config: ResourceConfig,
    /// The resource. For the S3 Compositions, the ARN of a bucket or of a folder in one, without
    /// wildcards.
    ///
    /// - The read policy lists and gets objects and their versions, and reads the bucket's location
    ///   and lifecycle rules.
    /// - The write policy puts and deletes objects, and manages multipart uploads. It does not
    ///   read.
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

/// A private S3 bucket. It blocks public access, has ACLs off, and encrypts with SSE-S3. Its
/// connection details are `bucket-name`, `bucketName` and `region`.
///
/// Deleting the claim deletes the bucket, which fails while it holds objects. Empty it first, or set
/// `deletionPolicy: Orphan` to keep it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["resourceConfig"])))]
#[serde(default, rename_all = "camelCase")]
pub struct ObjectStorageSpec {
    /// The bucket's name, region, provider config, tags and deletion policy.
    ///
    /// The name is `name`, else the annotation `crossplane.io/external-name`, else derived. A name
    /// that you give must be in the allow-list's `bucketNames`. Name and region are fixed once the
    /// bucket exists.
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
