//! The JobRun that the claim asks for.

use super::annotations;
use super::command::{Command, Spelling};
use super::fingerprint::{Fingerprint, FingerprintFields};
use super::spec::Job;
use crate::aws::Release;
use crate::blueprints::shared::destination::Destination;
use crate::plan::{Capabilities, JobRun, Node, Resource};

/// What would be submitted now.
pub struct Submission {
    /// The JobRun. Its name is still the composite's `BASE`, and values that are not known yet are blank.
    pub node: Node,
    /// How else the same job may have been sent.
    other_spellings: Vec<Spelling>,
    sources: FingerprintFields,
}

impl Submission {
    pub fn new(
        job: &Job<'_>,
        command: Command,
        output: Option<&Destination>,
        release: &Release,
        virtual_cluster: Option<String>,
        role_arn: Option<String>,
        provider: Capabilities,
    ) -> Self {
        let Job { claim, max_attempts, reads_bucket, sources, .. } = *job;
        let passed = output.filter(|_| job.passes_output_uri && !command.is_sql);
        let serial_group = provider.runs_serially.then(|| claim.snapshot.names.base().to_owned());
        let job = JobRun {
            region: claim.region.as_ref().map(ToString::to_string).unwrap_or_default(),
            virtual_cluster: virtual_cluster.unwrap_or_default(),
            role_arn: role_arn.unwrap_or_default(),
            release: release.to_string(),
            is_sql: command.is_sql,
            entry_point: command.entry_point,
            arguments: passed
                .map(|output| output.uri.clone())
                .into_iter()
                .chain(command.arguments)
                .collect(),
            parameters: command.spelling.parameters,
            max_attempts: max_attempts.value,
            overrides: command.spelling.overrides,
            serial_group: serial_group.unwrap_or_default(),
            timeout: job.timeout.map(ToString::to_string),
            cancel: false,
        };
        let mut node = claim.node(claim.snapshot.names.base(), Resource::JobRun(job));
        node.annotations.insert(annotations::READS_BUCKET.into(), reads_bucket.to_string());
        if let Some(Destination { place, uri, .. }) = output {
            node.annotations.insert(annotations::OUTPUT.into(), place.to_string());
            node.annotations.insert(annotations::OUTPUT_URI.into(), uri.clone());
        }
        Self { node, other_spellings: command.other_spellings, sources }
    }

    /// Whether it would start the same job in the same place as `run`.
    pub fn is_same_as(&self, run: &Node) -> bool {
        let Some((ours, theirs)) = self.node.job_run().zip(run.job_run()) else { return false };
        JobRun { cancel: theirs.cancel, timeout: theirs.timeout.clone(), ..ours.clone() } == *theirs
            && self.node.provider_config == run.provider_config
    }

    /// The fields in which it differs from the run that has the fingerprint `frozen`; with
    /// `place_only`, just those that say where it runs.
    pub fn differences(&self, frozen: &Fingerprint, place_only: bool) -> Vec<&'static str> {
        let from = |node: &Node| -> Vec<_> {
            let now = Fingerprint::of(node);
            now.iter().flat_map(|now| frozen.differences(now, self.sources, place_only)).collect()
        };
        let mut fields = from(&self.node);
        let Some(job) = self.node.job_run() else { return fields };
        for Spelling { parameters, overrides } in self.other_spellings.iter().cloned() {
            let resource = Resource::JobRun(JobRun { parameters, overrides, ..job.clone() });
            let respelt = from(&Node { resource, ..self.node.clone() });
            fields.retain(|field| respelt.contains(field));
        }
        fields
    }

    /// The JobRun, once all of it is known. With `cancel`, it can find a job and start none.
    pub fn into_node(mut self, cancel: bool) -> Option<Node> {
        let Resource::JobRun(job) = &mut self.node.resource else { return None };
        job.cancel = cancel;
        (!job.role_arn.is_empty() && !job.virtual_cluster.is_empty()).then_some(self.node)
    }
}
