//! What a plan makes, changes or deletes besides runs and grants.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::text::key_only;

use super::Verb;
use crate::plan::{Action, Change, FieldChange};

/// What ends with a cluster's Stack.
pub(super) const CLUSTER: &str = "the cluster, with its HDFS and any step that it runs";

/// `grants_differ` says whether a policy's new document is told by those.
pub(super) fn resources(changes: &[&Change], grants_differ: bool) -> Vec<(Verb, String)> {
    let mut effects = Vec::new();
    let mut by_field = BTreeMap::<_, BTreeSet<_>>::new();
    for Change { action, key, kind, fields, .. } in changes {
        let is_part = kind.starts_with("Bucket") && kind != "Bucket";
        let is_told = is_part
            || ["Policy", "RolePolicyAttachment", "JobRun", "Stack", "ClusterWatch"]
                .contains(&kind.as_str());
        match action {
            Action::Create if !is_told => {
                effects.push((Verb::Creates, format!("the {kind} `{key}`")))
            }
            Action::Delete if !is_told => {
                effects.push((Verb::Deletes, format!("the {kind} `{key}`")))
            }
            Action::Orphan if !is_part => {
                effects.push((Verb::Leaves, format!("the {kind} `{key}` in AWS")))
            }
            _ => {}
        }
        let changed = fields.iter().filter(|_| *action == Action::Change);
        for what in changed.filter_map(|field| describe(field, grants_differ)) {
            by_field.entry(what).or_default().insert(format!("`{key}`"));
        }
    }
    let changed = by_field.into_iter().map(|(what, keys)| {
        (Verb::Changes, format!("{what} of {}", Vec::from_iter(keys).join(", ")))
    });
    effects.into_iter().chain(changed).collect()
}

fn describe(FieldChange { field, to, .. }: &FieldChange, grants_differ: bool) -> Option<String> {
    let field = field.trim_start_matches("spec.").trim_start_matches("forProvider.");
    Some(match field {
        "document" | "policy" if grants_differ => return None,
        // Such as which names beside a folder the role may list.
        "document" | "policy" => "the permissions".into(),
        "assumeRolePolicyDocument" | "assumeRolePolicy" => "the trusted account or issuer".into(),
        "deletionPolicy" => format!("`deletionPolicy` to {to}"),
        _ if field.split('.').any(|part| ["tags", "tagSet"].contains(&part)) => "`tags`".into(),
        _ => format!("`{}`", key_only(field)),
    })
}
