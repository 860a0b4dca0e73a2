//! A composite of each blueprint that can use either AWS provider.

use function_emr_preview::input;
use serde_json::{Value, json};

use crate::rig::Rig;
use crate::values::{ACCOUNT, ISSUER};

/// The values of `providers.aws` in the settings.
pub const FAMILIES: [&str; 2] = ["Contrib", "Upjet"];
pub const OLD_LAYOUT: &str = include_str!("old-layout.yaml");

/// A role that AWS has from the start, for the policies to be attached to.
pub const ROLE: &str = "reports";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blueprint {
    Irsa,
    RoleOnly,
    Read,
    Write,
    Bucket,
    Job,
    OldJob,
}

use Blueprint::*;

pub const STANDALONE: [Blueprint; 5] = [Irsa, RoleOnly, Read, Write, Bucket];

pub fn policy(name: &str) -> String {
    format!("arn:aws:iam::{ACCOUNT}:policy/{name}")
}

impl Blueprint {
    pub fn composite(self) -> Value {
        let irsa = json!({"awsAccountID": ACCOUNT, "eksOIDC": ISSUER, "serviceAccountName": "etl"});
        let grant = json!({"resourceArn": "arn:aws:s3:::sales-data", "roleName": ROLE});
        let job = json!({"awsAccountID": ACCOUNT, "eksOIDC": ISSUER, "jobParams": {
            "virtualClusterId": "salescluster", "sparkEntryPoint": "s3://sales-jobs/orders.py",
            "release": "emr-7.14.0-latest",
        }});
        let (kind, composition, mut spec) = match self {
            Irsa => ("XIRSA", "irsa-exact", irsa),
            RoleOnly => ("XIRSA", "irsa-role-only", irsa),
            Read => ("XIAMPolicy", "read-s3.iampolicy", grant),
            Write => ("XIAMPolicy", "write-s3.iampolicy", grant),
            Bucket => ("XObjectStorage", "s3bucket", json!({})),
            Job => ("XEMRContainer", "job-run.emr-containers", job),
            OldJob => return old_layout().swap_remove(0),
        };
        if self == Irsa {
            spec["policyArns"] = json!([policy("a")]);
        }
        spec["compositionRef"] = json!({"name": format!("{composition}.awsblueprints.io")});
        spec["resourceConfig"] = json!({"region": "eu-west-1"});
        let labels = json!({"crossplane.io/claim-namespace": "sales"});
        json!({
            "apiVersion": "awsblueprints.io/v1alpha1",
            "kind": kind,
            "metadata": {"name": "orders-x7k2p", "uid": "uid-x7k2p", "labels": labels},
            "spec": spec,
        })
    }
}

/// A running job that upstream composed, with its composite first.
pub fn old_layout() -> Vec<Value> {
    let documents = input::read("old-layout.yaml", OLD_LAYOUT.as_bytes()).unwrap();
    documents.iter().map(|document| Value::clone(&document.object)).collect()
}

/// A Ready resource of provider-aws, as Resources mode leaves it.
pub fn upstream(kind: &str, key: &str, name: &str, parameters: Value) -> Value {
    json!({
        "apiVersion": "iam.aws.crossplane.io/v1beta1",
        "kind": kind,
        "metadata": {
            "name": name,
            "annotations": {"crossplane.io/composition-resource-name": key},
            "labels": {"crossplane.io/composite": "orders-x7k2p"},
            "finalizers": ["finalizer.managedresource.crossplane.io"],
        },
        "spec": {"forProvider": parameters},
        "status": {"conditions": [{"type": "Ready", "status": "True", "reason": "Available"}]},
    })
}

impl Rig {
    /// A blueprint's composite under a provider family. Nothing has happened yet.
    pub fn blueprint(blueprint: Blueprint, family: &str) -> Self {
        let objects = if blueprint == OldJob { old_layout() } else { vec![blueprint.composite()] };
        Self::on_family(&objects, family)
    }

    /// The same, settled and with no findings.
    pub fn settled(blueprint: Blueprint, family: &str) -> Self {
        let mut rig = Self::blueprint(blueprint, family);
        rig.settle_running();
        assert_eq!(rig.problems(), [""; 0], "{blueprint:?} on {family}");
        rig
    }

    /// A cluster that holds these objects, of which the first is the composite.
    pub fn on_family(objects: &[Value], family: &str) -> Self {
        let mut rig = Self::holding(objects);
        rig.world.aws.account = ACCOUNT.into();
        rig.world.aws.roles.insert(ROLE.into(), json!({}).into());
        rig.base_settings = json!({"providers": {"aws": family}});
        rig.set_guardrails(json!({}));
        rig
    }
}
