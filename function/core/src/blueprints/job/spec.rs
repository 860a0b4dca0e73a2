//! What a claim says of its job, in terms that fit any kind of claim.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fingerprint::FingerprintFields;
use crate::api::{Access, KubernetesObject};
use crate::aws::{Account, Issuer};
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Check, Findings};

/// A value of the claim as it was written, with the path that a finding about it names.
#[derive(Clone, Copy)]
pub struct Field<T> {
    pub path: &'static str,
    pub value: T,
}

/// A job, not yet checked.
pub struct Job<'a> {
    pub claim: &'a Claim<'a>,
    pub application: Application<'a>,
    pub release: Field<Option<&'a str>>,
    pub max_attempts: Field<Option<i64>>,
    /// Its ID. Without one, the job runs in its namespace's virtual cluster.
    pub virtual_cluster: Field<Option<&'a str>>,
    /// The URI that the job writes to. Without one, a bucket is made for it.
    pub output: Option<Field<&'a str>>,
    /// Whether that URI goes before the application's own arguments.
    pub passes_output_uri: bool,
    pub access: Option<&'a Access>,
    /// Whether the job may read its entry point's whole bucket without asking for it.
    pub reads_bucket: bool,
    pub objects: &'a [KubernetesObject],
    /// The account of its role, once that is known.
    pub account: Option<&'a Account>,
    /// `spec.awsAccountID`.
    pub stated_account: &'a Option<String>,
    /// `spec.eksOIDC`.
    pub stated_issuer: &'a Option<String>,
    /// `spec.permissionsBoundaryArn`.
    pub stated_boundary: &'a Option<String>,
    /// The fields to name when the claim differs from a run that was submitted.
    pub sources: FingerprintFields,
}

/// What Spark is to run.
pub struct Application<'a> {
    pub entry_point: Field<Option<&'a str>>,
    pub arguments: Field<&'a [String]>,
    /// The options for `spark-submit`, as one text.
    pub parameters: Field<&'a str>,
    pub spark_conf: Field<&'a BTreeMap<String, Value>>,
    pub overrides: Field<&'a Value>,
}

impl Job<'_> {
    /// The OIDC issuer that the job's role trusts. A virtual cluster is in its EKS cluster's region,
    /// so a job in another region could not assume that role.
    pub fn issuer(&self, findings: &mut Findings) -> Option<Issuer> {
        let issuer = self.claim.issuer(self.stated_issuer, findings)?;
        if let Some((theirs, ours)) =
            issuer.region().zip(self.claim.region.as_ref()).filter(|(a, b)| a != *b)
        {
            let message = format_args!(
                "is `{ours}`, and the EKS cluster that the role trusts is in `{theirs}`; correct it, or `spec.eksOIDC`"
            );
            findings.add(Check::REGION_MISMATCH, "spec.resourceConfig.region", message);
        }
        Some(issuer)
    }
}
