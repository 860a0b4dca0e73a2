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
///
/// Deleting the claim cancels an active run, and deletes the job's own role and policies. Its
/// bucket stays. A claim that is made again is a new job and runs, unless it has `run: 0`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["entryPoint"])))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkJobSpec {
    /// The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image. Up
    /// to 256 characters.
    ///
    /// A `.sql` file goes to EMR's SQL driver and takes no `args`. Put `-hivevar day=2026-12-01` in
    /// `submitParameters`, and read it in the file as `${day}`.
    pub entry_point: Option<String>,
    /// The job's arguments, in order: up to 1,000 strings of up to 10,280 characters, none blank.
    ///
    /// Here, in `submitParameters` and in `sparkConf`, `$(date)` becomes `2026-07-24` and `$(time)`
    /// becomes `2026-07-24T02:00:00+01:00`, with `Z` for a zero offset. Write `$$(` for a plain
    /// `$(`.
    ///
    /// - They give the present schedule's latest tick at or before the run's cause, in its time
    ///   zone. So a morning rerun gets the night's date.
    /// - Without a schedule, they give the time of the request, or when a numbered run was made, in
    ///   UTC.
    /// - They never change a grant. To write to `s3://marts/$(date)/`, put `s3://marts/` in
    ///   `access.write`.
    ///
    /// The date is the day on which the tick falls, so a job that works on yesterday's data
    /// subtracts the day itself.
    pub args: Vec<String>,
    /// Options for `spark-submit`, or for `spark-sql`. Line breaks outside quotes become spaces,
    /// and `#` starts no comment. With `sparkConf`, the line may have 102,400 characters.
    pub submit_parameters: Option<String>,
    /// Spark properties, as strings, numbers or booleans. Quote `"022"`, `"1.10"` and `"off"`, or
    /// Kubernetes stores `18`, `1.1` and `false`.
    ///
    /// Spark takes a property from the first of these that has it:
    ///
    /// - Its own option in `submitParameters`, such as `--executor-memory`. One that contradicts
    ///   this map holds a new run.
    /// - This map.
    /// - The last `--conf` in `submitParameters`.
    /// - `spark-defaults` in `configurationOverrides`.
    /// - The platform's `defaults.sparkConf`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::scalars"))]
    pub spark_conf: BTreeMap<String, Value>,
    /// EMR's configuration overrides, as a structure or as JSON or YAML text. They are sent whole.
    /// The spellings of the AWS CLI, Step Functions and CloudFormation all work.
    ///
    /// A classification takes 100 properties of 1 to 1,024 characters. A property of
    /// `spark-defaults` that breaks those limits is passed as `--conf`.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::anything"))]
    pub configuration_overrides: Value,
    /// The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default.
    pub release: Option<String>,
    /// The AWS region. If absent, the platform's default.
    pub region: Option<String>,
    /// The ProviderConfig to use. If absent, the platform's default, or else `default`.
    pub provider_config_name: Option<String>,
    /// The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the
    /// platform's default.
    #[serde(rename = "eksOIDC")]
    pub eks_oidc: Option<String>,
    /// The AWS account. If absent, the platform's default, or else the account that the first
    /// policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The virtual cluster to run in. If absent, the one that Crossplane manages for the claim's
    /// namespace, region and provider config.
    ///
    /// Each new run looks that one up. The job waits while it is missing or not Ready, and is held
    /// if there are several. One that AWS refused or that is being deleted does not count.
    ///
    /// A namespaced SparkJob finds only those of its own API group, and so does its `roleRef`.
    ///
    /// The lookup goes by each VirtualCluster's spec, never by a label. One that was made by hand
    /// beside a claim's is noticed only when a run is about to start. Before Crossplane 2.4, a
    /// waiting job can take a minute to notice its virtual cluster.
    pub virtual_cluster_id: Option<String>,
    /// Tags for every resource that takes them. The platform's own tags win over these.
    ///
    /// With the platform's, there may be 50, or 47 under Upjet.
    pub tags: BTreeMap<String, String>,
    /// The data that the job's own role may use. It is refused beside `roleRef` or `roleArn`.
    ///
    /// The files that Spark fetches need no entry, and nor do its logs, event log and checkpoints.
    /// The allow-list must still cover them.
    ///
    /// An active run keeps those grants until it ends. Removing an entry takes effect at once, even
    /// under a running job, unless the claim is held. A new run waits until AWS has applied the
    /// change.
    ///
    /// The lists take 200 entries in all. A policy holds 6,144 characters, so further grants go
    /// into further policies. A role takes 10, counting `policyArns`. Nothing grants ACLs, object
    /// versions, bucket settings, reading CloudWatch Logs, or creating a database.
    pub access: Option<Access>,
    /// Up to 200 Kubernetes objects that the job needs, of kinds that the allow-list has. They are
    /// made in the claim's namespace, and the job starts once all are Ready.
    ///
    /// - A claim overwrites an existing object of the same kind and name, and later deletes it. A
    ///   namespaced SparkJob is held instead.
    /// - An edit applies at once, and starts no run.
    /// - Removing an entry deletes its object, once no run is active.
    /// - Changing an entry's kind or object name holds the claim. Rename the entry instead.
    ///
    /// A claim's objects are deleted with it, in no particular order, unless they are orphaned. A
    /// namespaced job's objects always go with it. If the API server refuses one of those, the job
    /// has `Synced=False` and starts no run.
    pub resources: Vec<KubernetesObject>,
    /// How often EMR may start the driver within one run. If absent, once. It needs emr-6.9.0 or
    /// later.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub max_attempts: Option<i64>,
    /// Where the logs go. The first of these that names a place decides both places:
    ///
    /// - This field, or `monitoringConfiguration` in `configurationOverrides`. Naming one place in
    ///   both is a finding.
    /// - The job's SparkRole.
    /// - The platform's `defaults.logs`.
    /// - For a job with its own role, `logs/` in a private bucket that outlives the job.
    ///
    /// A job's own role may put, read and list in the folder, but not delete. It may make the group
    /// and its streams, put events there, and list the names of all groups. The folder needs a
    /// `ReadWrite` entry in the allow-list's `s3`, and the group one in `logGroups`.
    pub logs: Logs,
    /// Run as this SparkRole of the same namespace, once AWS has applied all of its spec. Without
    /// this or `roleArn`, the job gets a role of its own.
    ///
    /// You can switch at any time. An active run keeps its role, and the job's own role is deleted
    /// once no run uses it.
    pub role_ref: Option<RoleRef>,
    /// Run as this existing role. The platform must list it in `executionRoleArns`.
    /// `function-emr plan` prints the policies that it needs, except for data that only the job's
    /// code knows of.
    pub role_arn: Option<String>,
    /// How long a run may take after EMR accepts it, such as `90s`, `45m` or `2h30m`. It is then
    /// cancelled, and has failed. If absent, the platform's default, except under
    /// `restartPolicy: Always`. Without either there is no limit.
    ///
    /// Setting or changing it reaches the active run. While a newer run waits, only a longer
    /// timeout does. Removing it applies from the next run.
    pub timeout: Option<String>,
    /// A number that starts a run when it is higher than ever before. Numbers may be skipped, and 0
    /// asks for none. If absent, 1, or 0 for a job that has or had a schedule.
    ///
    /// The annotation `emr.crossplane.io/run-requested-at` starts a run too. It takes an RFC 3339
    /// time, counted in whole seconds, later than any that has run. A future time waits.
    ///
    /// - A number, a request and a tick that wait together make one run, whose cause is the number.
    /// - Editing another field starts nothing, and leaves a submitted run as it is.
    /// - A run that AWS refuses is tried again with your edits, except those to its region,
    ///   provider config or virtual cluster.
    ///
    /// A request that has not run yet does not survive a restore, and must be made again.
    #[cfg_attr(feature = "schema", schemars(range(min = 0, max = 2147483647)))]
    pub run: Option<i64>,
    /// Cancels the active run and starts no other, even on a held claim. All else is still
    /// prepared. If absent, false.
    ///
    /// Lifting it starts a number or request that never got a job in EMR, continues a backfill, and
    /// restarts a stream at once. It replays no tick and no other cancelled run.
    pub suspend: Option<bool>,
    /// What becomes of an active run when another is due. If absent, `Forbid`, or `Replace` under
    /// `restartPolicy: Always`. A run that EMR has not accepted yet is cancelled under either.
    pub concurrency_policy: Option<ConcurrencyPolicy>,
    /// The times at which the job runs. Each is called a tick.
    ///
    /// - If several ticks are due, as after downtime or a long run, only the latest starts. The
    ///   others get the event `TicksSkipped`.
    /// - Once the schedule is added, edited, restored, unpaused or no longer suspended, the next
    ///   run is at its first tick after now. A waiting tick is dropped.
    /// - Removing the schedule starts nothing.
    /// - A run that AWS still refuses is cancelled at the next tick, or when the schedule is paused
    ///   or removed.
    /// - If the function's clock is wrong, a tick may run early, but none runs twice.
    ///
    /// If you remove the schedule of a job that has never run and has no role of its own, set
    /// `run: 0`. A restore without status would otherwise take it for a new job.
    pub schedule: Option<ScheduleSpec>,
    /// Runs each past tick of some dates, oldest first and one at a time, with its own `$(date)`.
    /// That includes ticks that have run before. It needs `schedule`.
    ///
    /// - If a date fails or is cancelled, the others go on. Under `OnFailure` it has its restarts
    ///   first. To run it again, wait for the end, then raise `id` and name that date.
    /// - A tick, number or request goes ahead of the remaining dates. It waits for the active date,
    ///   or cancels it under `Replace`.
    /// - A date that AWS refuses is tried again until the next tick cancels it.
    /// - `suspend` cancels the active date. The rest go on once it is lifted.
    /// - Removing this field or lowering `id` ends the backfill for good. The active date finishes,
    ///   without restarts.
    ///
    /// Remove it once it has ended, or a claim that is made anew would run it again.
    pub backfill: Option<BackfillSpec>,
    /// Whether a run that has ended is started again. If absent, `Never`.
    ///
    /// A restart is a new run of the claim as it is then, with the `$(date)` of the run that it
    /// retries. The first comes after a minute. The wait doubles up to 30 minutes, and starts over
    /// after a run that lasted 10.
    ///
    /// - A newer tick, number or request ends the restarts of the run before it.
    /// - Both the policy and limit that the run was submitted with and the present ones must ask
    ///   for the restart. Once it is ruled out, as by `suspend` under `OnFailure`, no edit brings
    ///   it back.
    /// - A `LOST` run is never restarted, since it may still be running.
    ///
    /// During the wait, the phase is that of the run that ended.
    ///
    /// To redeploy a stream, edit it and raise `run`. Otherwise the edit arrives with the next
    /// restart. To turn a stream into a scheduled job, first suspend it until it is cancelled, or
    /// the ticks wait for ever.
    pub restart_policy: Option<RestartPolicy>,
    /// How often a run is restarted under `OnFailure`. If absent, 3.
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
    /// It is cancelled once the next has all that it needs. The next starts when EMR reports the
    /// end.
    Replace,
}

