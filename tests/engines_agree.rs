//! The sandboxed function and the linked one give the same bytes, for every blueprint.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use bytes::Bytes;
use function_emr::engine::{Engine, EngineKind};
use function_emr_core::wire::proto::{RunFunctionRequest, RunFunctionResponse};
use function_emr_core::{wire, yaml};
use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{
    Files, Function, Moment, Object, Plan, Platform, SignedDuration, Target, World, input, plan,
};
use prost::Message;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const EVENTS: usize = 40;
const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E";
const SETTINGS: &str = "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig,
    metadata: {name: function-emr}, data: {defaults: {rolePrefix: p}, guardrails: {unrestricted: true}}}";

/// Wasmtime lets a process load the embedded module only once.
static ENGINES: LazyLock<[Engine; 2]> =
    LazyLock::new(|| [EngineKind::Wasm, EngineKind::Native].map(|it| Engine::new(it).unwrap()));

/// How to make random claims for one blueprint.
struct Claims {
    count: u64,
    /// What all of them have in common.
    base: Value,
    /// Fields of the spec, each with good and bad values to pick from; null leaves the field out.
    /// Numbers, sizes and text beyond ASCII are where a 32-bit guest is likeliest to differ from
    /// its host.
    choices: Value,
}

fn claims_of_every_blueprint() -> Vec<Claims> {
    vec![
        jobs(),
        clusters(),
        virtual_clusters(),
        roles("irsa-exact.awsblueprints.io"),
        roles("irsa-role-only.awsblueprints.io"),
        policies("read-s3.iampolicy.awsblueprints.io"),
        policies("write-s3.iampolicy.awsblueprints.io"),
        buckets(),
        spark_jobs(),
        namespaced(spark_jobs()),
        spark_roles(),
        emr_virtual_clusters(),
        namespaced(emr_virtual_clusters()),
    ]
}

fn namespaced(mut claims: Claims) -> Claims {
    claims.base["apiVersion"] = "emr.m.crossplane.io/v1alpha1".into();
    Claims { count: claims.count / 2, ..claims }
}

fn claims(count: u64, kind: &str, spec: Value, mut choices: Value) -> Claims {
    choices["resourceConfig.region"] =
        json!(["eu-west-1", "eu-west-1", "cn-north-1", "us-gov-west-1"]);
    choices["resourceConfig.deletionPolicy"] = json!([null, "Orphan"]);
    choices["resourceConfig.tags"] = json!([null, [{"key": "Équipe", "value": "数据"}]]);
    let base = json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": kind,
        "metadata": {"namespace": "sales"},
        "spec": spec,
    });
    Claims { count, base, choices }
}

/// Claims of a kind in `emr.crossplane.io` that has its region and tags directly in `spec`.
fn flat_claims(count: u64, kind: &str, spec: Value, mut choices: Value) -> Claims {
    choices["region"] = json!(["eu-west-1", "eu-west-1", "cn-north-1"]);
    choices["tags"] = json!([null, {"Équipe": "数据"}]);
    let metadata = json!({"namespace": "sales"});
    let api_version = "emr.crossplane.io/v1alpha1";
    let base = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec});
    Claims { count, base, choices }
}

fn spark_jobs() -> Claims {
    let choices = json!({
        "entryPoint": ["s3://jobs/a.py", "s3://jobs/a.py", "s3://jobs/größe.SQL"],
        "run": [null, 0, 2, 2_147_483_647],
        "timeout": [null, "90s", "999999h"],
        "concurrencyPolicy": [null, "Replace"],
        "suspend": [null, null, null, true],
        "logs": [null, {"enabled": false}, {"s3": "s3://logs/größe/", "cloudWatch": {"group": "/emr"}}],
        "roleRef": [null, null, null, {"name": "shared"}],
        "sparkConf": [null, {"spark.a": 0.1, "spark.b": 10_000_000_000_u64}],
    });
    let spec =
        json!({"eksOIDC": ISSUER, "release": "emr-7.14.0-latest", "virtualClusterId": "one"});
    flat_claims(10, "SparkJob", spec, choices)
}

