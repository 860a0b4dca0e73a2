//! Claims that crossplane-on-eks made and never started, as it never starts one without tags. Nobody
//! may want such a job any more, so taking its claim over must not start it.

use super::runs::{Life, RUN, Runs};
use super::{BUCKET, Layout};
use crate::blueprints::Scene;
use crate::checks::{Check, Findings};
use crate::plan::Observation;

/// Whether the claim is one of those. If so, it gets a warning.
pub fn check(scene: &Scene<'_>, layout: Layout, runs: &Runs<'_>, findings: &mut Findings) -> bool {
    // Upstream's names are random, and a resource keeps its name for good.
    let is_upstreams = |seen: &Observation| !scene.names.resembles(&seen.node.name);
    let is_migrated =
        layout == Layout::Nested || scene.observed.get(BUCKET).is_some_and(is_upstreams);
    let was_refused = |(number, seen): (&u32, &&Observation)| {
        is_upstreams(seen) && runs.life(*number) == Some(Life::Refused)
    };
    let is_stuck = is_migrated && runs.latest().is_none() && runs.existing.iter().all(was_refused);
    if is_stuck {
        let message = "is not set, and crossplane-on-eks never started this job, so it waits; set \
                       this to 1 to start it, or delete the claim";
        findings.add(Check::STUCK_CLAIM, RUN, message);
    }
    is_stuck
}
