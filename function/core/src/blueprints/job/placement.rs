//! Which virtual cluster a job runs in.

use super::spec::{Field, Job};
use crate::aws::{checked_text, valid_if};
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Findings, placeholder};
use crate::plan::{Kind, Observation};
use crate::settings::{List, Settings};
use crate::text::{made_of, quoted};

checked_text!(
    /// A virtual cluster's ID, or a placeholder for one.
    ClusterId,
    |text| valid_if(
        made_of(text, 1..=64, "")
            && (!text.contains(char::is_uppercase) || placeholder(text).is_some()),
        text,
        "is not a virtual cluster's ID; `aws emr-containers list-virtual-clusters` shows them",
    )
);

/// Whether the cluster's VirtualClusters have to be looked up. They do if the claim `names` none and
/// has a run to start, or names one that is allowed only if it is the namespace's own.
pub fn must_search(
    settings: Option<&Settings>,
    names: Option<&str>,
    has_run_to_start: bool,
) -> bool {
    let Some(id) = names else { return has_run_to_start };
    settings.is_some_and(|it| !it.allowed().permits(List::VIRTUAL_CLUSTERS, id))
}

/// Where virtual clusters are looked for. A listing of all of them costs a reconcile in proportion to
/// their number, so a job that waits does without.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    /// Among those that claims of the namespace have made, and among all only if none of those fits.
    Claimed,
    /// Among all. This is for a run that is about to start, since one made otherwise may be a rival.
    Everywhere,
}

/// The ID of the virtual cluster that the claim names, or else of its namespace's own.
pub fn virtual_cluster(
    job: &Job<'_>,
    search: Search,
    awaited: &mut Vec<String>,
    findings: &mut Findings,
) -> Option<String> {
    let Field { path: field, value } = job.virtual_cluster;
    let Some(text) = value else {
        let own = look_for_own(job.claim, None, search, findings)?;
        return choose(job.claim, &own, field, awaited, findings);
    };
    let id: ClusterId = findings.parse(field, text)?;
    let own = look_for_own(job.claim, Some(&id), Search::Claimed, findings);
    if own.is_none_or(|own| own.is_empty()) {
        job.claim.allowed.require(List::VIRTUAL_CLUSTERS, field, id.as_str(), findings);
    }
    Some(id.to_string())
}

/// The ID of the namespace's virtual cluster, if it has exactly one and that is Ready.
pub fn sole_virtual_cluster(claim: &Claim<'_>, findings: &mut Findings) -> Option<String> {
    let [one] = <[_; 1]>::try_from(look_for_own(claim, None, Search::Claimed, findings)?).ok()?;
    one.id.filter(|_| one.ready)
}

/// The virtual clusters for the claim's namespace, region and provider config, or the one of them that
/// has the `id`. That is read from their specs, since a tenant can set labels.
///
/// Absent if the claim needs none or cannot say which. It is also absent, and the claim held, in a call
/// that has to ask Crossplane for more.
fn look_for_own(
    claim: &Claim<'_>,
    id: Option<&ClusterId>,
    search: Search,
    findings: &mut Findings,
) -> Option<Vec<Observation>> {
    let place = (claim.namespace(findings)?.as_str(), claim.region.as_ref()?.as_str());
    let is_own = |seen: &Observation| {
        // A VirtualCluster that has no ID, or is being deleted, does not count.
        let cluster = seen.node.virtual_cluster().filter(|_| seen.id.is_some() && !seen.deleting);
        cluster.is_some_and(|it| place == (&it.namespace, &it.region))
            && seen.node.provider_config == claim.provider_config
            && id.is_none_or(|id| seen.id.as_deref() == Some(id.as_str()))
    };
    let claimed = claim.snapshot.looked_up?;
    let mut own: Vec<_> = if search == Search::Claimed && claimed.iter().any(is_own) {
        claimed.iter().filter(|it| is_own(it)).cloned().collect()
    } else if let Some(all) = claim.snapshot.surroundings.resources(Kind::VirtualCluster) {
        all.into_iter().filter(is_own).collect()
    } else {
        findings.hold();
        return None;
    };
    own.sort_by(|a, b| a.id.cmp(&b.id));
    Some(own)
}

/// The ID of the one among the namespace's `own` that a job runs in.
fn choose(
    claim: &Claim<'_>,
    own: &[Observation],
    field: &str,
    awaited: &mut Vec<String>,
    findings: &mut Findings,
) -> Option<String> {
    let (namespace, region) = (claim.namespace(findings)?, claim.region.as_ref()?);
    let config = &claim.provider_config;
    let onboarding = match claim.snapshot.composite.is_namespaced {
        true => "an EMRVirtualCluster of `emr.m.crossplane.io`",
        false => "a virtual cluster claim",
    };
    match own {
        [one] if one.ready => return one.id.clone(),
        [one] => awaited.push(format!("VirtualCluster `{}` is not Ready yet.", one.node.name)),
        [] => awaited.push(format!(
            "The namespace `{namespace}` has no virtual cluster in {region} under the provider \
             config `{config}`: apply {onboarding}, or set `{field}`."
        )),
        several => {
            let ids = quoted(several.iter().filter_map(|seen| seen.id.as_ref()));
            findings.invalid(
                field,
                format_args!("is required, since the namespace has several; name one of {ids}"),
            );
        }
    }
    None
}
