//! A JobRun's request in the SDK's types. What the JobRun leaves out is not sent.

use std::collections::{BTreeMap, HashMap};

use aws_sdk_emrcontainers::error::BuildError;
use aws_sdk_emrcontainers::operation::start_job_run::builders::StartJobRunFluentBuilder;
use aws_sdk_emrcontainers::types as sdk;
use provider_emr_core::api::*;

type Built<T> = Result<T, BuildError>;

/// Adds all of `request` to a `call`.
pub fn fill(call: StartJobRunFluentBuilder, request: &Request) -> Built<StartJobRunFluentBuilder> {
    let request = request.clone();
    let retries = |it: RetryPolicy| {
        sdk::RetryPolicyConfiguration::builder().max_attempts(it.max_attempts).build()
    };
    Ok(call
        .set_execution_role_arn(request.execution_role_arn)
        .set_release_label(request.release_label)
        .set_job_driver(request.job_driver.map(driver).transpose()?)
        .set_configuration_overrides(request.configuration_overrides.map(overrides).transpose()?)
        .set_retry_policy_configuration(
            request.retry_policy_configuration.map(retries).transpose()?,
        )
        .set_tags(request.tags.map(map))
        .set_job_template_id(request.job_template_id)
        .set_job_template_parameters(request.job_template_parameters.map(map)))
}

fn driver(driver: JobDriver) -> Built<sdk::JobDriver> {
    let submit = driver.spark_submit_job_driver.map(|it| {
        sdk::SparkSubmitJobDriver::builder()
            .entry_point(it.entry_point)
            .set_entry_point_arguments(it.entry_point_arguments)
            .set_spark_submit_parameters(it.spark_submit_parameters)
            .build()
    });
    let sql = driver.spark_sql_job_driver.map(|it| {
        sdk::SparkSqlJobDriver::builder()
            .set_entry_point(it.entry_point)
            .set_spark_sql_parameters(it.spark_sql_parameters)
            .build()
    });
    let driver = sdk::JobDriver::builder().set_spark_submit_job_driver(submit.transpose()?);
    Ok(driver.set_spark_sql_job_driver(sql).build())
}

fn overrides(it: ConfigurationOverrides) -> Built<sdk::ConfigurationOverrides> {
    Ok(sdk::ConfigurationOverrides::builder()
        .set_application_configuration(
            it.application_configuration.map(configurations).transpose()?,
        )
        .set_monitoring_configuration(it.monitoring_configuration.map(monitoring).transpose()?)
        .build())
}

fn configurations(list: Vec<Configuration>) -> Built<Vec<sdk::Configuration>> {
    let one = |it: Configuration| {
        sdk::Configuration::builder()
            .classification(it.classification)
            .set_properties(it.properties.map(map))
            .set_configurations(it.configurations.map(configurations).transpose()?)
            .build()
    };
    list.into_iter().map(one).collect()
}

fn monitoring(monitoring: Monitoring) -> Built<sdk::MonitoringConfiguration> {
    let s3 = monitoring.s3_monitoring_configuration.map(|it| {
        sdk::S3MonitoringConfiguration::builder()
            .log_uri(it.log_uri)
            .set_encryption_key_arn(it.encryption_key_arn)
            .build()
    });
    let cloud_watch = monitoring.cloud_watch_monitoring_configuration.map(|it| {
        sdk::CloudWatchMonitoringConfiguration::builder()
            .log_group_name(it.log_group_name)
            .set_log_stream_name_prefix(it.log_stream_name_prefix)
            .build()
    });
    let rotation = monitoring.container_log_rotation_configuration.map(|it| {
        sdk::ContainerLogRotationConfiguration::builder()
            .rotation_size(it.rotation_size)
            .max_files_to_keep(it.max_files_to_keep)
            .build()
    });
    let managed = monitoring.managed_logs.map(|it| {
        sdk::ManagedLogs::builder()
            .set_allow_aws_to_retain_logs(it.allow_aws_to_retain_logs.as_deref().map(Into::into))
            .set_encryption_key_arn(it.encryption_key_arn)
            .build()
    });
    Ok(sdk::MonitoringConfiguration::builder()
        .set_persistent_app_ui(monitoring.persistent_app_ui.as_deref().map(Into::into))
        .set_s3_monitoring_configuration(s3.transpose()?)
        .set_cloud_watch_monitoring_configuration(cloud_watch.transpose()?)
        .set_container_log_rotation_configuration(rotation.transpose()?)
        .set_managed_logs(managed)
        .build())
}

fn map(entries: BTreeMap<String, String>) -> HashMap<String, String> {
    entries.into_iter().collect()
}
