//! Promises 1, 2, 3, 5 and 7, over seeded orders of events, for every blueprint and provider.

use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::provider::Refusal;
use function_emr_preview::{Object, Target, native};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::rig::Blueprint::{self, Job, OldJob};
use crate::rig::{BOUNDARY, FAMILIES, Rig, STANDALONE, tags};

const SEEDS: u64 = 4;
const EVENTS: usize = 60;

fn guardrails() -> Value {
    json!({"permissionsBoundaryArn": BOUNDARY, "tags": {"Owner": "platform"}})
}

#[test]
fn they_hold_in_any_order_of_events() {
    for blueprint in STANDALONE.into_iter().chain([Job, OldJob]) {
        for family in FAMILIES {
            let mut rig = Rig::new(blueprint, family);
            rig.guardrails(guardrails());
            let mut calm = rig.clone();
            calm.rest();
            for seed in 0..SEEDS {
                println!("{blueprint:?} on {family}, seed {seed}");
                history(rig.clone(), &calm, blueprint, seed);
            }
        }
    }
}

/// No event makes a resource unwanted, so any deletion is a loss.
fn history(mut rig: Rig, calm: &Rig, blueprint: Blueprint, seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..EVENTS {
        let keys = rig.back_up().keys();
        let key = keys.choose(&mut random).cloned().unwrap_or_default();
        let target = Target::Resource(key.clone());
        match random.random_range(0..24) {
            0..6 => reconcile(&mut rig, None),
            6..8 => {
                let nested = rig.nested_keys().choose(&mut random).cloned();
                reconcile(&mut rig, nested.as_deref());
            }
            8..12 => _ = rig.provide(&key),
            12..14 => _ = rig.provide_all(),
            14 => rig.drop_status(&target),
            15 => rig.lag(&target),
            16 => _ = rig.aws.refusals.insert(key, Refusal::Everything("Throttling".into())),
            17 => _ = rig.edit(json!({"resourceConfig": {"region": "the moon"}})),
            18 => rig.set_settings(None),
            19 => {
                _ = rig.edit(json!({"permissionsBoundaryArn": " ", "resourceConfig": {"name": ""}}))
            }
            _ => mend(&mut rig),
        }
    }
    mend(&mut rig);
    let last = rig.rest().step();
    assert!(last.is_quiet() && last.outcome.events.is_empty(), "7: a settled claim says nothing");
    assert!(rig.composite().is("Ready"), "{:?}", rig.composite()["status"]);
    assert_eq!(
        (rig.identities(), &rig.aws.attachments),
        (calm.identities(), &calm.aws.attachments)
    );
    assert_eq!(rig.aws.accepted("StartJobRun").count(), usize::from(blueprint == Job));
}

fn mend(rig: &mut Rig) {
    rig.catch_up();
    rig.aws.refusals.clear();
    rig.edit(json!({"resourceConfig": {"region": "eu-west-1"}})).guardrails(guardrails());
}

fn reconcile(rig: &mut Rig, nested: Option<&str>) {
    let mut twice = |request: bytes::Bytes| {
        let response = native(request.clone())?;
        assert!(response == native(request)?, "7: the same request got other bytes");
        Ok(response)
    };
    let reconciled = match nested {
        Some(key) => rig.reconcile_nested(key, &mut twice).unwrap().unwrap(),
        None => rig.reconcile(&mut twice).unwrap(),
    };
    if reconciled.outcome.fatal.is_none() {
        check(&reconciled);
    }
}

fn check(Reconciled { composite, observed, outcome, .. }: &Reconciled) {
    for key in observed.keys() {
        assert!(outcome.resources.contains_key(key), "3: {key} was dropped");
    }
    for field in ["roleArn", "roleName", "policyArn", "bucketName", "bucketArn"] {
        let published = composite.at(&["status", field]);
        assert!(published.is_null() || *published == outcome.status[field], "3: {field} changed");
    }
    for (key, manifest) in &outcome.resources {
        assert!(!has_blank(manifest), "1: {manifest}");
        let old = observed.get(key).map(|old| &old["spec"]["forProvider"]);
        let parameters = &manifest["spec"]["forProvider"];
        // What exists keeps what it has, even while the settings are missing.
        if manifest.kind() == "Role" && old.is_none_or(|old| old["permissionsBoundary"] == BOUNDARY)
        {
            assert_eq!(parameters["permissionsBoundary"], BOUNDARY, "5: {key}");
        }
        let is_tagged = ["Role", "Policy", "Bucket", "JobRun"].contains(&manifest.kind());
        if is_tagged && old.is_none_or(|old| tags(old)["Owner"] == "platform") {
            assert_eq!(tags(parameters)["Owner"], "platform", "5: {key}");
        }
        for needed in observed.values().filter(|it| old.is_none() && needs(manifest, it)) {
            assert!(needed.is("Ready"), "2: {key} came before {} was Ready", needed.key());
        }
        if old.is_none() {
            let is_ready = outcome.ready.unwrap_or(outcome.unready.is_empty());
            assert!(!is_ready, "2: the composite is Ready before {key} exists");
            for other in outcome.resources.iter().filter(|(_, it)| needs(manifest, it)) {
                assert!(observed.contains_key(other.0), "2: {key} came with {}", other.0);
            }
        }
    }
}

fn needs(resource: &Value, other: &Value) -> bool {
    match resource.kind() {
        "JobRun" | "Object" => other.kind() != resource.kind(),
        "RolePolicyAttachment" => ["Role", "Policy"].contains(&other.kind()),
        kind => kind != "Bucket" && kind.starts_with("Bucket") && other.kind() == "Bucket",
    }
}

fn has_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty() || items.iter().any(has_blank),
        Value::Object(map) => map.is_empty() || map.values().any(has_blank),
        _ => false,
    }
}