fn spark_roles() -> Claims {
    let choices = json!({
        "access.read": [null, ["s3://orders/größe/"], many_folders()],
        "logs": [null, {"cloudWatch": {"group": "/emr", "streamPrefix": "é"}}],
    });
    flat_claims(6, "SparkRole", json!({"eksOIDC": ISSUER}), choices)
}

fn emr_virtual_clusters() -> Claims {
    flat_claims(2, "EMRVirtualCluster", json!({}), json!({"eksClusterName": ["data", "other"]}))
}

/// Enough folders that their grants need several policies.
fn many_folders() -> Vec<String> {
    (0..40).map(|n| format!("s3://lake-{n}/{}/", "p".repeat(90))).collect()
}

fn jobs() -> Claims {
    let choices = json!({
        "awsAccountID": [null, "111122223333", "111122223333", "1234567"],
        "permissionsBoundaryArn": [null, "", "arn:aws:iam::111122223333:policy/boundary"],
        "outputUri": [null, null, "s3://marts/größe/"],
        "jobParams.run": [null, 2, 3, 2_147_483_647],
        "jobParams.suspend": [null, null, null, true],
        "jobParams.maxAttempts": [null, 3],
        "jobParams.sparkEntryPoint": [
            "s3://jobs/a.py",
            "s3a://jobs.example/ß/İ.jar",
            "local:///usr/lib/spark/pi.py",
            "s3://us-west-2.elasticmapreduce/wordcount.py",
            "s3://jobs/größe.SQL",
            "s3://*/x",
        ],
        "jobParams.configurationOverrides": [
            null,
            [{"Classification": "spark-defaults", "Properties": {"é": 1e-7, "blank": ""}}],
            {"monitoringConfiguration": {
                "s3MonitoringConfiguration": {"logUri": "s3://logs/größe/"},
                "cloudWatchMonitoringConfiguration": {"logGroupName": "/emr/sales"},
            }},
        ],
        "jobParams.sparkEntryPointArgs": [null, ["s3://elsewhere/in", "😀"]],
        "jobParams.passOutputUri": [true, true, false, false, null],
        "jobParams.sparkSubmitParameters": [
            null,
            "--jars s3://libs/a.jar,s3://libs/b.jar --conf \"k=a b\"",
            "--conf spark.executors.instances=2 --conf db.password=x",
        ],
        "jobParams.sparkConf": [null, {"a": 0.1, "b": 10_000_000_000_u64, "c": 1e-7, "d": true}],
        "access.read": [null, ["s3://orders/2026/"], many_folders()],
        "access.glue.write": [null, ["sales"]],
        "access.policyArns": [null, ["arn:aws:iam::aws:policy/ReadOnlyAccess"]],
    });
    let spec = json!({"eksOIDC": ISSUER, "jobParams": {"virtualClusterId": "cluster1"}});
    claims(40, "EMRContainer", spec, choices)
}

fn clusters() -> Claims {
    let step = |name| json!({"name": name, "args": ["spark-submit", "s3://jobs/größe.py", "😀"]});
    let choices = json!({
        "launch": [null, 2, 2_147_483_647],
        "suspend": [null, null, null, true],
        "terminationProtection": [null, true],
        "idleTimeoutSeconds": [null, null, 3600, 3600, 10_000_000_000_u64],
        "core.count": [2, 200],
        "core.volumes": [null, [{"sizeGiB": 16_384, "count": 2}]],
        "configurations": [null, null, null, [{"classification": "spark-defaults", "properties": {"spark.é": "数"}}]],
        "steps": [null, [step("load")], [step("load"), step("report")]],
        "access.read": [null, ["s3://orders/2026/"], many_folders()],
    });
    let spec = json!({
        "release": "emr-7.14.0",
        "applications": ["Spark"],
        "subnetIds": ["subnet-0a1b2c3d"],
        "securityGroups": {"primary": "sg-0a1b2c3d", "core": "sg-0a1b2c3d"},
        "primary": {"instanceType": "m6i.xlarge"},
        "core": {"instanceType": "r6i.xlarge"},
    });
    let mut claims = claims(8, "EMRCluster", spec, choices);
    // Text beyond ASCII holds a cluster, so most claims must do without it.
    claims.choices["resourceConfig.tags"]
        .as_array_mut()
        .unwrap()
        .extend([Value::Null, Value::Null]);
    claims.base["apiVersion"] = json!("emr.crossplane.io/v1alpha1");
    claims
}

