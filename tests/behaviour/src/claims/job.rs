//! A job's composite, with a uid and no findings.

use function_emr_preview::provider::JobState;
use function_emr_preview::{Files, Object};
use serde_json::{Value, json};

use crate::rig::Rig;
use crate::values::{ACCOUNT, ISSUER};

pub const LEDGER: &str = "emr.fn.crossplane.io/runs";
/// The keys of all that a job needs before it starts.
pub const PREPARED: [&str; 4] = ["attachment-policy", "policy", "role", "s3-bucket"];

/// A composite with no findings.
pub fn composite() -> Value {
    json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": "XEMRContainer",
        "metadata": {"name": "orders-x7k2p", "uid": "6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03"},
        "spec": {
            "claimRef": {"name": "orders", "namespace": "sales"},
            "resourceConfig": {"region": "eu-west-1"},
            "awsAccountID": ACCOUNT,
            "eksOIDC": ISSUER,
            "jobParams": {
                "virtualClusterId": "vc1",
                "release": "emr-7.5.0-latest",
                "sparkEntryPoint": "s3://acme-code/orders.py",
            },
        },
    })
}

impl Rig {
    /// [`composite`] with a patch to its spec, which no schema checks. Nothing has happened yet.
    pub fn job(spec: Value) -> Self {
        Self::of(&composite(), Files::default()).patched(spec)
    }

    /// The same, with its job running.
    #[track_caller]
    pub fn running(spec: Value) -> Self {
        let mut job = Self::job(spec);
        job.start();
        job
    }

    /// A claim whose first run has ended.
    pub fn ended(outcome: JobState) -> Self {
        let mut job = Self::running(json!({}));
        job.end(outcome);
        job
    }

    /// A claim whose first run AWS refuses with `error`.
    pub fn refused(spec: Value, error: &str) -> Self {
        let mut job = Self::job(spec);
        job.refuse("job-run", error);
        job
    }

    /// The ledger on the role.
    pub fn ledger(&self) -> Value {
        serde_json::from_str(self.resource("role").annotation(LEDGER)).unwrap_or_default()
    }
}

/// The same claims with `providers.jobs: Contrib`, for what is particular to provider-aws.
pub mod contrib {
    use super::{JobState, Rig, Value, json};

    pub fn job(spec: Value) -> Rig {
        Rig::job(spec).on_contrib()
    }

    #[track_caller]
    pub fn running(spec: Value) -> Rig {
        job(spec).start().clone()
    }

    pub fn ended(outcome: JobState) -> Rig {
        running(json!({})).end(outcome).clone()
    }

    pub fn refused(spec: Value, error: &str) -> Rig {
        job(spec).refuse("job-run", error).clone()
    }
}
