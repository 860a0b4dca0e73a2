//! A run under provider-emr, which cancels in place and takes a JobRun's name for the run.

use function_emr_behaviour::*;

const TIMEOUT: &str = "StartJobRun timed out";

fn cancel_field<'a>(job: &'a Rig, key: &str) -> &'a Value {
    &job.for_provider(key)["cancel"]
}

/// Suspends, and lets AWS finish cancelling.
fn cancel(job: &mut Rig) -> &mut Rig {
    job.params(json!({"suspend": true})).world.aws.advance_jobs();
    job.settle()
}

/// A claim whose first job AWS has started, and whose provider has not heard so.
fn unanswered() -> Rig {
    let mut job = Rig::job(json!({}));
    job.world.aws.lost_replies.insert("job-run".into(), TIMEOUT.into());
    job.until_emitted("job-run");
    (0..2).for_each(|_| _ = job.world.provide("job-run"));
    assert_eq!(
        (job.starts(), job.resource("job-run").at(&["status", "atProvider"])),
        (1, &json!(null))
    );
    job
}

#[test]
fn all_runs_of_a_claim_are_in_one_serial_group() {
    let mut job = Rig::running(json!({}));
    assert_eq!(job.for_provider("job-run")["serialGroup"], BASE);
    job.end(JobState::Completed).params(json!({"run": 2}));
    assert_eq!(job.for_provider("job-run-2")["serialGroup"], BASE);
}

#[test]
fn an_ended_run_stays_with_its_outcome_when_aws_forgets_the_job() {
    for (outcome, phase) in [(JobState::Completed, "Succeeded"), (JobState::Failed, "Failed")] {
        let mut job = Rig::running(json!({}));
        assert_eq!(*cancel_field(&job, "job-run"), Value::Null);
        job.end(outcome).world.aws.forget_jobs();
        job.world.drop_status(&Target::Resource("job-run".into()));
        assert_eq!(
            job.settle().resource("job-run")["status"]["atProvider"]["state"],
            json!(outcome)
        );
        assert_eq!((job.phase(), cancel_field(&job, "job-run")), (phase, &json!(true)));
        assert_eq!((job.starts(), job.cancellations(), job.findings()), (1, 0, vec![]));
    }
}

#[test]
fn only_the_latest_ended_run_stays_unless_the_platform_keeps_all() {
    for (finished, kept) in
        [("Retire", &["job-run-3"][..]), ("Keep", &["job-run", "job-run-2", "job-run-3"])]
    {
        let mut job = Rig::job(json!({}));
        job.settings(json!({"finishedRuns": finished}));
        for run in 1..=3 {
            job.params(json!({"run": run})).end(JobState::Completed).world.aws.forget_jobs();
        }
        assert_eq!(job.settle().job_runs(), kept);
        assert_eq!((job.starts(), job.is_ready()), (3, true));
    }
}

#[test]
fn an_ended_run_that_a_stale_read_makes_anew_does_not_start() {
    let mut job = Rig::ended(JobState::Completed);
    job.world.aws.forget_jobs();
    job.world.lag(&Target::Resource("job-run".into()));
    job.world.delete_by_hand("job-run");
    assert_eq!(job.job_runs(), NOTHING);
    assert_eq!(job.settle().job_runs(), ["job-run"]);
    job.world.catch_up();
    assert_eq!((job.settle().starts(), job.phase()), (1, "Succeeded"));
}

