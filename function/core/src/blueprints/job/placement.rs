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

/// The ID of the virtual cluster that the claim names, or else of its namespace's own.
pub fn virtual_cluster(
    job: &Job<'_>,
    awaited: &mut Vec<String>,
    findings: &mut Findings,
) -> Option<String> {
    let Field { path: field, value } = job.virtual_cluster;
    let Some(text) = value else { return search(job.claim, field, awaited, findings) };
    let id: ClusterId = findings.parse(field, text)?;
    if own_clusters(job.claim, Some(&id), findings).is_none_or(|own| own.is_empty()) {
        job.claim.allowed.require(List::VIRTUAL_CLUSTERS, field, id.as_str(), findings);
    }
    Some(id.to_string())
}

/// The ID of the namespace's virtual cluster, if it has exactly one and that is Ready.
pub fn sole_virtual_cluster(claim: &Claim<'_>, findings: &mut Findings) -> Option<String> {
    let [one] = <[_; 1]>::try_from(own_clusters(claim, None, findings)?).ok()?;
    one.id.filter(|_| one.ready)
}

/// The virtual clusters for the claim's namespace, region and provider config, or the one of them that
/// has the `id`. That is read from their specs, since a tenant can set labels. Absent unless they are
/// looked up.
///
/// A claim of the namespace has nearly always made one. Only if none has are all of the control plane's
/// asked for, since that costs each reconcile in proportion to their number.
fn own_clusters(
    claim: &Claim<'_>,
    id: Option<&ClusterId>,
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
    let mut own: Vec<_> =
        claim.snapshot.looked_up?.iter().filter(|it| is_own(it)).cloned().collect();
    if own.is_empty() {
        let Some(all) = claim.snapshot.surroundings.resources(Kind::VirtualCluster) else {
            findings.hold();
            return None;
        };
        own.extend(all.into_iter().filter(is_own));
    }
    own.sort_by(|a, b| a.id.cmp(&b.id));
    Some(own)
}

fn search(
    claim: &Claim<'_>,
    field: &str,
    awaited: &mut Vec<String>,
    findings: &mut Findings,
) -> Option<String> {
    let own = own_clusters(claim, None, findings)?;
    let (namespace, region) = (claim.namespace(findings)?, claim.region.as_ref()?);
    let config = &claim.provider_config;
    let onboarding = match claim.snapshot.composite.is_namespaced {
        true => "an EMRVirtualCluster of `emr.m.crossplane.io`",
        false => "a virtual cluster claim",
    };
    match own.as_slice() {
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
