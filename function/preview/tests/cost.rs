//! What a plan costs grows no faster than its input. Calls and bytes are counted, and never time.

#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use std::ops::Range;

use bytes::Bytes;
use function_emr_preview::input::{self, Document};
use function_emr_preview::{Files, Object, Plan, Platform, ResolvedClaim, native};
use serde_json::{Value, json};

fn documents(objects: &[Value]) -> Vec<Document> {
    input::read("file", json!(objects).to_string().as_bytes()).unwrap()
}

fn example(text: &str) -> Vec<Value> {
    function_emr_core::yaml::documents(text).unwrap()
}

fn case(claim: Value, observed: &[Value]) -> ResolvedClaim {
    let settings = json!({
        "apiVersion": "apiextensions.crossplane.io/v1beta1",
        "kind": "EnvironmentConfig",
        "metadata": {"name": "function-emr"},
        "data": {"guardrails": {"allow": [{
            "namespaces": ["*"],
            "mode": "ReadWrite", "s3": ["s3://*"],
            "eksOIDCs": ["*"],
            "subnetIds": ["*"],
            "securityGroupIds": ["*"],
            "kinds": [{"apiVersion": "v1", "kind": "ConfigMap"}],
        }]}},
    });
    let (settings, observed) = (documents(&[settings]), documents(observed));
    let platform = Platform::new(Files { settings, observed, ..Files::default() }).unwrap();
    platform.resolve(&documents(&[claim])[0]).unwrap().unwrap()
}

fn cluster(steps: impl IntoIterator<Item = usize>) -> Value {
    let step = |n| {
        let (program, input) = (format!("s3://jobs/{n}.py"), format!("s3://ungranted/{}", n % 2));
        json!({"name": format!("s{n}"), "args": ["spark-submit", program, input]})
    };
    let mut claim = example(include_str!("../../../examples/cluster/claim.yaml")).remove(0);
    claim.set(&["spec", "terminationProtection"], false);
    claim.set(&["spec", "steps"], Value::from_iter(steps.into_iter().map(step)));
    claim
}

/// A job whose objects each wait for those that `needs` gives.
fn job(objects: usize, needs: fn(usize) -> Range<usize>) -> Value {
    let entry = |n| {
        let needs = Vec::from_iter(needs(n).map(|other| format!("r{other}")));
        let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"n": n}});
        json!({"name": format!("r{n}"), "dependsOn": needs, "manifest": manifest})
    };
    json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": "EMRContainer",
        "metadata": {"name": "orders", "namespace": "n0"},
        "spec": {
            "resourceConfig": {"region": "eu-west-1"},
            "eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E",
            "jobParams": {"release": "emr-7.14.0-latest", "sparkEntryPoint": "s3://jobs/a.py"},
            "resources": Value::from_iter((0..objects).map(entry)),
        },
    })
}

fn previous(n: usize) -> Range<usize> {
    n.saturating_sub(1)..n
}

/// The plan, and the number of bytes that went to the function and back.
fn measured(plan: impl FnOnce(&mut function_emr_preview::Function) -> Plan) -> (Plan, usize) {
    let mut bytes = 0;
    let plan = plan(&mut |request: Bytes| {
        bytes += request.len();
        native(request).inspect(|response| bytes += response.len())
    });
    assert!(!plan.blocked, "{:?}", plan.findings);
    (plan, bytes)
}

fn cost(case: &ResolvedClaim) -> usize {
    measured(|function| Plan::of(case, function).unwrap()).1
}

/// The composite and the resources of a claim that was applied, with its job still running.
fn applied(claim: Value) -> Vec<Value> {
    let mut world = function_emr_preview::plan::world(&case(claim, &[]));
    world.settle(&mut native).unwrap();
    world.resources().chain([world.composite()]).cloned().collect()
}

#[test]
fn four_times_the_steps_take_at_most_four_times_the_bytes() {
    let [few, many] = [32, 128].map(|steps| cost(&case(cluster(0..steps), &[])));
    assert!(many <= 4 * few, "{few} and {many}");
}

