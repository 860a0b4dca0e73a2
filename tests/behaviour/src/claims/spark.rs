//! A SparkJob, a SparkRole and the platform that they need.

use function_emr_preview::provider::JobState;
use function_emr_preview::{Clock, Files, Id, Object, SignedDuration};
use serde_json::{Value, json};

use crate::function::call;
use crate::rig::Rig;
use crate::values::{ACCOUNT, ISSUER, and, patch};

pub const REQUESTED_AT: &str = "emr.crossplane.io/run-requested-at";
pub const LEDGER: &str = "emr.fn.crossplane.io/ledger";
/// A role that the platform lets `sales` run jobs as.
pub const EXISTING_ROLE: &str = "arn:aws:iam::111122223333:role/sales-etl";
/// The role of the SparkRole `shared` in `sales`.
pub const SHARED_ROLE: &str = "arn:aws:iam::111122223333:role/prod_sales_shared";
pub const HOUR: i64 = 3600;

/// The time this many seconds after a world's clock begins.
pub fn time(seconds: i64) -> String {
    (Clock::default().now() + SignedDuration::from_secs(seconds)).to_string()
}

/// The key of the run for a request at that time.
pub fn request_key(seconds: i64) -> String {
    format!("request-{}", Clock::default().now().as_second() + seconds)
}

/// The composite of a claim, made when a world's clock begins.
pub fn composite(kind: &str, (namespace, name): (&str, &str), spec: Value) -> Value {
    json!({
        "apiVersion": "emr.crossplane.io/v1alpha1",
        "kind": format!("X{kind}"),
        "metadata": {
            "name": format!("{name}-{namespace}"),
            "uid": format!("uid-of-{namespace}/{name}"),
            "creationTimestamp": time(0),
            "labels": {"crossplane.io/claim-namespace": namespace, "crossplane.io/claim-name": name},
        },
        "spec": and(json!({"claimRef": {"namespace": namespace, "name": name}}), spec),
    })
}

/// The job `orders` in `sales`, which says only what to run. Its names begin with `BASE`.
pub fn job_composite() -> Value {
    let spec = json!({"entryPoint": "s3://sales-jobs/orders.py"});
    let metadata = json!({"name": "orders-x7k2p", "uid": "6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03"});
    and(composite("SparkJob", ("sales", "orders"), spec), json!({"metadata": metadata}))
}

/// A SparkRole that may read its namespace's scripts.
pub fn role_composite(namespace: &str, name: &str) -> Value {
    let access = json!({"read": [format!("s3://{namespace}-jobs/")]});
    composite("SparkRole", (namespace, name), json!({"access": access}))
}

/// Settings with defaults for all that a job needs but its logs, and an entry for `sales` and `hr`.
pub fn settings() -> Value {
    json!({
        "defaults": {
            "region": "eu-west-1",
            "awsAccountID": ACCOUNT,
            "eksOIDC": ISSUER,
            "release": "emr-7.5.0-latest",
            "rolePrefix": "prod",
        },
        "providers": {"jobs": "EMR"},
        "guardrails": {"allow": [
            {
                "namespaces": ["sales"],
                "mode": "ReadWrite",
                "s3": ["s3://sales-*"],
                "glueDatabases": ["sales"],
                "logGroups": ["/sales/*"],
                "policyArns": ["arn:aws:iam::111122223333:policy/sales-*"],
                "virtualClusterIds": ["vc2"],
                "eksClusterNames": ["data"],
                "executionRoleArns": [EXISTING_ROLE],
            },
            {"namespaces": ["hr"], "mode": "ReadWrite", "s3": ["s3://hr-*"]},
        ]},
    })
}

/// Those settings with a patch.
pub fn settings_with(change: &Value) -> Value {
    let mut data = settings();
    patch(&mut data, change);
    data
}

/// The virtual cluster `vc1` of `sales`.
pub fn virtual_cluster() -> Value {
    json!({
        "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1",
        "kind": "VirtualCluster",
        "metadata": {"name": "of-sales", "annotations": {"crossplane.io/external-name": "vc1"}},
        "spec": {
            "providerConfigRef": {"name": "default"},
            "forProvider": {
                "region": "eu-west-1",
                "containerProvider": {"id": "data", "info": {"eksInfo": {"namespace": "sales"}}},
            },
        },
        "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    })
}

impl Rig {
    /// A composite under [`settings`], beside [`virtual_cluster`]. Nothing has happened yet.
    pub fn on_platform(composite: &Value) -> Self {
        Self::of(composite, Files::default()).with_platform()
    }

    /// Puts those settings and that virtual cluster in a world.
    pub fn with_platform(self) -> Self {
        let mut rig = self.under(&settings());
        rig.base_settings = settings();
        rig.world.aws.account = ACCOUNT.into();
        rig.world.set_others([virtual_cluster()]);
        rig
    }

    /// [`job_composite`] with a patch to its spec, which no schema checks.
    pub fn spark_job(spec: Value) -> Self {
        Self::on_platform(&job_composite()).patched(spec)
    }

    /// The same, with its job running.
    #[track_caller]
    pub fn spark_running(spec: Value) -> Self {
        Self::spark_job(spec).start().clone()
    }

    /// The same, once that job has ended.
    #[track_caller]
    pub fn spark_ended(spec: Value, outcome: JobState) -> Self {
        Self::spark_running(spec).end(outcome).clone()
    }

    /// The SparkRole `shared` in `sales`, with a patch to its spec. Nothing has happened yet.
    pub fn spark_role(spec: Value) -> Self {
        Self::on_platform(&role_composite("sales", "shared")).patched(spec)
    }

    /// Replaces the settings with [`settings_with`] a patch. Does not settle.
    pub fn configure(&mut self, change: Value) -> &mut Self {
        self.world.set_settings(Some(&settings_with(&change)));
        self
    }

    /// Settles every composite of the world.
    pub fn settle_all(&mut self) -> &mut Self {
        self.world.settle(&mut call).unwrap();
        self.settle()
    }

    /// Adds another composite to the world, and settles them all.
    pub fn beside(&mut self, composite: &Value) -> Id {
        let id = self.add(composite);
        self.settle_all();
        id
    }

    /// Sets the annotation that requests a run, or removes it with `None`.
    pub fn request_run(&mut self, text: Option<&str>) -> &mut Self {
        self.world.annotate(REQUESTED_AT, text);
        self.settle()
    }

    /// Sets the clock to [`time`] of these seconds.
    pub fn at_time(&mut self, seconds: i64) -> &mut Self {
        self.world.clock = Clock::default();
        self.world.clock.advance(SignedDuration::from_secs(seconds));
        self.settle()
    }

    /// Each entry of `status.runs`, as `CAUSE STATE`.
    pub fn causes(&self) -> Vec<String> {
        let line = |it: &Value| format!("{} {}", it.text(&["cause"]), it.text(&["state"]));
        self.status().list(&["runs"]).iter().map(line).collect()
    }
}
