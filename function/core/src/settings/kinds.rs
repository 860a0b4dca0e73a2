//! The kinds of Kubernetes object that a job may bring.

use crate::api::AllowedKind;
use crate::checks::Findings;
use crate::text::{api_group, made_of, present, shown};

/// Groups whose objects make AWS resources, or more objects, outside the guardrails.
const REFUSED_GROUPS: [&str; 4] = ["crossplane.io", "upbound.io", "k8s.aws", "awsblueprints.io"];

/// The groups with a dot that the API server has with no CRD, each before `.k8s.io`.
const BUILT_IN_GROUPS: &str = "admissionregistration apiextensions apiregistration authentication \
    authorization certificates coordination discovery events flowcontrol.apiserver internal.apiserver \
    networking node rbac.authorization resource scheduling storage storagemigration";

/// The built-in kinds that the platform may let Crossplane apply for a job. The others are cluster-scoped, redirect other
/// namespaces' traffic, or run pods, which can use any Secret and ServiceAccount of their namespace. A ResourceQuota
/// could forbid the ProviderConfigUsage that Upjet must write before it takes a grant away.
const LISTABLE_BUILT_IN_KINDS: [(&str, &[&str]); 5] = [
    ("", &["ConfigMap", "LimitRange", "PersistentVolumeClaim", "Service"]),
    ("autoscaling", &["HorizontalPodAutoscaler"]),
    ("coordination.k8s.io", &["Lease"]),
    ("networking.k8s.io", &["Ingress", "NetworkPolicy"]),
    ("policy", &["PodDisruptionBudget"]),
];

pub fn listable_built_ins() -> impl Iterator<Item = &'static str> {
    LISTABLE_BUILT_IN_KINDS.into_iter().flat_map(|(_, kinds)| kinds.iter().copied())
}

/// Whether the API server has the kinds of `group` with no CRD.
pub fn is_built_in(group: &str) -> bool {
    let is_listed = |start| BUILT_IN_GROUPS.split(' ').any(|it| it == start);
    !group.contains('.') || group.strip_suffix(".k8s.io").is_some_and(is_listed)
}

/// Whether no allow-list can admit a kind, because an object of it could widen its author's rights. More
/// are refused where the object `is_direct`, since Crossplane then applies it with its own wide rights.
pub fn is_refused(api_version: &str, kind: &str, is_direct: bool) -> bool {
    match api_group(api_version).to_ascii_lowercase().as_str() {
        group if is_direct && is_built_in(group) => !LISTABLE_BUILT_IN_KINDS
            .iter()
            .any(|(its, kinds)| *its == group && kinds.contains(&kind)),
        "" => {
            ["Secret", "ServiceAccount", "List"].iter().any(|name| name.eq_ignore_ascii_case(kind))
        }
        "rbac.authorization.k8s.io" => true,
        group => REFUSED_GROUPS.iter().any(|end| group.ends_with(end)),
    }
}

impl AllowedKind {
    /// The type of the condition that makes an object Ready. Without one, existing does.
    pub(crate) fn ready_when(&self) -> Option<&str> {
        present(&self.ready).filter(|ready| *ready != "Exists")
    }

    /// The resource's name in RBAC.
    pub fn resource(&self) -> String {
        let kind = self.kind.to_ascii_lowercase();
        let before_y =
            kind.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u']));
        match (present(&self.plural), before_y) {
            (Some(plural), _) => plural.to_owned(),
            (None, Some(stem)) => format!("{stem}ies"),
            _ if kind == "endpoints" => kind,
            _ if ["s", "x", "z", "ch", "sh"].iter().any(|end| kind.ends_with(end)) => kind + "es",
            _ => kind + "s",
        }
    }
}

/// Checks an entry of `kinds`. Its fields go into a ClusterRole and a CEL query, so each must be a
/// plain name.
pub fn check(field: &str, kind: &AllowedKind, findings: &mut Findings) {
    for (name, value, others, example) in [
        ("apiVersion", Some(kind.api_version.as_str()), "./-", "kafka.strimzi.io/v1beta2"),
        ("kind", Some(kind.kind.as_str()), "", "KafkaTopic"),
        ("ready", present(&kind.ready), "./_-", "Ready"),
        ("plural", present(&kind.plural), "-", "kafkatopics"),
    ] {
        if let Some(value) = value.filter(|value| !made_of(value, 1..=316, others)) {
            let message =
                format_args!("{} is not a plain name; write one like `{example}`", shown(value));
            findings.invalid(format_args!("{field}.{name}"), message);
        }
    }
}
