//! Telling a composite that is being restored from one that is new.
//!
//! A restore gives the composite a new uid, and may bring it back before its resources. Most restores
//! also drop the status, so the composite looks new: it would get new resources, and its job would run
//! again. If the status survives, a running job or cluster would look lost. The only sign of a restore
//! is `spec.resourceRefs`, and only a fatal result keeps Crossplane from rewriting that list.

use crate::blueprints::Snapshot;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Names, PublishedCondition, Reference, controller};
use crate::step::split_key;
use crate::text::quoted;

/// Waits for every referenced resource but a watch, if the composite has no status or a new uid.
///
/// Every reconcile but a fatal one writes the condition `Ready`. Upstream leaves it False on a
/// composite with references to what it failed to create, and those must not be waited for.
pub fn wait_for_all(snapshot: &Snapshot<'_>, findings: &mut Findings) {
    let may_be_restored = match PublishedCondition::of(snapshot.composite.object, "Ready") {
        None => true,
        Some(_) if !has_new_uid(snapshot) => false,
        Some(ready) => ready.is_true() || snapshot.composite.condition("Provisioned").is_some(),
    };
    if may_be_restored {
        let matters = |it: &Reference<'_>| it.kind != Kind::ClusterWatch.name();
        wait_for(snapshot, matters, "to go on without it", findings);
    }
}

/// Whether the composite has not been composed under its present uid. Crossplane makes it the
/// controller of each resource that it applies. An object that is composed directly does not count, since
/// it does not keep the composite's old names.
pub fn has_new_uid(snapshot: &Snapshot<'_>) -> bool {
    let uid = snapshot.composite.uid;
    let mut managed = snapshot.observed.values().filter(|seen| !seen.is_direct());
    !uid.is_empty() && managed.all(|seen| seen.controller.as_deref() != Some(uid))
}

/// Stops the pipeline while a referenced resource that `matters` is missing. `cost` ends the advice
/// to remove its reference.
pub fn wait_for(
    snapshot: &Snapshot<'_>,
    matters: impl Fn(&Reference<'_>) -> bool,
    cost: &str,
    findings: &mut Findings,
) {
    let references = &snapshot.composite.references;
    // A name that is derived from this uid means that an earlier reconcile got past this check.
    let own = Names::of(snapshot.composite);
    if references.iter().any(|it| own.yields(it.name)) || has_pipeline_gone_on(snapshot) {
        return;
    }
    let missing = snapshot.missing().filter(|child| matters(child));
    let missing = quoted(missing.map(|child| format!("{}/{}", child.kind, child.name)));
    if !missing.is_empty() {
        let message = format_args!(
            "the composite seems to have been restored, and is waiting for {missing}; \
             restore what is missing, or remove its entry {cost}"
        );
        findings.add_fatal(Check::RESTORE_INCOMPLETE, snapshot.composite.references_field, message);
    }
}

/// Whether another named step has been composed under the composite's present uid. Crossplane applies
/// nothing until every step has got past its check, so this one has too, even if it had made nothing.
fn has_pipeline_gone_on(Snapshot { composite, foreign_resources, .. }: &Snapshot<'_>) -> bool {
    let mut named = foreign_resources.iter().filter(|it| split_key(it.key).0.is_some());
    composite.step.is_some()
        && PublishedCondition::of(composite.object, "Ready").is_some()
        && named.any(|it| controller(it.object).is_some_and(|(_, uid)| uid == composite.uid))
}
