//! Cleaning up the messages of providers and AWS, so that they can be shown in a claim's status.

use serde_json::Value;

use super::causes::WAIT_IS_OVER;
use crate::plan::{CLUSTER_ENDED, Kind, Node, Observation, Resource};
use crate::spark::{self, Secrets};
use crate::text::{HIDDEN, one_line};

const MAX_LENGTH: usize = 1024;

/// What the AWS SDKs put before an ID that is different in each answer.
const REQUEST_IDS: [&str; 4] = ["RequestID: ", "request id: ", "HostID: ", "host id: "];

/// The errors that say too little: the kind, some words of the error, and the fix.
const FIXES: [(Kind, &str, &str); 11] = [
    (Kind::Object, "is forbidden", NO_RBAC),
    (Kind::Object, "no matches for", NO_CRD),
    (Kind::Object, "could not find the requested resource", NO_CRD),
    (Kind::VirtualCluster, "read namespace", NO_ACCESS),
    (Kind::VirtualCluster, "Unauthorized", NO_ACCESS),
    (Kind::VirtualCluster, "already exists", TAKEN),
    (Kind::VirtualCluster, "perform: eks:", NO_ACCESS_ENTRY),
    (Kind::Stack, "AlreadyExists", LOST_STACK),
    (
        Kind::Stack,
        WAIT_IS_OVER,
        "the provider has only stopped waiting, and CloudFormation goes on",
    ),
    (Kind::Stack, "service-linked role for EC2 Spot", NO_SPOT_ROLE),
    (Kind::Stack, "insufficient EC2 permissions", UNTAGGED_NETWORK),
];
const NO_RBAC: &str = "ask the platform team to give provider-kubernetes the ClusterRole that \
    `function-emr rbac` prints, and this recovers by itself";
const NO_CRD: &str =
    "ask the platform team to install this kind's CRD, and this recovers by itself";
const NO_ACCESS: &str = "let EMR into the EKS cluster: set its authentication mode to \
    `API_AND_CONFIG_MAP`, or map `AWSServiceRoleForAmazonEMRContainers` to the user \
    `emr-containers` in `aws-auth`, and check that `spec.eksClusterName` is the cluster that has this namespace";
const TAKEN: &str = "a namespace takes one virtual cluster, so run jobs in that one and delete \
    this claim, which leaves the other untouched";
const NO_ACCESS_ENTRY: &str = "EMR makes its access entry as the provider, so ask the platform team \
    to give the provider's role the policy that `function-emr iam` prints";
const NO_SPOT_ROLE: &str = "ask the platform team to run `aws iam create-service-linked-role \
    --aws-service-name spot.amazonaws.com` in this account";
const UNTAGGED_NETWORK: &str = "ask the platform team to check that the VPC, the subnets and the \
    security groups all have the tag `for-use-with-amazon-emr-managed-policies: \"true\"`";
const LOST_STACK: &str = "the provider was restarted while it made this stack, and has lost track \
    of it, so nothing here can end it; set the Stack's annotation `crossplane.io/external-name` to \
    the part after the last `/` of the `StackId` that `aws cloudformation describe-stacks` shows";

/// Whether an error is only a lost race for a Kubernetes object, which the next try wins.
pub fn is_write_conflict(error: &str) -> bool {
    error.contains("the object has been modified")
}

/// Takes secrets out of an observation's texts, and whatever differs between two tries: a message
/// that changes rewrites the composite, and so causes another reconcile and another event.
pub fn sanitized(mut seen: Observation) -> Observation {
    for text in [&mut seen.error, &mut seen.job.details].into_iter().flatten() {
        if text.contains(CLUSTER_ENDED) {
            // The cluster blueprint looks for these words. Redaction would hide any of them that is
            // also one of the step's arguments.
            *text = format!("A job flow that {CLUSTER_ENDED}.");
            continue;
        }
        let mut secrets = secrets_of(&seen.node);
        // The text may quote an earlier spec's options, in quotes of its own.
        secrets.extend(spark::secrets(&text.replace(['"', '\''], " "), &[]));
        let redacted = spark::redact_values(text, &values_of(&seen.node));
        let redacted = without_refused_passwords(&spark::redact(&redacted, &secrets));
        let steady = without_local_ports(&without_request_ids(redacted));
        *text = one_line(&steady.split_whitespace().collect::<Vec<_>>().join(" "), MAX_LENGTH);
    }
    let kind = seen.node.kind();
    if let Some(error) = &mut seen.error {
        let fix = FIXES.iter().find(|(of, sign, _)| *of == kind && error.contains(sign));
        if let Some((.., fix)) = fix {
            *error = format!("{}; {fix}", error.trim_end_matches('.'));
        }
    }
    seen
}

fn secrets_of(node: &Node) -> Vec<Secrets> {
    match &node.resource {
        Resource::JobRun(job) => {
            let (line, url) = (&job.parameters, &job.entry_point);
            let in_overrides = spark::secrets_in_object("", &job.overrides);
            [spark::secrets(line, &job.arguments), spark::secrets(url, &[]), in_overrides].concat()
        }
        Resource::Object(object) => spark::secrets_in_object("", &object.manifest),
        Resource::Stack(stack) => spark::secrets_in_object("", &stack.template.as_str().into()),
        _ => Vec::new(),
    }
}

/// The arguments and property values of what a job, a step or a cluster runs.
fn values_of(node: &Node) -> Vec<String> {
    match &node.resource {
        Resource::JobRun(job) => {
            let values = spark::properties_in(&job.parameters).into_iter().map(|it| it.value);
            values.chain(job.arguments.iter().cloned()).collect()
        }
        Resource::Stack(stack) => {
            let mut values = Vec::new();
            gather(&serde_json::from_str(&stack.template).unwrap_or_default(), false, &mut values);
            values
        }
        _ => Vec::new(),
    }
}

fn gather(part: &Value, is_users: bool, values: &mut Vec<String>) {
    match part {
        Value::String(text) if is_users => values.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| gather(item, is_users, values)),
        Value::Object(fields) => fields.iter().for_each(|(name, value)| {
            gather(value, is_users || name == "Args" || name == "ConfigurationProperties", values);
        }),
        _ => {}
    }
}

/// AWS refuses a value with `Value 'VALUE' at 'FIELD' failed`. A Kerberos password comes from
/// Secrets Manager, so only that sentence gives it away.
fn without_refused_passwords(text: &str) -> String {
    let hidden = text.split("Value '").map(|part| match part.rsplit_once("' at '") {
        Some((_, rest))
            if rest.split('\'').next().is_some_and(|field| field.ends_with("assword")) =>
        {
            format!("{HIDDEN}' at '{rest}")
        }
        _ => part.to_owned(),
    });
    hidden.collect::<Vec<_>>().join("Value '")
}

fn without_request_ids(text: String) -> String {
    REQUEST_IDS.iter().fold(text, |text, label| {
        let mut parts = text.split(label);
        let mut steady = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            steady.truncate(steady.trim_end_matches([' ', ',']).len());
            steady += part.trim_start_matches(|c: char| c.is_alphanumeric() || "+/=-".contains(c));
        }
        steady
    })
}

/// Go names both ends of a broken connection, as `LOCAL:PORT->REMOTE:PORT`.
fn without_local_ports(text: &str) -> String {
    let mut parts: Vec<&str> = text.split("->").collect();
    for part in parts.iter_mut().rev().skip(1) {
        if let Some(host) = part.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':') {
            *part = host;
        }
    }
    parts.join("->")
}
