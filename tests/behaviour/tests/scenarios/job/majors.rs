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
