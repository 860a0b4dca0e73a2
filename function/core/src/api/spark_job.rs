//! The composite `XSparkJob`, and its claim `SparkJob`.

use std::collections::BTreeMap;

use jiff::Timestamp;
#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Access, AnnouncedTick, Backfill, BackfillDate, BackfillSpec, Following, KubernetesObject, Logs,
    RestartPolicy, RestartTerms, RunLogs, ScheduleSpec, SpentTicks,
};

/// The annotation with which a SparkJob is asked to run, at the time that it holds.
pub const RUN_REQUESTED_AT: &str = "emr.crossplane.io/run-requested-at";

/// A Spark job on EMR on EKS, with the role that it runs as and a place for its logs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["entryPoint"])))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkJobSpec {
    /// The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image.
    pub entry_point: Option<String>,
    /// The job's arguments, in order. A `.sql` file takes none. Here, in `submitParameters` and in `sparkConf`, `$(date)` and `$(time)` stand for the tick that the run is for, and `$$(` for a plain `$(`.
    pub args: Vec<String>,
    /// Options for `spark-submit`, or for `spark-sql`, passed on as written, but on one line. The files that they name in S3 become readable.
    pub submit_parameters: Option<String>,
    /// Spark properties, as strings, numbers or booleans. They win over the platform's and over a `--conf` in `submitParameters`, and may not contradict another option there, such as `--executor-memory`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::scalars"))]
    pub spark_conf: BTreeMap<String, Value>,
    /// As in EMR's API, as a structure or as text. It is sent whole.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::anything"))]
    pub configuration_overrides: Value,
    /// The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default.
    pub release: Option<String>,
    /// The AWS region. If absent, the platform's default.
    pub region: Option<String>,
    /// The ProviderConfig to use. If absent, the platform's default, or else `default`.
    pub provider_config_name: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The AWS account. If absent, the platform's default, or else the account that the first policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The virtual cluster to run in. If absent, the one that Crossplane manages for the claim's namespace, region and provider config.
    pub virtual_cluster_id: Option<String>,
    /// Tags for every resource that takes them. The platform's own tags win over these.
    pub tags: BTreeMap<String, String>,
    /// The data that the job's own role may use, beyond the files that the job names. It cannot stand beside `roleRef` or `roleArn`.
    pub access: Option<Access>,
    /// Kubernetes objects that the job needs. They are made in the claim's namespace, and the job waits for them.
    pub resources: Vec<KubernetesObject>,
    /// How often EMR may start the driver within one run. It needs emr-6.9.0 or later.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub max_attempts: Option<i64>,
    /// Where the logs go. If absent, where its SparkRole's go, or else the platform's default. Failing those, a job with a role of its own gets a private bucket, which outlives it.
    pub logs: Logs,
    /// Run as this SparkRole of the same namespace, once it is Ready. Without this or `roleArn`, the job gets a role of its own.
    pub role_ref: Option<RoleRef>,
    /// Run as this existing role. The platform must list it in `executionRoleArns`.
    pub role_arn: Option<String>,
    /// How long a run may take, such as `90s`, `45m` or `2h30m`. After that it is cancelled, and has failed. If absent, the platform's default, except under `restartPolicy: Always`.
    pub timeout: Option<String>,
    /// A run starts when this is higher than ever before. 0 asks for none. If absent it is 1, or 0 for a job that has or had a schedule. The annotation `emr.crossplane.io/run-requested-at` starts a run too.
    #[cfg_attr(feature = "schema", schemars(range(min = 0, max = 2147483647)))]
    pub run: Option<i64>,
    /// Prepare everything and start nothing. It cancels an active run.
    pub suspend: Option<bool>,
    /// What becomes of an active run when another is asked for. If absent it is Forbid, or Replace under `restartPolicy: Always`.
    pub concurrency_policy: Option<ConcurrencyPolicy>,
    /// Run at these times. Adding, editing or removing it starts nothing.
    pub schedule: Option<ScheduleSpec>,
    /// Run the schedule's past ticks of some dates, oldest first.
    pub backfill: Option<BackfillSpec>,
    /// Whether a run that has ended is started again, after a wait that doubles from 1 minute to 30. Never if absent.
    pub restart_policy: Option<RestartPolicy>,
    /// How often a run is restarted under OnFailure. 3 if absent.
    #[cfg_attr(feature = "schema", schemars(range(min = 0, max = 2147483647)))]
    pub backoff_limit: Option<i64>,
}

