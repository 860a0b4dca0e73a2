//! A short record of what a run was, to tell an edit by after its JobRun is gone.

use serde::{Deserialize, Serialize};

use crate::plan::Node;
use crate::text::digest;

/// The claim's fields that make up a run. The order is part of the ledger's format.
const FIELDS: [&str; 8] = [
    "spec.resourceConfig.region",
    "spec.resourceConfig.providerConfigName",
    "spec.jobParams.virtualClusterId",
    "spec.jobParams.release",
    "spec.jobParams.sparkEntryPoint",
    "spec.jobParams.sparkEntryPointArgs",
    "spec.jobParams.sparkSubmitParameters",
    "spec.jobParams.maxAttempts",
];

/// How many of the first fields say where the run is. Changing one of those on a JobRun makes the
/// provider look for the job in the wrong place, and start it again.
const PLACE: usize = 3;

/// Too few to help anyone guess a password in the parameters. A collision only costs a warning.
const DIGITS: usize = 4;

/// A digest of each of [`FIELDS`], joined by dots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of(node: &Node) -> Option<Self> {
        let job = node.job_run()?;
        let one = |text: &str| digest([text], DIGITS);
        let parts: [String; FIELDS.len()] = [
            one(&job.region),
            one(&node.provider_config),
            one(&job.virtual_cluster),
            one(&job.release),
            one(&job.entry_point),
            digest(job.arguments.iter().map(String::as_str), DIGITS),
            one(&job.parameters),
            one(&job.max_attempts.unwrap_or(0).to_string()),
        ];
        Some(Self(parts.join(".")))
    }

    /// The fields in which two runs differ; with `place_only`, of those that say where they are.
    pub fn differences(
        &self,
        other: &Self,
        place_only: bool,
    ) -> impl Iterator<Item = &'static str> {
        let fields = FIELDS.into_iter().take(if place_only { PLACE } else { FIELDS.len() });
        let pairs = self.0.split('.').zip(other.0.split('.'));
        fields.zip(pairs).filter(|(_, (a, b))| a != b).map(|(field, _)| field)
    }
}
