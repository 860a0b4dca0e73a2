//! State that a later release wrote, which this one meets after a rollback.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

#[test]
fn fields_of_the_ledger_that_are_not_known_are_kept() {
    let mut job = Rig::running(json!({}));
    let mut ledger = job.ledger();
    ledger["backfill"] = json!({"id": 3});
    ledger["runs"][0]["cause"] = json!({"tick": "2026-12-24"});
    job.edit_by_hand("role", json!({"metadata": {"annotations": {LEDGER: ledger.to_string()}}}));
    job.world
        .edit_by_hand(&Target::Composite, |it| it["status"]["runs"][0]["cost"] = "here".into());

    job.end(JobState::Failed).params(json!({"run": 2})).start();
    let kept = job.ledger();
    assert_eq!(kept["backfill"], ledger["backfill"]);
    assert_eq!(kept["runs"][0]["cause"], ledger["runs"][0]["cause"]);
    assert_eq!((&kept["runs"][0]["state"], kept["runs"][1].get("cause")), (&json!("FAILED"), None));
    // The XRD refuses a field of the status that it does not declare, so none moves between copies.
    let published = &job.status()["runs"][0];
    assert_eq!((&published["cost"], published.get("cause")), (&json!("here"), None));
}

#[test]
fn a_phase_that_is_not_known_does_not_stop_suspend() {
    let mut job = Rig::running(json!({}));
    job.world.edit_by_hand(&Target::Composite, |it| it["status"]["phase"] = "Scheduled".into());
    job.params(json!({"suspend": true}));
    assert_eq!((job.fatal(), job.cancellations() > 0), (None, true));
}
