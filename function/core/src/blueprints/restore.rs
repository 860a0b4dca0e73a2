//! Telling a composite that is being restored from one that is new.
//!
//! A restore drops the status and changes the uid, so the composite looks new. It would get new
//! resources, and a job would run again. Only its references tell, and only a fatal result keeps
//! them until the resources are back.

use super::Scene;
use crate::checks::{Check, Findings};
use crate::plan::{Names, Reference};
use crate::text::quoted;
use crate::wire;

/// For a job with no status of ours: waits for whatever remembers its runs, whoever made it.
pub fn wait_for_witnesses(scene: &Scene<'_>, findings: &mut Findings) {
    let remembers = |reference: &Reference<'_>| match reference.kind {
        "Role" => reference.api_version.starts_with("iam."),
        // Upstream's name for it was random, and the job's policies would move to a new one.
        "Bucket" => {
            reference.api_version.starts_with("s3.") && !scene.names.resembles(reference.name)
        }
        kind => matches!(kind, "XIRSA" | "XIAMPolicy" | "JobRun"),
    };
    wait_for(scene, remembers, "if the job may run again", findings);
}

/// For any other composite: waits for all that it refers to, until it has a `Ready` condition.
/// Every reconcile but a fatal one writes that, so one that upstream left with references to what
/// it failed to create has it, and a restored one does not.
pub fn wait_for_all(scene: &Scene<'_>, findings: &mut Findings) -> Result<(), wire::Error> {
    if scene.composite.condition("Ready")?.is_none() {
        wait_for(scene, |_| true, "to have it made anew", findings);
    }
    Ok(())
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
            "the composite has no status, as after a restore, and is waiting for {missing}; \
             restore what is missing, or remove its entry {cost}"
        );
        findings.add_fatal(Check::RESTORE_INCOMPLETE, "spec.resourceRefs", message);
    }
}
