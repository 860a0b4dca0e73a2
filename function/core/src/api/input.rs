//! The pipeline step's input, and the platform's settings.

use std::collections::BTreeMap;

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{CloudWatchLogs, Level, ReadyWhen, SpecFrom};

/// Declares the settings once, for the two places where they may stand: in the step's input, and in
/// an EnvironmentConfig. Serde's `flatten` would accept unknown fields, and lose the paths of errors.
macro_rules! settings {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// The input of a function-emr pipeline step.
        #[derive(Clone, Debug, PartialEq, Deserialize)]
        #[cfg_attr(feature = "schema", derive(JsonSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct Input {
            /// Always `emr.fn.crossplane.io/v1beta1`.
            pub api_version: String,
            /// Always `Input`.
            pub kind: String,
            /// Not used.
            #[cfg_attr(feature = "schema", schemars(skip))]
            pub metadata: Option<IgnoredAny>,
            /// What to compose. If absent, the step only applies the guardrails to earlier steps' resources.
            pub compose: Option<Compose>,
            /// An EnvironmentConfig whose `data` holds the settings, in place of `providers`, `defaults`, `targets`, `finishedRuns` and `guardrails` here.
            pub settings_from: Option<String>,
            /// Gives the step keys, AWS names and conditions of its own, and puts its status under `status.NAME`, so that several fit in one pipeline. Another name makes other resources.
            pub name: Option<String>,
            /// Where the spec is, if it is not the composite's own. While it is missing, the step keeps what it has and starts nothing.
            pub spec_from: Option<SpecFrom>,
            /// Whether the step does nothing and says nothing while `specFrom` finds no spec and it has made nothing.
            pub optional: Option<bool>,
            /// The field that names the namespace, for a composite that has none and belongs to no claim. Its first value is kept.
            pub namespace_from: Option<String>,
            /// The keys of resources, of any step, that must be Ready before a run or launch starts.
            pub wait_for: Option<Vec<String>>,
            /// The names of earlier jobs. This SparkJob then runs once whenever all of them have succeeded for one cause, with that cause's date, and at no other time.
            pub after: Option<Vec<String>>,
            /// What a job must have done before the composite is Ready. If absent, it is enough that it has not failed.
            pub ready_when: Option<ReadyWhen>,
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        /// The `data` of the EnvironmentConfig that `settingsFrom` names. The fields are [`Input`]'s.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[cfg_attr(feature = "schema", derive(JsonSchema))]
        #[serde(default, rename_all = "camelCase", deny_unknown_fields)]
        pub struct Settings {
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        impl Input {
            /// The input's API version.
            pub const API_VERSION: &str = "emr.fn.crossplane.io/v1beta1";

            /// The settings that stand in the input itself.
            pub fn into_settings(self) -> Settings {
                Settings { $($field: self.$field),* }
            }
        }
    };
}

settings! {
    /// Which providers make the resources.
    providers: Providers,
    /// Values for claims that give none.
    defaults: Defaults,
    /// Defaults for the claims that use one provider config, such as another account's. Each needs `providerConfigName`, and takes what it lacks from `defaults`, but for the account.
    targets: Vec<Defaults>,
    /// What becomes of an EMRContainer's JobRun once its job has ended.
    finished_runs: FinishedRuns,
    /// Rules that a claim cannot loosen.
    guardrails: Guardrails,
}

/// What a step composes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum Compose {
    /// A SparkJob: a job's runs, with its role and a place for its logs.
    SparkJob,
    /// A SparkRole: a role for jobs, whoever submits them.
    SparkRole,
    /// An EMRContainer's Spark job, with its role, policies and output bucket.
    JobRun,
    /// An EMR virtual cluster for the claim's namespace, with the RBAC that EMR needs there.
    VirtualCluster,
    /// A role for one service account, with its policies attached, and that service account.
    #[serde(rename = "IRSA")]
    Irsa,
    /// Only a role for service accounts.
    #[serde(rename = "IRSARoleOnly")]
    IrsaRoleOnly,
    /// A policy that reads a bucket, attached to a role.
    S3ReadPolicy,
    /// A policy that writes to a bucket, attached to a role.
    S3WritePolicy,
    /// A private, encrypted bucket.
    Bucket,
    /// An EMR cluster on EC2, with its roles, log bucket and steps. It needs the Upjet provider.
    Cluster,
}

