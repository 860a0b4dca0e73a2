//! Telling a composite that is being restored from one that is new.
//!
//! A restore changes the uid, and most drop the status, so the composite looks new. It would get new
//! resources, and a job would run again. With its status it would take its running job or cluster for
//! lost. Only its references tell, and only a fatal result keeps them until the resources are back.

use super::Scene;
use crate::api::EmrContainerStatus;
use crate::checks::{Check, Findings};
use crate::plan::{Names, Reference};
use crate::text::quoted;
use crate::wire;

/// For a job: waits for whatever remembers its runs, whoever made it, if the composite has no status
/// of ours or has moved.
pub fn wait_for_witnesses(
    scene: &Scene<'_>,
    published: &EmrContainerStatus,
    has_active_run: bool,
    findings: &mut Findings,
) {
    // Upstream leaves a claim without tags stuck with a bucket, and references to nothing.
    let left_stuck = published.bucket_name.is_some() && published.role_arn.is_none();
    let may_be_restored = match published.phase {
        Some(_) => has_moved(scene),
        None => !left_stuck || scene.observed.is_empty(),
    };
    let remembers = |reference: &Reference<'_>| match reference.kind {
        "Role" => reference.api_version.starts_with("iam."),
        // Only its policies say which grants a running job has.
        "Policy" => has_active_run && reference.api_version.starts_with("iam."),
        // Upstream's name for it was random, and the job's policies would move to a new one.
        "Bucket" => {
            reference.api_version.starts_with("s3.") && !scene.names.resembles(reference.name)
        }
        kind => matches!(kind, "XIRSA" | "XIAMPolicy" | "JobRun"),
    };
    if may_be_restored {
        wait_for(scene, remembers, "if the job may run again", findings);
    }
}

/// For any other composite: waits for all that it refers to, if it has no status or has moved.
///
/// Every reconcile but a fatal one writes the condition `Ready`. Upstream leaves it False on a
/// composite with references to what it failed to create, and those must not be waited for.
pub fn wait_for_all(scene: &Scene<'_>, findings: &mut Findings) -> Result<(), wire::Error> {
    let may_be_restored = match scene.composite.condition("Ready")? {
        None => true,
        Some(_) if !has_moved(scene) => false,
        Some(ready) => {
            ready.status == "True" || scene.composite.condition("Provisioned")?.is_some()
        }
    };
    if may_be_restored {
        wait_for(scene, |_| true, "to go on without it", findings);
    }
    Ok(())
}

/// Whether the composite has not been composed under its present uid. Crossplane makes it the
/// controller of each resource that it applies.
fn has_moved(scene: &Scene<'_>) -> bool {
    let uid = scene.composite.uid;
    !uid.is_empty() && scene.observed.values().all(|seen| seen.controller.as_deref() != Some(uid))
}

fn wait_for(
    scene: &Scene<'_>,
    matters: impl Fn(&Reference<'_>) -> bool,
    cost: &str,
    findings: &mut Findings,
) {
    let references = &scene.composite.references;
    // A name of this uid's means that an earlier reconcile got past this check.
    let own = Names::of(scene.composite);
    if references.iter().any(|reference| own.yields(reference.name)) {
        return;
    }
    let is_missing = |child: &&Reference<'_>| !scene.has(child.kind, child.name);
    let missing = references.iter().filter(|child| matters(child)).filter(is_missing);
    let missing = quoted(missing.map(|child| format!("{}/{}", child.kind, child.name)));
    if !missing.is_empty() {
        let message = format_args!(
            "the composite seems to have been restored, and is waiting for {missing}; \
             restore what is missing, or remove its entry {cost}"
        );
        findings.add_fatal(Check::RESTORE_INCOMPLETE, "spec.resourceRefs", message);
    }
}
