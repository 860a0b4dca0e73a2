//! The composite `XEMRContainer`, and its claim `EMRContainer`.

use std::collections::BTreeMap;

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Access, ResourceConfig};

/// A Spark job on EMR on EKS with the role, policies and bucket that it needs, or a virtual cluster to run such jobs in. The Composition decides which.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["resourceConfig"])))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrContainerSpec {
    /// The region, provider config, tags and deletion policy of the claim's AWS resources.
    pub resource_config: ResourceConfig,
    /// The AWS account. If absent, the platform's default, or else the account that the first policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The EKS cluster that a virtual cluster is made on. It has no effect on a job.
    pub eks_cluster_name: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The virtual cluster to run in, unless `jobParams.virtualClusterId` is set.
    pub virtual_cluster_id: Option<String>,
    /// The role's permissions boundary. Where the platform sets one, this must be absent or the same.
    pub permissions_boundary_arn: Option<String>,
    /// What to run, and when.
    pub job_params: JobParams,
    /// The S3 URI to write the output to. If absent, a private bucket is made for it.
    pub output_uri: Option<String>,
    /// The data that the job may use, beyond its own files and output. If absent, it may read its entry point's whole bucket only where the platform is `unrestricted`.
    pub access: Option<Access>,
    /// Kubernetes objects that the job needs. They are made in the claim's namespace, and the job waits for them.
    pub resources: Vec<KubernetesObject>,
}

/// A Kubernetes object that a job needs. The platform must list its kind.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["name"])))]
#[serde(default, rename_all = "camelCase")]
pub struct KubernetesObject {
    /// The entry's name, which `dependsOn` uses. It is the object's too, unless that has its own.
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
    /// The run's number, 1 if absent. Raise it to run the job again: nothing else does. A claim that crossplane-on-eks never started waits until it is set.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub run: Option<i64>,
    /// Prepare everything and start nothing. It cancels an active run.
    pub suspend: Option<bool>,
    /// The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default, or else `emr-6.4.0-latest` with a warning.
    pub release: Option<String>,
    /// The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image.
    pub spark_entry_point: Option<String>,
    /// The job's arguments, in order.
    pub spark_entry_point_args: Vec<String>,
    /// Whether the output URI is passed before the other arguments. It is required beside `sparkEntryPointArgs`, and true if both are absent.
    pub pass_output_uri: Option<bool>,
    /// Options for `spark-submit`, passed on as written, but on one line. The files that they name in S3 become readable.
    pub spark_submit_parameters: Option<String>,
    /// Spark properties, as strings, numbers or booleans. They win over a `--conf` in `sparkSubmitParameters`, and may not contradict another option there, such as `--executor-memory`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::scalars"))]
    pub spark_conf: BTreeMap<String, Value>,
    /// As in EMR's API, as a structure or as text. The role is granted the places for logs that it names. Under provider-aws only `spark-defaults` can be sent.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::anything"))]
    pub configuration_overrides: Value,
    /// How often EMR may start the driver within one run. It needs emr-6.9.0 or later.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub max_attempts: Option<i64>,
    /// The virtual cluster to run in. If absent here and in the spec, the one that Crossplane manages for the claim's namespace, region and provider config.
    pub virtual_cluster_id: Option<String>,
}

/// What has been made, and how the job is doing. A field appears once its source is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrContainerStatus {
    /// Where the run that the claim asks for has got to.
    pub phase: Option<Phase>,
    /// The latest run that was submitted or cancelled.
    pub job: Option<Run>,
    /// The last five such runs, oldest first. No number up to the highest is ever started again.
    pub runs: Vec<Run>,
    /// Where the latest run that was submitted writes its output. Before the first, where that one will.
    pub output_uri: Option<String>,
    /// The virtual cluster's ID.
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
    /// The ARN of the policy that writes the output. Only in the old layout is it another one.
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
    /// EMR's state, as last seen, or CANCELLED once cancelling was asked for. LOST if AWS forgot the job while it was active.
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
    /// The folder with all of them: the submitter's, the driver's and the executors'.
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
