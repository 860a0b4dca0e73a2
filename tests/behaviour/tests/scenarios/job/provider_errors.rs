//! AWS's own errors, on the claim.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

#[test]
fn a_refusal_of_any_resource_reaches_the_claim_and_goes_when_aws_relents() {
    for key in PREPARED.into_iter().chain(["job-run"]) {
        let mut job = Rig::job(json!({}));
        job.refuse(key, "AccessDenied: not today");
        assert_eq!(job.findings(), [format!("Warn provider-error resources[{key}]")]);
        let condition = if key == "job-run" { "Succeeded" } else { "Provisioned" };
        assert_says(job.message(condition), "AccessDenied: not today");
        assert_eq!((job.phase(), job.is_ready()), ("Provisioning", false));

        assert_eq!(job.stop_refusing().start().findings(), NOTHING);
        assert_eq!(job.started(), ["job-run"]);
    }
}

#[test]
fn what_differs_between_two_tries_causes_no_write_and_no_event() {
    for error in [
        "operation error IAM: CreateRole, StatusCode: 403, RequestID: 9f0#-4b1e, api error Denied",
        "StatusCode: 403, RequestID: 7QK#, HostID: aB+/#c==, api error Denied",
        "Denied: no\n\tstatus code: 403, request id: 9f0#-4b1e",
        "Denied: read tcp 10.0.0.7:5123#->192.0.2.1:443: read: connection reset by peer",
    ] {
        let mut job = Rig::job(json!({}));
        let first = job.refuse("role", &error.replace('#', "1")).status().clone();
        job.refuse("role", &error.replace('#', "2"));
        assert_says(
            &job.resource("role").to_string(),
            &error.replace('#', "2").replace("\n\t", r"\n\t"),
        );
        assert_eq!(*job.status(), first);
        assert_says(job.message("Provisioned"), "Denied");
        assert_eq!(job.events(Severity::Warning).len(), 1);
    }
}

#[test]
fn an_error_in_reading_a_running_job_is_shown_and_changes_nothing() {
    let mut job = Rig::running(json!({}));
    let before = job.specs();
    job.world.aws.refusals.insert("job-run".into(), Refusal::Everything("Throttling".into()));
    assert_eq!(job.settle().findings(), ["Warn provider-error resources[job-run]"]);
    assert_eq!((job.phase(), job.specs()), ("Running", before));
}

#[test]
fn a_long_error_is_cut_short() {
    let job = Rig::refused(json!({}), &"é".repeat(50_000));
    assert!((100..2000).contains(&job.message("Succeeded").chars().count()));
}

/// provider-aws repeats AWS's words as they are, so only the function can hide anything.
fn refused_with_a_secret() -> Rig {
    let spec = json!({"jobParams": {"sparkConf": {"db.password": "hunter2"}}});
    contrib::refused(spec, "ValidationException: '--conf db.password=hunter2' is too odd")
}

#[test]
fn a_secret_that_aws_repeats_is_hidden() {
    let job = refused_with_a_secret();
    assert_says(job.message("Succeeded"), "db.password=[hidden]");
    assert!(!job.shown().contains("hunter2"));
}

#[test]
fn the_jobs_own_values_are_hidden_whatever_they_are_called() {
    let params = json!({
        "passOutputUri": false,
        "sparkEntryPointArgs": ["--login", "s3cr3t-one", "DB_PASS=s3cr3t-two"],
        "sparkSubmitParameters": "--conf 'spark.executorEnv.A=s3cr3t three'",
        "sparkConf": {"spark.executorEnv.B": "s3cr3t-four"},
    });
    let error = "ValidationException: [--login, s3cr3t-one, DB_PASS=s3cr3t-two] with \
                 spark.executorEnv.A=s3cr3t three and \"s3cr3t-four\" failed a constraint";
    let job = contrib::refused(json!({"jobParams": params}), error);
    assert_says(job.message("Succeeded"), "failed a constraint");
    assert!(!job.shown().contains("s3cr3t"), "{}", job.message("Succeeded"));
}

#[test]
fn a_secret_stays_hidden_once_it_is_taken_out_of_the_refused_job() {
    let mut job = refused_with_a_secret();
    job.world.edit_spec(|spec| spec.unset(&["jobParams", "sparkConf"]));
    // The provider has not tried again, so its error is still that of the old spec.
    job.reconcile();
    job.reconcile();
    assert!(!job.shown().contains("hunter2"), "{}", job.message("Valid"));
}

#[test]
fn a_secret_in_emrs_account_of_a_failure_stays_out_of_the_status_and_the_ledger() {
    let job = Rig::running(
        json!({"jobParams": {"sparkEntryPointArgs": ["--token", "hunter2"], "passOutputUri": true}}),
    );
    let failed = json!({"state": "FAILED", "stateDetails": "bad argument hunter2"});
    let response = job.respond_seeing("job-run", json!({"status": {"atProvider": failed}}));
    assert_says(desired(&response)["role"].annotation(LEDGER), "bad argument [hidden]");
    let composite = response.desired.unwrap().composite.unwrap();
    let shown =
        format!("{} {:?} {:?}", decode(&composite.resource), response.conditions, response.results);
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_provider_that_does_not_say_what_it_has_applied_starts_no_run_after_a_change() {
    let mut job = Rig::ended(JobState::Completed);
    job.world.edit_spec(|spec| patch(spec, &json!({"access": {}, "jobParams": {"run": 2}})));
    job.reconcile();
    let conditions = json!([
        {"type": "Ready", "status": "True", "reason": "Available"},
        {"type": "Synced", "status": "True", "reason": "ReconcileSuccess"},
    ]);
    job.edit_by_hand("policy", json!({"status": {"conditions": conditions}})).reconcile();
    assert_eq!(job.world.resource("job-run-2"), None);
    assert_eq!(job.findings(), ["Warn outdated-provider resources[policy]"]);
    assert_says(job.message("Valid"), "upgrade provider-aws to 0.58.0");
    assert_eq!(job.start().findings(), NOTHING);
}

#[test]
fn under_upjet_a_run_waits_for_an_update_that_is_reported_before_it_ends() {
    let mut job = Rig::job(json!({}));
    job.world.set_settings(Some(&unrestricted_by_default(json!({"providers": {"aws": "Upjet"}}))));
    job.start().end(JobState::Completed);
    job.world.edit_spec(|spec| patch(spec, &json!({"access": {}, "jobParams": {"run": 2}})));
    job.reconcile();
    // The call begins, ends, and is then read back.
    for _ in 0..2 {
        job.world.provide("policy");
        job.reconcile();
        assert_eq!((job.world.resource("job-run-2"), job.findings()), (None, vec![]));
    }
    job.world.provide("policy");
    assert!(job.reconcile().outcome.resources.contains_key("job-run-2"));
}
