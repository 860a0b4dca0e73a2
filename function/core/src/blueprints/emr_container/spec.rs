//! An EMRContainer's spec, as a job.

use crate::api::{EmrContainerSpec, JobParams};
use crate::aws::Account;
use crate::blueprints::job::{
    Application, Field, FingerprintFields, Job, Output, RoleSpec, is_sql,
};
use crate::blueprints::shared::claim::{Claim, ignore_name, ignored};
use crate::checks::{Check, Findings};
use crate::text::present;

const ENTRY_POINT: &str = "spec.jobParams.sparkEntryPoint";
const ARGUMENTS: &str = "spec.jobParams.sparkEntryPointArgs";
const PARAMETERS: &str = "spec.jobParams.sparkSubmitParameters";
const SPARK_CONF: &str = "spec.jobParams.sparkConf";
const OVERRIDES: &str = "spec.jobParams.configurationOverrides";
const RELEASE: &str = "spec.jobParams.release";
const MAX_ATTEMPTS: &str = "spec.jobParams.maxAttempts";
const PASS_OUTPUT_URI: &str = "spec.jobParams.passOutputUri";
const OUTPUT_URI: &str = "spec.outputUri";

pub fn read<'a>(
    claim: &'a Claim<'a>,
    spec: &'a EmrContainerSpec,
    account: Option<&'a Account>,
    findings: &mut Findings,
) -> Job<'a> {
    ignore_name(&spec.resource_config, findings);
    let why = "this claim's Composition makes a job, which does not use it (a virtual cluster's \
               claim selects `awsblueprints.io/type: virtual-cluster`)";
    ignored("spec.eksClusterName", &spec.eks_cluster_name, why, findings);

    let params = &spec.job_params;
    let parameters = params.spark_submit_parameters.as_deref().unwrap_or_default();
    let virtual_cluster = virtual_cluster(spec, findings);
    Job {
        claim,
        application: Application {
            entry_point: Field { path: ENTRY_POINT, value: present(&params.spark_entry_point) },
            arguments: Field { path: ARGUMENTS, value: &params.spark_entry_point_args },
            parameters: Field { path: PARAMETERS, value: parameters },
            spark_conf: Field { path: SPARK_CONF, value: &params.spark_conf },
            overrides: Field { path: OVERRIDES, value: &params.configuration_overrides },
            platform_conf: Vec::new(),
            run_time: None,
        },
        logging: None,
        release: Field { path: RELEASE, value: present(&params.release) },
        has_fallback_release: true,
        max_attempts: Field { path: MAX_ATTEMPTS, value: params.max_attempts },
        timeout: None,
        virtual_cluster,
        output: present(&spec.output_uri)
            .map_or(Output::OwnBucket, |value| Output::Named(Field { path: OUTPUT_URI, value })),
        passes_output_uri: params.pass_output_uri.unwrap_or(true),
        access: spec.access.as_ref(),
        reads_bucket: spec.access.is_none() && !claim.allowed.is_limited(),
        objects: &spec.resources,
        role: RoleSpec {
            account,
            stated_account: &spec.aws_account_id,
            stated_issuer: &spec.eks_oidc,
            stated_boundary: &spec.permissions_boundary_arn,
            name: None,
        },
        sources: sources(spec, virtual_cluster),
    }
}

/// crossplane-on-eks passes the output URI as the job's only argument. So a claim that has arguments
/// of its own must say whether that URI goes before them.
pub fn require_output_choice(params: &JobParams, findings: &mut Findings) {
    let has_arguments = !params.spark_entry_point_args.is_empty() && !runs_sql(params);
    if has_arguments && params.pass_output_uri.is_none() {
        let message = "is required beside `sparkEntryPointArgs`; set it to `false` to pass just \
                       those, or to `true` to pass the output URI before them";
        findings.preflight(Check::OUTPUT_ARGUMENT, PASS_OUTPUT_URI, message);
    }
}

/// The SQL driver takes no arguments, so it is not passed the output URI.
pub fn refuse_output_for_sql(params: &JobParams, findings: &mut Findings) {
    if runs_sql(params) && params.pass_output_uri == Some(true) {
        let message = "cannot be `true` for a `.sql` file, which takes no arguments; remove it, and \
                       pass a place as `-hivevar NAME=VALUE` in `sparkSubmitParameters`";
        findings.preflight(Check::OUTPUT_ARGUMENT, PASS_OUTPUT_URI, message);
    }
}

fn runs_sql(params: &JobParams) -> bool {
    present(&params.spark_entry_point).is_some_and(is_sql)
}

/// The virtual cluster, which either of two fields may name.
fn virtual_cluster<'a>(
    spec: &'a EmrContainerSpec,
    findings: &mut Findings,
) -> Field<Option<&'a str>> {
    let value = present(&spec.job_params.virtual_cluster_id);
    let inner = Field { path: "spec.jobParams.virtualClusterId", value };
    let outer = Field { path: "spec.virtualClusterId", value: present(&spec.virtual_cluster_id) };
    if inner.value.zip(outer.value).is_some_and(|(inner, outer)| inner != outer) {
        let message = format_args!("differs from `{}`; remove one", inner.path);
        findings.preflight(Check::INVALID_FIELD, outer.path, message);
    }
    if inner.value.is_none() && outer.value.is_some() { outer } else { inner }
}

/// The field to name for a change in each part of a run. There is none for a part that the claim
/// leaves to the platform, since a new default is not an edit.
fn sources(spec: &EmrContainerSpec, virtual_cluster: Field<Option<&str>>) -> FingerprintFields {
    let params = &spec.job_params;
    let set = |text: &Option<String>, field| present(text).map(|_| field);
    let arguments = [
        (!params.spark_entry_point_args.is_empty()).then_some(ARGUMENTS),
        set(&spec.output_uri, OUTPUT_URI),
        params.pass_output_uri.map(|_| PASS_OUTPUT_URI),
    ];
    let parameters = [
        set(&params.spark_submit_parameters, PARAMETERS),
        (!params.spark_conf.is_empty()).then_some(SPARK_CONF),
        (!params.configuration_overrides.is_null()).then_some(OVERRIDES),
    ];
    let mut parameters = parameters.into_iter().flatten();
    [
        Some("spec.resourceConfig.region"),
        set(&spec.resource_config.provider_config_name, "spec.resourceConfig.providerConfigName"),
        virtual_cluster.value.map(|_| virtual_cluster.path),
        set(&params.release, RELEASE),
        Some(ENTRY_POINT),
        arguments.into_iter().flatten().next().or(Some(ARGUMENTS)),
        match (parameters.next(), parameters.next()) {
            (only, None) => only.or(Some(PARAMETERS)),
            _ => Some("spec.jobParams"),
        },
        Some(MAX_ATTEMPTS),
    ]
}