fn virtual_clusters() -> Claims {
    let labels = json!({"awsblueprints.io/type": "virtual-cluster"});
    let choices = json!({"eksClusterName": ["data", "data-platform", "c".repeat(100), "größe"]});
    claims(6, "EMRContainer", json!({"compositionSelector": {"matchLabels": labels}}), choices)
}

fn roles(composition: &str) -> Claims {
    let arns: Vec<_> = (0..3).map(|n| format!("arn:aws:iam::111122223333:policy/p{n}")).collect();
    let choices = json!({
        "awsAccountID": ["111122223333"],
        "serviceAccountName": ["notebook", "notebook", "s".repeat(63), "spark-*"],
        "policyArns": [null, arns],
    });
    claims(8, "IRSA", json!({"compositionRef": {"name": composition}, "eksOIDC": ISSUER}), choices)
}

fn policies(composition: &str) -> Claims {
    let choices = json!({
        "resourceArn": ["arn:aws:s3:::orders", "arn:aws:s3:::orders/größe/", "arn:aws:s3:::marts/a"],
        "roleName": [null, "notebook"],
    });
    let mut claims =
        claims(6, "XIAMPolicy", json!({"compositionRef": {"name": composition}}), choices);
    claims.base.unset(&["metadata", "namespace"]);
    claims
}

fn buckets() -> Claims {
    let choices = json!({"resourceConfig.name": [null, "sales-reports", "b".repeat(63), "größe"]});
    claims(6, "ObjectStorage", json!({}), choices)
}

fn choose(random: &mut ChaCha8Rng, spec: &mut Value, (field, values): (&String, &Value)) {
    let path: Vec<_> = field.split('.').collect();
    match values.list(&[]).choose(random).unwrap() {
        Value::Null => spec.unset(&path),
        value => spec.set(&path, value.clone()),
    }
}

fn random_claim(random: &mut ChaCha8Rng, claims: &Claims) -> input::Document {
    let mut claim = claims.base.clone();
    claim["metadata"]["name"] = "n".repeat(random.random_range(1..=57)).into();
    claims.choices.entries(&[]).for_each(|choice| choose(random, &mut claim["spec"], choice));
    input::read("claim", claim.to_string().as_bytes()).unwrap().remove(0)
}

fn random_event(
    random: &mut ChaCha8Rng,
    world: &mut World,
    choices: &Value,
    function: &mut Function,
) {
    let keys: Vec<_> = world.resources().map(|it| it.key().to_owned()).collect();
    let key = keys.choose(random).cloned().unwrap_or_default();
    // The last of these is past the seconds that 32 bits can count.
    let later = SignedDuration::from_secs(*[5, 100, 5_000_000_000].choose(random).unwrap());
    match random.random_range(0..22) {
        0..7 => _ = world.reconcile(function).unwrap(),
        7..10 => _ = world.provide(&key),
        10..14 => _ = world.provide_all(),
        14 => _ = world.aws.advance_jobs(),
        15 => {
            _ = world.aws.end_jobs(*[JobState::Completed, JobState::Failed].choose(random).unwrap())
        }
        16 => _ = world.aws.refusals.insert(key, Refusal::Writes("AccessDenied".into())),
        17 => world.drop_status(&Target::Resource(key)),
        18 => world.delete_by_hand(&key),
        19 => world.clock.advance(later),
        20 => {
            let time = (world.clock.now() + later).to_string();
            world.annotate("emr.crossplane.io/run-requested-at", Some(&time));
        }
        _ => {
            let choice = *choices.entries(&[]).collect::<Vec<_>>().choose(random).unwrap();
            world.edit_spec(|spec| choose(random, spec, choice));
        }
    }
}

