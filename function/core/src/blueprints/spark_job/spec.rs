//! A SparkJob's spec, as a job.

use super::borrowed::Borrowed;
use super::mistakes;
use crate::api::{RestartPolicy, SparkJobSpec};
use crate::aws::Account;
use crate::blueprints::job::{Application, Field, Job, Logging, Output, RoleSpec, place_only};
use crate::blueprints::shared::claim::Claim;
use crate::blueprints::shared::destination::Destination;
use crate::checks::Findings;
use crate::schedule::RunTime;
use crate::settings::Timeout;
use crate::spark::LogPlaces;
use crate::text::present;

const VIRTUAL_CLUSTER: &str = "spec.virtualClusterId";

pub fn read<'a>(
    claim: &'a Claim<'a>,
    spec: &'a SparkJobSpec,
    account: Option<&'a Account>,
    borrowed: Option<&Borrowed>,
    timeout: Option<&'a Timeout>,
    time: RunTime,
    findings: &mut Findings,
) -> Job<'a> {
    let defaults = &claim.settings.job_defaults;
    let namespace = claim.namespace(findings).map_or("", |it| it.as_str());
    let parameters = spec.submit_parameters.as_deref().unwrap_or_default();
    mistakes::report(spec, claim.snapshot.composite, findings);
    let is_stream = spec.restart_policy == Some(RestartPolicy::Always);
    let if_set = |text: &Option<String>, field| present(text).map(|_| field);
    let sources = place_only([
        if_set(&spec.region, claim.region_field),
        if_set(&spec.provider_config_name, "spec.providerConfigName"),
        if_set(&spec.virtual_cluster_id, VIRTUAL_CLUSTER),
    ]);
    Job {
        claim,
        application: Application {
            entry_point: Field { path: "spec.entryPoint", value: present(&spec.entry_point) },
            arguments: Field { path: "spec.args", value: &spec.args },
            parameters: Field { path: "spec.submitParameters", value: parameters },
            spark_conf: Field { path: "spec.sparkConf", value: &spec.spark_conf },
            overrides: Field {
                path: "spec.configurationOverrides",
                value: &spec.configuration_overrides,
            },
            platform_conf: defaults.spark_conf(namespace),
            run_time: Some(time),
        },
        logging: Some(logging(claim, spec, borrowed, findings)),
        release: Field { path: "spec.release", value: present(&spec.release) },
        has_fallback_release: false,
        max_attempts: Field { path: "spec.maxAttempts", value: spec.max_attempts },
        timeout: timeout.or(defaults.timeout.as_ref().filter(|_| !is_stream)),
        virtual_cluster: Field { path: VIRTUAL_CLUSTER, value: present(&spec.virtual_cluster_id) },
        output: Output::None,
        passes_output_uri: false,
        access: spec.access.as_ref().filter(|_| borrowed.is_none()),
        reads_bucket: false,
        objects: &spec.resources,
        role: RoleSpec {
            account,
            stated_account: &spec.aws_account_id,
            stated_issuer: &spec.eks_oidc,
            stated_boundary: &None,
            name: None,
        },
        sources,
    }
}

/// A job that names no place logs where its SparkRole does, or else where the platform says, or else
/// to a bucket that comes with a role of its own.
fn logging(
    claim: &Claim<'_>,
    spec: &SparkJobSpec,
    borrowed: Option<&Borrowed>,
    findings: &mut Findings,
) -> Logging {
    let mut logging = Logging::read(claim, &spec.logs, findings);
    match borrowed {
        Some(role) => logging.fallback = logging.fallback.and_then(|default| role.logs(default)),
        None if logging.fallback.as_ref().is_some_and(LogPlaces::is_empty) => {
            let own = Destination::own(claim, "logs/", "logs/", findings);
            let folder = own.map(|own| ("spec.logs".into(), own.place));
            logging.fallback = Some(LogPlaces { folder, streams: None });
        }
        None => {}
    }
    logging
}
