//! Reading what the claim has brought about in AWS.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_preview::Object;
use function_emr_preview::provider::{self, Stack};
use serde_json::Value;

use crate::rig::Rig;

impl Rig {
    /// The key of the JobRun of each job that AWS has started, in order.
    pub fn started(&self) -> Vec<&str> {
        self.world.aws.accepted("StartJobRun").map(|call| call.object.key()).collect()
    }

    pub fn cancellations(&self) -> usize {
        self.world.aws.accepted("CancelJobRun").count()
    }

    /// The text of all policies that AWS has on a role.
    pub fn granted(&self) -> String {
        let aws = &self.world.aws;
        let attached = aws.attachments.iter().filter_map(|(_, arn)| aws.policies.get(arn));
        attached.flat_map(|it| [it.text(&["document"]), it.text(&["policy"])]).collect()
    }

    pub fn starts(&self) -> usize {
        self.world.aws.accepted("StartJobRun").count()
    }

    pub fn in_aws(&self, key: &str) -> Option<&Stack> {
        self.world.aws.stacks.values().find(|stack| stack.object.key() == key)
    }

    /// The properties of the cluster that AWS has for a Stack.
    #[track_caller]
    pub fn deployed(&self, key: &str) -> Value {
        provider::template(&self.in_aws(key).unwrap().object)["Resources"]["Cluster"]["Properties"]
            .take()
    }

    /// Each call for a stack, as `Create KEY`, with `!` after one that AWS refused.
    pub fn calls(&self) -> Vec<String> {
        let calls = self.world.aws.calls.iter().filter_map(|call| {
            let mark = if call.error.is_some() { "!" } else { "" };
            Some(format!("{} {}{mark}", call.action.strip_suffix("Stack")?, call.object.key()))
        });
        let mut calls: Vec<_> = calls.collect();
        calls.dedup_by(|next, last| next == last && last.ends_with('!'));
        calls
    }

    pub fn attached(&self) -> Vec<&str> {
        self.world.aws.attachments.iter().map(|(_, arn)| arn.rsplit('/').next().unwrap()).collect()
    }

    /// The calls to AWS that make, remove, start or stop something.
    pub fn disruptive_calls(&self) -> Vec<&str> {
        let updates = ["UpdateRole", "CreatePolicyVersion", "PutBucketConfiguration"];
        self.world
            .aws
            .calls
            .iter()
            .map(|call| call.action)
            .filter(|it| !updates.contains(it))
            .collect()
    }

    /// The documents that AWS has attached to the role, by ARN.
    pub fn attached_documents(&self) -> BTreeMap<&str, &str> {
        let aws = &self.world.aws;
        let document = |arn| Some(aws.policies.get(arn)?.text(&["document"]));
        aws.attachments.iter().filter_map(|(_, arn)| Some((&**arn, document(arn)?))).collect()
    }

    pub fn permissions(&self) -> BTreeSet<Permission> {
        self.attached_documents().into_values().flat_map(permissions).collect()
    }

    /// The ARNs that AWS lets the role use with `action`, in order.
    pub fn granted_arns(&self, action: &str) -> Vec<String> {
        self.permissions()
            .into_iter()
            .filter(|it| it.action == action)
            .map(|it| it.resource)
            .collect()
    }

    /// The prefixes by which the role may list, in order.
    pub fn granted_prefixes(&self) -> Vec<String> {
        self.permissions().into_iter().filter_map(|it| it.prefix).collect()
    }
}

/// One action on one resource, and for a listing the prefix that it is limited to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Permission {
    pub action: String,
    pub resource: String,
    pub prefix: Option<String>,
}

pub fn permissions(document: &str) -> BTreeSet<Permission> {
    let document: Value = serde_json::from_str(document).unwrap();
    let mut all = BTreeSet::new();
    for statement in document["Statement"].as_array().unwrap() {
        let texts = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
        let prefixes = match statement.get("Condition") {
            Some(test) => texts(&test["StringLike"]["s3:prefix"]).into_iter().map(Some).collect(),
            None => vec![None],
        };
        for action in texts(&statement["Action"]) {
            for resource in texts(&statement["Resource"]) {
                all.extend(prefixes.iter().cloned().map(|prefix| Permission {
                    action: action.clone(),
                    resource: resource.clone(),
                    prefix,
                }));
            }
        }
    }
    all
}