/// The values of `compose`. The input's CRD is generated from the `Compose` enum.
fn every_blueprint() -> BTreeSet<String> {
    let crd = yaml::documents(include_str!("../package/function/input.crd.yaml")).unwrap();
    let input = &crd[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    serde_json::from_value(input["properties"]["compose"]["enum"].clone()).unwrap()
}

/// The blueprint that a request names, if its response composes anything.
fn composing_blueprint(request: Bytes, response: Bytes) -> Option<String> {
    let input: Value = wire::decode(&RunFunctionRequest::decode(request).unwrap().input?).unwrap();
    let desired = RunFunctionResponse::decode(response).unwrap().desired?;
    (!desired.resources.is_empty()).then(|| input.text(&["compose"]).to_owned())
}

#[test]
fn over_random_claims_and_orders_of_events() {
    let [wasm, native] = &*ENGINES;
    let settings = input::read("settings", SETTINGS.as_bytes()).unwrap();
    let platform = Platform::new(Files { settings, ..Files::default() }).unwrap();
    let (mut responses, mut jobs) = (BTreeMap::<String, BTreeSet<Bytes>>::new(), 0);
    for claims in claims_of_every_blueprint() {
        for seed in 0..claims.count {
            let mut both = |request: Bytes| {
                let response = wasm.call(request.clone())?;
                let is_same = response == native.call(request.clone())?;
                assert!(is_same, "the engines differ with the seed {seed} on {}", claims.base);
                if let Some(blueprint) = composing_blueprint(request, response.clone()) {
                    responses.entry(blueprint).or_default().insert(response.clone());
                }
                Ok(response)
            };
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let claim = platform.resolve(&random_claim(random, &claims)).unwrap().unwrap();
            Plan::of(&claim, &mut both).unwrap();
            let mut world = claim.world();
            // Requests and timeouts matter only once a job has got as far as its first run.
            if claims.base.kind() == "SparkJob" {
                world.settle(&mut both).unwrap();
            }
            (0..EVENTS).for_each(|_| random_event(random, &mut world, &claims.choices, &mut both));
            jobs += world.aws.jobs.len();
        }
    }

    let counts: BTreeMap<_, _> = responses.iter().map(|(name, all)| (name, all.len())).collect();
    println!("distinct responses that compose something: {counts:?}; jobs: {jobs}");
    for blueprint in every_blueprint() {
        let count = counts.get(&blueprint).copied().unwrap_or_default();
        assert!(count >= 10, "{blueprint} had {count} responses: add claims that it composes");
    }
    assert!(jobs > 3, "only {jobs} jobs started");
}

#[test]
fn over_the_life_of_a_pipeline_of_named_steps() {
    let [wasm, native] = &*ENGINES;
    let mut both = |request: Bytes| {
        let response = wasm.call(request.clone())?;
        assert!(response == native.call(request)?, "the engines differ");
        Ok(response)
    };
    let bytes = |name: &str| std::fs::read(format!("examples/data-pipeline/{name}")).unwrap();
    let read = |name: &str| input::read(name, &bytes(name)).unwrap();
    let mut files = Files {
        compositions: read("composition.yaml"),
        xrds: read("xrd.yaml"),
        settings: read("settings.yaml"),
        ..Files::default()
    };
    let key = "apiextensions.crossplane.io/environment";
    files.context.read(key, "environment", &bytes("environment.json")).unwrap();
    let claim = Platform::new(files).unwrap().resolve(&read("claim.yaml")[0]).unwrap().unwrap();
    let point = "load:failed".parse().unwrap();
    let moment = Moment::at(&point, &claim, &plan::world(&claim), &mut both).unwrap();
    assert_eq!((moment.shortfall, moment.world.aws.jobs.len()), (None, 2));
}