/// How the job is doing. A field appears once its source is Ready.
///
/// The claim is Ready when it is valid and provisioned, and its latest run has not failed or been
/// cancelled. So a job that has never run can be Ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SparkJobStatus {
    /// Where the run that the claim asks for has got to.
    pub phase: Option<SparkJobPhase>,
    /// The ARN of the role that the job runs as. A job's own role trusts only the service accounts
    /// that EMR makes for it in the claim's namespace.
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
    ///
    /// Their JobRuns stay, with `cancel: true` once they have ended. If the latest is deleted, its
    /// job is cancelled, and it comes back in a form that can start nothing.
    ///
    /// A JobRun that is deleted before the function has seen it start is made again. It finds its
    /// job, unless AWS has forgotten that or the claim has moved.
    pub runs: Vec<SparkRun>,
    /// The causes that are already used. None of them starts a job again.
    pub spent: SpentCauses,
    /// The first tick that may start a run.
    pub announced: Option<AnnouncedTick>,
    /// True once the job has had a schedule, or has lost its step's `after`. From then on
    /// `spec.run` is 0 if absent.
    pub had_schedule: Option<bool>,
    /// The latest backfill. At its end, the event `BackfillEnded` names the dates that failed.
    /// `Ready` and `Succeeded` tell only of the latest run.
    pub backfill: Option<Backfill>,
    /// Only for a pipeline step with `after`: how far it has followed those steps.
    pub after: Option<Following>,
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum SparkJobPhase {
    /// It has not been submitted, or AWS refuses it. The condition `Provisioned` says why.
    Provisioning,
    /// A finding holds the claim, and no run is active. The condition `Valid` lists the findings.
    Blocked,
    /// The time of the first run has not come yet.
    Scheduled,
    /// `suspend` holds it back, or no run is asked for.
    Suspended,
    /// EMR has accepted it.
    Submitted,
    /// It is running.
    Running,
    /// It completed. The condition `Succeeded` is True.
    Succeeded,
    /// It failed, passed its timeout (`TimedOut`), or was forgotten by AWS (`Lost`). The condition
    /// `Succeeded` is False.
    Failed,
    /// Cancelling it was asked for, and it may still be running.
    Cancelling,
    /// It has stopped on request. The condition `Succeeded` is False.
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
    /// What started it: `Number/2`, `Request/TIME`, `Tick/TIME`, `Backfill/1/TIME` or
    /// `Restart/1/CAUSE`.
    pub cause: String,
    /// Its `$(time)`.
    pub time: Option<String>,
    /// The terms on which it is restarted. Absent if it never is.
    pub restart: Option<RestartTerms>,
    /// Where it was submitted.
    pub placement: Placement,
    /// EMR's ID for it. Absent if it was cancelled before EMR accepted it.
    pub id: Option<String>,
    /// EMR's state, as last seen, or CANCEL_PENDING once cancelling was asked for. LOST if AWS
    /// forgot the job while it was active.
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
