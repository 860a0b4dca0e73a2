//! A request as a SparkJob, in the order in which one reads it: what runs, on what, with which
//! rights, and where it logs.

use function_emr_core::schedule;
use serde_json::{Value, json};

use super::access::Access;
use super::allow::Allow;
use super::options::Options;
use super::page::{Page, is_empty};
use super::request::Request;
use crate::object::Object;

/// Also adds what the claim needs to `allow`.
pub(super) fn write(
    request: &mut Request<'_>,
    name: &str,
    options: &Options,
    allow: &mut Allow,
) -> String {
    let role = request.fields.at(&["executionRoleArn"]).clone();
    let access = role.is_null().then(|| Access::of(request));
    allow.add(request, access.as_ref());
    let Request { fields, driver, line, region, has_template, notes } = request;
    if options.start && notes.is_incomplete {
        notes
            .add("", "kept `run: 0` in spite of `--start`, since the claim lacks what the job had");
    }

    let mut page = Page::default();
    notes.write(&mut page);
    let group = if options.namespaced { "emr.m.crossplane.io" } else { "emr.crossplane.io" };
    page.field(0, "apiVersion", &format!("{group}/v1alpha1").into());
    page.field(0, "kind", &"SparkJob".into());
    page.field(0, "metadata", &json!({"name": name, "namespace": options.namespace.as_str()}));
    page.open(0, "spec");
    if notes.is_incomplete {
        page.comment(1, "Make up for what is left out, as noted above. Then set this to 1.");
        page.field(1, "run", &0.into());
    } else if !options.start {
        page.comment(1, "Set this to 1 to start the job.");
        page.field(1, "run", &0.into());
    }
    page.field(1, "entryPoint", driver.at(&["entryPoint"]));
    page.field(1, "args", &as_written(driver.at(&["entryPointArguments"])));
    page.field(1, "submitParameters", &as_written(line.at(&["submitParameters"])));
    page.field(1, "sparkConf", &as_written(line.at(&["sparkConf"])));

    let mut overrides = fields.at(&["configurationOverrides"]).clone();
    let logs = take_logs(&mut overrides);
    page.field(1, "configurationOverrides", &overrides);
    page.field(1, "release", fields.at(&["releaseLabel"]));
    page.field(1, "region", &region.as_ref().map(ToString::to_string).into());
    page.field(1, "virtualClusterId", fields.at(&["virtualClusterId"]));
    // A variable may stand for the whole policy.
    let retries = fields.at(&["retryPolicyConfiguration"]);
    page.field(1, "maxAttempts", retries.get("maxAttempts").unwrap_or(retries));
    page.field(1, "tags", fields.at(&["tags"]));
    if logs.is_some() || *has_template {
        page.field(1, "logs", &logs.into());
    } else {
        page.comment(1, "The request names no place for logs. Remove this to get the platform's.");
        page.field(1, "logs", &json!({"enabled": false}));
    }
    page.field(1, "roleArn", &role);
    access.inspect(|access| access.write(&mut page));
    page.0
}

/// The value of a field in which a SparkJob fills in `$(date)`, such that EMR is sent `value` itself.
fn as_written(value: &Value) -> Value {
    let mut value = value.clone();
    value.each_text(&|text| *text = schedule::escape(text));
    value
}

/// Moves the places for logs out of the overrides, into a claim's `logs`. A section that has more
/// than `logs` can say stays whole. There is none if the request names no place.
fn take_logs(overrides: &mut Value) -> Option<Value> {
    const MONITORING: &str = "monitoringConfiguration";
    const S3: &str = "s3MonitoringConfiguration";
    const CLOUD_WATCH: &str = "cloudWatchMonitoringConfiguration";

    let [s3, cloud_watch] = [S3, CLOUD_WATCH].map(|it| overrides.at(&[MONITORING, it]).clone());
    if overrides.is_string() || overrides.at(&[MONITORING]).is_string() {
        return Some(Value::Null);
    } else if s3.is_null() && cloud_watch.is_null() {
        return None;
    }
    let mut logs = json!({});
    if let (Some(uri), None) = (s3.get("logUri"), s3.get("encryptionKeyArn")) {
        logs.set(&["s3"], uri.clone());
        overrides.unset(&[MONITORING, S3]);
    }
    if let Some(group) = cloud_watch.get("logGroupName") {
        logs.set(&["cloudWatch", "group"], group.clone());
        if let Some(prefix) = cloud_watch.get("logStreamNamePrefix") {
            logs.set(&["cloudWatch", "streamPrefix"], prefix.clone());
        }
        overrides.unset(&[MONITORING, CLOUD_WATCH]);
    }
    if is_empty(overrides.at(&[MONITORING])) {
        overrides.unset(&[MONITORING]);
    }
    Some(logs)
}