/// Which providers make the resources.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Providers {
    /// The provider of new IAM and S3 resources. A cluster's are always Upjet's.
    pub aws: Option<AwsProvider>,
    /// The provider of an EMRContainer's new job runs. A SparkJob's are always provider-emr's. If absent, provider-emr, once its CRD is seen to be installed.
    pub jobs: Option<JobProvider>,
}

/// A provider of job runs. A JobRun that exists stays with the provider that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum JobProvider {
    /// provider-emr, which the platform says is installed.
    #[default]
    #[serde(rename = "EMR")]
    Emr,
    /// crossplane-contrib/provider-aws. It cannot send log settings or run SQL, and can run a job twice.
    Contrib,
}

/// A family of AWS providers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum AwsProvider {
    /// crossplane-contrib/provider-aws.
    #[default]
    Contrib,
    /// crossplane-contrib/provider-upjet-aws, with cluster-scoped resources.
    Upjet,
}

/// What becomes of a JobRun once its job has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum FinishedRuns {
    /// It is deleted, once its outcome is in the ledger. Under provider-emr the latest stays. This is the default.
    #[default]
    Retire,
    /// It stays, so that a migrated claim can be rolled back. provider-aws submits it again when AWS forgets the job.
    Keep,
}

/// Values for claims that give none. They need no entry in `guardrails.allow`, and win over the environment's keys of the same names, which do.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Defaults {
    /// The AWS account.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The EKS cluster's OIDC issuer.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The AWS ProviderConfig.
    pub provider_config_name: Option<String>,
    /// provider-kubernetes's ProviderConfig.
    pub kubernetes_provider_config_name: Option<String>,
    /// The EMR release label.
    pub release: Option<String>,
    /// The AWS region of a SparkJob, SparkRole or EMRVirtualCluster.
    pub region: Option<String>,
    /// What the IAM names of SparkRoles begin with, such as `prod`. A SparkRole needs it, and two control planes on one account must not share it.
    pub role_prefix: Option<String>,
    /// How long a SparkJob's run may take, such as `6h`.
    pub timeout: Option<String>,
    /// Where a SparkJob or SparkRole logs.
    pub logs: DefaultLogs,
    /// Spark properties for every SparkJob, under its own. In a value, `$(namespace)` stands for its namespace.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::scalars"))]
    pub spark_conf: BTreeMap<String, Value>,
}

/// Places for logs, in which `$(namespace)` stands for the claim's namespace. Unless `unrestricted`, the folder and the group must contain it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct DefaultLogs {
    /// A folder in S3, such as `s3://acme-logs/$(namespace)/`.
    pub s3: Option<String>,
    /// A log group in CloudWatch Logs, such as `/emr/$(namespace)`.
    pub cloud_watch: Option<CloudWatchLogs>,
}

/// Rules that a claim cannot loosen.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Guardrails {
    /// The permissions boundary of every IAM role and user. `$(account)` stands for the role's account.
    #[serde(deserialize_with = "blank_if_null")]
    pub permissions_boundary_arn: Option<String>,
    /// The IAM path of new roles, such as `/data/`.
    pub role_path: Option<String>,
    /// Tags for every resource that takes them. They win over a claim's and a resource's own.
    pub tags: BTreeMap<String, String>,
    /// Tags that every such resource must have.
    pub required_tags: Vec<RequiredTag>,
    /// For a control plane with one team: claims need no entry in `allow`, except for `kinds`, `roleArns`, `executionRoleArns`, `assumeRoleArns` and Kerberos secrets.
    pub unrestricted: bool,
    /// What the claims of each namespace may use, beyond their own bucket, AWS's samples, their namespace's virtual cluster and the defaults. A grant that it no longer covers is revoked.
    pub allow: Option<Vec<Allow>>,
    /// The level of each named check, in place of its default.
    pub checks: BTreeMap<String, Level>,
}

fn blank_if_null<'a, D: serde::Deserializer<'a>>(from: D) -> Result<Option<String>, D::Error> {
    Option::deserialize(from).map(|text: Option<String>| Some(text.unwrap_or_default()))
}

