//! EMR's virtual clusters, and one that stands in for a cluster that cannot be asked.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Aws;
use super::kinds::{Found, external_name, parameter};
use crate::{Object, ResolvedClaim};

/// The ID of the virtual cluster that is taken to exist already.
pub(crate) const PRESUMED_ID: &str = "standin0presumed0cluster0";

const KIND: &str = "VirtualCluster";

/// The ID that AWS gave a VirtualCluster.
pub(crate) fn id(object: &Value) -> Option<&str> {
    Some(external_name(object)).filter(|id| *id != object.name())
}

pub(super) fn observe(aws: &Aws, object: &Value) -> Option<Found> {
    let (id, region) = (id(object)?, parameter(object, "region"));
    let Aws { partition, account, .. } = aws;
    let arn = format!("arn:{partition}:emr-containers:{region}:{account}:/virtualclusters/{id}");
    Some(Found {
        at_provider: json!({"arn": arn, "id": id, "name": object.name()}),
        readiness: "Available",
        parameters: Some(Arc::clone(aws.virtual_clusters.get(id)?)),
    })
}

/// A namespace takes one virtual cluster.
pub(super) fn objection(aws: &Aws, object: &Value) -> Option<&'static str> {
    let place = ["containerProvider"];
    let wanted = object.at(&["spec", "forProvider"]).at(&place);
    (aws.virtual_clusters.values().any(|other| other.at(&place) == wanted))
        .then_some("ValidationException: A virtual cluster already exists in the given namespace")
}

/// A Ready VirtualCluster where a job that names none will look for one, unless real ones were given.
pub(crate) fn presumed(resolved: &ResolvedClaim) -> Option<Value> {
    let spec = resolved.composite.at(&["spec"]);
    let named = [spec.text(&["virtualClusterId"]), spec.text(&["jobParams", "virtualClusterId"])];
    if named.iter().any(|id| !id.trim().is_empty()) || resolved.knows_virtual_clusters {
        return None;
    }
    Some(json!({
        "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1",
        "kind": KIND,
        "metadata": {"name": "presumed"},
        "spec": {
            "providerConfigRef": {"name": resolved.provider_config()},
            "forProvider": {
                "region": spec.text(&["resourceConfig", "region"]).trim(),
                "containerProvider": {"info": {"eksInfo": {"namespace": resolved.namespace()?}}},
            },
        },
        "status": {
            "atProvider": {"id": PRESUMED_ID},
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    }))
}
