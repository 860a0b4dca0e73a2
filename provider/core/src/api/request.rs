//! What StartJobRun is asked for, spelt as in that call's JSON.
//!
//! EMR judges the values. A limit in the CRD would make the API server quote the value that breaks
//! it, and would outlast a limit that AWS lifts.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// The fields of StartJobRun, but for the virtual cluster, the name and the client token.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// The IAM role that the job runs as. Only a job template can stand in for it.
    pub execution_role_arn: Option<String>,
    /// The EMR release, such as `emr-7.14.0-latest`.
    pub release_label: Option<String>,
    /// What to run.
    pub job_driver: Option<JobDriver>,
    /// The applications' settings, and where the logs go.
    pub configuration_overrides: Option<ConfigurationOverrides>,
    /// How often EMR itself starts the driver within this one job.
    pub retry_policy_configuration: Option<RetryPolicy>,
    /// The job's tags.
    pub tags: Option<BTreeMap<String, String>>,
    /// The job template to start from.
    pub job_template_id: Option<String>,
    /// The values of that template's parameters.
    pub job_template_parameters: Option<BTreeMap<String, String>>,
}

/// One of EMR's two ways to run Spark.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "has(self.sparkSubmitJobDriver) != has(self.sparkSqlJobDriver)",
    "message": "set either sparkSubmitJobDriver or sparkSqlJobDriver",
}]))]
pub struct JobDriver {
    /// Runs a script or a jar.
    pub spark_submit_job_driver: Option<SparkSubmitDriver>,
    /// Runs a file of SQL. It needs emr-6.7.0 or later.
    pub spark_sql_job_driver: Option<SparkSqlDriver>,
}

/// A `spark-submit` command.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SparkSubmitDriver {
    /// The URI of the script or jar.
    pub entry_point: String,
    /// The application's arguments.
    pub entry_point_arguments: Option<Vec<String>>,
    /// The options for `spark-submit`, as one line.
    pub spark_submit_parameters: Option<String>,
}

/// A `spark-sql` command.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SparkSqlDriver {
    /// The URI of the SQL file.
    pub entry_point: Option<String>,
    /// The options for `spark-sql`, as one line.
    pub spark_sql_parameters: Option<String>,
}

/// What a job changes of its release's defaults.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConfigurationOverrides {
    /// Properties, by classification.
    pub application_configuration: Option<Vec<Configuration>>,
    /// Where the logs go.
    pub monitoring_configuration: Option<Monitoring>,
}

/// The properties of one classification.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Configuration {
    /// Which settings these are, such as `spark-defaults`.
    pub classification: String,
    /// The properties. Put numbers and booleans in quotes.
    pub properties: Option<BTreeMap<String, String>>,
    /// Classifications inside this one, each with these same three fields.
    #[serde(default)]
    #[schemars(schema_with = "any_objects")]
    pub configurations: Option<Vec<Configuration>>,
}

/// A CRD's schema cannot refer to itself.
fn any_objects(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "array",
        "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
    })
}

/// Where a job's logs go.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Monitoring {
    /// Whether AWS keeps Spark's UI after the job has ended: `ENABLED` or `DISABLED`.
    #[serde(rename = "persistentAppUI")]
    pub persistent_app_ui: Option<String>,
    /// Delivers the logs to S3.
    pub s3_monitoring_configuration: Option<S3Logs>,
    /// Delivers the logs to CloudWatch Logs.
    pub cloud_watch_monitoring_configuration: Option<CloudWatchLogs>,
    /// Rotates the containers' log files. It needs emr-6.11.0 or later.
    pub container_log_rotation_configuration: Option<LogRotation>,
    /// The logs that AWS keeps in its own storage.
    pub managed_logs: Option<ManagedLogs>,
}

/// Logs in S3.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct S3Logs {
    /// The folder, such as `s3://acme-logs/spark/`.
    pub log_uri: String,
    /// The KMS key that encrypts them.
    pub encryption_key_arn: Option<String>,
}

/// Logs in CloudWatch Logs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CloudWatchLogs {
    /// The log group.
    pub log_group_name: String,
    /// What the name of each stream begins with.
    pub log_stream_name_prefix: Option<String>,
}

/// When a container's log file is rotated.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogRotation {
    /// The size of a file, from `2KB` to `2GB`.
    pub rotation_size: String,
    /// How many files are kept, from 1 to 50.
    #[schemars(range(min = 1, max = 50))]
    pub max_files_to_keep: i32,
}

/// Logs in AWS's own storage.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ManagedLogs {
    /// Whether AWS may keep them: `ENABLED` or `DISABLED`.
    #[serde(rename = "allowAWSToRetainLogs")]
    pub allow_aws_to_retain_logs: Option<String>,
    /// The KMS key that encrypts them.
    pub encryption_key_arn: Option<String>,
}

/// EMR's own retries. They need emr-6.9.0 or later.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RetryPolicy {
    /// The most times that the driver is started.
    #[schemars(range(min = 1, max = 2_147_483_647))]
    pub max_attempts: i32,
}
