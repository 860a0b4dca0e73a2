//! The sandboxed function and the linked one give the same bytes.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::unwrap_used)]

use std::collections::BTreeSet;

use bytes::Bytes;
use function_emr::engine::{Engine, EngineKind};
use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{
    Files, Function, Object, Plan, Platform, ResolvedClaim, Target, World, input,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const CLAIMS: u64 = 60;
const EVENTS: usize = 40;

/// Fields of a spec, with values good and bad. Numbers, text beyond ASCII and
/// sizes are where a 32-bit guest is likeliest to differ from its host.
fn choices() -> Value {
    let reads: Vec<_> = (0..40).map(|n| format!("s3://lake-{n}/{}/", "p".repeat(90))).collect();
    json!({
        "awsAccountID": [null, "111122223333", "111122223333", "1234567"],
        "permissionsBoundaryArn": [null, "", "arn:aws:iam::111122223333:policy/boundary"],
        "outputUri": [null, null, "s3://marts/größe/"],
        "resourceConfig.region": ["eu-west-1", "eu-west-1", "cn-north-1", "us-gov-west-1"],
        "resourceConfig.deletionPolicy": [null, "Orphan"],
        "resourceConfig.tags": [null, [{"key": "Équipe", "value": "数据"}]],
        "jobParams.run": [null, 2, 3, 2_147_483_647],
        "jobParams.suspend": [null, null, null, true],
        "jobParams.maxAttempts": [null, 3],
        "jobParams.sparkEntryPoint": [
            "s3://jobs/a.py",
            "s3a://jobs.example/ß/İ.jar",
            "local:///usr/lib/spark/pi.py",
            "s3://us-west-2.elasticmapreduce/wordcount.py",
            "s3://*/x",
        ],
        "jobParams.sparkEntryPointArgs": [null, ["s3://elsewhere/in", "😀"]],
        "jobParams.passOutputUri": [true, true, false, false, null],
        "jobParams.sparkSubmitParameters": [
            null,
            "--jars s3://libs/a.jar,s3://libs/b.jar --conf \"k=a b\"",
            "--conf spark.executors.instances=2 --conf db.password=x",
        ],
        "jobParams.sparkConf": [null, {"a": 0.1, "b": 10_000_000_000_u64, "c": 1e-7, "d": true}],
        "access.read": [null, ["s3://orders/2026/"], reads],
        "access.glue.write": [null, ["sales"]],
        "access.policyArns": [null, ["arn:aws:iam::aws:policy/ReadOnlyAccess"]],
    })
}

fn choose(random: &mut ChaCha8Rng, spec: &mut Value, (field, values): (&String, &Value)) {
    let path: Vec<_> = field.split('.').collect();
    match values.list(&[]).choose(random).unwrap() {
        Value::Null => spec.unset(&path),
        value => spec.set(&path, value.clone()),
    }
}

fn random_case(random: &mut ChaCha8Rng, platform: &Platform) -> ResolvedClaim {
    let mut claim = json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": "EMRContainer",
        "metadata": {"name": "n".repeat(random.random_range(1..=57)), "namespace": "sales"},
        "spec": {
            "eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E",
            "jobParams": {"virtualClusterId": "cluster1"},
        },
    });
    choices().entries(&[]).for_each(|choice| choose(random, &mut claim["spec"], choice));
    let document = input::read("claim", claim.to_string().as_bytes()).unwrap().remove(0);
    platform.resolve(&document).unwrap().unwrap()
}

fn random_event(random: &mut ChaCha8Rng, world: &mut World, function: &mut Function) {
    let keys: Vec<_> = world.resources().map(|it| it.key().to_owned()).collect();
    let key = keys.choose(random).cloned().unwrap_or_default();
    match random.random_range(0..20) {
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
        _ => {
            let choices = choices();
            let choice = *choices.entries(&[]).collect::<Vec<_>>().choose(random).unwrap();
            world.edit_spec(|spec| choose(random, spec, choice));
        }
    }
}

#[test]
fn over_random_claims_and_orders_of_events() {
    let (wasm, native) =
        (Engine::new(EngineKind::Wasm).unwrap(), Engine::new(EngineKind::Native).unwrap());
    let platform = Platform::new(Files::default()).unwrap();
    let (mut responses, mut jobs) = (BTreeSet::new(), 0);
    for seed in 0..CLAIMS {
        let mut both = |request: Bytes| {
            let response = wasm.call(request.clone())?;
            assert!(response == native.call(request)?, "the engines differ with the seed {seed}");
            responses.insert(response.clone());
            Ok(response)
        };
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let case = random_case(&mut random, &platform);
        Plan::of(&case, &mut both).unwrap();
        let mut world = case.world();
        (0..EVENTS).for_each(|_| random_event(&mut random, &mut world, &mut both));
        jobs += world.aws.jobs.len();
    }
    assert!(responses.len() > 300 && jobs > 5, "{} responses, {jobs} jobs", responses.len());
}
