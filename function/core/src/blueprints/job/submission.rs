//! The JobRun that the claim asks for.

use super::Output;
use super::command::Command;
use crate::api::EmrContainerSpec;
use crate::aws::{Release, checked_text, valid_if};
use crate::blueprints::claim::Claim;
use crate::checks::{Check, Findings, placeholder};
use crate::plan::{JobRun, Node, Resource};
use crate::settings::List;
use crate::text::{made_of, present};

/// The annotation that says where a run may write, so that it keeps that grant until it ends.
pub const OUTPUT_ANNOTATION: &str = "output";

/// What upstream's XRD defaulted to.
const FALLBACK_RELEASE: &str = "emr-6.4.0-latest";

checked_text!(
    /// A virtual cluster's ID, or a placeholder for one.
    ClusterId,
    |text| valid_if(
        made_of(text, 1..=64, "") && (!text.contains(char::is_uppercase) || placeholder(text).is_some()),
        text,
        "is not a virtual cluster's ID; `aws emr-containers list-virtual-clusters` shows them",
    )
);

/// What would be submitted now.
pub struct Submission {
    /// The JobRun, under the name that each run's own is made from. Values that are not known yet
    /// are blank.
    pub node: Node,
    /// The fields that the claim leaves to the platform. A new default is not an edit.
    pub defaulted: Vec<&'static str>,
}

impl Submission {
    pub fn read(
        claim: &Claim<'_>,
        spec: &EmrContainerSpec,
        command: Command,
        output: Option<&Output>,
        role_arn: Option<String>,
        findings: &mut Findings,
    ) -> Self {
        let params = &spec.job_params;
        let release = findings.optional::<Release>("spec.jobParams.release", &params.release);
        let release = release.as_ref().or(claim.settings.defaults.release.as_ref());
        if params.max_attempts.is_some_and(|attempts| !(1..=i32::MAX.into()).contains(&attempts)) {
            findings.invalid(
                "spec.jobParams.maxAttempts",
                "must be 1 or more; remove it for one attempt",
            );
        }
        let passed = output.filter(|_| params.pass_output_uri.unwrap_or(true));
        let job = JobRun {
            region: claim.region.as_ref().map(ToString::to_string).unwrap_or_default(),
            virtual_cluster: virtual_cluster(claim, spec, findings).unwrap_or_default(),
            role_arn: role_arn.unwrap_or_default(),
            release: release.map_or(FALLBACK_RELEASE, Release::as_str).to_owned(),
            entry_point: command.entry_point,
            arguments: passed
                .map(|output| output.uri.clone())
                .into_iter()
                .chain(command.arguments)
                .collect(),
            parameters: command.parameters,
            max_attempts: params.max_attempts,
        };
        let mut node = claim.node(claim.scene.names.with("run"), Resource::JobRun(job));
        node.annotations
            .extend(output.map(|output| (OUTPUT_ANNOTATION.into(), output.place.to_string())));

        let optional = [
            (&params.release, "spec.jobParams.release"),
            (&spec.resource_config.provider_config_name, "spec.resourceConfig.providerConfigName"),
        ];
        let defaulted = optional.into_iter().filter(|(own, _)| present(own).is_none());
        Self { node, defaulted: defaulted.map(|(_, field)| field).collect() }
    }

    /// The JobRun for run `number`, once all of it is known. Its name is fixed, so emitting it
    /// twice, as a lagging cache would have us do, still makes one object.
    pub fn numbered(self, number: u32) -> Option<Node> {
        let job = self.node.job_run()?;
        let known = !job.role_arn.is_empty() && !job.virtual_cluster.is_empty();
        known.then(|| Node { name: format!("{}{number}", self.node.name), ..self.node })
    }
}

fn virtual_cluster(
    claim: &Claim<'_>,
    spec: &EmrContainerSpec,
    findings: &mut Findings,
) -> Option<String> {
    let (inner, outer) = ("spec.jobParams.virtualClusterId", "spec.virtualClusterId");
    let (field, text) =
        match (present(&spec.job_params.virtual_cluster_id), present(&spec.virtual_cluster_id)) {
            (Some(text), other) => {
                if other.is_some_and(|other| other != text) {
                    findings.add(
                        Check::IGNORED_FIELD,
                        outer,
                        format_args!("`{inner}` wins; remove one"),
                    );
                }
                (inner, text)
            }
            (None, Some(text)) => (outer, text),
            (None, None) => {
                findings.invalid(
                    inner,
                    "is required; `aws emr-containers list-virtual-clusters` shows the IDs",
                );
                return None;
            }
        };
    let id: ClusterId = findings.parse(field, text)?;
    claim.allowed.require(List::VIRTUAL_CLUSTERS, field, id.as_str(), findings);
    Some(id.to_string())
}
