//! Which virtual cluster a job runs in.

use super::JobClaim;
use crate::aws::{Namespace, Region, checked_text, valid_if};
use crate::blueprints::claim::Claim;
use crate::checks::{Check, Findings, placeholder};
use crate::plan::{Composite, Observation};
use crate::settings::{List, Settings};
use crate::text::{made_of, present, quoted};
use crate::wire;

const INNER: &str = "spec.jobParams.virtualClusterId";
const OUTER: &str = "spec.virtualClusterId";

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

/// The field that names the virtual cluster, and the ID in it.
pub fn named<'a>(
    inner: Option<&'a str>,
    outer: Option<&'a str>,
) -> Option<(&'static str, &'a str)> {
    inner.map(|id| (INNER, id)).or(outer.map(|id| (OUTER, id)))
}

/// Whether the cluster's VirtualClusters are needed. They are if the claim names none and has a run
/// to start, or names one that is only allowed if it is the namespace's own.
pub fn must_search(
    composite: &Composite<'_>,
    settings: Option<&Settings>,
) -> Result<bool, wire::Error> {
    let inner: Option<&str> = composite.get(&["spec", "jobParams", "virtualClusterId"])?;
    let outer: Option<&str> = composite.get(&["spec", "virtualClusterId"])?;
    if let Some((_, id)) = named(present(&inner), present(&outer)) {
        let namespace = composite.namespace.as_ref().and_then(|name| name.parse().ok());
        return Ok(settings
            .is_some_and(|s| !s.allowed(namespace.as_ref()).permits(List::VIRTUAL_CLUSTERS, id)));
    }
    let asked: i64 = composite.get(&["spec", "jobParams", "run"])?.unwrap_or(1);
    Ok(asked > composite.get(&["status", "job", "run"])?.unwrap_or(0))
}

/// The ID of the virtual cluster that the claim names, or else of its namespace's own.
pub fn virtual_cluster(
    job: JobClaim<'_>,
    awaited: &mut Vec<String>,
    findings: &mut Findings,
) -> Option<String> {
    let (inner, outer) =
        (present(&job.spec.job_params.virtual_cluster_id), present(&job.spec.virtual_cluster_id));
    if inner.zip(outer).is_some_and(|(inner, outer)| inner != outer) {
        let message = format_args!("differs from `{INNER}`; remove one");
        findings.preflight(Check::INVALID_FIELD, OUTER, message);
    }
    let Some((field, text)) = named(inner, outer) else {
        return search(job.claim, awaited, findings);
    };
    let id: ClusterId = findings.parse(field, text)?;
    if !own_clusters(job.claim, findings).iter().any(|own| own.id.as_deref() == Some(id.as_str())) {
        job.claim.allowed.require(List::VIRTUAL_CLUSTERS, field, id.as_str(), findings);
    }
    Some(id.to_string())
}

/// The virtual clusters whose own spec, not whose labels, says that they are the claim's.
fn own_clusters<'a>(claim: &Claim<'a>, findings: &mut Findings) -> Vec<&'a Observation> {
    let place = (
        claim.namespace(findings).map(Namespace::as_str),
        claim.region.as_ref().map(Region::as_str),
    );
    let is_own = |seen: &&Observation| {
        // One that AWS refused has no ID, and is no cluster.
        let cluster = seen.node.virtual_cluster().filter(|_| seen.id.is_some() && !seen.deleting);
        cluster.is_some_and(|c| place == (Some(&c.namespace), Some(&c.region)))
            && seen.node.provider_config == claim.provider_config
    };
    let mut own: Vec<_> = claim.scene.looked_up.iter().flatten().filter(is_own).collect();
    own.sort_by_key(|seen| &seen.id);
    own
}

fn search(claim: &Claim<'_>, awaited: &mut Vec<String>, findings: &mut Findings) -> Option<String> {
    claim.scene.looked_up.as_ref()?;
    let (namespace, region) = (claim.namespace(findings)?, claim.region.as_ref()?);
    let config = &claim.provider_config;
    match own_clusters(claim, findings).as_slice() {
        [one] if one.ready => return one.id.clone(),
        [one] => awaited.push(format!("VirtualCluster `{}` is not Ready yet.", one.node.name)),
        [] => awaited.push(format!(
            "The namespace `{namespace}` has no virtual cluster in {region} under the provider \
             config `{config}`: apply a virtual cluster claim, or set `{INNER}`."
        )),
        several => {
            let ids = quoted(several.iter().filter_map(|seen| seen.id.as_ref()));
            findings.invalid(
                INNER,
                format_args!("is required, since the namespace has several; name one of {ids}"),
            );
        }
    }
    None
}
