//! What a claim's roles have, read from their policies, beside what the claim asks for.

mod role;
mod statements;

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::api::ExplainedGrant;
use function_emr_core::aws::Arn;
use function_emr_core::step::split_key;
use serde::Serialize;
use serde_json::Value;

use crate::object::Object;
use crate::world::World;
use role::{Line, Role};
pub(crate) use statements::{Allowance, allowances};

/// What sets the keys of a cluster's two roles apart.
const LABELS: [&str; 2] = ["instance", "service"];

/// Something that a role has, or that is asked for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Grant {
    /// Which role, where the claim has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub role: Option<String>,
    /// A word such as `read` or `write`, or else an IAM action.
    pub access: String,
    /// What it is on.
    pub resource: String,
    /// Whether that is a folder, with or without its last slash.
    #[serde(skip)]
    pub is_folder: bool,
    /// Why it is asked for, or kept.
    pub reason: String,
    /// The field of the claim that asks for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub field: Option<String>,
    /// Whether the claim is known to ask for it.
    pub asked: bool,
    /// Whether the role loses it once the running job has ended.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub until_job_ends: bool,
}

impl From<ExplainedGrant> for Grant {
    fn from(
        ExplainedGrant { role, access, resource, is_folder, reason, field }: ExplainedGrant,
    ) -> Self {
        Self {
            role,
            access,
            resource,
            is_folder,
            reason,
            field,
            asked: true,
            until_job_ends: false,
        }
    }
}

/// A step's roles at one moment, by their labels.
#[derive(Debug, Default)]
pub(super) struct Roles(BTreeMap<Option<&'static str>, Role>);

impl Roles {
    /// Reads the policies and attachments at every level, whether or not the claim could be read.
    pub(super) fn of(world: &World, step: Option<&str>) -> Self {
        let labels = [None].into_iter().chain(LABELS.map(Some));
        Self(labels.map(|label| (label, role(world, step, label))).collect())
    }

    fn lines(&self) -> impl Iterator<Item = (Option<&'static str>, &Line)> {
        self.0.iter().flat_map(|(label, role)| role.lines.iter().map(|line| (*label, line)))
    }
}

fn label_of(object: &Value) -> Option<&'static str> {
    let (_, key) = split_key(object.key());
    let first = key.trim_start_matches("attachment-").split('-').next();
    LABELS.into_iter().find(|label| Some(*label) == first)
}

fn role(world: &World, step: Option<&str>, label: Option<&str>) -> Role {
    let own = |kind| {
        let all =
            world.resources_of(step).filter(move |it| it.kind() == kind && label_of(it) == label);
        all.filter(|it| it.group().starts_with("iam.aws."))
    };
    let attachments = own("RolePolicyAttachment");
    let mut attached: BTreeSet<_> =
        attachments.map(|it| it.text(&["spec", "forProvider", "policyArn"])).collect();
    attached.remove("");
    let is_for_others = own("Role").next().is_none() && hands_out(world.step(step).spec, label);

    let (mut documents, mut account) = (Vec::new(), "");
    let mut existing = attached.clone();
    for policy in own("Policy") {
        let arn = policy.at(&["status", "atProvider", "arn"]).as_str();
        let arn = arn.unwrap_or(policy.annotation("crossplane.io/external-name"));
        account = Arn::split(arn).map_or(account, |arn| arn.account);
        existing.remove(arn);
        if is_for_others || attached.contains(arn) {
            // AWS does not have the spec of a policy that is paused.
            let in_force = world.aws.policies.get(arn).map(|parameters| &**parameters);
            let in_force = in_force.unwrap_or(policy.at(&["spec", "forProvider"]));
            let fields = ["document", "policy"].map(|it| in_force.at(&[it]));
            documents.extend(fields.into_iter().filter_map(Value::as_str));
        }
    }
    Role::of(account, &documents, &Vec::from_iter(existing))
}

/// Whether the role is someone else's, who is to attach the claim's policies.
fn hands_out(spec: &Value, label: Option<&str>) -> bool {
    let has = |path: &[&str]| !spec.text(path).trim().is_empty();
    match label {
        None => has(&["resourceArn"]) && !has(&["roleName"]),
        Some("service") => has(&["roles", "serviceRoleArn"]),
        Some(_) => has(&["roles", "instanceProfileArn"]),
    }
}

/// Sorts what is `asked` into what the roles have in the `end` and what they lack. The first also gets
/// whatever else they have then, or had while the observed job was `running`.
pub(super) fn compare(
    asked: Vec<ExplainedGrant>,
    running: &Roles,
    end: &Roles,
    is_blocked: bool,
) -> (Vec<Grant>, Vec<Grant>) {
    let (mut granted, mut not_granted) = (Vec::<Grant>::new(), Vec::new());
    let mut listed = BTreeSet::new();
    for grant in asked {
        let label = LABELS.into_iter().find(|label| Some(*label) == grant.role.as_deref());
        let line = end.0.get(&label).map(|role| (role, role.line_of(&grant)));
        let line = line.filter(|(role, line)| role.has(line)).map(|(_, line)| (label, line));
        let list = if line.is_some() { &mut granted } else { &mut not_granted };
        list.push(grant.into());
        listed.extend(line);
    }
    let lasting = match is_blocked {
        true => "kept while the claim is held",
        false => "kept, though the claim does not ask for it",
    };
    let kept = [(end, lasting, false), (running, "kept until the running job ends", true)];
    for (roles, reason, until_job_ends) in kept {
        let others = roles.lines().filter(|(label, it)| listed.insert((*label, (*it).clone())));
        granted.extend(others.map(|(label, (access, resource))| Grant {
            role: label.map(str::to_owned),
            access: access.clone(),
            resource: resource.clone(),
            is_folder: resource.ends_with('/'),
            reason: reason.to_owned(),
            field: None,
            asked: false,
            until_job_ends,
        }));
    }
    granted.sort_by(|a, b| a.role.cmp(&b.role));
    (granted, not_granted)
}
