//! Coming back from a backup, which has no status and no uids.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

fn orders<'a>(keys: &[&'a str]) -> Vec<Vec<&'a str>> {
    if keys.is_empty() {
        return vec![Vec::new()];
    }
    let beginning_with = |first: &&'a str| {
        let rest: Vec<_> = keys.iter().copied().filter(|key| key != first).collect();
        let first = *first;
        orders(&rest).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    keys.iter().flat_map(beginning_with).collect()
}

fn names(job: &Rig) -> Vec<[&str; 2]> {
    job.world.resources().map(|object| [object.key(), object.name()]).collect()
}

/// The status, but for the virtual cluster: only a JobRun tells that, and it may have been retired.
fn remembered(job: &Rig) -> Value {
    let mut status = job.status().clone();
    status.unset(&["virtualClusterId"]);
    status["conditions"].as_array_mut().unwrap().sort_by_key(|it| it["type"].to_string());
    status
}

#[test]
fn in_any_order_a_restore_makes_nothing_anew_and_runs_nothing_again() {
    let mut second = Rig::ended(JobState::Failed);
    second.edit(json!({"awsAccountID": null, "jobParams": {"run": 2}})).start();
    let mut forgotten = contrib::ended(JobState::Completed);
    forgotten.world.aws.forget_jobs();
    for mut before in [second, forgotten] {
        before.history.clear();
        for order in orders(&before.keys()) {
            let (mut job, mut backup) = (before.clone(), before.world.back_up());
            job.world.restore_composite(&backup);
            for key in &order {
                job.reconcile();
                job.world.provide_all();
                job.world.restore_resource(&mut backup, key);
            }
            job.settle();
            assert_eq!(names(&job), names(&before), "{order:?}");
            assert_eq!(job.world.aws.calls.len(), before.world.aws.calls.len(), "{order:?}");
            assert_eq!(remembered(&job), remembered(&before), "{order:?}");
        }
    }
}

#[test]
fn a_restored_composite_waits_for_its_role_and_job_run_by_name() {
    let mut job = Rig::running(json!({}));
    let mut backup = job.world.back_up();
    job.world.restore_composite(&backup);
    let references = job.world.composite()["spec"]["resourceRefs"].clone();
    let (role, run) = (format!("`Role/{BASE}`"), format!("`JobRun/{BASE}-run1`"));
    for part in ["restore-incomplete", &role, &run] {
        assert_says(job.settle().fatal().unwrap(), part);
        assert_says(job.message("Valid"), part);
    }
    assert_eq!(job.keys(), NOTHING);

    job.world.restore_resource(&mut backup, "role");
    assert!(!job.settle().fatal().unwrap().contains(&role));
    assert_eq!(job.world.composite()["spec"]["resourceRefs"], references);

    job.world.restore_resource(&mut backup, "job-run");
    assert_says(job.settle().fatal().unwrap(), &format!("`Policy/{BASE}`"));
    job.world.restore_resource(&mut backup, "policy");
    job.settle();
    assert_eq!((job.fatal(), job.phase()), (None, "Running"));
}

#[test]
fn missing_settings_do_not_let_a_restored_composite_lose_its_references() {
    let mut job = Rig::ended(JobState::Completed);
    let backup = job.world.back_up();
    job.world.restore_composite(&backup);
    job.world.set_settings(None);
    assert_says(job.settle().fatal().unwrap(), "restore-incomplete");
}

#[test]
fn a_job_run_that_is_lost_for_good_can_be_struck_from_the_references() {
    let mut job = Rig::running(json!({}));
    let mut backup = job.world.back_up();
    job.world.restore_composite(&backup);
    job.world.restore_resource(&mut backup, "role");
    job.settle().world.edit_spec(|spec| {
        spec["resourceRefs"].as_array_mut().unwrap().retain(|it| it.kind() != "JobRun");
    });
    job.settle();
    assert_eq!((job.fatal(), job.started()), (None, vec!["job-run"]));
    assert_eq!(job.keys(), PREPARED);
}

#[test]
fn a_restored_claim_runs_again_under_its_old_names() {
    let mut job = Rig::ended(JobState::Completed);
    let mut backup = job.world.back_up();
    job.world.restore_composite(&backup);
    backup.keys().iter().for_each(|key| job.world.restore_resource(&mut backup, key));
    job.params(json!({"run": 2})).start();
    assert_eq!(job.resource("job-run-2").name(), format!("{BASE}-run2"));
    assert_eq!(job.runs(), ["1 COMPLETED", "2 RUNNING"]);
}

#[test]
fn a_new_composite_whose_first_apply_failed_is_not_taken_for_a_restored_one() {
    let role = json!({"apiVersion": "iam.aws.crossplane.io/v1beta1", "kind": "Role", "name": BASE});
    assert_eq!(Rig::running(json!({"resourceRefs": [role]})).started(), ["job-run"]);
}

#[test]
fn either_copy_of_the_ledger_brings_back_the_other() {
    let before = contrib::ended(JobState::Failed);
    let mut job = before.clone();
    job.world.drop_status(&Target::Composite);
    assert_eq!(remembered(job.settle()), remembered(&before));

    job.world.delete_by_hand("attachment-policy");
    job.world.delete_by_hand("role");
    job.world.provide_all();
    job.world.provide_all();
    assert_eq!(job.keys(), ["policy", "s3-bucket"]);
    let mut entry = job.settle().ledger()["runs"][0].clone();
    entry.unset(&["fingerprint"]);
    assert_eq!((&entry, job.started()), (&before.status()["job"], vec!["job-run"]));
}

#[test]
fn a_restore_that_keeps_the_status_waits_too() {
    let mut before = Rig::running(json!({}));
    before.history.clear();
    // The second time, no name follows from the uid that the backup has.
    for _ in 0..2 {
        let mut job = before.clone();
        for order in orders(&["role", "job-run", "policy"]) {
            job = before.clone();
            let mut backup = job.world.back_up_with_status();
            job.world.restore_composite(&backup);
            assert_says(job.settle().fatal().unwrap(), "restore-incomplete");
            for key in order.iter().chain(&PREPARED) {
                job.world.restore_resource(&mut backup, key);
                job.reconcile();
            }
            job.settle();
            assert_eq!((job.phase(), job.runs()), ("Running", before.runs()));
            assert_eq!(names(&job), names(&before), "{order:?}");
            assert_eq!(job.world.aws.calls.len(), before.world.aws.calls.len(), "{order:?}");
        }
        before = job;
    }

    // Once it is over, what goes missing is made again.
    before.world.delete_by_hand("attachment-policy");
    before.world.delete_by_hand("role");
    (0..2).for_each(|_| _ = before.world.provide_all());
    assert_eq!((before.settle().fatal().is_none(), before.keys().len()), (true, 5));
}

#[test]
fn a_role_that_is_made_again_has_the_ledger_from_the_start() {
    let mut job = Rig::running(json!({"resourceConfig": {"deletionPolicy": "Orphan"}}));
    job.end(JobState::Failed).world.delete_by_hand("role");
    job.world.provide_all();
    assert_eq!(job.until_emitted("role").ledger()["runs"][0]["state"], "FAILED");
}
