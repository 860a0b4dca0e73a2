//! One claim in a cluster of its own, and short ways to move it on and look at it.

use std::collections::BTreeMap;

use bytes::Bytes;
use function_emr_core::wire;
pub use function_emr_core::wire::proto::{self, RunFunctionRequest, RunFunctionResponse, Severity};
use function_emr_preview::crossplane::Reconciled;
pub use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{Files, Platform, World, input, native};
pub use function_emr_preview::{Object, Target};
use prost::Message;
pub use serde_json::{Value, json};

pub use crate::one_team::one_team;

pub const ACCOUNT: &str = "111122223333";
pub const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/5C1D";
/// What the names of [`composite`]'s resources begin with.
pub const BASE: &str = "orders-x7k2p-b77a064776aa";
pub const LEDGER: &str = "emr.fn.crossplane.io/runs";
/// The keys of all that a job needs before it starts.
pub const PREPARED: [&str; 4] = ["attachment-policy", "policy", "role", "s3-bucket"];
pub const NOTHING: [&str; 0] = [];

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

/// A merge patch, as `kubectl patch --type=merge` applies it.
pub fn patch(target: &mut Value, change: &Value) {
    for (key, value) in change.as_object().unwrap() {
        match value {
            Value::Null => target.unset(&[key]),
            Value::Object(_) if target[key].is_object() => patch(&mut target[key], value),
            _ => target.set(&[key], value.clone()),
        }
    }
}

pub fn encode(object: &Value) -> Bytes {
    wire::encode(object.as_object().unwrap())
}

pub fn decode(object: &[u8]) -> Value {
    wire::decode(object).unwrap()
}

pub fn resource(object: &Value) -> proto::Resource {
    proto::Resource { resource: encode(object), ..Default::default() }
}

pub fn respond(request: &RunFunctionRequest) -> RunFunctionResponse {
    RunFunctionResponse::decode(native(request.encode_to_vec().into()).unwrap()).unwrap()
}

pub fn desired(response: &RunFunctionResponse) -> BTreeMap<&str, Value> {
    let resources = response.desired.iter().flat_map(|state| &state.resources);
    resources.map(|(key, it)| (key.as_str(), decode(&it.resource))).collect()
}

pub fn fatal(response: &RunFunctionResponse) -> Option<&str> {
    let result = response.results.iter().find(|result| result.severity() == Severity::Fatal);
    result.map(|result| result.message.as_str())
}

#[track_caller]
pub fn assert_says(message: &str, part: &str) {
    assert!(message.contains(part), "{part:?} is not in {message:?}");
}

#[derive(Clone)]
pub struct Job {
    pub world: World,
    /// Every reconcile so far.
    pub history: Vec<Reconciled>,
}

impl Job {
    pub fn of(composite: &Value, files: Files) -> Self {
        let document = &input::read("claim", composite.to_string().as_bytes()).unwrap()[0];
        let case = Platform::new(files).unwrap().resolve(document).unwrap().unwrap();
        Self { world: case.world(), history: Vec::new() }
    }

    /// [`composite`] with a patch to its spec, which no schema checks. Nothing has happened yet.
    pub fn new(spec: Value) -> Self {
        let mut job = Self::of(&composite(), Files::default());
        job.world.edit_spec(|old| patch(old, &spec));
        job
    }

    /// The same, with its job running.
    #[track_caller]
    pub fn running(spec: Value) -> Self {
        let mut job = Self::new(spec);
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
        let mut job = Self::new(spec);
        job.refuse("job-run", error);
        job
    }

    pub fn reconcile(&mut self) -> &Reconciled {
        self.history.push(self.world.reconcile(&mut native).unwrap());
        self.history.last().unwrap()
    }

    /// Lets Crossplane and the provider act until neither has anything to do.
    pub fn settle(&mut self) -> &mut Self {
        for _ in 0..50 {
            let is_quiet = self.reconcile().is_quiet();
            if !self.world.provide_all() && is_quiet {
                return self;
            }
        }
        panic!("the claim never settles");
    }

    /// Goes on until the resource under `key` exists, and stops before the provider sees it.
    pub fn until_emitted(&mut self, key: &str) -> &mut Self {
        for _ in 0..50 {
            self.reconcile();
            if self.world.resource(key).is_some() {
                return self;
            }
            self.world.provide_all();
        }
        panic!("`{key}` is never emitted");
    }

    /// Settles, and lets AWS take the submitted job as far as running.
    #[track_caller]
    pub fn start(&mut self) -> &mut Self {
        while self.settle().world.aws.advance_jobs() {}
        assert_eq!(self.phase(), "Running", "{:#}", self.status());
        self
    }

    pub fn end(&mut self, outcome: JobState) -> &mut Self {
        assert!(self.world.aws.end_jobs(outcome), "no job is active");
        self.settle()
    }

    pub fn edit(&mut self, spec: Value) -> &mut Self {
        self.world.edit_spec(|old| patch(old, &spec));
        self.settle()
    }

    pub fn params(&mut self, params: Value) -> &mut Self {
        self.edit(json!({"jobParams": params}))
    }

    pub fn settings(&mut self, data: Value) -> &mut Self {
        self.world.set_settings(Some(&one_team(data)));
        self.settle()
    }