#[test]
fn a_chain_of_four_times_the_objects_takes_at_most_four_times_the_bytes() {
    let [few, many] = [50, 200].map(|objects| cost(&case(job(objects, previous), &[])));
    assert!(many <= 4 * few, "{few} and {many}");
}

#[test]
fn a_plan_that_skips_ahead_is_the_one_that_every_reconcile_gives() {
    let with = |mut claim: Value, field, value: Value| {
        claim.set(&["spec", field], value);
        claim
    };
    let (launched, running) = (applied(cluster(0..3)), applied(job(3, previous)));
    let mut lost = launched.clone();
    lost.retain(|it| it.key() != "step-1-s2");
    let around = || [0, 1].into_iter().chain(10..34).chain([2]).chain(40..56);
    for (name, case) in [
        ("new steps", case(cluster(0..36), &[])),
        ("more steps", case(cluster(1..28), &launched)),
        ("steps around a spent one", case(cluster(around()), &launched)),
        ("steps around a lost one", case(cluster(around()), &lost)),
        ("a replacement", case(with(cluster(0..26), "launch", 2.into()), &launched)),
        ("a chain", case(job(24, previous), &[])),
        ("a braid", case(job(48, |n| n.saturating_sub(4)..n.saturating_sub(1)), &[])),
        (
            "a chain with a short branch",
            case(job(30, |n| previous(if n > 24 { 9 } else { n })), &[]),
        ),
        ("a chain under a running job", case(job(24, previous), &running)),
    ] {
        let (quick, less) = measured(|function| Plan::of(&case, function).unwrap());
        let (whole, more) = measured(|function| Plan::unabridged(&case, function).unwrap());
        assert!(less < more, "{name}: {less} is not under {more}");
        let [quick, whole] = [quick, whole].map(|plan| format!("{:#}", json!(plan)));
        let difference = quick.lines().zip(whole.lines()).find(|(a, b)| a != b);
        assert!(quick == whole, "{name}: {difference:?}");
    }
}

#[test]
fn other_namespaces_virtual_clusters_cost_a_job_nothing() {
    let claim = documents(&example(include_str!("../../../examples/virtual-cluster/claim.yaml")));
    let platform = Platform::new(Files::default()).unwrap();
    let mut world = platform.resolve(&claim[0]).unwrap().unwrap().world();
    world.settle(&mut native).unwrap();
    let mut cluster = world.resources().find(|it| it.kind() == "VirtualCluster").unwrap().clone();
    cluster.unset(&["metadata", "uid"]);
    cluster.unset(&["metadata", "ownerReferences"]);
    let cluster = cluster.to_string();
    let numbered = |n| cluster.replace("analytics", &format!("n{n}")).parse().unwrap();
    let among = |all: Range<usize>| case(job(0, previous), &Vec::from_iter(all.map(numbered)));
    assert_eq!(cost(&among(0..100)), cost(&among(0..1)));

    // Nor is one presumed for a namespace that has none among them.
    let phase = |all| Plan::of(&among(all), &mut native).unwrap().status["phase"].clone();
    assert_eq!([phase(0..3), phase(1..3)], ["Succeeded", "Provisioning"]);
}

#[test]
fn a_file_with_too_many_entries_is_refused_before_it_is_parsed() {
    // The parser would stumble over the first line.
    for (text, place) in [
        (format!("a: b: c\nlist:\n{}", "- a\n".repeat(2_100_000)), "f:2000001:"),
        (format!("a: b: c\nlist: [{}]", "1,".repeat(2_100_000)), "f:2:"),
    ] {
        let error = input::read("f", text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(place) && error.contains("2 million"), "{error}");
    }
    let export = format!("{{\"a\": [{}]}}", "1,".repeat(16_100_000));
    let error = input::read_export("f", export.into(), &mut |_| {}).unwrap_err();
    assert!(error.message.contains("16 million"), "{error}");
}
