//! Which resources a restored EMRContainer waits for.

use crate::api::EmrContainerStatus;
use crate::blueprints::Snapshot;
use crate::blueprints::shared::restore::{has_new_uid, wait_for};
use crate::checks::Findings;
use crate::plan::Reference;

/// If the composite may have been restored, waits for each referenced resource that records its
/// runs, whether we or upstream made it. It may have been if it has no status of ours, or a new
/// uid.
pub fn wait_for_run_records(
    snapshot: &Snapshot<'_>,
    published: &EmrContainerStatus,
    has_active_run: bool,
    findings: &mut Findings,
) {
    // Upstream leaves a claim without tags stuck with a bucket, and references to nothing.
    let left_stuck = published.bucket_name.is_some() && published.role_arn.is_none();
    let may_be_restored = match published.phase {
        Some(_) => has_new_uid(snapshot),
        None => !left_stuck || snapshot.observed.is_empty(),
    };
    let records_runs = |reference: &Reference<'_>| match reference.kind {
        "Role" => reference.api_version.starts_with("iam."),
        // Only its policies say which grants a running job has.
        "Policy" => has_active_run && reference.api_version.starts_with("iam."),
        // Upstream's name for it was random, and the job's policies would move to a new one.
        "Bucket" => {
            reference.api_version.starts_with("s3.") && !snapshot.names.resembles(reference.name)
        }
        kind => matches!(kind, "XIRSA" | "XIAMPolicy" | "JobRun"),
    };
    if may_be_restored {
        wait_for(snapshot, records_runs, "if the job may run again", findings);
    }
}
