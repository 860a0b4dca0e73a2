//! What provider-kubernetes must be allowed to do for the blueprints.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::rbac::v1::ClusterRole;
use serde_json::Value;

use crate::api::{self, Compose, Finding};
use crate::blueprints::kubernetes::{RBAC, emr_rules, metadata, rule, to_value};
use crate::checks::Findings;
use crate::settings::{Settings, kinds};
use crate::text::api_group;

/// What provider-kubernetes does with an object.
const PROVIDER_VERBS: &str = "get list watch create update patch delete";

/// The ClusterRole that provider-kubernetes needs for all that `steps` may compose, each under its
/// settings.
///
/// # Errors
///
/// The findings, if any of the settings are invalid.
pub fn cluster_role(steps: &[(Compose, api::Settings)]) -> Result<Value, Vec<Finding>> {
    let mut resources: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut add = |group: &str, resource: &str| {
        resources.entry(group.into()).or_default().insert(resource.into())
    };
    for (compose, settings) in steps {
        let mut findings = Findings::default();
        if Settings::check("settings", settings.clone(), &api::Defaults::default(), &mut findings)
            .is_none()
        {
            return Err(findings.into_sorted());
        }
        match compose {
            Compose::JobRun | Compose::SparkJob => {
                let allow =
                    settings.guardrails.iter().filter_map(|rules| rules.allow.as_ref()).flatten();
                let listed = allow.flat_map(|entry| &entry.kinds);
                for kind in listed.filter(|kind| !kinds::is_refused(&kind.api_version, &kind.kind))
                {
                    add(api_group(&kind.api_version), &kind.resource());
                }
            }
            Compose::VirtualCluster => drop([add(RBAC, "roles"), add(RBAC, "rolebindings")]),
            Compose::Irsa => drop(add("", "serviceaccounts")),
            Compose::SparkRole
            | Compose::IrsaRoleOnly
            | Compose::S3ReadPolicy
            | Compose::S3WritePolicy
            | Compose::Bucket
            | Compose::Cluster => {}
        }
    }
    let own = resources
        .iter()
        .map(|(group, names)| rule(&[group], names.iter().map(String::as_str), PROVIDER_VERBS));
    // Kubernetes lets nobody grant what they do not hold, short of `escalate`, which is far more.
    let grants_emr = steps.iter().any(|(compose, _)| *compose == Compose::VirtualCluster);
    Ok(to_value(ClusterRole {
        metadata: metadata("function-emr-provider-kubernetes", None),
        rules: Some(own.chain(emr_rules().filter(|_| grants_emr)).collect()),
        aggregation_rule: None,
    }))
}
