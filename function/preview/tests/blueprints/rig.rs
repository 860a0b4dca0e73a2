//! A [`World`] with one composite in it, of any blueprint and on either provider.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::{Files, Object, Platform, World, input, native};
use serde_json::{Value, json};

use crate::one_team::one_team;

pub const FAMILIES: [&str; 2] = ["Contrib", "Upjet"];
pub const ACCOUNT: &str = "111122223333";
pub const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/5A1E5";
pub const BOUNDARY: &str = "arn:aws:iam::111122223333:policy/platform-boundary";
pub const OLD_LAYOUT: &str = include_str!("old-layout.yaml");

/// A role that AWS has from the start, for the policies to be attached to.
pub const ROLE: &str = "reports";

static PACKAGE: LazyLock<Platform> = LazyLock::new(|| Platform::new(Files::default()).unwrap());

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

pub fn documents(objects: &[Value]) -> Vec<input::Document> {
    input::read("test", json!(objects).to_string().as_bytes()).unwrap()
}

/// The composite comes first.
pub fn old_layout() -> Vec<Value> {
    let documents = input::read("old-layout.yaml", OLD_LAYOUT.as_bytes()).unwrap();
    documents.iter().map(|document| Value::clone(&document.object)).collect()
}

#[derive(Clone)]
pub struct Rig {
    world: World,
    pub family: &'static str,
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Rig {
    pub fn new(blueprint: Blueprint, family: &'static str) -> Self {
        Self::of(
            &if blueprint == OldJob { old_layout() } else { vec![blueprint.composite()] },
            family,
        )
    }

    /// A cluster that holds these objects, of which the first is the composite.
    pub fn of(objects: &[Value], family: &'static str) -> Self {
        let observed = documents(objects);
        let composite = observed[0].clone();
        let case = match objects {
            [_] => PACKAGE.resolve(&composite),
            _ => Platform::new(Files { observed, ..Files::default() }).unwrap().resolve(&composite),
        };
        let mut rig = Self { world: case.unwrap().unwrap().world(), family };
        rig.aws.account = ACCOUNT.into();
        rig.aws.roles.insert(ROLE.into(), json!({}).into());
        rig.guardrails(json!({}));
        rig
    }

    pub fn settled(blueprint: Blueprint, family: &'static str) -> Self {
        let mut rig = Self::new(blueprint, family);
        rig.rest();
        assert_eq!(rig.findings(), [""; 0], "{blueprint:?} on {family}");
        rig
    }

    pub fn guardrails(&mut self, guardrails: Value) -> &mut Self {
        let data = json!({"providers": {"aws": self.family}, "guardrails": guardrails});
        self.set_settings(Some(&one_team(data)));
        self
    }

    /// Applies a JSON merge patch to the spec.
    pub fn edit(&mut self, patch: Value) -> &mut Self {
        self.edit_spec(|spec| merge(spec, &patch));
        self
    }

    pub fn step(&mut self) -> Reconciled {
        self.reconcile(&mut native).unwrap()
    }

    /// Goes on until nothing moves, with any job running.
    pub fn rest(&mut self) -> &mut Self {
        self.settle(&mut native).unwrap();
        while self.aws.advance_jobs() {}
        self.settle(&mut native).unwrap();
        self
    }

    /// The new keys of each reconcile that has any.
    pub fn waves(&mut self) -> Vec<String> {
        let mut waves = Vec::new();
        loop {
            let new = self.step().writes.into_iter().filter(|write| write.before.is_none());
            match new.map(|write| write.key).collect::<Vec<_>>().join(" ") {
                wave if wave.is_empty() => return waves,
                wave => waves.push(wave),
            }
            self.provide_all();
        }
    }

    /// Each finding, as `check field`, or else the fatal result.
    pub fn findings(&self) -> Vec<String> {
        let findings = self.composite().list(&["status", "findings"]).iter();
        let found = findings.map(|it| format!("{} {}", it.text(&["check"]), it.text(&["field"])));
        let fatal = self.composite().condition("Synced").get("message");
        found.chain(fatal.map(Value::to_string)).collect()
    }

    /// Asserts that a new composite is refused for this finding, and that nothing is made.
    #[track_caller]
    pub fn assert_refused(&mut self, check: &str, field: &str) {
        let fatal = self.step().outcome.fatal.unwrap_or_default();
        assert!(fatal.contains(check) && fatal.contains(field), "{check} {field}: {fatal:?}");
        assert_eq!(self.resources().count(), 0);
    }

    pub fn status(&self, field: &str) -> &str {
        self.composite().text(&["status", field])
    }

    #[track_caller]
    pub fn parameters(&self, key: &str) -> &Value {
        let resource = self.resource(key);
        &resource.unwrap_or_else(|| panic!("no {key}: {:?}", self.findings()))["spec"]["forProvider"]
    }

    /// The text of a trust policy or a policy, whichever the provider calls it.
    #[track_caller]
    pub fn document(&self, key: &str) -> &str {
        let fields = ["assumeRolePolicyDocument", "assumeRolePolicy", "document", "policy"];
        let parameters = self.parameters(key);
        fields.into_iter().find_map(|field| parameters[field].as_str()).unwrap()
    }

    pub fn statements(&self, key: &str) -> Value {
        serde_json::from_str::<Value>(self.document(key)).unwrap()["Statement"].take()
    }

    pub fn attached(&self) -> Vec<&str> {
        self.aws.attachments.iter().map(|(_, arn)| arn.rsplit('/').next().unwrap()).collect()
    }

    pub fn identities(&self) -> BTreeSet<String> {
        self.resources().map(|it| format!("{} {}", it["apiVersion"], it.name())).collect()
    }

    /// The calls to AWS that make, remove, start or stop something.
    pub fn upheavals(&self) -> Vec<&str> {
        let updates = ["UpdateRole", "CreatePolicyVersion", "PutBucketConfiguration"];
        self.aws.calls.iter().map(|call| call.action).filter(|it| !updates.contains(it)).collect()
    }
}

/// An object's tags as a map, from any of the shapes that these resources have.
pub fn tags(parameters: &Value) -> Value {
    match parameters.get("tags").unwrap_or(parameters.at(&["tagging", "tagSet"])) {
        Value::Array(list) => {
            list.iter().map(|it| (it.text(&["key"]), it["value"].clone())).collect()
        }
        other => other.clone(),
    }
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

fn merge(target: &mut Value, patch: &Value) {
    let Some(patch) = patch.as_object() else { return target.clone_from(patch) };
    for (key, value) in patch {
        match value {
            Value::Null => target.unset(&[key]),
            _ => merge(target.at_mut(&[key]), value),
        }
    }
}
