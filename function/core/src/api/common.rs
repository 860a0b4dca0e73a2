//! What all composites share.

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What happens in AWS when a resource's object is deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum DeletionPolicy {
    /// It is deleted too.
    #[default]
    Delete,
    /// It stays.
    Orphan,
}

impl DeletionPolicy {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Delete => "Delete",
            Self::Orphan => "Orphan",
        }
    }
}

/// Settings for all of the claim's AWS resources.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["region"])))]
#[serde(default, rename_all = "camelCase")]
pub struct ResourceConfig {
    /// Whether deleting the claim deletes its AWS resources. Delete if absent. The bucket of a job
    /// or cluster always stays.
    pub deletion_policy: Option<DeletionPolicy>,
    /// The bucket's name, on an ObjectStorage claim. It has no effect on other kinds.
    pub name: Option<String>,
    /// The AWS ProviderConfig to use. If absent, the platform's default, or else `default`.
    pub provider_config_name: Option<String>,
    /// The AWS region, such as `eu-west-1`.
    pub region: Option<String>,
    /// Tags for every resource that takes them. The platform's own tags win over these.
    pub tags: Vec<KeyValue>,
}

/// A tag.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["key", "value"])))]
#[serde(default)]
pub struct KeyValue {
    /// Up to 128 letters, digits, spaces and `_.:/=+-@`.
    pub key: String,
    /// Up to 256 of the same characters.
    pub value: String,
}

/// The data that a role may use, beyond its own files and output.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Access {
    /// S3 URIs to read and list, each with all that lies below it.
    ///
    /// - `s3://`, `s3a://` and `s3n://` mean the same.
    /// - `s3://lake/orders` is a folder, and does not reach `orders-private/`.
    /// - `*` and `?` are plain text. A path with `//`, `.` or `..` as a segment is refused.
    pub read: Vec<String>,
    /// S3 URIs to read, list, write and delete in. Only `s3://lake/orders`, without a last slash,
    /// also allows writing an object named `orders`.
    pub write: Vec<String>,
    /// ARNs, not aliases, of KMS keys to decrypt with.
    ///
    /// A key also encrypts if the job writes to S3 outside its own bucket, or a property writes
    /// with that key. One that the platform allows as `ReadOnly` never does.
    pub kms_key_arns: Vec<String>,
    /// Glue databases in the claim's region: `orders`, or `444455556666:orders` in another account.
    /// Their files need an S3 entry too. The database `default` must exist in each catalog.
    pub glue: GlueAccess,
    /// Whole ARNs of the secrets in Secrets Manager to read.
    pub secret_arns: Vec<String>,
    /// ARNs of the roles to assume. That leaves the permissions boundary behind, so the platform
    /// must list each one, even under `unrestricted`.
    pub assume_role_arns: Vec<String>,
    /// ARNs of existing managed policies to attach, for any other service. One that you remove is
    /// detached, even under `Orphan`.
    pub policy_arns: Vec<String>,
}

/// Glue databases: `NAME` in the claim's own account, or `ACCOUNT:NAME` in another.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default)]
pub struct GlueAccess {
    /// Databases whose tables, partitions and functions may be read.
    ///
    /// Spark's own lookups need no entry: `default`, `global_temp`, and the formats `avro`,
    /// `binaryfile`, `csv`, `delta`, `json`, `orc`, `parquet` and `text`. List any other format
    /// that a query on a path uses.
    pub read: Vec<String>,
    /// Databases whose tables and partitions may also be created, changed and dropped.
    pub write: Vec<String>,
}

/// Where jobs deliver their logs. Naming either place sets aside both of the platform's.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Logs {
    /// A folder in S3, such as `s3://acme-logs/sales/`.
    pub s3: Option<String>,
    /// A log group in CloudWatch Logs.
    pub cloud_watch: Option<CloudWatchLogs>,
    /// Set it to false to deliver no logs.
    pub enabled: Option<bool>,
}

/// Streams in CloudWatch Logs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["group"])))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CloudWatchLogs {
    /// The log group's name, such as `/emr/sales`. If it is missing, EMR makes it, with no tags and
    /// no expiry.
    pub group: Option<String>,
    /// What the names of the streams begin with.
    pub stream_prefix: Option<String>,
}
