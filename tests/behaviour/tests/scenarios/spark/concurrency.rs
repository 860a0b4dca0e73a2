//! One run at a time: `concurrencyPolicy`, `suspend`, and a JobRun that somebody deletes.

use super::*;

fn replacing() -> Rig {
    Rig::spark_running(json!({"concurrencyPolicy": "Replace"}))
}

#[test]
fn forbid_lets_the_active_run_end() {
    let mut job = Rig::spark_running(json!({}));
    job.edit(json!({"run": 2}));
    assert_eq!((job.job_runs(), job.cancellations()), (vec!["run-1"], 0));
    assert_eq!(job.end(Failed).start().causes(), ["Number/1 FAILED", "Number/2 RUNNING"]);
    assert!(job.is_ready());
}

#[test]
fn replace_starts_the_next_run_only_once_emr_reports_the_end() {
    let mut job = replacing();
    job.edit(json!({"run": 2}));
    assert_eq!((job.job_runs(), job.cancellations()), (vec!["run-1"], 1));
    assert_eq!(job.causes(), ["Number/1 CANCEL_PENDING"]);
    assert_eq!(job.start().causes(), ["Number/1 CANCELLED", "Number/2 RUNNING"]);
}

#[test]
fn replace_gives_up_no_run_for_one_that_cannot_start() {
    let obstacles: [fn(&mut Rig); 4] = [
        |job| _ = job.patch(json!({"entryPoint": "s3://"})),
        |job| _ = job.patch(as_shared()),
        |job| job.world.set_others([]),
        |job| job.world.set_settings(None),
    ];
    for obstacle in obstacles {
        let mut job = replacing();
        obstacle(&mut job);
        assert_eq!(job.edit(json!({"run": 2})).causes(), ["Number/1 RUNNING"]);
        assert_eq!(job.cancellations(), 0);
    }
}

#[test]
fn a_run_with_no_id_gives_way_to_a_newer_cause() {
    for error in ["ValidationException", "ThrottlingException", "InternalServerException"] {
        let mut job = Rig::spark_job(json!({}));
        job.refuse("run-1", error).edit(json!({"run": 2})).stop_refusing();
        assert_eq!(job.start().causes(), ["Number/1 CANCELLED", "Number/2 RUNNING"], "{error}");
        assert_eq!(job.started(), ["run-2"]);
    }
}

#[test]
fn suspend_cancels_and_lifting_it_starts_only_what_never_ran() {
    let mut job = Rig::spark_running(json!({}));
    assert_eq!(job.edit(json!({"suspend": true})).phase(), "Cancelling");
    job.settle_running();
    assert_eq!((job.phase(), job.is_ready()), ("Cancelled", false));
    assert_eq!(job.edit(json!({"suspend": false})).started(), ["run-1"]);

    job.edit(json!({"suspend": true})).request_run(Some(&time(0)));
    assert_eq!(job.job_runs(), ["run-1"]);
    assert_eq!(job.edit(json!({"suspend": false})).started(), ["run-1", &request_key(0)]);
}

#[test]
fn suspend_works_on_a_held_claim() {
    let mut job = Rig::spark_running(json!({}));
    job.world.set_settings(None);
    job.edit(json!({"suspend": true, "args": 7})).settle_running();
    assert_eq!(job.causes(), ["Number/1 CANCELLED"]);
}

#[test]
fn a_deleted_job_run_cancels_its_job_and_comes_back_unable_to_start() {
    let mut job = Rig::spark_running(json!({}));
    let ledger = job.resource("run-1").annotation(LEDGER).to_owned();
    job.world.delete_by_hand("run-1");
    let run = job.settle_running().resource("run-1");
    assert_eq!((run.name(), run.annotation(LEDGER)), (&*format!("{BASE}-run1"), &*ledger));
    assert_eq!((&run["spec"]["forProvider"]["cancel"], run.is_deleted()), (&json!(true), false));
    assert_eq!((job.causes(), job.starts()), (vec!["Number/1 CANCELLED".into()], 1));
}

#[test]
fn a_deleted_job_run_keeps_its_outcome_when_aws_has_forgotten_the_job() {
    let mut job = Rig::spark_ended(json!({}), Completed);
    let runs = job.status()["runs"].clone();
    job.world.aws.forget_jobs();
    job.world.delete_by_hand("run-1");
    job.settle();
    assert_eq!((job.job_runs(), job.starts()), (vec!["run-1"], 1));
    assert_eq!((&job.status()["runs"], job.phase()), (&runs, "Succeeded"));
}

#[test]
fn a_lost_job_run_looks_for_its_job_where_that_was_submitted() {
    let mut job = Rig::spark_ended(json!({}), Completed);
    let placement =
        json!({"region": "eu-west-1", "providerConfigName": "default", "virtualClusterId": "vc1"});
    assert_eq!(job.status()["job"]["placement"], placement);
    job.world.delete_by_hand("run-1");
    job.edit(json!({"region": "eu-central-1", "virtualClusterId": "vc2"}));
    assert_eq!(job.resource("run-1")["status"]["atProvider"]["state"], "COMPLETED");
    assert_eq!((&job.status()["job"]["placement"], job.starts()), (&placement, 1));
}

#[test]
fn a_run_that_is_suspended_before_it_has_a_job_stays_due() {
    let mut untried = Rig::spark_job(json!({}));
    untried.until_emitted("run-1");
    let mut refused = Rig::spark_job(json!({}));
    refused.refuse("run-1", "ValidationException");
    for mut job in [untried, refused] {
        job.edit(json!({"suspend": true})).stop_refusing();
        assert_eq!((job.job_runs(), job.causes(), job.starts()), (vec![], vec![], 0));
        assert_eq!(job.edit(json!({"suspend": false})).start().causes(), ["Number/1 RUNNING"]);
    }
}

#[test]
fn such_a_run_is_spent_if_its_job_turns_up() {
    let mut job = Rig::spark_job(json!({}));
    job.until_emitted("run-1").world.provide("run-1");
    job.edit(json!({"suspend": true})).settle_running().edit(json!({"suspend": false}));
    assert_eq!((job.causes(), job.starts()), (vec!["Number/1 CANCELLED".into()], 1));
}

#[test]
fn replace_waits_until_aws_has_the_next_runs_rights() {
    let mut job = replacing();
    job.refuse("policy", "AccessDenied")
        .edit(json!({"run": 2, "entryPoint": "s3://sales-new/b.py"}));
    assert_eq!(job.cancellations(), 0);
    assert_eq!(job.stop_refusing().cancellations(), 1);
}
