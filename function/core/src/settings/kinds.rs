//! The kinds of Kubernetes object that a job may bring.

use crate::api::AllowedKind;
use crate::checks::Findings;
use crate::text::{api_group, made_of, present, shown};

/// Groups whose objects make AWS resources, or more objects, outside the guardrails.
const REFUSED_GROUPS: [&str; 4] = ["crossplane.io", "upbound.io", "k8s.aws", "awsblueprints.io"];

/// Whether no allow-list can admit a kind, because an object of it could widen its author's rights.
pub fn is_refused(api_version: &str, kind: &str) -> bool {
    match api_group(api_version).to_ascii_lowercase().as_str() {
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
    pub(crate) fn resource(&self) -> String {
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
