//! A run starts when it is asked for, and once.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

/// Each edit to a job, and the field that it is reported at.
fn edits() -> [(Value, &'static str); 9] {
    let params = |params| json!({"jobParams": params});
    [
        (json!({"resourceConfig": {"region": "eu-north-1"}}), "resourceConfig.region"),
        (
            json!({"resourceConfig": {"providerConfigName": "b"}}),
            "resourceConfig.providerConfigName",
        ),
        (params(json!({"virtualClusterId": "vc2"})), "jobParams.virtualClusterId"),
        (params(json!({"release": "emr-7.6.0-latest"})), "jobParams.release"),
        (params(json!({"sparkEntryPoint": "s3://acme-code/b.py"})), "jobParams.sparkEntryPoint"),
        (params(json!({"sparkEntryPointArgs": ["b"]})), "jobParams.sparkEntryPointArgs"),
        (params(json!({"sparkSubmitParameters": "--verbose"})), "jobParams.sparkSubmitParameters"),
        (params(json!({"sparkConf": {"a": 1}})), "jobParams.spark"),
        (params(json!({"maxAttempts": 2})), "jobParams.maxAttempts"),
    ]
}

#[test]
fn a_completed_job_is_retired_and_stays_succeeded_when_aws_forgets_it() {
    let mut job = contrib::ended(JobState::Completed);
    job.world.aws.forget_jobs();
    assert_eq!(job.settle().keys(), PREPARED);
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.is_ready()),
        ("Succeeded", "True", true)
    );
    assert_eq!((job.started(), job.cancellations()), (vec!["job-run"], 0));
    assert_eq!(job.status()["virtualClusterId"], "vc1");
    assert_eq!(job.events(Severity::Normal).len(), 3, "submitted, running and completed");
}

#[test]
fn a_failed_job_shows_emrs_reason_and_how_to_run_it_again() {
    let job = Rig::ended(JobState::Failed);
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.is_ready()),
        ("Failed", "False", false)
    );
    let expected = json!({"run": 1, "id": "00000003standin0001", "state": "FAILED",
        "failureReason": "USER_ERROR", "stateDetails": "The driver failed"});
    assert_eq!(job.status()["job"], expected);
    assert_says(job.message("Succeeded"), "USER_ERROR: The driver failed");
    assert_says(job.message("Succeeded"), "`spec.jobParams.run` to 2");
    assert_eq!(job.events(Severity::Warning), [job.message("Succeeded")]);
    assert!(!job.history.last().unwrap().outcome.unready.is_empty());
}

#[test]
fn a_job_that_is_cancelled_in_emr_shows_as_cancelled() {
    let job = Rig::ended(JobState::Cancelled);
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.is_ready()),
        ("Cancelled", "False", false)
    );
}

#[test]
fn an_ended_job_run_goes_only_once_the_role_is_seen_to_hold_its_outcome() {
    let mut job = contrib::running(json!({}));
    job.world.lag(&Target::Resource("role".into()));
    assert!(job.end(JobState::Completed).keys().contains(&"job-run"));
    job.world.catch_up();
    assert_eq!(job.settle().keys(), PREPARED);
}

#[test]
fn under_keep_ended_job_runs_stay_and_an_old_failure_does_not_count() {
    let mut job = contrib::job(json!({}));
    job.settings(json!({"finishedRuns": "Keep"})).start().end(JobState::Failed);
    job.params(json!({"run": 2})).start().end(JobState::Completed);
    assert_eq!(
        job.keys(),
        ["attachment-policy", "job-run", "job-run-2", "policy", "role", "s3-bucket"]
    );
    assert!(job.is_ready());
    assert_eq!(job.settings(json!({"finishedRuns": "Retire"})).keys(), PREPARED);
}

#[test]
fn job_runs_older_than_the_ledger_are_retired_too() {
    let mut job = contrib::job(json!({}));
    job.settings(json!({"finishedRuns": "Keep"}));
    for run in 1..=7 {
        job.params(json!({"run": run})).end(JobState::Completed);
    }
    assert_eq!(job.settings(json!({})).keys(), PREPARED);
    assert_eq!(job.started().len(), 7);
}