    pub fn refuse(&mut self, key: &str, error: &str) -> &mut Self {
        self.world.aws.refusals.insert(key.into(), Refusal::Writes(error.into()));
        self.settle()
    }

    pub fn relent(&mut self) -> &mut Self {
        self.world.aws.refusals.clear();
        self.settle()
    }

    pub fn pause(&mut self, key: &str, is_paused: bool) -> &mut Self {
        self.world.pause(key, is_paused);
        self.settle()
    }

    /// Patches the composed resource under `key`, behind Crossplane's back.
    pub fn edit_by_hand(&mut self, key: &str, change: Value) -> &mut Self {
        self.world.edit_by_hand(&Target::Resource(key.into()), |object| patch(object, &change));
        self
    }

    /// The keys in `status.deleting`.
    pub fn deleting(&self) -> Vec<&str> {
        self.status().list(&["deleting"]).iter().map(|it| it.text(&["key"])).collect()
    }

    /// The text of all policies that AWS has on a role.
    pub fn granted(&self) -> String {
        let aws = &self.world.aws;
        let attached = aws.attachments.iter().filter_map(|(_, arn)| aws.policies.get(arn));
        attached.flat_map(|it| [it.text(&["document"]), it.text(&["policy"])]).collect()
    }

    /// The request that Crossplane would send now, with its requirements answered.
    pub fn request(&self) -> RunFunctionRequest {
        let mut last = Bytes::new();
        let mut function = |request: Bytes| {
            last = request.clone();
            native(request)
        };
        self.world.clone().reconcile(&mut function).unwrap();
        RunFunctionRequest::decode(last).unwrap()
    }

    /// The response to that request, once the observed resource under `key` is patched.
    pub fn respond_seeing(&self, key: &str, change: Value) -> RunFunctionResponse {
        let mut request = self.request();
        let mut object = self.resource(key).clone();
        patch(&mut object, &change);
        request.observed.as_mut().unwrap().resources.insert(key.into(), resource(&object));
        respond(&request)
    }

    pub fn keys(&self) -> Vec<&str> {
        let mut keys: Vec<_> = self.world.resources().map(Object::key).collect();
        keys.sort_unstable();
        keys
    }

    #[track_caller]
    pub fn resource(&self, key: &str) -> &Value {
        let Some(object) = self.world.resource(key) else {
            panic!("there is no `{key}`: {:#}", self.status());
        };
        object
    }

    #[track_caller]
    pub fn for_provider(&self, key: &str) -> &Value {
        &self.resource(key)["spec"]["forProvider"]
    }

    /// The `sparkSubmitJobDriver` of the JobRun under `key`.
    #[track_caller]
    pub fn driver(&self, key: &str) -> &Value {
        &self.for_provider(key)["jobDriver"]["sparkSubmitJobDriver"]
    }

    /// Each resource's spec, by key.
    pub fn specs(&self) -> BTreeMap<String, Value> {
        self.world.resources().map(|it| (it.key().to_owned(), it["spec"].clone())).collect()
    }

    pub fn status(&self) -> &Value {
        &self.world.composite()["status"]
    }

    pub fn phase(&self) -> &str {
        self.status().text(&["phase"])
    }

    pub fn is_ready(&self) -> bool {
        self.world.composite().is("Ready")
    }

    /// `True`, `False` or `Unknown`.
    pub fn condition(&self, kind: &str) -> &str {
        self.world.composite().condition(kind).text(&["status"])
    }

    pub fn message(&self, kind: &str) -> &str {
        self.world.composite().condition(kind).text(&["message"])
    }

    /// The last reconcile's fatal result.
    pub fn fatal(&self) -> Option<&str> {
        self.history.last()?.outcome.fatal.as_deref()
    }

    /// Each finding in the status, as `LEVEL CHECK FIELD`.
    pub fn findings(&self) -> Vec<String> {
        let line = |it: &Value| ["level", "check", "field"].map(|part| it.text(&[part])).join(" ");
        self.status().list(&["findings"]).iter().map(line).collect()
    }

    /// Each entry of `status.runs`, as `NUMBER STATE`.
    pub fn runs(&self) -> Vec<String> {
        let line = |it: &Value| format!("{} {}", it["run"], it.text(&["state"]));
        self.status().list(&["runs"]).iter().map(line).collect()
    }

    /// The ledger on the role.
    pub fn ledger(&self) -> Value {
        serde_json::from_str(self.resource("role").annotation(LEDGER)).unwrap_or_default()
    }

    /// The key of the JobRun of each job that AWS has started, in order.
    pub fn started(&self) -> Vec<&str> {
        self.world.aws.accepted("StartJobRun").map(|call| call.object.key()).collect()
    }

    pub fn cancellations(&self) -> usize {
        self.world.aws.accepted("CancelJobRun").count()
    }

    /// The messages of all results so far that have `severity`.
    pub fn events(&self, severity: Severity) -> Vec<&str> {
        let events = self.history.iter().flat_map(|it| &it.outcome.events);
        events.filter(|it| it.severity == severity).map(|it| it.message.as_str()).collect()
    }

    /// All that the claim's reader has been shown so far.
    pub fn shown(&self) -> String {
        let shown = self.history.iter().map(|Reconciled { outcome: it, .. }| {
            format!("{} {} {:?} {:?}", it.status, json!(it.conditions), it.events, it.fatal)
        });
        shown.collect()
    }
}
