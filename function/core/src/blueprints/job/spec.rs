//! What a claim says of its job, in terms that fit any kind of claim.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fingerprint::FingerprintFields;
use super::logging::Logging;
use super::role::RoleSpec;
use crate::api::{Access, KubernetesObject};
use crate::blueprints::shared::claim::Claim;
use crate::schedule::RunTime;
use crate::settings::Timeout;
use crate::spark::Property;

/// A value of the claim as it was written, with the path that a finding about it names.
#[derive(Clone, Copy)]
pub struct Field<T> {
    pub path: &'static str,
    pub value: T,
}

/// A job, not yet checked.
pub struct Job<'a> {
    pub claim: &'a Claim<'a>,
    pub application: Application<'a>,
    /// Absent if only the overrides say where the logs go.
    pub logging: Option<Logging>,
    pub release: Field<Option<&'a str>>,
    /// Whether it runs on an old release where neither it nor the platform names one.
    pub has_fallback_release: bool,
    pub max_attempts: Field<Option<i64>>,
    pub timeout: Option<&'a Timeout>,
    /// Its ID. Without one, the job runs in its namespace's virtual cluster.
    pub virtual_cluster: Field<Option<&'a str>>,
    pub output: Output<'a>,
    /// Whether the output's URI goes before the application's own arguments.
    pub passes_output_uri: bool,
    pub access: Option<&'a Access>,
    /// Whether the job may read its entry point's whole bucket without asking for it.
    pub reads_bucket: bool,
    pub objects: &'a [KubernetesObject],
    pub role: RoleSpec<'a>,
    /// The fields to name when the claim differs from a run that was submitted.
    pub sources: FingerprintFields,
}

/// What Spark is to run.
pub struct Application<'a> {
    pub entry_point: Field<Option<&'a str>>,
    pub arguments: Field<&'a [String]>,
    /// The options for `spark-submit`, as one text.
    pub parameters: Field<&'a str>,
    pub spark_conf: Field<&'a BTreeMap<String, Value>>,
    pub overrides: Field<&'a Value>,
    /// The platform's properties, each with its field. All of the job's own win over them.
    pub platform_conf: Vec<(String, Property)>,
    /// What `$(date)` and `$(time)` stand for. Absent if they are plain text.
    pub run_time: Option<RunTime>,
}

/// The place that a job is given to write its results to.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    None,
    /// A bucket is made for it.
    OwnBucket,
    Named(Field<&'a str>),
}
