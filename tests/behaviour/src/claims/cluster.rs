//! A cluster's composite, and patches and settings for it.

use std::sync::OnceLock;

use function_emr_preview::{Files, Object};
use serde_json::{Value, json};

use super::namespaced;
use crate::rig::Rig;
use crate::values::{ACCOUNT, BASE, BOUNDARY};

pub const ROLE: &str = "arn:aws:iam::111122223333:role/sales-emr";
pub const PROFILE: &str = "arn:aws:iam::111122223333:instance-profile/sales-nodes";
pub const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd";
pub const VERSION: &str = "0b9d4f6a-1c2e-4a7b-8d35-e6f0a1b2c3d4";
pub const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47";
pub const GROUP: &str = "sg-0a1b2c3d";
/// The key of the resource that holds the ledger.
pub const LEDGER_KEY: &str = "instance-policy";

/// A composite with no findings, whose cluster can be ended.
pub fn composite() -> Value {
    json!({
        "apiVersion": "emr.crossplane.io/v1alpha1",
        "kind": "XEMRCluster",
        "metadata": {"name": "orders-x7k2p", "uid": "6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03"},
        "spec": {
            "claimRef": {"name": "orders", "namespace": "sales"},
            "resourceConfig": {"region": "eu-west-1"},
            "awsAccountID": ACCOUNT,
            "release": "emr-7.5.0",
            "applications": ["Spark"],
            "subnetIds": ["subnet-0a1b2c3d"],
            "securityGroups": {"primary": GROUP, "core": GROUP},
            "terminationProtection": false,
            "primary": {"instanceType": "m6i.xlarge"},
            "core": {"instanceType": "r6i.xlarge", "count": 2},
        },
    })
}

/// Settings whose allow-list admits all that the tests name.
pub fn allow_list() -> Value {
    json!({"guardrails": {"permissionsBoundaryArn": BOUNDARY, "allow": [{
        "namespaces": ["sales"],
        "awsAccountIDs": [ACCOUNT],
        "mode": "ReadWrite", "s3": ["s3://sales-*"],
        "subnetIds": ["*"],
        "securityGroupIds": ["*"],
        "securityConfigurations": ["sales-*"],
        "kmsKeyArns": [KEY],
        "roleArns": [ROLE, PROFILE],
        "secretArns": [SECRET],
    }]}})
}

/// A patch that turns [`composite`]'s groups into fleets.
pub fn fleets() -> Value {
    let types = json!([{"instanceType": "m6i.xlarge"}]);
    json!({
        "primary": {"instanceType": null, "instanceTypes": types},
        "core": {"instanceType": null, "count": null, "instanceTypes": types, "onDemandCapacity": 2},
    })
}

/// A patch with Kerberos, which needs [`allow_list`].
pub fn kerberos() -> Value {
    json!({
        "securityConfiguration": {"AuthenticationConfiguration": {"KerberosConfiguration": {}}},
        "kerberos": {
            "realm": "EC2.INTERNAL",
            "kdcAdminPassword": {"secretArn": SECRET, "versionId": VERSION},
        },
    })
}

/// A patch with steps that each run a file of their name.
pub fn steps(names: &[&str]) -> Value {
    let step = |name| json!({"name": name, "args": ["spark-submit", format!("s3://sales-jobs/{name}.py")]});
    json!({"steps": Value::from_iter(names.iter().map(step))})
}

pub fn hive_site(properties: Value) -> Value {
    json!({"configurations": [{"classification": "hive-site", "properties": properties}]})
}

impl Rig {
    /// [`composite`] with a patch to its spec, which no schema checks. Nothing has happened yet.
    pub fn cluster(spec: Value) -> Self {
        let mut claim = Self::of(&composite(), Files::default());
        claim.world.aws.account = ACCOUNT.into();
        claim.patched(spec)
    }

    /// The same, with its cluster up.
    #[track_caller]
    pub fn launched(spec: Value) -> Self {
        Self::cluster(spec).launch()
    }

    /// The same, under [`allow_list`].
    #[track_caller]
    pub fn launched_with_allow_list(spec: Value) -> Self {
        Self::cluster(spec).under(&allow_list()).launch()
    }

    /// A claim that has its roles and has not launched, so that a finding lands in its status.
    pub fn prepared() -> Self {
        static PREPARED: OnceLock<Rig> = OnceLock::new();
        let prepared =
            PREPARED.get_or_init(|| Self::cluster(json!({"suspend": true})).settle().clone());
        prepared.clone().patched(json!({"suspend": null}))
    }

    #[track_caller]
    pub fn launch(mut self) -> Self {
        self.settle();
        assert_eq!(self.phase(), "Launched", "{:#}", self.status());
        self
    }

    /// EMR's ID for the cluster that the claim shows.
    fn cluster_id(&self) -> String {
        self.status().text(&["cluster", "id"]).to_owned()
    }

    /// Gives that cluster a state in EMR. Does not settle, nor do the next two.
    pub fn set_cluster_state(&mut self, state: &str) -> &mut Self {
        let id = self.cluster_id();
        self.world.aws.add_cluster(&id).state = state.into();
        self
    }

    /// Ends it for EMR's reason.
    pub fn end_cluster(&mut self, code: &str, message: &str) -> &mut Self {
        let id = self.cluster_id();
        self.world.aws.end_cluster(&id, code, message);
        self
    }

    /// Gives its step `name` a `state`, and perhaps a `reason` and a `logFile`.
    pub fn set_step(&mut self, name: &str, mut fields: Value) -> &mut Self {
        let listed = self.status().list(&["steps"]).iter().find(|step| step["name"] == name);
        fields["id"] = listed.unwrap()["id"].clone();
        let id = self.cluster_id();
        let steps = &mut self.world.aws.add_cluster(&id).steps;
        let step = steps.iter_mut().find(|step| fields["id"] == step.id).unwrap();
        *step = serde_json::from_value(fields).unwrap();
        self
    }

    /// The ledger's annotation `launches` or `steps`.
    pub fn cluster_ledger(&self, list: &str) -> Value {
        let text = self.resource(LEDGER_KEY).annotation(&format!("emr.fn.crossplane.io/{list}"));
        serde_json::from_str(text).unwrap_or_default()
    }

    /// Whether AWS has a policy on the `instance` or `service` role with `action` on `resource`.
    pub fn may(&self, role: &str, action: &str, resource: &str) -> bool {
        let base = if self.world.composite().is_namespaced() { namespaced::BASE } else { BASE };
        let (aws, role) = (&self.world.aws, format!("{base}-{role}"));
        let attached = aws.attachments.iter().filter(|(own, _)| *own == role);
        attached.filter_map(|(_, arn)| aws.policies.get(arn)).any(|policy| {
            let document: Value = policy.text(&["policy"]).parse().unwrap();
            document.list(&["Statement"]).iter().any(|it| {
                it.list(&["Action"]).contains(&action.into())
                    && it.list(&["Resource"]).contains(&resource.into())
            })
        })
    }

    pub fn may_read(&self, path: &str) -> bool {
        self.may("instance", "s3:GetObject", &format!("arn:aws:s3:::{path}"))
    }
}