#[test]
fn suspending_cancels_in_place_whatever_the_deletion_policy() {
    let mut job = Rig::running(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
    job.params(json!({"suspend": true}));
    assert_eq!((job.phase(), cancel_field(&job, "job-run")), ("Cancelling", &json!(true)));
    assert_eq!(job.resource("job-run")["spec"]["deletionPolicy"], "Orphan");

    cancel(&mut job).params(json!({"suspend": false}));
    assert_eq!((job.phase(), job.job_runs()), ("Cancelled", vec!["job-run"]));
    assert_eq!((job.starts(), job.cancellations(), job.deleting()), (1, 1, vec![]));
    assert_eq!(job.params(json!({"run": 2})).start().runs(), ["1 CANCELLED", "2 RUNNING"]);
}

#[test]
fn a_run_is_stopped_by_suspend_at_every_stage_of_its_start() {
    for (provider_turns, jobs) in [(0, 0), (1, 1), (2, 1)] {
        let mut job = Rig::job(json!({}));
        job.until_emitted("job-run");
        (0..provider_turns).for_each(|_| _ = job.world.provide("job-run"));
        cancel(&mut job).params(json!({"suspend": false}));
        let states: Vec<_> = job.world.aws.jobs.values().map(|job| job.state).collect();
        assert_eq!((states, job.phase()), (vec![JobState::Cancelled; jobs], "Cancelled"));
    }
}

#[test]
fn a_job_whose_start_got_no_answer_is_found_and_needs_no_warning() {
    let mut job = unanswered();
    job.reconcile();
    assert_says(job.message("Succeeded"), TIMEOUT);
    assert_eq!((job.start().starts(), job.findings()), (1, vec![]));
    assert_eq!(job.status()["job"]["id"], "00000003standin0001");
}

#[test]
fn such_a_job_is_cancelled_by_suspend_and_waited_for_by_a_higher_run() {
    let mut suspended = unanswered();
    assert_eq!((cancel(&mut suspended).cancellations(), suspended.phase()), (1, "Cancelled"));

    let mut raised = unanswered();
    assert_eq!(raised.params(json!({"run": 2})).started(), ["job-run"]);
    assert_eq!(raised.end(JobState::Completed).start().runs(), ["1 COMPLETED", "2 RUNNING"]);
}

#[test]
fn a_job_is_found_after_a_restart_in_the_middle_of_its_start() {
    let mut job = Rig::job(json!({}));
    job.until_emitted("job-run").world.provide("job-run");
    job.world.restart_provider();
    assert_eq!((job.start().starts(), job.findings()), (1, vec![]));
}

#[test]
fn a_job_is_found_by_a_job_run_that_is_restored_from_before_its_start() {
    let mut job = Rig::job(json!({}));
    let mut backup = job.until_emitted("job-run").world.back_up();
    job.start().world.restore_composite(&backup);
    backup.keys().iter().for_each(|key| job.world.restore_resource(&mut backup, key));
    assert_eq!((job.start().starts(), job.runs()), (1, vec!["1 RUNNING".into()]));
}

#[test]
fn a_job_is_found_by_a_job_run_that_is_made_again() {
    let mut job = Rig::job(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
    job.until_emitted("job-run").world.provide_all();
    job.world.delete_by_hand("job-run");
    job.world.provide_all();
    assert_eq!((job.job_runs(), job.starts()), (vec![], 1));
    assert_eq!((job.start().starts(), job.job_runs()), (1, vec!["job-run"]));
}

/// Neither the ledger nor the provider has a record then, and only the job itself can be found.
#[test]
fn a_job_run_that_is_gone_before_it_was_seen_starts_again_if_its_job_cannot_be_found() {
    let causes: [fn(&mut Rig); 2] = [
        |job| _ = job.patch(json!({"jobParams": {"virtualClusterId": "vc2"}})),
        |job| job.world.aws.jobs.clear(),
    ];
    for cause in causes {
        let mut job = Rig::job(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
        job.until_emitted("job-run").world.provide_all();
        job.world.delete_by_hand("job-run");
        job.world.provide_all();
        cause(&mut job);
        assert_eq!(job.settle().started(), ["job-run", "job-run"]);
    }
}

#[test]
fn a_job_that_aws_forgets_while_it_is_active_has_failed() {
    let mut job = Rig::running(json!({}));
    job.world.aws.jobs.clear();
    job.settle();
    assert_eq!((job.phase(), job.reason("Succeeded")), ("Failed", "Lost"));
    assert_eq!((job.runs(), job.condition("Succeeded")), (vec!["1 LOST".into()], "False"));
    assert_eq!(job.events(Severity::Warning), [job.message("Succeeded")]);
    assert_eq!(job.params(json!({"run": 2})).start().started(), ["job-run", "job-run-2"]);
}

#[test]
fn a_run_that_is_not_frozen_and_has_an_error_is_mended() {
    let error = |text: &str| text.to_owned();
    for (refusal, is_mended) in [
        (Refusal::Writes(error("ValidationException: no such release")), true),
        (Refusal::Everything(error("the provider config has no credentials")), true),
        (Refusal::Writes(error("ThrottlingException: Rate exceeded")), false),
        (Refusal::Writes(error("InternalServerException")), false),
    ] {
        let mut job = Rig::job(json!({}));
        job.world.aws.refusals.insert("job-run".into(), refusal.clone());
        job.settle().params(json!({"release": "emr-7.6.0-latest"})).stop_refusing().start();
        let sent = &job.world.aws.accepted("StartJobRun").next().unwrap().object;
        let is_new = sent.at(FOR_PROVIDER)["releaseLabel"] == "emr-7.6.0-latest";
        assert_eq!((is_new, job.findings().is_empty()), (is_mended, is_mended), "{refusal:?}");
    }
}

#[test]
fn a_mend_on_a_stale_reading_is_refused_by_the_api_server_and_then_given_up() {
    let mut job = Rig::refused(json!({}), "ValidationException");
    job.world.lag(&Target::Resource("job-run".into()));
    job.stop_refusing().params(json!({"release": "emr-7.6.0-latest"}));
    assert_eq!(job.message("Synced"), "Unsynced resources: job-run");
    job.world.catch_up();
    assert_eq!(job.start().for_provider("job-run")["releaseLabel"], "emr-7.5.0-latest");
    assert_eq!(job.findings(), ["Warn job-edited spec.jobParams.release"]);
    assert_eq!((job.condition("Synced"), job.starts()), ("True", 1));
}

#[test]
fn a_refused_run_that_is_suspended_never_starts() {
    let mut job = Rig::refused(json!({}), "ValidationException");
    cancel(&mut job).stop_refusing().params(json!({"suspend": false}));
    assert_eq!((job.runs(), job.starts()), (vec!["1 CANCELLED".into()], 0));
}

#[test]
fn a_run_that_the_provider_cannot_even_cancel_is_deleted_when_it_is_withdrawn() {
    for (params, started) in
        [(json!({"suspend": true}), &[][..]), (json!({"run": 2}), &["job-run-2"])]
    {
        let mut job = Rig::job(json!({}));
        let error = Refusal::Everything("the ProviderConfig `defualt` does not exist".into());
        job.world.aws.refusals.insert("job-run".into(), error);
        job.settle().params(params);
        assert_eq!((job.job_runs(), job.started()), (started.into(), started.into()));
        assert_eq!(job.runs()[0], "1 CANCELLED");
    }
}

#[test]
fn a_run_that_is_refused_after_an_unanswered_try_is_replaced_by_a_higher_one() {
    let mut job = Rig::refused(json!({}), "InternalServerException");
    job.refuse("job-run", "ValidationException").params(json!({"run": 2}));
    assert_eq!(job.start().runs(), ["1 CANCELLED", "2 RUNNING"]);
    assert_eq!(job.started(), ["job-run-2"]);
}
