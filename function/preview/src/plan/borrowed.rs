//! The role of a job that makes none.

use function_emr_core::api;
use serde::Serialize;
use serde_json::Value;

/// The role that a job names in `roleRef` or `roleArn`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BorrowedRole {
    /// The name in `roleRef`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spark_role: Option<String>,
    /// The role's ARN, once it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arn: Option<String>,
    /// Under `roleArn`, the trust policy that admits the job, if the OIDC issuer is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trust: Option<Value>,
    /// Under `roleArn`, the policies that cover the job's needs.
    pub policies: Vec<Value>,
}

impl From<api::BorrowedRole> for BorrowedRole {
    fn from(api::BorrowedRole { spark_role, arn, trust, policies }: api::BorrowedRole) -> Self {
        let parse = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
        let policies = policies.into_iter().map(parse).collect();
        Self { spark_role, arn, trust: trust.map(parse), policies }
    }
}

impl BorrowedRole {
    /// What a sentence calls the role.
    pub fn name(&self) -> String {
        match &self.spark_role {
            Some(name) => format!("the SparkRole `{name}`"),
            None => format!("the role `{}`", self.arn.as_deref().unwrap_or_default()),
        }
    }

    /// The documents that the role's owner needs, each with its title.
    pub fn documents(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let trust =
            self.trust.iter().map(|it| ("Trust statement, for the role's owner to add", it));
        trust.chain(self.policies.iter().map(|it| ("Policy, for the role's owner to attach", it)))
    }

    pub(super) fn documents_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.trust.iter_mut().chain(&mut self.policies)
    }

    /// The note on a trust statement that cannot be written.
    pub(super) fn note(&self) -> Option<String> {
        let note = "no trust statement is shown, since the EKS cluster's OIDC issuer is not known; \
                    set `spec.eksOIDC`, or `defaults.eksOIDC` in the settings";
        (self.spark_role.is_none() && self.trust.is_none()).then(|| note.to_owned())
    }
}
