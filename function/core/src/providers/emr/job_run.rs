//! provider-emr's JobRun.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::aws::Tags;
use crate::plan::{Creation, JobRun, JobStatus, Observation, Resource};
use crate::providers::managed::Managed;
use crate::text::present;
use crate::wire::{Draft, Mismatch, draft};

pub fn parameters<'a>(job: &'a JobRun, tags: &'a Tags) -> Draft<'a> {
    let driver = match job.is_sql {
        true => draft! {"sparkSqlJobDriver": draft! {
            "entryPoint": &job.entry_point,
            "sparkSqlParameters": &job.parameters,
        }},
        false => draft! {"sparkSubmitJobDriver": draft! {
            "entryPoint": &job.entry_point,
            "entryPointArguments": Draft::list(&job.arguments),
            "sparkSubmitParameters": &job.parameters,
        }},
    };
    let overrides = Some(&job.overrides).filter(|overrides| !overrides.is_null());
    draft! {
        "region": &job.region,
        "virtualClusterId": &job.virtual_cluster,
        "executionRoleArn": &job.role_arn,
        "releaseLabel": &job.release,
        "jobDriver": driver,
        "configurationOverrides": overrides.map(Draft::verbatim),
        "retryPolicyConfiguration": draft! {"maxAttempts": job.max_attempts},
        "tags": Draft::object(tags.iter()),
        "serialGroup": &job.serial_group,
        "timeout": &job.timeout,
        "cancel": job.cancel.then_some(true),
    }
}

pub fn observe(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    let mut parameters: Parameters = object.parameters()?;
    let tags = std::mem::take(&mut parameters.tags).into_iter().collect();
    let mut seen = object.observation(Resource::JobRun(parameters.into()), tags);

    let at_provider: AtProvider<'_> = object.at_provider()?;
    let text = |value| present(&value).map(str::to_owned);
    seen.id = text(at_provider.id).or(object.external_name());
    seen.job = JobStatus {
        state: text(at_provider.state),
        failure_reason: text(at_provider.failure_reason),
        details: text(at_provider.state_details),
        started_at: at_provider.created_at.and_then(|time| time.parse().ok()),
        finished_at: at_provider.finished_at.and_then(|time| time.parse().ok()),
        timed_out: at_provider.timed_out == Some(true),
    };
    let is_frozen = object.field::<Option<bool>>(&["status", "requestFrozen"])? == Some(true);
    // The API server refuses an edit once a job may exist, so a stale reading cannot do harm.
    seen.creation = match (is_frozen, &seen.error) {
        _ if seen.id.is_some() || seen.job.state.is_some() => Creation::Done,
        (true, _) => Creation::Pending,
        (false, Some(_)) => Creation::Refused,
        (false, None) => Creation::Untried,
    };
    let (reason, message) = object.reason("Ready");
    seen.is_rejected = seen.error.is_some() && reason == Some("Refused");
    if seen.creation != Creation::Done && reason != Some("Refused") {
        seen.job.details = text(message);
    }
    Ok(seen)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    region: String,
    virtual_cluster_id: String,
    execution_role_arn: String,
    release_label: String,
    job_driver: Drivers,
    configuration_overrides: Value,
    retry_policy_configuration: Retries,
    tags: BTreeMap<String, String>,
    serial_group: String,
    timeout: Option<String>,
    cancel: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Drivers {
    spark_submit_job_driver: Driver,
    spark_sql_job_driver: Option<Driver>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Driver {
    entry_point: String,
    entry_point_arguments: Vec<String>,
    #[serde(alias = "sparkSqlParameters")]
    spark_submit_parameters: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Retries {
    max_attempts: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AtProvider<'a> {
    id: Option<&'a str>,
    state: Option<&'a str>,
    failure_reason: Option<&'a str>,
    state_details: Option<&'a str>,
    created_at: Option<&'a str>,
    finished_at: Option<&'a str>,
    timed_out: Option<bool>,
}

impl From<Parameters> for JobRun {
    fn from(read: Parameters) -> Self {
        let Drivers { spark_submit_job_driver: submit, spark_sql_job_driver: sql } =
            read.job_driver;
        let is_sql = sql.is_some();
        let driver = sql.unwrap_or(submit);
        Self {
            region: read.region,
            virtual_cluster: read.virtual_cluster_id,
            role_arn: read.execution_role_arn,
            release: read.release_label,
            is_sql,
            entry_point: driver.entry_point,
            arguments: driver.entry_point_arguments,
            parameters: driver.spark_submit_parameters,
            max_attempts: read.retry_policy_configuration.max_attempts,
            overrides: read.configuration_overrides,
            serial_group: read.serial_group,
            timeout: read.timeout,
            cancel: read.cancel,
        }
    }
}
