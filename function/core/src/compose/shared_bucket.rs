//! Two named steps that give their buckets one name. Each Bucket would take the other's over, and the
//! first to go would delete it.

use std::collections::BTreeMap;

use super::composed::Composed;
use crate::api::DeletionPolicy;
use crate::blueprints::{BUCKET, Snapshot};
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Plan};
use crate::providers;
use crate::step::split_key;
use crate::wire::Struct;
use crate::wire::proto::Resource;

/// Stops the pipeline if an `earlier` step desires this step's bucket, or if this step is about to take
/// over one that another would delete, as after a rename.
pub fn refuse(
    plan: &Plan,
    snapshot: &Snapshot<'_>,
    existing: Composed<'_>,
    earlier: &BTreeMap<String, Resource>,
    findings: &mut Findings,
) {
    let own = snapshot.observed.get(BUCKET).map(|seen| &seen.node);
    let wanted = plan.wanted.get(BUCKET).and_then(|want| want.node.as_ref());
    let Some(name) = own.or(wanted).map(|node| node.aws_name()) else { return };
    let is_rival = |(key, object): &(&String, Struct<'_>)| {
        matches!(split_key(key), (step @ Some(_), BUCKET) if step != snapshot.composite.step())
            && object.get(&["metadata", "annotations", "crossplane.io/external-name"]) == Some(name)
    };
    let deletes = |object| {
        let seen = providers::observe(Kind::Bucket, object, snapshot.composite).ok().flatten();
        seen.is_none_or(|seen| seen.node.deletion == DeletionPolicy::Delete)
    };
    let desired = Composed { resources: earlier, ..existing }.iter().filter(is_rival);
    let deleting = existing.iter().filter(|it| own.is_none() && is_rival(it) && deletes(it.1));
    if let Some((key, _)) = desired.chain(deleting).next() {
        let message = format_args!(
            "is the bucket `{name}`, which this step names too; give each step its own, or to rename \
             a step, first set its `resourceConfig.deletionPolicy` to `Orphan` under the old name"
        );
        findings.add_fatal(Check::KEY_CLASH, format_args!("resources[{key}]"), message);
    }
}
