//! Upjet calls AWS in the background, so `Synced` may be True before a call has ended or failed.

use std::collections::BTreeMap;

use crate::plan::{Creation, Observation, Resource};
use crate::providers::causes;
use crate::providers::managed::{self, Managed};

/// The observation of an Upjet resource, with what its conditions say of the background call.
pub fn observation(
    object: &Managed<'_>,
    resource: Resource,
    tags: BTreeMap<String, String>,
) -> Observation {
    let mut seen = object.observation(resource, tags.into_iter().collect());
    let failure = object.failure("LastAsyncOperation");
    // Upjet leaves `observedGeneration` out for a moment after each call.
    seen.has_outdated_provider = false;
    seen.synced &= failure.is_none() && object.failure("AsyncOperation").is_none();
    if let (None, Some(failure)) = (&seen.error, failure) {
        (seen.error, seen.is_rejected) = (Some(failure.into()), causes::is_rejection(failure));
    }
    if seen.creation != Creation::Untried && !seen.ready && seen.arn.is_none() {
        // Upjet's `external-create` annotations say only that a call was begun.
        seen.creation = managed::after_failure(failure.or(seen.error.as_deref()));
    }
    seen
}
