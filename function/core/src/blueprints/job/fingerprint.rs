//! A short record of what a run was, to tell an edit by after its JobRun is gone.
//!
//! A fingerprint looks like `84cc.bb9a.db3c.1ec8.02ae.1249.6e34.e4f6`. Each group is four digits of
//! the digest (`text/digest.rs`) of one thing in the JobRun:
//!
//! 1. The region.
//! 2. The provider config.
//! 3. The virtual cluster.
//! 4. The release.
//! 5. The entry point.
//! 6. The arguments. Each is one part of the digest.
//! 7. The submit parameters. If overrides are sent, they are a second part, as compact JSON with
//!    sorted keys.
//! 8. `maxAttempts` in decimal, or `0` if it is absent.
//!
//! One run can have been recorded in several spellings, and each counts as the same run. Its submit
//! parameters may have the claim's line breaks, or spaces in their place. Its `spark-defaults` may
//! be among the parameters, or in the overrides.

use serde::{Deserialize, Serialize};

use crate::plan::Node;
use crate::text::digest;

/// The parts of a run, each with the field that it comes from.
pub type FingerprintFields = [Option<&'static str>; PARTS];

/// The region, provider config, virtual cluster, release, entry point, arguments, parameters with
/// the overrides, and number of attempts. The order is part of the ledger's format.
const PARTS: usize = 8;

/// How many of the first parts say where the run is. Changing one of those on a JobRun makes the
/// provider look for the job in the wrong place, and start it again.
const PLACE: usize = 3;

/// Tells whether one part has changed. It has too few digits to help anyone guess a password in the
/// part, and a collision only costs a warning.
pub fn short_digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    digest(texts, 4)
}

/// The fields of a claim that tells its other edits by itself: the region's, the provider config's
/// and the virtual cluster's.
pub fn place_only([region, config, cluster]: [Option<&'static str>; PLACE]) -> FingerprintFields {
    [region, config, cluster, None, None, None, None, None]
}

/// A digest of each part, joined by dots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of(node: &Node) -> Option<Self> {
        let job = node.job_run()?;
        let one = |text: &str| short_digest([text]);
        let overrides = (!job.overrides.is_null()).then(|| job.overrides.to_string());
        let parts: [String; PARTS] = [
            one(&job.region),
            one(&node.provider_config),
            one(&job.virtual_cluster),
            one(&job.release),
            one(&job.entry_point),
            short_digest(job.arguments.iter().map(String::as_str)),
            short_digest([job.parameters.as_str()].into_iter().chain(overrides.as_deref())),
            one(&job.max_attempts.unwrap_or(0).to_string()),
        ];
        Some(Self(parts.join(".")))
    }

    /// The `sources` of the parts in which two runs differ; with `place_only`, just of those that
    /// say where they are.
    pub fn differences(
        &self,
        other: &Self,
        sources: FingerprintFields,
        place_only: bool,
    ) -> impl Iterator<Item = &'static str> {
        let sources = sources.into_iter().take(if place_only { PLACE } else { PARTS });
        let pairs = self.0.split('.').zip(other.0.split('.'));
        sources.zip(pairs).filter(|(_, (a, b))| a != b).filter_map(|(source, _)| source)
    }
}
