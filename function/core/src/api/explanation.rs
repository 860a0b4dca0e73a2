//! The reasons behind a response, for `plan`.

use serde::{Deserialize, Serialize};

use super::Finding;

/// A request whose context has this key gets an [`Explanation`] under it in the response's.
pub const EXPLAIN: &str = "emr.fn.crossplane.io/explain";

/// Why a response is as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Explanation {
    /// Every resource that the claim asks for, whether or not it is emitted yet.
    pub resources: Vec<ExplainedResource>,
    /// What the claim asks for its roles. Only their policies tell what they have.
    pub grants: Vec<ExplainedGrant>,
    /// The role of a job that makes none. `grants` is then what the job needs of that role.
    #[serde(rename = "borrowedRole", skip_serializing_if = "Option::is_none")]
    pub borrowed_role: Option<BorrowedRole>,
    /// What the response takes from the roles because the allow-list no longer covers it.
    pub revoked: Vec<String>,
    /// As in `status.findings`, but also when the result is fatal.
    pub findings: Vec<Finding>,
}

impl Explanation {
    /// Whether the claim is held, as the last call of a reconcile shows it. By then the settings
    /// have arrived or have a finding, so only findings can hold it.
    pub fn is_held(&self) -> bool {
        self.findings.iter().any(Finding::blocks)
    }
}

/// A role that a job runs as, and does not make.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BorrowedRole {
    /// The name in `roleRef`. Absent under `roleArn`.
    pub spark_role: Option<String>,
    /// The role's ARN, once it is known.
    pub arn: Option<String>,
    /// Under `roleArn`, the trust policy that admits the job, as JSON, if the OIDC issuer is known.
    pub trust: Option<String>,
    /// Under `roleArn`, the policies that cover the job's needs, as JSON.
    pub policies: Vec<String>,
}

/// A resource and its place in the order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExplainedResource {
    /// Its key among the composed resources.
    pub key: String,
    /// Its Kubernetes kind.
    pub kind: String,
    /// The keys that must be Ready before it is first emitted.
    pub waits_for: Vec<String>,
}

/// A grant and its reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplainedGrant {
    /// Which role it is for, where the claim has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// `read`, `write`, `decrypt`, `encrypt`, `assume`, `pass` or `attach`.
    pub access: String,
    /// What it is on.
    pub resource: String,
    /// Whether it is on all that lies below that place in S3 too.
    #[serde(default, rename = "isFolder")]
    pub is_folder: bool,
    /// Why the role should have it.
    pub reason: String,
    /// The field of the claim that asks for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}