#[test]
fn an_edit_leaves_a_submitted_run_as_it_is_and_says_to_raise_run() {
    for before in [Rig::running(json!({})), Rig::ended(JobState::Completed)] {
        for (edit, field) in edits() {
            let mut job = before.clone();
            job.edit(edit);
            assert_eq!(job.specs().get("job-run"), before.specs().get("job-run"), "{field}");
            assert_says(&job.findings().join("\n"), &format!("Warn job-edited spec.{field}"));
            assert_says(job.message("Valid"), "`spec.jobParams.run` to 2");
            assert_eq!((job.started(), job.phase()), (vec!["job-run"], before.phase()));
        }
    }
}

#[test]
fn an_edit_is_reported_at_a_field_that_the_claim_has() {
    for (edit, field) in [
        (json!({"jobParams": {"sparkConf": {"a": 1}}}), "spec.jobParams.sparkConf"),
        (
            json!({"virtualClusterId": "vc2", "jobParams": {"virtualClusterId": null}}),
            "spec.virtualClusterId",
        ),
        (json!({"outputUri": "s3://acme-lake/orders"}), "spec.outputUri"),
    ] {
        let mut job = Rig::running(json!({}));
        assert_eq!(job.edit(edit).findings(), [format!("Warn job-edited {field}")]);
    }
}

#[test]
fn a_run_is_frozen_from_the_moment_that_the_provider_may_be_submitting_it() {
    for provider_turns in 0..3 {
        let mut job = Rig::job(json!({}));
        job.until_emitted("job-run");
        for _ in 0..provider_turns {
            job.world.provide("job-run");
        }
        let before = job.for_provider("job-run").clone();
        job.world.edit_spec(|spec| spec["jobParams"]["release"] = "emr-7.6.0-latest".into());
        job.reconcile();
        assert_eq!(*job.for_provider("job-run"), before, "after {provider_turns} turns");
    }
}

#[test]
fn new_tags_and_defaults_reach_all_but_a_submitted_run_and_are_no_edit() {
    let mut job = Rig::running(json!({"jobParams": {"release": null}}));
    let before = job.for_provider("job-run").clone();
    job.edit(json!({"resourceConfig": {"tags": [{"key": "a", "value": "b"}]}}));
    job.settings(
        json!({"guardrails": {"tags": {"c": "d"}}, "defaults": {"release": "emr-7.6.0-latest"}}),
    );
    assert_eq!(job.for_provider("role").list(&["tags"]).len(), 2);
    assert_eq!((job.for_provider("job-run"), job.findings().len()), (&before, 0));
}

#[test]
fn a_higher_run_waits_for_the_active_one_and_takes_the_edit() {
    let mut job = Rig::running(json!({}));
    job.params(json!({"run": 2, "release": "emr-7.6.0-latest"}));
    assert_eq!((job.started(), job.is_ready(), job.findings().len()), (vec!["job-run"], false, 0));
    assert_says(job.message("Succeeded"), "when run 1 has ended");

    job.end(JobState::Failed).start();
    assert_eq!(job.for_provider("job-run-2")["releaseLabel"], "emr-7.6.0-latest");
    assert_eq!(job.runs(), ["1 FAILED", "2 RUNNING"]);
    assert!(job.is_ready());
}

#[test]
fn raising_run_takes_back_ready_and_succeeded_at_once() {
    let mut job = Rig::ended(JobState::Completed);
    job.world.edit_spec(|spec| spec["jobParams"]["run"] = 2.into());
    job.reconcile();
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.is_ready()),
        ("Provisioning", "Unknown", false)
    );
}

#[test]
fn a_higher_run_waits_until_aws_has_the_policy_that_it_needs() {
    let mut job = Rig::ended(JobState::Completed);
    job.refuse("policy", "LimitExceeded");
    job.params(json!({"run": 2, "sparkEntryPoint": "s3://acme-other/b.py"}));
    assert_eq!(job.job_runs(), ["job-run"]);
    assert_says(job.message("Provisioned"), "`policy`");
    assert_eq!(job.stop_refusing().started(), ["job-run", "job-run-2"]);
}

#[test]
fn a_claim_starts_at_any_number_and_skipped_ones_never_run() {
    let mut job = Rig::running(json!({"jobParams": {"run": 7}}));
    job.params(json!({"run": 8})).params(json!({"run": 10})).end(JobState::Completed);
    job.end(JobState::Completed).params(json!({"run": 9}));
    assert_eq!(job.started(), ["job-run-7", "job-run-10"]);
}

