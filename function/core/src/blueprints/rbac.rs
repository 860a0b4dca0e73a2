//! Kubernetes RBAC: what EMR needs in a namespace, and what provider-kubernetes needs to make it.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::rbac::v1::{ClusterRole, PolicyRule, Role, RoleBinding, RoleRef, Subject};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Serialize;
use serde_json::Value;

use crate::api::{self, Compose, Finding};
use crate::checks::Findings;
use crate::settings::{Settings, kinds};
use crate::text::api_group;

const RBAC: &str = "rbac.authorization.k8s.io";

/// Who EMR is to an EKS cluster.
pub(super) const EMR_USER: &str = "emr-containers";

// Some of these are not verbs of Kubernetes'. They are the ones that AWS documents.
const MANAGE: &str = "get list watch describe create edit delete annotate patch label";
const MANAGE_ALL: &str =
    "get list watch describe create edit delete deletecollection annotate patch label";

/// The groups, resources and verbs of EMR's Role.
const EMR_RULES: [(&[&str], &str, &str); 8] = [
    (&[""], "namespaces", "get"),
    (&[""], "serviceaccounts services configmaps events pods pods/log", MANAGE_ALL),
    (&[""], "secrets", "create patch delete watch"),
    (&[""], "persistentvolumeclaims", "create list delete patch deletecollection"),
    (&["apps"], "statefulsets deployments", MANAGE),
    (&["batch"], "jobs", MANAGE),
    (&["extensions", "networking.k8s.io"], "ingresses", MANAGE),
    (&[RBAC], "roles rolebindings", MANAGE_ALL),
];

/// What provider-kubernetes does with an object.
const PROVIDER_VERBS: &str = "get list watch create update patch delete";

pub(super) fn emr_role(name: &str, namespace: &str) -> Value {
    to_value(Role { metadata: metadata(name, Some(namespace)), rules: Some(emr_rules().collect()) })
}

pub(super) fn emr_binding(name: &str, role: &str, namespace: &str) -> Value {
    let user = Subject {
        api_group: Some(RBAC.into()),
        kind: "User".into(),
        name: EMR_USER.into(),
        namespace: None,
    };
    to_value(RoleBinding {
        metadata: metadata(name, Some(namespace)),
        role_ref: RoleRef { api_group: RBAC.into(), kind: "Role".into(), name: role.into() },
        subjects: Some(vec![user]),
    })
}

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
            Compose::JobRun => {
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
            Compose::IrsaRoleOnly
            | Compose::S3ReadPolicy
            | Compose::S3WritePolicy
            | Compose::Bucket => {}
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

fn emr_rules() -> impl Iterator<Item = PolicyRule> {
    EMR_RULES
        .into_iter()
        .map(|(groups, resources, verbs)| rule(groups, resources.split(' '), verbs))
}

fn rule<'a>(groups: &[&str], resources: impl Iterator<Item = &'a str>, verbs: &str) -> PolicyRule {
    PolicyRule {
        api_groups: Some(groups.iter().copied().map(String::from).collect()),
        resources: Some(resources.map(String::from).collect()),
        verbs: verbs.split(' ').map(String::from).collect(),
        ..PolicyRule::default()
    }
}

pub(super) fn metadata(name: &str, namespace: Option<&str>) -> ObjectMeta {
    ObjectMeta {
        name: Some(name.into()),
        namespace: namespace.map(String::from),
        ..ObjectMeta::default()
    }
}

pub(super) fn to_value(object: impl Serialize) -> Value {
    serde_json::to_value(object).unwrap_or_default()
}