/// A tag that every taggable resource must have.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequiredTag {
    /// The key, in exactly this case.
    pub key: String,
    /// The values that it may have. If absent, any that is not blank.
    #[serde(default)]
    pub allowed_values: Vec<String>,
}

/// What the claims of some namespaces may use. In every list but `kinds`, `*` matches any run of characters, but never a name that is derived for a claim. `$(namespace)` stands for the claim's namespace, and `$(account)` for its target's account.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Allow {
    /// The namespaces that this entry is for.
    pub namespaces: Vec<String>,
    /// Whether `s3`, `glueDatabases` and `kmsKeyArns` may also be written. It is required with any of them.
    pub mode: Option<AllowMode>,
    /// S3 URIs, each with all that lies below it.
    pub s3: Vec<String>,
    /// Whether a role that is granted a folder under `s3` may see the names of keys beside it. Spark needs that to open a folder that `s3` names exactly.
    pub list_siblings: bool,
    /// KMS keys.
    pub kms_key_arns: Vec<String>,
    /// Glue databases: `NAME` in the claim's own account, or `ACCOUNT:NAME`.
    pub glue_databases: Vec<String>,
    /// Log groups in CloudWatch Logs, by name, that a job may write its logs to.
    pub log_groups: Vec<String>,
    /// Secrets in Secrets Manager, for `access.secretArns`.
    pub read_secret_arns: Vec<String>,
    /// Roles, for `access.assumeRoleArns`. One needs an entry even under `unrestricted`.
    pub assume_role_arns: Vec<String>,
    /// Existing roles that a SparkJob may run as, with `roleArn`. One needs an entry even under `unrestricted`.
    pub execution_role_arns: Vec<String>,
    /// Existing managed policies.
    pub policy_arns: Vec<String>,
    /// Names that a claim may give a bucket.
    pub bucket_names: Vec<String>,
    /// AWS ProviderConfigs.
    pub provider_config_names: Vec<String>,
    /// AWS accounts.
    #[serde(rename = "awsAccountIDs")]
    pub aws_account_ids: Vec<String>,
    /// OIDC issuers.
    #[serde(rename = "eksOIDCs")]
    pub eks_oidcs: Vec<String>,
    /// Virtual clusters.
    pub virtual_cluster_ids: Vec<String>,
    /// EKS clusters that the namespace may make its virtual cluster on.
    pub eks_cluster_names: Vec<String>,
    /// Subnets that a cluster may launch in.
    pub subnet_ids: Vec<String>,
    /// Security groups that a cluster may use.
    pub security_group_ids: Vec<String>,
    /// The names of existing security configurations that a cluster may use.
    pub security_configurations: Vec<String>,
    /// A cluster's instance types, such as `m6i.*`. Any is allowed if no entry for the namespace has this list.
    pub instance_types: Vec<String>,
    /// Secrets in Secrets Manager, for clusters. One for Kerberos needs an entry even under `unrestricted`.
    pub secret_arns: Vec<String>,
    /// Existing roles and instance profiles, for clusters. One needs an entry even under `unrestricted`.
    pub role_arns: Vec<String>,
    /// EMR release labels, such as `emr-7.*`. Any is allowed if no entry for the namespace has this list.
    pub releases: Vec<String>,
    /// Tags for all that these namespaces make. They win over a claim's own, and no other namespace may use them. In a value, `$(namespace)` stands for the claim's namespace.
    pub tags: BTreeMap<String, String>,
    /// The kinds that a job may bring in `resources`. Listing one asserts that it is namespaced.
    pub kinds: Vec<AllowedKind>,
}

/// What an entry's places, databases and keys may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum AllowMode {
    /// Reading and decrypting.
    ReadOnly,
    /// Also writing, deleting and encrypting.
    ReadWrite,
}

/// A kind of Kubernetes object that a job may bring.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AllowedKind {
    /// The group and version, such as `kafka.strimzi.io/v1beta2`.
    pub api_version: String,
    /// The kind, such as `KafkaTopic`.
    pub kind: String,
    /// The type of the condition that must be True before the job starts. `Exists` if absent.
    pub ready: Option<String>,
    /// The resource's name in RBAC, where it is not the kind's regular plural.
    pub plural: Option<String>,
}
