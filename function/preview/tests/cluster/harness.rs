//! The jobs' harness, with what a cluster adds to it.

use std::sync::OnceLock;

use function_emr_preview::Files;
use function_emr_preview::provider::{self, Stack};

pub use crate::job::{
    ACCOUNT, BASE, Job as Claim, NOTHING, Object, Refusal, Severity, Target, Value, assert_says,
    json, one_team, patch,
};

pub const BOUNDARY: &str = "arn:aws:iam::111122223333:policy/platform-boundary";
pub const ROLE: &str = "arn:aws:iam::111122223333:role/sales-emr";
pub const PROFILE: &str = "arn:aws:iam::111122223333:instance-profile/sales-nodes";
pub const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd";
pub const VERSION: &str = "0b9d4f6a-1c2e-4a7b-8d35-e6f0a1b2c3d4";
pub const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47";
pub const GROUP: &str = "sg-0a1b2c3d";
pub const KEEPER: &str = "instance-policy";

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

/// Settings that admit all that the tests name.
pub fn generous() -> Value {
    json!({"guardrails": {"permissionsBoundaryArn": BOUNDARY, "allow": [{
        "namespaces": ["sales"],
        "awsAccountIDs": [ACCOUNT],
        "mode": "ReadWrite", "s3": ["s3://sales-*"],
        "subnetIds": ["*"],
        "securityGroupIds": ["*"],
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

/// A patch with Kerberos, which needs [`generous`].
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

/// Two patches as one. The nulls of the first are kept.
pub fn and(mut first: Value, second: Value) -> Value {
    patch(&mut first, &second);
    first
}

impl Claim {
    /// [`composite`] with a patch to its spec, which no schema checks. Nothing has happened yet.
    pub fn cluster(spec: Value) -> Self {
        static NEW: OnceLock<Claim> = OnceLock::new();
        let new = NEW.get_or_init(|| {
            let mut claim = Self::of(&composite(), Files::default());
            claim.world.aws.account = ACCOUNT.into();
            claim
        });
        new.clone().patched(spec)
    }

    /// The same, with its cluster up.
    #[track_caller]
    pub fn launched(spec: Value) -> Self {
        Self::cluster(spec).launch()
    }

    /// The same, under [`generous`].
    #[track_caller]
    pub fn trusted(spec: Value) -> Self {
        Self::cluster(spec).under(&generous()).launch()
    }

    /// A claim that has its roles and has not launched, so that a finding lands in its status.
    pub fn prepared() -> Self {
        static PREPARED: OnceLock<Claim> = OnceLock::new();
        let prepared =
            PREPARED.get_or_init(|| Self::cluster(json!({"suspend": true})).settle().clone());
        prepared.clone().patched(json!({"suspend": null}))
    }

    pub fn patched(mut self, spec: Value) -> Self {
        self.world.edit_spec(|old| patch(old, &spec));
        self
    }

    pub fn under(mut self, settings: &Value) -> Self {
        self.world.set_settings(Some(&one_team(settings.clone())));
        self
    }

    #[track_caller]
    pub fn launch(mut self) -> Self {
        self.settle();
        assert_eq!(self.phase(), "Launched", "{:#}", self.status());
        self
    }

    /// Makes the calls for the Stack under `key` last until [`Self::finish`].
    pub fn slow(&mut self, key: &str) -> &mut Self {
        self.world.aws.slow.insert(key.into());
        self
    }

    pub fn finish(&mut self) -> &mut Self {
        self.world.aws.slow.clear();
        self.settle()
    }

    /// Goes on until AWS has rolled back the Stack under `key`, and the provider has only its error.
    pub fn roll_back(&mut self, key: &str, error: &str) -> &mut Self {
        self.world.aws.rollbacks.insert(key.into(), error.into());
        self.until_emitted(key);
        (0..2).for_each(|_| _ = self.world.provide(key));
        self.reconcile();
        self
    }

    /// Deletes a stack behind the provider's back.
    pub fn delete_in_aws(&mut self, key: &str) -> &mut Self {
        self.world.aws.stacks.retain(|_, stack| stack.object.key() != key);
        self
    }

    pub fn in_aws(&self, key: &str) -> Option<&Stack> {
        self.world.aws.stacks.values().find(|stack| stack.object.key() == key)
    }

    /// The keys of the Stacks.
    pub fn stacks(&self) -> Vec<&str> {
        self.keys().into_iter().filter(|key| self.resource(key).kind() == "Stack").collect()
    }

    /// The template in a Stack's spec.
    #[track_caller]
    pub fn template(&self, key: &str) -> Value {
        provider::template(self.resource(key))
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

    /// Each entry of `status.steps`, as `NAME STATE`.
    pub fn steps(&self) -> Vec<String> {
        let line = |it: &Value| format!("{} {}", it.text(&["name"]), it.text(&["state"]));
        self.status().list(&["steps"]).iter().map(line).collect()
    }

    pub fn reason(&self, condition: &str) -> &str {
        self.world.composite().condition(condition).text(&["reason"])
    }

    /// The ledger's annotation `launches` or `steps`.
    pub fn kept(&self, list: &str) -> Value {
        let text = self.resource(KEEPER).annotation(&format!("emr.fn.crossplane.io/{list}"));
        serde_json::from_str(text).unwrap_or_default()
    }

    /// Whether AWS has a policy on the `instance` or `service` role with `action` on `resource`.
    pub fn may(&self, role: &str, action: &str, resource: &str) -> bool {
        let (aws, role) = (&self.world.aws, format!("{BASE}-{role}"));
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
