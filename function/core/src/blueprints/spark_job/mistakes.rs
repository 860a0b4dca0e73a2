//! Mistakes in a SparkJob that its schema lets through, and that would change what runs unseen.

use serde_json::Value;

use crate::api::{RestartPolicy, SparkJobSpec};
use crate::checks::{Check, Findings};
use crate::plan::Composite;
use crate::schedule::{first_variable, shell_date};
use crate::text::{MAX_SHOWN, one_line, shown};

const CHECKPOINT: &str = "spark.sql.streaming.checkpointLocation";

pub fn report(spec: &SparkJobSpec, composite: &Composite<'_>, findings: &mut Findings) {
    refuse_fields_in_conf(spec, findings);
    refuse_unfilled_variables(composite, findings);
    check_dates(spec, findings);
    if spec.backoff_limit.is_some() && spec.restart_policy != Some(RestartPolicy::OnFailure) {
        let message = "counts only under `restartPolicy: OnFailure`; set that, or remove it";
        findings.add(Check::IGNORED_FIELD, "spec.backoffLimit", message);
    }
}

/// `sparkConf` takes any name, so a `suspend: true` that is indented too far would start the job.
fn refuse_fields_in_conf(spec: &SparkJobSpec, findings: &mut Findings) {
    #[rustfmt::skip]
    const FIELDS: [&str; 16] = [
        "submitParameters", "release", "region", "providerConfigName", "eksOIDC", "awsAccountID",
        "virtualClusterId", "maxAttempts", "roleArn", "timeout", "run", "suspend", "concurrencyPolicy",
        "schedule", "restartPolicy", "backoffLimit",
    ];
    for name in FIELDS.iter().filter(|name| spec.spark_conf.contains_key(**name)) {
        let message =
            format_args!("is not a Spark property; did you mean `spec.{name}`? Indent it less");
        findings.preflight(Check::INVALID_FIELD, &format!("spec.sparkConf[{name}]"), message);
    }
}

/// In these fields `$(date)` would be used as it stands, or would have to change the job's grants.
fn refuse_unfilled_variables(composite: &Composite<'_>, findings: &mut Findings) {
    for (name, fix) in [
        ("entryPoint", "keep the script in one place, and pass the date in `args`"),
        ("configurationOverrides", "set that property in `sparkConf`"),
        ("logs", "name the folder above it; each run logs to a folder of its own"),
        ("access", "name the folder above it"),
    ] {
        let value: Option<Value> = composite.stated(&[name]);
        if let Some(variable) = value.and_then(|value| first_variable(&value.to_string())) {
            let message = format_args!(
                "has `{variable}`, which is filled in only in `args`, `submitParameters` and \
                 `sparkConf`; {fix}"
            );
            findings.preflight(Check::UNFILLED_VARIABLE, &format!("spec.{name}"), message);
        }
    }
}

/// Checks the fields in which `$(date)` is filled in.
fn check_dates(spec: &SparkJobSpec, findings: &mut Findings) {
    let args = spec.args.iter().enumerate().map(|(n, it)| (format!("spec.args[{n}]"), it.as_str()));
    let line = spec.submit_parameters.as_deref().map(|it| ("spec.submitParameters".into(), it));
    let conf = spec.spark_conf.iter().filter_map(|(name, value)| {
        Some((format!("spec.sparkConf[{}]", one_line(name, MAX_SHOWN)), value.as_str()?))
    });
    let mut is_dated = false;
    for (field, text) in args.chain(line).chain(conf) {
        if let Some(command) = shell_date(text) {
            let message = format_args!(
                "has {}, and no shell runs that; write `$(date)` for the run's date, or `$$(` for a \
                 plain `$(`",
                shown(command)
            );
            findings.add(Check::PLACEHOLDER, &field, message);
        }
        is_dated |= first_variable(text).is_some();
    }
    if spec.backfill.is_some() && !is_dated {
        let message = "would run the same job for every date; put `$(date)` or `$(time)` in `args`";
        findings.add(Check::IGNORED_FIELD, "spec.backfill", message);
    }
    let checkpoint = spec.spark_conf.get(CHECKPOINT).and_then(Value::as_str);
    let is_stream = spec.restart_policy == Some(RestartPolicy::Always);
    if let Some(variable) = checkpoint.filter(|_| is_stream).and_then(first_variable) {
        let message = format_args!(
            "has `{variable}`, so a redeployed stream would start without its checkpoint; name one folder"
        );
        findings.add(Check::SPARK_CONF, format_args!("spec.sparkConf[{CHECKPOINT}]"), message);
    }
}
