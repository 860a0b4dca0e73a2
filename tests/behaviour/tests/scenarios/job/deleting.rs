//! A resource that is dropped has not ended. Crossplane forgets it at once, and its provider may
//! take long to delete it, or never do.

use function_emr_behaviour::*;

const EXTRA: &str = "arn:aws:iam::111122223333:policy/extra";
const ATTACHMENT: &str = "attachment-";

/// A claim whose first run has ended, and the key of the attachment of [`EXTRA`].
fn with_extra_policy() -> (Rig, String) {
    let mut job = Rig::running(json!({"access": {"policyArns": [EXTRA]}}));
    job.end(JobState::Completed);
    let is_extra = |key: &&str| key.starts_with(ATTACHMENT) && !key.ends_with("policy");
    let key = job.keys().into_iter().find(is_extra).unwrap().to_owned();
    (job, key)
}

fn is_attached(job: &Rig) -> bool {
    job.world.aws.attachments.iter().any(|(_, arn)| arn == EXTRA)
}

#[test]
fn a_new_run_waits_until_a_dropped_policy_is_detached() {
    let (before, key) = with_extra_policy();
    type Obstacle = fn(&mut Rig, &str);
    let obstacles: [(Obstacle, &str); 3] = [
        (|job, key| _ = job.world.aws.slow.insert(key.into()), "is being deleted"),
        (
            |job, key| _ = job.refuse(key, "AccessDenied: no DetachRolePolicy"),
            "no DetachRolePolicy",
        ),
        (|job, key| _ = job.pause(key, true), "is paused"),
    ];
    for (hinder, words) in obstacles {
        let mut job = before.clone();
        hinder(&mut job, &key);
        job.edit(json!({"access": {"policyArns": []}, "jobParams": {"run": 2}}));
        assert!(is_attached(&job), "{words}");
        assert_eq!((job.started(), job.deleting()), (vec!["job-run"], vec![key.as_str()]));
        assert_says(job.message("Provisioned"), words);

        job.world.aws.slow.clear();
        job.pause(&key, false).stop_refusing().start();
        assert_eq!((is_attached(&job), job.deleting()), (false, vec![]));
        assert_eq!(job.started(), ["job-run", "job-run-2"]);
    }
}

#[test]
fn nothing_is_dropped_before_the_status_records_it() {
    let (mut job, key) = with_extra_policy();
    job.world.edit_spec(|spec| spec["access"]["policyArns"] = json!([]));
    // Crossplane writes the status last, and may fail before it gets there.
    job.world.lag(&Target::Composite);
    for _ in 0..3 {
        assert!(job.reconcile().outcome.resources.contains_key(&key));
    }
    job.world.catch_up();
    assert!(!job.reconcile().outcome.resources.contains_key(&key));
}

#[test]
fn a_policy_that_is_asked_for_again_is_attached_once_its_old_attachment_has_gone() {
    let (mut job, key) = with_extra_policy();
    job.world.aws.slow.insert(key.clone());
    job.edit(json!({"access": {"policyArns": []}}));
    job.edit(json!({"access": {"policyArns": [EXTRA]}, "jobParams": {"run": 2}}));
    assert_eq!(job.started(), ["job-run"]);
    job.world.aws.slow.clear();
    assert!(is_attached(job.start()));
}

#[test]
fn the_claim_is_looked_at_sooner_while_a_deletion_is_under_way() {
    let ttl = |job: &Rig| respond(&job.request()).meta.unwrap().ttl.unwrap().seconds;
    let (mut job, key) = with_extra_policy();
    job.world.aws.slow.insert(key.clone());
    assert_eq!(ttl(job.edit(json!({"access": {"policyArns": []}}))), 5);
    assert_eq!(ttl(job.pause(&key, true)), 60);
}

#[test]
fn a_run_is_cancelling_until_emr_has_ended_it_and_the_next_one_waits() {
    let mut job = Rig::running(json!({}));
    job.params(json!({"suspend": true}));
    assert_eq!((job.phase(), job.condition("Succeeded")), ("Cancelling", "Unknown"));
    assert_eq!(job.status()["job"]["state"], "CANCEL_PENDING");

    job.params(json!({"suspend": false, "run": 2}));
    assert_eq!((job.phase(), job.started()), ("Cancelling", vec!["job-run"]));
    assert_says(job.message("Succeeded"), "Run 2 starts when run 1 has ended");
    job.start();
    assert_eq!(job.runs(), ["1 CANCELLED", "2 RUNNING"]);
}

#[test]
fn a_job_run_that_is_deleted_by_hand_is_waited_for_too() {
    let mut job = Rig::running(json!({}));
    job.world.delete_by_hand("job-run");
    job.params(json!({"run": 2}));
    assert_eq!((job.phase(), job.started()), ("Cancelling", vec!["job-run"]));
    assert_eq!(job.start().started(), ["job-run", "job-run-2"]);
}

#[test]
fn a_paused_job_run_is_named_and_not_taken_for_cancelled() {
    let mut job = Rig::running(json!({}));
    job.pause("job-run", true).params(json!({"suspend": true}));
    assert_eq!((job.phase(), job.cancellations()), ("Cancelling", 0));
    assert_eq!(job.findings(), ["Warn paused-resource resources[job-run]"]);
    assert_says(job.message("Succeeded"), "crossplane.io/paused");

    job.pause("job-run", false).world.aws.advance_jobs();
    job.settle();
    assert_eq!((job.phase(), job.findings()), ("Cancelled", vec![]));
}

#[test]
fn a_job_keeps_its_grants_until_it_has_stopped() {
    let mut job = Rig::running(json!({"outputUri": "s3://marts/first/"}));
    job.edit(json!({"outputUri": "s3://marts/second/", "jobParams": {"suspend": true}}));
    assert_says(&job.granted(), "marts/first/");
    job.world.aws.advance_jobs();
    assert!(!job.settle().granted().contains("marts/first/"));
}

#[test]
fn the_deletion_policy_reaches_a_running_job() {
    let policy = |job: &Rig, key: &str| job.resource(key)["spec"]["deletionPolicy"].clone();
    let mut job = Rig::running(json!({}));
    let parameters = job.for_provider("job-run").clone();
    for wanted in ["Orphan", "Delete"] {
        job.edit(json!({"resourceConfig": {"deletionPolicy": wanted}}));
        assert_eq!(policy(&job, "job-run"), wanted);
    }
    assert_eq!((job.for_provider("job-run"), job.phase()), (&parameters, "Running"));

    // A held claim may be deleted too. Only the policy that destroys nothing gets through.
    job.world.set_settings(None);
    for wanted in ["Orphan", "Delete"] {
        job.edit(json!({"resourceConfig": {"deletionPolicy": wanted}}));
        job.keys().into_iter().for_each(|key| assert_eq!(policy(&job, key), "Orphan", "{key}"));
    }
}
