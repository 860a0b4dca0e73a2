//! A platform's own composite, `XDataPipeline`, whose Composition has any steps that a test gives.
//!
//! The model runs only steps that call function-emr. So the Composition has numbered places that
//! all do, and the rig's [`Pipeline`](crate::Pipeline) answers for each with the step that stands
//! there. A test may thus change the steps under a live composite.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use function_emr_preview::provider::JobState;
use function_emr_preview::{Files, Object, Platform, SignedDuration};
use serde_json::{Value, json};

use super::{cluster, spark};
use crate::function::decode;
use crate::rig::Rig;
use crate::step::Step;
use crate::values::{ACCOUNT, and, documents};

/// The values of `compose`.
pub const BLUEPRINTS: [&str; 10] = [
    "SparkJob",
    "SparkRole",
    "JobRun",
    "VirtualCluster",
    "IRSA",
    "IRSARoleOnly",
    "S3ReadPolicy",
    "S3WritePolicy",
    "Bucket",
    "Cluster",
];

/// How many places each Composition has. An empty one costs a little, so most tests get few.
const SIZES: [usize; 3] = [5, 9, 24];

static PLATFORM: LazyLock<Platform> = LazyLock::new(|| platform(Vec::new()));

fn platform(observed: Vec<Value>) -> Platform {
    let composition = |size| {
        let place = |index: usize| {
            let input = json!({"settingsFrom": "function-emr", "place": index});
            json!({"step": format!("step-{index}"), "functionRef": {"name": "function-emr"}, "input": input})
        };
        json!({
            "apiVersion": "apiextensions.crossplane.io/v1",
            "kind": "Composition",
            "metadata": {"name": format!("places-{size}")},
            "spec": {
                "compositeTypeRef": {"apiVersion": "acme.io/v1", "kind": "XDataPipeline"},
                "mode": "Pipeline",
                "pipeline": Vec::from_iter((0..size).map(place)),
            },
        })
    };
    let observed = if observed.is_empty() { Vec::new() } else { documents(&observed) };
    let compositions = documents(&SIZES.map(composition));
    Platform::new(Files { compositions, observed, ..Files::default() }).unwrap()
}

/// The composite of the claim `orders` in `sales`, with an empty spec.
pub fn composite() -> Value {
    let mut composite = spark::job_composite();
    composite.unset(&["spec", "entryPoint"]);
    and(composite, json!({"apiVersion": "acme.io/v1", "kind": "XDataPipeline"}))
}

/// The same composite, as one that no claim has made.
pub fn unclaimed() -> Value {
    let mut composite = composite();
    composite.unset(&["spec", "claimRef"]);
    composite.unset(&["metadata", "labels"]);
    composite
}

/// [`spark::settings`], under which `sales` may also have a cluster.
pub fn settings() -> Value {
    let mut settings = spark::settings();
    let networks = json!({"subnetIds": ["*"], "securityGroupIds": ["*"]});
    let entry = &mut settings["guardrails"]["allow"][0];
    *entry = and(entry.take(), networks);
    settings
}

/// A spec with no findings for each value of `compose`.
pub fn spec_of(compose: &str) -> Value {
    let config = json!({"resourceConfig": {"region": "eu-west-1"}});
    let script = "s3://sales-jobs/orders.py";
    match compose {
        "SparkJob" => json!({"entryPoint": script}),
        "SparkRole" => json!({"access": {"read": ["s3://sales-jobs/"]}}),
        "JobRun" => and(config, json!({"jobParams": {"sparkEntryPoint": script}})),
        "VirtualCluster" => json!({"eksClusterName": "data"}),
        "IRSA" | "IRSARoleOnly" => and(config, json!({"serviceAccountName": "etl"})),
        "S3ReadPolicy" | "S3WritePolicy" => {
            and(config, json!({"resourceArn": "arn:aws:s3:::sales-data"}))
        }
        "Bucket" => config,
        "Cluster" => {
            let mut spec = cluster::composite()["spec"].take();
            spec.unset(&["claimRef"]);
            spec
        }
        other => panic!("there is no blueprint `{other}`"),
    }
}

impl Rig {
    /// [`composite`] with this spec and these steps, under [`settings`]. Nothing has happened yet.
    pub fn with_steps(spec: Value, steps: impl Into<Vec<Step>>) -> Self {
        Self::with_steps_on(&and(composite(), json!({"spec": spec})), steps)
    }

    /// The same for another composite of that kind.
    pub fn with_steps_on(composite: &Value, steps: impl Into<Vec<Step>>) -> Self {
        Self::among(&PLATFORM, composite, steps.into())
    }

    /// The same in a cluster that holds these objects, of which the first is the composite.
    pub fn with_steps_holding(objects: &[Value], steps: impl Into<Vec<Step>>) -> Self {
        Self::among(&platform(objects.to_vec()), &objects[0], steps.into())
    }

