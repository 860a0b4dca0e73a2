//! A cluster's claim that loses its status, or is restored from a backup.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

/// Launch 1 was replaced, and the step `a` was removed after it ran.
fn with_a_past() -> Rig {
    let mut claim = Rig::prepared().launch();
    claim.edit(and(steps(&["a", "b"]), json!({"launch": 2}))).edit(steps(&["b"]));
    claim
}

#[track_caller]
fn assert_same_status(claim: &Rig, before: &Rig) {
    for field in ["phase", "cluster", "launches", "steps", "logUri", "policyArns"] {
        assert_eq!(claim.status()[field], before.status()[field], "{field}");
    }
}

#[test]
fn a_restore_in_either_order_launches_and_submits_nothing() {
    let before = with_a_past();
    for is_reversed in [false, true] {
        let mut claim = before.clone();
        let mut backup = claim.world.back_up();
        claim.world.restore_composite(&backup);
        let mut keys = backup.keys();
        keys.sort_by(|a, b| if is_reversed { b.cmp(a) } else { a.cmp(b) });
        // Nothing waits for a watch, so it would be made anew if it came last.
        keys.sort_by_key(|key| key != "watch-2");
        for key in keys {
            claim.reconcile();
            assert_says(claim.fatal().unwrap(), "restore what is missing");
            claim.world.restore_resource(&mut backup, &key);
        }
        assert_eq!(claim.settle().specs(), before.specs());
        assert_same_status(&claim, &before);
        claim.edit(steps(&["a", "b"])).edit(json!({"launch": 1}));
        assert_eq!(
            claim.world.aws.calls.len(),
            before.world.aws.calls.len() + 1,
            "only `a`'s grant"
        );
        assert_eq!(claim.calls(), before.calls());
    }
}

#[test]
fn a_restored_claim_that_was_suspended_stays_ended() {
    let mut claim = with_a_past();
    let mut backup =
        claim.edit(json!({"suspend": true})).edit(json!({"suspend": false})).world.back_up();
    claim.world.restore_composite(&backup);
    backup.keys().iter().for_each(|key| claim.world.restore_resource(&mut backup, key));
    assert_eq!(claim.settle().phase(), "Suspended");
    assert_eq!(claim.stacks(), NOTHING);
}

#[test]
fn no_lost_status_changes_a_spec_or_takes_a_field_from_the_claim() {
    let before = with_a_past();
    let resources = before.keys().into_iter().map(|key| Target::Resource(key.into()));
    for target in resources.chain([Target::Composite]) {
        let mut claim = before.clone();
        claim.world.drop_status(&target);
        claim.reconcile();
        assert_eq!((claim.specs(), claim.findings().len()), (before.specs(), 0), "{target:?}");
        if matches!(&target, Target::Resource(key) if key == "watch-2") {
            // A state that passes is kept nowhere else, so it is unknown until it is read again.
            assert_eq!(claim.status()["cluster"]["state"], "Unknown");
            claim.settle();
        }
        assert_same_status(&claim, &before);
    }
}
