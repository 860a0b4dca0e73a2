//! The composite `XEMRContainer`, and its claim `EMRContainer`.

use std::collections::BTreeMap;

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Access, ResourceConfig};

/// A Spark job on EMR on EKS with the role, policies and bucket that it needs, or a virtual cluster
/// to run such jobs in. The Composition decides which.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["resourceConfig"])))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrContainerSpec {
    /// The region, provider config, tags and deletion policy of the claim's AWS resources.
    ///
    /// The role, policies and bucket stay where they were made. Only a new run follows another
    /// provider config.
    ///
    /// `deletionPolicy` can be set at any time, on a held claim too.
    pub resource_config: ResourceConfig,
    /// The AWS account. If absent, the platform's default, or else the account that the first
    /// policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The EKS cluster that a virtual cluster is made on. It has no effect on a job.
    pub eks_cluster_name: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the
    /// platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The virtual cluster to run in, unless `jobParams.virtualClusterId` is set.
    pub virtual_cluster_id: Option<String>,
    /// The role's permissions boundary. Where the platform sets one, this must be absent or the
    /// same.
    pub permissions_boundary_arn: Option<String>,
    /// What to run, and when.
    pub job_params: JobParams,
    /// The S3 URI to write the output to. If absent, `job_output` in a new private bucket.
    pub output_uri: Option<String>,
    /// The data that the job may use, beyond its own files and output, as on a SparkJob. If absent
    /// under `unrestricted`, the job may read its entry point's whole bucket. `access: {}` narrows
    /// that to the file.
    ///
    /// A job migrated from crossplane-on-eks can have neither this nor `outputUri`. It reads its
    /// entry point's whole bucket, which the allow-list must cover. Any EMR job in the namespace
    /// may assume its role.
    pub access: Option<Access>,
    /// Up to 200 Kubernetes objects that the job waits for, as on a SparkJob.
    pub resources: Vec<KubernetesObject>,
}

/// A Kubernetes object that a job needs. The platform must list its kind.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["name"])))]
#[serde(default, rename_all = "camelCase")]
pub struct KubernetesObject {
    /// The entry's unique name, which `dependsOn` uses. It is the object's too, unless that has its
    /// own.
    pub name: Option<String>,
    /// The object. Of its metadata, only the name, labels and annotations pass.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::any_object"))]
    pub manifest: Value,
    /// The object as YAML text, in place of `manifest`.
    pub inlined: Option<String>,
    /// The entries that must be Ready before this one is made.
    pub depends_on: Vec<String>,
}

/// What to run, and when.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["sparkEntryPoint"])))]
#[serde(default, rename_all = "camelCase")]
pub struct JobParams {
    /// The run's number. If absent, 1. Raise it to run the job again: nothing else does. Numbers
    /// may be skipped. A claim that crossplane-on-eks never started waits until it is set.
    ///
    /// - A higher run waits for the active one to end.
    /// - A run that AWS refuses is tried again with your edits. To change its region, provider
    ///   config or virtual cluster, raise this too.
    /// - A run whose submission got no answer takes no edit, since it may be running. Suspend it to
    ///   give it up.
    ///
    /// A number can still run twice if nothing knows of its run:
    ///
    /// - The claim is deleted and made again, or restored from a backup that is older than the run.
    /// - Its JobRun is deleted by hand before the function has seen it start, and its virtual
    ///   cluster is then edited or AWS forgets the job.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub run: Option<i64>,
    /// Prepares everything and starts nothing. It cancels an active run, whose number then counts
    /// as used. Lifting it starts only a run that never had a JobRun.
    ///
    /// The phase is `Cancelling` until EMR has ended the job. A job that finishes first shows its
    /// real end. Deleting the JobRun instead also shows `Cancelled`, even under `Orphan`, where the
    /// job goes on in EMR.
    pub suspend: Option<bool>,
    /// The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default, or
    /// else `emr-6.4.0-latest` with a warning.
    pub release: Option<String>,
    /// The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image. Up
    /// to 256 characters.
    pub spark_entry_point: Option<String>,
    /// The job's arguments, in order, with the limits of a SparkJob's `args`.
    pub spark_entry_point_args: Vec<String>,
    /// Whether the output URI is passed before the other arguments. Most scripts expect false. It
    /// is required beside `sparkEntryPointArgs`, and true if both are absent. A `.sql` file takes
    /// no arguments, and so no output URI.
    pub pass_output_uri: Option<bool>,
    /// Options for `spark-submit`. Line breaks outside quotes become spaces, and `#` starts no
    /// comment. The files that they name in S3 become readable.
    pub spark_submit_parameters: Option<String>,
    /// Spark properties, as strings, numbers or booleans, ranked as on a SparkJob. They win over a
    /// `--conf` in `sparkSubmitParameters`, and may not contradict another option there, such as
    /// `--executor-memory`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::scalars"))]
    pub spark_conf: BTreeMap<String, Value>,
    /// As in EMR's API, as a structure or as text. The role is granted the places for logs that it
    /// names. Under provider-aws only `spark-defaults` can be sent.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::anything"))]
    pub configuration_overrides: Value,
    /// How often EMR may start the driver within one run. If absent, once. It needs emr-6.9.0 or
    /// later.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub max_attempts: Option<i64>,
    /// The virtual cluster to run in. If absent here and in the spec, the one that Crossplane
    /// manages for the claim's namespace, region and provider config.
    pub virtual_cluster_id: Option<String>,
}