    fn among(platform: &Platform, composite: &Value, steps: Vec<Step>) -> Self {
        // The last place stays empty, so that its request shows what the steps have left.
        let size = SIZES.into_iter().find(|size| *size > steps.len() + 1).unwrap();
        let mut composite = composite.clone();
        composite.set(&["spec", "compositionRef", "name"], format!("places-{size}"));
        let resolved = platform.resolve(&documents(&[composite])[0]).unwrap().unwrap();
        let mut rig = Self::in_world(resolved.world()).under(&settings());
        rig.base_settings = settings();
        rig.world.aws.account = ACCOUNT.into();
        rig.world.set_others([spark::virtual_cluster()]);
        rig.pipeline.steps = steps;
        rig
    }

    /// Puts another step at a place of the pipeline, or after the last step. Does not settle.
    pub fn put_step(&mut self, place: usize, step: Step) -> &mut Self {
        let steps = &mut self.pipeline.steps;
        steps.splice(place..steps.len().min(place + 1), [step]);
        self
    }

    /// What the composite shows of the step with this name.
    pub fn step<'a>(&'a self, name: &'a str) -> NamedStep<'a> {
        NamedStep { rig: self, name }
    }

    /// Ends the active job of the step with this name, a second from now.
    #[track_caller]
    pub fn finish(&mut self, name: &str, outcome: JobState) -> &mut Self {
        self.finish_in_aws(name, outcome).settle_running()
    }

    /// The same, and nothing but AWS knows of it yet.
    #[track_caller]
    pub fn finish_in_aws(&mut self, name: &str, outcome: JobState) -> &mut Self {
        self.world.clock.advance(SignedDuration::from_secs(1));
        let (prefix, status) = (format!("{name}/"), self.status().clone());
        let mut active = self.world.aws.jobs.values_mut().filter(|job| !job.state.has_ended());
        let Some(job) = active.find(|job| job.object.key().starts_with(&prefix)) else {
            panic!("`{name}` has no active job: {status:#}");
        };
        job.state = outcome;
        self
    }

    /// The keys of the JobRuns whose jobs are active in AWS, in the order of their starts.
    pub fn active(&self) -> Vec<&str> {
        let active = self.world.aws.jobs.values().filter(|job| !job.state.has_ended());
        active.map(|job| job.object.key()).collect()
    }

    /// The context that the steps would leave in the next reconcile.
    pub fn context(&self) -> Value {
        decode(&self.request().context.unwrap_or_default())
    }

    /// The connection details that they would give the composite.
    pub fn connection_details(&self) -> BTreeMap<String, String> {
        let details = self.request().desired.unwrap().composite.unwrap().connection_details;
        details
            .into_iter()
            .map(|(key, it)| (key, String::from_utf8(it.to_vec()).unwrap()))
            .collect()
    }
}

/// One named step's part of a composite.
#[derive(Clone, Copy)]
pub struct NamedStep<'a> {
    rig: &'a Rig,
    name: &'a str,
}

impl<'a> NamedStep<'a> {
    pub fn status(self) -> &'a Value {
        &self.rig.status()[self.name]
    }

    pub fn phase(self) -> &'a str {
        self.status().text(&["phase"])
    }

    /// `True`, `False` or `Unknown` of the step's own `Valid`, `Provisioned` and so on.
    pub fn condition(self, kind: &str) -> &'a str {
        self.rig.condition(&self.condition_type(kind))
    }

    pub fn reason(self, kind: &str) -> &'a str {
        self.rig.reason(&self.condition_type(kind))
    }

    pub fn message(self, kind: &str) -> &'a str {
        self.rig.message(&self.condition_type(kind))
    }

    /// Each finding, as `LEVEL CHECK FIELD`.
    pub fn findings(self) -> Vec<String> {
        self.lines("findings", &["level", "check", "field"])
    }

    /// Each entry of `runs`, as `CAUSE STATE`.
    pub fn causes(self) -> Vec<String> {
        self.lines("runs", &["cause", "state"])
    }

    /// The keys of its resources, without its name.
    pub fn keys(self) -> Vec<&'a str> {
        self.own(self.rig.keys())
    }

    /// Likewise the key of each job that AWS has started for it, in order.
    pub fn started(self) -> Vec<&'a str> {
        self.own(self.rig.started())
    }

    /// The first argument of each of those jobs.
    pub fn arguments(self) -> Vec<&'a str> {
        let path = ["spec", "forProvider", "jobDriver", "sparkSubmitJobDriver"];
        let starts = self.rig.world.aws.accepted("StartJobRun").map(|call| &*call.object);
        let own = starts.filter(|it| self.short(it.key()).is_some());
        own.map(|it| it.at(&path)["entryPointArguments"][0].as_str().unwrap()).collect()
    }

    /// This holds for a name without hyphens.
    fn condition_type(self, kind: &str) -> String {
        let (first, rest) = self.name.split_at(1);
        format!("{}{rest}{kind}", first.to_uppercase())
    }

    fn lines(self, list: &str, parts: &[&str]) -> Vec<String> {
        let line = |it: &Value| Vec::from_iter(parts.iter().map(|part| it.text(&[part]))).join(" ");
        self.status().list(&[list]).iter().map(line).collect()
    }

    fn own(self, keys: Vec<&'a str>) -> Vec<&'a str> {
        keys.into_iter().filter_map(|key| self.short(key)).collect()
    }

    fn short(self, key: &str) -> Option<&str> {
        key.strip_prefix(self.name)?.strip_prefix('/')
    }
}
