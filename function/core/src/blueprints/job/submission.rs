//! The JobRun that the claim asks for.

use super::command::{ARGUMENTS, Command, ENTRY_POINT, PARAMETERS};
use super::fingerprint::{Fingerprint, Sources};
use super::release::{MAX_ATTEMPTS, RELEASE};
use super::{JobClaim, Layout, grants, placement};
use crate::api::EmrContainerSpec;
use crate::aws::Release;
use crate::blueprints::destination::Destination;
use crate::checks::{Check, Findings};
use crate::plan::{JobRun, Node, Resource};
use crate::text::present;

const PASS_OUTPUT_URI: &str = "spec.jobParams.passOutputUri";

/// The annotation that says where a run may write, so that it keeps that grant until it ends.
pub const OUTPUT_ANNOTATION: &str = "output";

/// The annotation that has that place as the run is told it.
pub const OUTPUT_URI_ANNOTATION: &str = "output-uri";

/// The annotation that says whether a run was given its entry point's whole bucket without asking.
pub const READS_BUCKET_ANNOTATION: &str = "reads-bucket";

/// What would be submitted now.
pub struct Submission {
    /// The JobRun, under the name that each run's own is made from. Values that are not known yet
    /// are blank.
    pub node: Node,
    /// Its parameters with the claim's own line breaks, if it has any.
    with_line_breaks: Option<String>,
    sources: Sources,
}

impl Submission {
    pub fn read(
        job: JobClaim<'_>,
        command: Command,
        output: Option<&Destination>,
        release: &Release,
        virtual_cluster: Option<String>,
        findings: &mut Findings,
    ) -> Self {
        let JobClaim { claim, spec, layout, .. } = job;
        let role_arn = claim.scene.observed.get(layout.role()).and_then(|role| role.arn.clone());
        let reads_bucket = grants::reads_bucket(job);
        let params = &spec.job_params;
        findings.at_least(1, MAX_ATTEMPTS, params.max_attempts);
        let passed = output.filter(|_| passes_output_uri(job, findings));
        let job = JobRun {
            region: claim.region.as_ref().map(ToString::to_string).unwrap_or_default(),
            virtual_cluster: virtual_cluster.unwrap_or_default(),
            role_arn: role_arn.unwrap_or_default(),
            release: release.to_string(),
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
        node.annotations.insert(READS_BUCKET_ANNOTATION.into(), reads_bucket.to_string());
        if let Some(Destination { place, uri, .. }) = output {
            node.annotations.insert(OUTPUT_ANNOTATION.into(), place.to_string());
            node.annotations.insert(OUTPUT_URI_ANNOTATION.into(), uri.clone());
        }
        Self { node, with_line_breaks: command.with_line_breaks, sources: sources(spec) }
    }

    /// Whether it would start the same job in the same place as `run`.
    pub fn is_same_as(&self, run: &Node) -> bool {
        self.node.resource == run.resource && self.node.provider_config == run.provider_config
    }

    /// The fields in which it differs from the run that has the fingerprint `frozen`; with
    /// `place_only`, just those that say where it runs.
    pub fn differences(&self, frozen: &Fingerprint, place_only: bool) -> Vec<&'static str> {
        let from = |node: &Node| -> Vec<_> {
            let now = Fingerprint::of(node);
            now.iter().flat_map(|now| frozen.differences(now, self.sources, place_only)).collect()
        };
        let mut fields = from(&self.node);
        // A ledger may record a run that was submitted with its line breaks, which is the same run.
        if let (Some(parameters), Some(job)) = (self.with_line_breaks.clone(), self.node.job_run())
        {
            let resource = Resource::JobRun(JobRun { parameters, ..job.clone() });
            let as_written = from(&Node { resource, ..self.node.clone() });
            fields.retain(|field| as_written.contains(field));
        }
        fields
    }

    /// The JobRun for run `number`, once all of it is known. Its name is fixed, so emitting it
    /// twice, as a lagging cache would have us do, still makes one object.
    pub fn numbered(self, number: u32) -> Option<Node> {
        let job = self.node.job_run()?;
        let known = !job.role_arn.is_empty() && !job.virtual_cluster.is_empty();
        known.then(|| Node { name: format!("{}{number}", self.node.name), ..self.node })
    }
}

/// Whether the output URI goes before the claim's own arguments. crossplane-on-eks passes it, and has
/// no other arguments, so only a claim that has some must say.
fn passes_output_uri(job: JobClaim<'_>, findings: &mut Findings) -> bool {
    let params = &job.spec.job_params;
    let must_say = !params.spark_entry_point_args.is_empty() && job.layout == Layout::Flat;
    if must_say && params.pass_output_uri.is_none() {
        let message = "is required beside `sparkEntryPointArgs`; set it to `false` to pass just \
                       those, or to `true` to pass the output URI before them";
        findings.preflight(Check::OUTPUT_ARGUMENT, PASS_OUTPUT_URI, message);
    }
    params.pass_output_uri.unwrap_or(true)
}

/// The field to blame for a change in each part of a run. There is none for a part that the claim
/// leaves to the platform, since a new default is not an edit.
fn sources(spec: &EmrContainerSpec) -> Sources {
    let params = &spec.job_params;
    let set = |text: &Option<String>, field| present(text).map(|_| field);
    let arguments = [
        (!params.spark_entry_point_args.is_empty()).then_some(ARGUMENTS),
        set(&spec.output_uri, "spec.outputUri"),
        params.pass_output_uri.map(|_| PASS_OUTPUT_URI),
    ];
    let parameters = [
        set(&params.spark_submit_parameters, PARAMETERS),
        (!params.spark_conf.is_empty()).then_some("spec.jobParams.sparkConf"),
        (!params.configuration_overrides.is_null())
            .then_some("spec.jobParams.configurationOverrides"),
    ];
    let mut parameters = parameters.into_iter().flatten();
    [
        Some("spec.resourceConfig.region"),
        set(&spec.resource_config.provider_config_name, "spec.resourceConfig.providerConfigName"),
        placement::named(present(&params.virtual_cluster_id), present(&spec.virtual_cluster_id))
            .map(|(field, _)| field),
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