/// What has been made, and how the job is doing. A field appears once its source is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrContainerStatus {
    /// Where the run that the claim asks for has got to. While a higher run waits, this is the
    /// active run's. The claim is Ready only in `Running` and `Succeeded`, and never while it is
    /// suspended or held, or a run waits.
    pub phase: Option<Phase>,
    /// The latest run that was submitted or cancelled.
    pub job: Option<Run>,
    /// The last five such runs, oldest first. No number up to the highest is ever started again.
    pub runs: Vec<Run>,
    /// Where the latest run that was submitted writes its output. Before the first, where that one
    /// will.
    pub output_uri: Option<String>,
    /// The virtual cluster's ID. After a restore without status, it comes back only with a JobRun.
    pub virtual_cluster_id: Option<String>,
    /// The name of the job's role.
    pub role_name: Option<String>,
    /// The ARN of the job's role.
    pub role_arn: Option<String>,
    /// The name of the output bucket.
    pub bucket_name: Option<String>,
    /// The ARN of the output bucket.
    pub bucket_arn: Option<String>,
    /// The AWS account that the role and policies are in.
    pub account_id: Option<String>,
    /// The ARN of the policy that reads the output: the job's first.
    pub read_policy_arn: Option<String>,
    /// The ARN of the policy that writes the output. It differs from `readPolicyArn` only for a job
    /// migrated from crossplane-on-eks.
    pub write_policy_arn: Option<String>,
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum Phase {
    /// It has not been submitted yet.
    Provisioning,
    /// `suspend` holds it back, or crossplane-on-eks never started it and `run` is not set.
    Suspended,
    /// EMR has accepted it.
    Submitted,
    /// It is running.
    Running,
    /// It completed.
    Succeeded,
    /// It failed, or AWS forgot it before its end was seen.
    Failed,
    /// Cancelling it was asked for, and it may still be running.
    Cancelling,
    /// It was cancelled.
    Cancelled,
    /// A later release's. It is read, and never written.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Other,
}

/// One run of the job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Run {
    /// The value of `jobParams.run` that started it.
    pub run: u32,
    /// EMR's ID for it. Absent if it was withdrawn before EMR accepted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// EMR's state, as last seen, or CANCELLED once cancelling was asked for. LOST if AWS forgot
    /// the job while it was active.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// EMR's reason for a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_reason: Option<String>,
    /// EMR's account of the state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_details: Option<String>,
    /// Where its logs are, if it has log settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logs: Option<RunLogs>,
}

/// Where a run's logs are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct RunLogs {
    /// The folder with all of the logs. Start here if the driver never started, or if `maxAttempts`
    /// or log rotation has moved its files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub s3: Option<String>,
    /// The file with the driver's standard output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver_stdout: Option<String>,
    /// The file with the driver's standard error, which has Spark's own log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver_stderr: Option<String>,
    /// The log group in CloudWatch Logs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloud_watch_group: Option<String>,
    /// The stream with the driver's standard output. The one for standard error ends in `stderr`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloud_watch_stream: Option<String>,
}