#[test]
fn lowering_run_starts_and_stops_nothing_and_warns() {
    let mut job = Rig::running(json!({"jobParams": {"run": 3}}));
    for run in [json!(2), Value::Null] {
        assert_eq!(
            job.params(json!({"run": run})).findings(),
            ["Warn run-lowered spec.jobParams.run"]
        );
        assert_eq!(job.phase(), "Running");
    }
    job.end(JobState::Completed).params(json!({"run": 3}));
    assert_eq!((job.started(), job.findings().len()), (vec!["job-run-3"], 0));
}

#[test]
fn the_ledger_holds_five_runs_and_older_numbers_stay_spent() {
    let mut job = Rig::job(json!({}));
    for run in 1..=7 {
        job.params(json!({"run": run})).end(JobState::Completed);
    }
    assert_eq!(job.runs(), [3, 4, 5, 6, 7].map(|run| format!("{run} COMPLETED")));
    assert_eq!(job.ledger().list(&["runs"]).len(), 5);
    assert_eq!(job.params(json!({"run": 1})).started().len(), 7);
}

#[test]
fn a_refused_run_is_repaired_in_place() {
    let mut job = Rig::refused(json!({}), "ValidationException: no such release");
    job.params(json!({"release": "emr-7.6.0-latest", "sparkEntryPoint": "s3://acme-other/b.py"}));
    job.stop_refusing().start();
    assert_eq!(job.for_provider("job-run")["releaseLabel"], "emr-7.6.0-latest");
    assert_eq!(job.driver("job-run")["entryPoint"], "s3://acme-other/b.py");
    assert_eq!((job.started(), job.findings().len()), (vec!["job-run"], 0));
}

#[test]
fn a_refused_run_is_editable_only_while_the_failure_is_its_newest_mark() {
    let mut job = contrib::refused(json!({}), "ValidationException");
    job.world.edit_spec(|spec| spec["jobParams"]["release"] = "edited".into());
    for (pending, release) in [("04", "edited"), ("05", "edited"), ("06", "emr-7.5.0-latest")] {
        let annotations = json!({
            "crossplane.io/external-create-pending": format!("2025-01-01T00:00:{pending}Z"),
            "crossplane.io/external-create-failed": "2025-01-01T00:00:05Z",
        });
        let response =
            job.respond_seeing("job-run", json!({"metadata": {"annotations": annotations}}));
        assert_eq!(desired(&response)["job-run"]["spec"]["forProvider"]["releaseLabel"], release);
    }
}

#[test]
fn a_refused_run_never_moves_but_a_higher_one_replaces_it() {
    for (edit, field) in edits().into_iter().take(3) {
        let mut job = Rig::refused(json!({}), "ResourceNotFoundException");
        let before = job.resource("job-run")["spec"].clone();
        assert_eq!(job.edit(edit).resource("job-run")["spec"], before);
        assert!(job.findings().contains(&format!("Warn job-edited spec.{field}")));

        job.params(json!({"run": 2})).stop_refusing().start();
        assert_ne!(job.resource("job-run-2")["spec"], before);
        assert_eq!(
            (job.started(), job.runs()),
            (vec!["job-run-2"], vec!["1 CANCELLED".into(), "2 RUNNING".into()])
        );
    }
}

#[test]
fn a_job_run_that_is_deleted_by_hand_does_not_come_back() {
    for (policy, cancellations) in [("Delete", 1), ("Orphan", 0)] {
        for crossplane_is_first in [true, false] {
            let mut job = Rig::running(json!({"resourceConfig": {"deletionPolicy": policy}}));
            job.world.delete_by_hand("job-run");
            if crossplane_is_first {
                job.reconcile();
            }
            job.world.provide("job-run");
            job.world.aws.advance_jobs();
            job.world.provide_all();
            assert_eq!(job.settle().keys(), PREPARED);
            assert_eq!((job.phase(), job.is_ready()), ("Cancelled", false));
            assert_eq!((job.started(), job.cancellations()), (vec!["job-run"], cancellations));
            assert_eq!(job.params(json!({"run": 2})).started(), ["job-run", "job-run-2"]);
        }
    }
}
