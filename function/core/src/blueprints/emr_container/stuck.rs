//! Claims that crossplane-on-eks made and never started, as it never starts one without tags. Nobody
//! may want such a job any more, so taking its claim over must not start it.

use crate::blueprints::Snapshot;
use crate::blueprints::job::{Runs, Stage};
use crate::blueprints::snapshot::BUCKET;
use crate::checks::{Check, Findings};
use crate::plan::Observation;

/// If the claim is one of those, has its first run wait until the claim sets the run's number.
pub fn hold_back(
    runs: &mut Runs<'_>,
    snapshot: &Snapshot<'_>,
    is_nested: bool,
    findings: &mut Findings,
) {
    // Upstream's names are random, and a resource keeps its name for good.
    let is_upstreams = |seen: &Observation| !snapshot.names.resembles(&seen.node.name);
    let is_migrated = is_nested || snapshot.observed.get(BUCKET).is_some_and(is_upstreams);
    let was_refused = |(number, seen): (&u32, &&Observation)| {
        is_upstreams(seen) && runs.stage(*number) == Some(Stage::Refused)
    };
    let is_stuck = is_migrated && runs.latest().is_none() && runs.existing.iter().all(was_refused);
    if is_stuck && !runs.requested.is_stated {
        runs.awaits_number = true;
        let message = "is not set, and crossplane-on-eks never started this job, so it waits; set \
                       this to 1 to start it, or delete the claim";
        findings.add(Check::STUCK_CLAIM, runs.requested.field, message);
    }
}
