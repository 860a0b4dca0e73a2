//! `jobParams.suspend`.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

#[test]
fn a_suspended_claim_prepares_all_and_starts_when_it_is_lifted() {
    let mut job = Rig::job(json!({"jobParams": {"suspend": true}}));
    assert_eq!(job.settle().keys(), PREPARED);
    assert_eq!(
        (job.phase(), job.condition("Provisioned"), job.is_ready()),
        ("Suspended", "True", false)
    );
    assert!(!job.history.last().unwrap().outcome.unready.is_empty());
    assert_eq!(job.params(json!({"suspend": false})).start().started(), ["job-run"]);
}

#[test]
fn suspending_spends_the_number_and_sets_delete_before_the_job_run_is_dropped() {
    for stale in ["role", "job-run"] {
        let mut job = contrib::running(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
        job.world.lag(&Target::Resource(stale.into()));
        job.params(json!({"suspend": true}));
        assert_eq!(job.ledger()["runs"][0]["state"], "CANCELLED");
        assert_eq!(job.resource("job-run")["spec"]["deletionPolicy"], "Delete");
        assert_eq!(job.resource("job-run")["metadata"].get("deletionTimestamp"), None, "{stale}");

        job.world.catch_up();
        assert_ne!(job.settle().cancellations(), 0);
        cancel(&mut job);
        assert_eq!((job.phase(), job.condition("Succeeded")), ("Cancelled", "False"));
        assert_eq!((job.condition("Provisioned"), job.is_ready()), ("True", false));
    }
}

/// Suspends, and lets AWS finish cancelling.
fn cancel(job: &mut Rig) -> &mut Rig {
    job.params(json!({"suspend": true})).world.aws.advance_jobs();
    job.settle()
}

#[test]
fn lifting_it_does_not_start_a_cancelled_run_again() {
    let mut job = contrib::running(json!({}));
    cancel(&mut job).params(json!({"suspend": false}));
    assert_eq!((job.keys(), job.phase()), (PREPARED.into(), "Cancelled"));
    assert_eq!(job.params(json!({"run": 2})).start().runs(), ["1 CANCELLED", "2 RUNNING"]);
}

#[test]
fn a_cancellation_that_was_recorded_goes_through_even_if_suspend_is_lifted() {
    let mut job = Rig::running(json!({}));
    job.world.edit_spec(|spec| spec["jobParams"]["suspend"] = true.into());
    job.reconcile();
    job.params(json!({"suspend": false}));
    assert_ne!(job.cancellations(), 0);
    assert_eq!((job.phase(), job.started()), ("Cancelling", vec!["job-run"]));
}

#[test]
fn a_job_that_finishes_before_the_cancellation_keeps_its_outcome() {
    let mut job = Rig::running(json!({}));
    job.world.edit_spec(|spec| spec["jobParams"]["suspend"] = true.into());
    job.reconcile();
    job.world.aws.end_jobs(JobState::Completed);
    job.world.provide_all();
    assert_eq!(job.settle().runs(), ["1 COMPLETED"]);
}

#[test]
fn suspending_an_ended_run_leaves_its_outcome_and_takes_away_ready() {
    let mut job = Rig::ended(JobState::Completed);
    job.params(json!({"suspend": true}));
    assert_eq!((job.runs(), job.is_ready()), (vec!["1 COMPLETED".into()], false));
    assert!(job.params(json!({"suspend": null})).is_ready());
    assert_eq!(job.started(), ["job-run"]);
}

#[test]
fn suspending_withdraws_a_refused_run() {
    let mut job = contrib::refused(json!({}), "ValidationException");
    cancel(&mut job).stop_refusing().params(json!({"suspend": false}));
    assert_eq!((job.keys(), job.runs()), (PREPARED.into(), vec!["1 CANCELLED".into()]));
    assert_eq!(job.started(), NOTHING);
}

#[test]
fn a_job_that_is_submitted_while_it_is_being_suspended_is_cancelled() {
    let mut job = contrib::job(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
    job.until_emitted("job-run").world.provide("job-run");
    cancel(&mut job);
    let states: Vec<_> = job.world.aws.jobs.values().map(|job| job.state).collect();
    assert_eq!((states, job.keys()), (vec![JobState::Cancelled], PREPARED.into()));
}

#[test]
fn a_run_that_waits_its_turn_is_only_held_back() {
    let mut job = Rig::running(json!({}));
    cancel(job.params(json!({"run": 2})));
    assert_eq!((job.phase(), job.runs()), ("Suspended", vec!["1 CANCELLED".into()]));
    assert_eq!(job.params(json!({"suspend": false})).started(), ["job-run", "job-run-2"]);
}

#[test]
fn no_mistake_in_the_claim_or_the_settings_stops_a_user_from_suspending() {
    let mistakes: [fn(&mut Rig); 4] = [
        |job| _ = job.edit(json!({"eksOIDC": "?"})),
        |job| _ = job.params(json!({"sparkEntryPointArgs": "a", "run": -1})),
        |job| _ = job.settings(json!({"finishedRuns": "Never"})),
        |job| job.world.set_settings(None),
    ];
    let spec = json!({"resourceConfig": {"deletionPolicy": "Orphan"}});
    // provider-emr cancels in place, so its JobRun stays.
    let jobs = [(Rig::running(spec.clone()), Some("job-run")), (contrib::running(spec), None)];
    for (mistake, (mut job, stays)) in
        mistakes.iter().flat_map(|it| jobs.clone().map(|job| (it, job)))
    {
        mistake(&mut job);
        assert_ne!(cancel(&mut job).cancellations(), 0);
        assert_eq!((job.phase(), job.condition("Valid")), ("Cancelled", "False"));
        let mut expected = Vec::from_iter(PREPARED.into_iter().chain(stays));
        expected.sort_unstable();
        assert_eq!(job.keys(), expected);
    }
}
