//! What differs between Crossplane 1 and 2.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;
use function_emr_preview::crossplane::Major;

fn running_on(major: Major) -> Rig {
    let mut job = Rig::of(&composite(), Default::default());
    job.world.set_major(major);
    job.start();
    job
}

fn ttl(request: &RunFunctionRequest) -> i64 {
    respond(request).meta.unwrap().ttl.unwrap().seconds
}

#[test]
fn a_settled_reconcile_makes_one_call_on_crossplane_2_and_two_on_1() {
    let calls = [Major::One, Major::Two].map(|major| running_on(major).requests().len());
    assert_eq!(calls, [2, 1]);
}

#[test]
fn that_one_call_sees_new_settings() {
    let mut job = running_on(Major::Two);
    job.set_guardrails(json!({"requiredTags": [{"key": "CostCenter"}]}));
    assert_eq!(job.requests().len(), 1);
    job.reconcile();
    assert_eq!(job.condition("Valid"), "False");
}

#[test]
fn an_upgrade_of_crossplane_changes_nothing() {
    let mut job = running_on(Major::One);
    job.world.set_major(Major::Two);
    assert_eq!(job.requests().len(), 2, "it has yet to learn what the function requires");
    assert!(job.reconcile().is_quiet());
    assert_eq!(job.specs(), running_on(Major::Two).specs());
}

#[test]
fn a_settled_claim_gets_the_long_ttl_only_on_crossplane_2() {
    let ttls = [Major::One, Major::Two].map(|major| ttl(&running_on(major).request()));
    assert_eq!(ttls, [60, 600]);
}

/// Releases 2.2 and 2.3 have the capabilities of 2.4, but forget requirements and do not watch them.
#[test]
fn a_reconcile_that_had_to_ask_keeps_the_short_ttl() {
    let mut job = running_on(Major::One);
    job.world.set_major(Major::Two);
    assert_eq!(job.requests().iter().map(ttl).collect::<Vec<_>>(), [60, 60]);
}

#[test]
fn an_open_circuit_breaker_keeps_the_short_ttl() {
    for (responsive, expected) in [("True", 600), ("False", 60)] {
        let mut job = running_on(Major::Two);
        job.world.edit_by_hand(&Target::Composite, |composite| {
            let conditions = composite.at_mut(&["status", "conditions"]).as_array_mut().unwrap();
            conditions.push(json!({"type": "Responsive", "status": responsive}));
        });
        assert_eq!(ttl(&job.request()), expected, "Responsive={responsive}");
    }
}

#[test]
fn a_resource_that_does_not_exist_yet_keeps_the_short_ttl() {
    let mut job = running_on(Major::Two);
    job.complete_jobs().patch(json!({"jobParams": {"run": 2}}));
    let mut ttls_of_creates = Vec::new();
    for _ in 0..5 {
        let seconds = ttl(&job.request());
        if job.reconcile().writes.iter().any(|write| write.before.is_none()) {
            ttls_of_creates.push(seconds);
        }
        job.world.provide_all();
    }
    assert_eq!(ttls_of_creates, [60]);
}

#[test]
fn a_held_claim_keeps_the_short_ttl() {
    let mut job = running_on(Major::Two);
    job.edit(json!({"eksOIDC": "?"}));
    assert_eq!(ttl(&job.request()), 60);
}

#[test]
fn a_new_settings_from_is_not_answered_with_the_old_settings() {
    let mut job = running_on(Major::Two);
    let mut input = decode(&job.request().input.unwrap());
    input.set(&["settingsFrom"], "missing");
    job.pipeline.input = Some(input);

    assert_eq!(job.requests().len(), 2);
    job.reconcile();
    let valid = job.world.composite().condition("Valid");
    assert!(valid.text(&["message"]).contains("`missing` does not exist"), "{valid}");
}
