//! Promises 1, 2, 3, 5 and 7, over seeded orders of events, for every blueprint and provider.

use function_emr_preview::crossplane::Reconciled;
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;

use function_emr_behaviour::claims::blueprint::Blueprint::{Job, OldJob};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

const HISTORIES: u32 = 4;
const EVENTS: usize = 60;

fn guardrails() -> Value {
    json!({"permissionsBoundaryArn": BOUNDARY, "tags": {"Owner": "platform"}})
}

#[test]
fn they_hold_in_any_order_of_events() {
    for blueprint in STANDALONE.into_iter().chain([Job, OldJob]) {
        for family in FAMILIES {
            let mut rig = Rig::blueprint(blueprint, family);
            rig.set_guardrails(guardrails());
            let mut undisturbed = rig.clone();
            undisturbed.settle_running();
            let events = vec((0..24_u8, any::<Index>()), EVENTS);
            let played = runner(blueprint as u8, HISTORIES, SHRINKS).run(&events, |events| {
                history(rig.clone(), &undisturbed, blueprint, &events);
                Ok(())
            });
            played.unwrap_or_else(|failure| panic!("{blueprint:?} on {family}: {failure}"));
        }
    }
}

/// No event makes a resource unwanted, so any deletion is a loss.
fn history(mut rig: Rig, undisturbed: &Rig, blueprint: Blueprint, events: &[(u8, Index)]) {
    for (event, pick) in events {
        let keys = rig.world.back_up().keys();
        let key = choose(&keys, pick).cloned().unwrap_or_default();
        let target = Target::Resource(key.clone());
        match event {
            0..6 => reconcile(&mut rig, None),
            6..8 => {
                let nested = choose(&rig.world.nested_keys(), pick).cloned();
                reconcile(&mut rig, nested.as_deref());
            }
            8..12 => _ = rig.world.provide(&key),
            12..14 => _ = rig.world.provide_all(),
            14 => rig.world.drop_status(&target),
            15 => rig.world.lag(&target),
            16 => _ = rig.world.aws.refusals.insert(key, Refusal::Everything("Throttling".into())),
            17 => _ = rig.patch(json!({"resourceConfig": {"region": "the moon"}})),
            18 => rig.world.set_settings(None),
            19 => {
                _ = rig
                    .patch(json!({"permissionsBoundaryArn": " ", "resourceConfig": {"name": ""}}))
            }
            _ => clear_faults(&mut rig),
        }
    }
    clear_faults(&mut rig);
    let last = rig.settle_running().reconcile();
    assert!(last.is_quiet() && last.outcome.events.is_empty(), "7: a settled claim says nothing");
    assert!(rig.world.composite().is("Ready"), "{:?}", rig.world.composite()["status"]);
    assert_eq!(
        (rig.identities(), &rig.world.aws.attachments),
        (undisturbed.identities(), &undisturbed.world.aws.attachments)
    );
    assert_eq!(rig.world.aws.accepted("StartJobRun").count(), usize::from(blueprint == Job));
}

fn clear_faults(rig: &mut Rig) {
    rig.world.catch_up();
    rig.world.aws.refusals.clear();
    rig.patch(json!({"resourceConfig": {"region": "eu-west-1"}})).set_guardrails(guardrails());
}

fn reconcile(rig: &mut Rig, nested: Option<&str>) {
    let mut twice = |request: bytes::Bytes| {
        let response = call(request.clone())?;
        assert!(response == call(request)?, "7: the same request got other bytes");
        Ok(response)
    };
    let reconciled = match nested {
        Some(key) => rig.world.reconcile_nested(key, &mut twice).unwrap().unwrap(),
        None => rig.world.reconcile(&mut twice).unwrap(),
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
