//! Telling a composite that is being restored from one that is new.

use super::Scene;
use crate::checks::{Check, Findings};
use crate::plan::{Names, Reference};
use crate::text::quoted;

/// Stops the pipeline until the resources that remember a composite's past are back.
///
/// A restore drops the status and changes the uid, so the composite looks new, and would get a new
/// role and run its job again. Only its references tell, and only a fatal result keeps them.
/// Call this only for a composite that has no status of ours.
pub fn wait_for_children(scene: &Scene<'_>, findings: &mut Findings) {
    let references = &scene.composite.references;
    // A name of this uid's means that an earlier reconcile got past this check.
    let own = Names::of(scene.composite);
    if references.iter().any(|reference| own.yields(reference.name)) {
        return;
    }
    let missing = references.iter().filter(|reference| remembers(reference));
    let missing: Vec<_> = missing
        .filter(|reference| !scene.existing.contains(&(reference.kind, reference.name)))
        .collect();
    if !missing.is_empty() {
        let missing = quoted(missing.iter().map(|child| format!("{}/{}", child.kind, child.name)));
        let message = format_args!(
            "the composite has no status, as after a restore, and is waiting for {missing}; \
             restore what is missing, or remove its entry if the job may run again"
        );
        findings.add_fatal(Check::RESTORE_INCOMPLETE, "spec.resourceRefs", message);
    }
}

fn remembers(reference: &Reference<'_>) -> bool {
    match reference.kind {
        "Role" => reference.api_version.starts_with("iam."),
        kind => matches!(kind, "XIRSA" | "JobRun"),
    }
}
