//! Under provider-aws, a start that fails may still have started a job that nobody can find. Only
//! AWS's definite refusal says otherwise.

use function_emr_behaviour::claims::job::contrib;
use function_emr_behaviour::*;

const TIMEOUT: &str = "RequestError: send request failed caused by: context deadline exceeded";
const INVALID: &str = "ValidationException: no such release";

fn mended(job: &mut Rig) -> bool {
    job.params(json!({"release": "emr-7.6.0-latest"}));
    job.for_provider("job-run")["releaseLabel"] == "emr-7.6.0-latest"
}

#[test]
fn only_a_definite_refusal_lets_a_run_be_edited() {
    for (error, is_definite) in [
        (INVALID, true),
        ("AccessDeniedException: not authorized\n\tstatus code: 403, request id: ", true),
        ("ValidationException: Value 'ThrottlingException timeout' failed", true),
        ("SomethingNew: no\n\tstatus code: 409, request id: ", true),
        (TIMEOUT, false),
        ("InternalServerException: ValidationException upstream", false),
        ("SomethingNew: no\n\tstatus code: 503, request id: ", false),
        ("ThrottlingException: Rate exceeded\n\tstatus code: 400, request id: ", false),
        ("unexpected EOF", false),
    ] {
        assert_eq!(mended(&mut contrib::refused(json!({}), error)), is_definite, "{error}");
    }
}

#[test]
fn a_refusal_does_not_undo_an_earlier_try_that_got_no_answer() {
    assert!(!mended(contrib::refused(json!({}), TIMEOUT).refuse("job-run", INVALID)));
    let throttled = "ThrottlingException: Rate exceeded";
    assert!(mended(contrib::refused(json!({}), throttled).refuse("job-run", INVALID)));
}

#[test]
fn a_run_that_may_have_started_says_so_and_is_not_replaced() {
    let mut job = contrib::job(json!({}));
    job.world.aws.lost_replies.insert("job-run".into(), TIMEOUT.into());
    job.until_emitted("job-run");
    (0..2).for_each(|_| _ = job.world.provide("job-run"));
    assert_eq!(job.world.aws.jobs.len(), 1);
    job.reconcile();
    assert_eq!(job.world.composite().condition("Succeeded")["reason"], "Unanswered");
    assert_says(job.message("Valid"), &format!("jobs named `{BASE}-run1`"));

    job.world.edit_spec(|spec| spec["jobParams"]["run"] = 2.into());
    (0..5).for_each(|_| _ = job.reconcile());
    assert_eq!((job.runs(), job.world.resource("job-run-2")), (vec![], None));
}

#[test]
fn the_warning_outlasts_the_job_run_however_that_ends() {
    let warning = ["Warn unanswered-run spec.jobParams.run"];
    let mut retried = contrib::refused(json!({}), TIMEOUT);
    assert_eq!(retried.stop_refusing().start().end(JobState::Completed).findings(), warning);
    assert_eq!(retried.params(json!({"run": 2})).findings(), NOTHING);

    let mut withdrawn = contrib::refused(json!({}), TIMEOUT);
    assert_eq!(withdrawn.params(json!({"suspend": true})).findings(), warning);
    assert_says(withdrawn.message("Succeeded"), "It may have a job that goes on");
}
