//! A job's claim that takes its account and issuer from the settings, for tests of access and
//! guardrails. The function explains itself in these.

use std::collections::BTreeSet;

use function_emr_preview::Files;
use serde_json::{Value, json};

use crate::rig::Rig;
use crate::values::{ACCOUNT, ISSUER};

pub const CLUSTER: &str = "salescluster";
pub const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/5a1e5";
pub const POLICY: &str = "arn:aws:iam::111122223333:policy/sales-extra";

/// Crossplane copies a claim's annotations to its composite, so each test also shows that this
/// claim's external name adopts nothing.
fn claim() -> Value {
    json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": "EMRContainer",
        "metadata": {
            "name": "report",
            "namespace": "sales",
            "annotations": {"crossplane.io/external-name": "hr-payroll"},
        },
        "spec": {
            "resourceConfig": {"region": "eu-west-1"},
            "jobParams": {
                "virtualClusterId": CLUSTER,
                "release": "emr-7.14.0-latest",
                "sparkEntryPoint": "s3://sales-jobs/job.py",
            },
        },
    })
}

/// A spec with these `jobParams`.
pub fn job(params: Value) -> Value {
    json!({"jobParams": params})
}

impl Rig {
    /// The claim with a patch to its spec, which no schema checks, under these guardrails.
    pub fn governed(spec: &Value, guardrails: &Value) -> Self {
        let mut rig = Self::of(&claim(), Files::default());
        rig.world.aws.account = ACCOUNT.into();
        rig.pipeline.explain = true;
        rig.base_settings = json!({"defaults": {"awsAccountID": ACCOUNT, "eksOIDC": ISSUER}});
        rig.patch(spec).set_guardrails(guardrails);
        rig
    }

    /// The same, settled.
    pub fn governed_settled(spec: &Value, guardrails: &Value) -> Self {
        let mut rig = Self::governed(spec, guardrails);
        rig.settle();
        rig
    }

    /// The same, with its job running.
    pub fn governed_running(spec: &Value, guardrails: &Value) -> Self {
        let mut rig = Self::governed(spec, guardrails);
        rig.settle_running();
        assert_eq!(rig.phase(), "Running", "{:?}", rig.explained_findings());
        rig
    }

    /// The objects in S3 that the role may use with `action`, but for those in its own bucket.
    pub fn granted_objects(&self, action: &str) -> BTreeSet<String> {
        (self.granted_arns(action).iter())
            .filter_map(|arn| Some(arn.strip_prefix("arn:aws:s3:::")?.to_owned()))
            .filter(|object| !object.starts_with("report-"))
            .collect()
    }
}