/// A SparkRole in the job's namespace.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["name"])))]
#[serde(default)]
pub struct RoleRef {
    /// The SparkRole's name.
    pub name: Option<String>,
}

/// What becomes of an active run when another is asked for. Two are never active at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum ConcurrencyPolicy {
    /// It goes on, and the next starts when it has ended.
    Forbid,
    /// It is cancelled, and the next starts when EMR reports its end.
    Replace,
}

/// How the job is doing. A field appears once its source is Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkJobStatus {
    /// Where the run that the claim asks for has got to.
    pub phase: Option<SparkJobPhase>,
    /// The ARN of the role that the job runs as.
    pub role_arn: Option<String>,
    /// The virtual cluster's ID.
    pub virtual_cluster_id: Option<String>,
    /// When the next tick, request or restart is due. It is in the past while a tick waits.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub next_run_at: Option<Timestamp>,
    /// When a run last completed.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub last_success_at: Option<Timestamp>,
    /// The latest run that was submitted or cancelled.
    pub job: Option<SparkRun>,
    /// The last five such runs, oldest first.
    pub runs: Vec<SparkRun>,
    /// The causes that have had their run. None of them starts a job again.
    pub spent: SpentCauses,
    /// The first tick that may start a run.
    pub announced: Option<AnnouncedTick>,
    /// True once the job has had a schedule, or has lost its step's `after`. From then on `spec.run` is 0 if absent.
    pub had_schedule: Option<bool>,
    /// The latest backfill.
    pub backfill: Option<Backfill>,
    /// Only for a pipeline step with `after`: how far it has followed those steps.
    pub after: Option<Following>,
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum SparkJobPhase {
    /// It has not been submitted yet.
    Provisioning,
    /// A finding holds the claim, and no run is active.
    Blocked,
    /// The time of the first run has not come yet.
    Scheduled,
    /// `suspend` holds it back, or no run is asked for.
    Suspended,
    /// EMR has accepted it.
    Submitted,
    /// It is running.
    Running,
    /// It completed.
    Succeeded,
    /// It failed or timed out, or AWS forgot it before its end was seen.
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
pub struct SparkRun {
    /// Its place among the job's runs, counted from 1 whatever their causes.
    pub sequence: u32,
    /// The name of its JobRun, and of its job in EMR.
    pub name: String,
    /// What started it, such as `Number/2`, `Tick/2026-12-24T02:00:00Z` or `Restart/1/Number/2`.
    pub cause: String,
    /// Its `$(time)`.
    pub time: Option<String>,
    /// The terms on which it is restarted. Absent if it never is.
    pub restart: Option<RestartTerms>,
    /// Where it was submitted.
    pub placement: Placement,
    /// EMR's ID for it. Absent if it was cancelled before EMR accepted it.
    pub id: Option<String>,
    /// EMR's state, as last seen, or CANCEL_PENDING once cancelling was asked for. LOST if AWS forgot the job while it was active.
    pub state: Option<String>,
    /// EMR's reason for a failure, or TimedOut.
    pub failure_reason: Option<String>,
    /// EMR's account of the state, or why it was cancelled.
    pub state_details: Option<String>,
    /// When EMR accepted it.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub started_at: Option<Timestamp>,
    /// When it ended.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub finished_at: Option<Timestamp>,
    /// Where its logs are, if it has log settings.
    pub logs: Option<RunLogs>,
}

/// Where a run's job is to be found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Placement {
    /// The AWS region.
    pub region: String,
    /// The ProviderConfig.
    pub provider_config_name: String,
    /// The virtual cluster.
    pub virtual_cluster_id: String,
}

/// The causes that have had their run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default)]
pub struct SpentCauses {
    /// The highest value of `spec.run`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// The latest time in the annotation `emr.crossplane.io/run-requested-at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub request: Option<Timestamp>,
    /// The ticks, as a few spans of time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ticks: Vec<SpentTicks>,
    /// Only for a pipeline step with `after`: the highest date of a backfill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backfill: Option<BackfillDate>,
}
