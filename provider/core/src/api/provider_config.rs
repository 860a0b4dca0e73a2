//! The kind ProviderConfig. It is cluster-scoped, and serves the JobRuns of both scopes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Condition;

/// How to call AWS. Where none is named `default`, that name means the AWS SDK's own credentials.
///
/// An edit applies to the next start at once, and to running jobs within one poll. If you delete
/// one that is in use, its JobRuns wait until it is back. But without `default`, new runs use the
/// SDK's own credentials, which may be another account's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProviderConfigSpec {
    /// Where the credentials come from. Without this, from the AWS SDK's own chain.
    pub credentials: Option<Credentials>,
    /// A role to assume with those credentials.
    pub assume_role: Option<AssumeRole>,
    /// The URL to call in place of AWS's own, for both EMR and STS.
    pub endpoint: Option<String>,
}

/// Where credentials come from.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Credentials {
    /// Which source it is.
    pub source: CredentialsSource,
    /// For the source `Secret`, the key that holds a credentials file with the profile `default`
    /// and no `role_arn`.
    pub secret_ref: Option<SecretKey>,
}

/// A source of credentials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum CredentialsSource {
    /// The AWS SDK's own chain, which finds IRSA and EKS Pod Identity.
    Default,
    /// The Secret in `secretRef`.
    Secret,
}

/// One key of a Secret.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct SecretKey {
    /// The Secret's namespace.
    #[schemars(length(max = 63), pattern(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))]
    pub namespace: String,
    /// The Secret's name.
    #[schemars(length(max = 253), pattern(r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"))]
    pub name: String,
    /// The key.
    pub key: String,
}

/// A role to assume.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AssumeRole {
    /// The role's ARN.
    pub role_arn: String,
    /// The external ID that its trust policy asks for.
    pub external_id: Option<String>,
}

/// Whether the provider config can be used.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProviderConfigStatus {
    /// `Ready` says whether the spec and its Secret can be read. Only a JobRun shows whether AWS
    /// accepts the credentials.
    pub conditions: Vec<Condition>,
}
