//! A composite that comes back from a backup before its resources do.

use super::*;

/// Restores the composite alone, an hour after it was made.
fn lose(rig: &mut Rig, back_up: fn(&World) -> Backup) -> Backup {
    let backup = back_up(&rig.at_time(HOUR).world);
    rig.world.restore_composite(&backup);
    backup
}

/// Restores resources, and says whether the claim then still waits.
fn waits_after(rig: &mut Rig, backup: &mut Backup, keys: &[&str]) -> bool {
    keys.iter().for_each(|key| rig.world.restore_resource(backup, key));
    rig.settle().fatal().is_some_and(|it| it.contains("restore-incomplete"))
}

#[test]
fn only_the_newest_job_run_is_waited_for() {
    for back_up in BACKUPS {
        let mut job = Rig::spark_ended(json!({}), Completed);
        job.request_run(Some(&time(0))).end(Failed).edit(json!({"run": 2})).end(Failed);
        let (before, status) = (job.identities(), job.status().clone());
        job.world.aws.forget_jobs();
        let mut backup = lose(&mut job, back_up);

        let (mut older, mut rest) = (job.clone(), backup.clone());
        assert!(waits_after(&mut older, &mut rest, &["role", "policy", "run-1", &request_key(0)]));
        assert!(!waits_after(&mut job, &mut backup, &["run-2"]));
        for field in ["spent", "job", "lastSuccessAt"] {
            assert_eq!(job.status()[field], status[field], "{field}");
        }
        assert!(job.identities().is_subset(&before), "{:?}", job.identities());
        assert_eq!((job.starts(), job.findings()), (3, vec![]));
    }
}

#[test]
fn an_active_run_also_waits_for_its_role_and_its_policy() {
    for back_up in BACKUPS {
        let mut job = Rig::spark_running(json!({}));
        let calls = job.disruptive_calls().len();
        let mut backup = lose(&mut job, back_up);
        assert!(waits_after(&mut job, &mut backup, &["run-1"]));
        assert!(waits_after(&mut job, &mut backup, &["role"]));
        assert!(!waits_after(&mut job, &mut backup, &["policy"]));
        assert_eq!((job.phase(), job.disruptive_calls().len()), ("Running", calls));
    }
}

#[test]
fn a_job_that_never_ran_waits_for_any_one_resource() {
    let mut job = Rig::spark_job(json!({"run": 0}));
    let before = job.settle().identities();
    let mut backup = lose(&mut job, BACKUPS[0]);
    assert!(waits_after(&mut job, &mut backup, &[]));
    assert!(!waits_after(&mut job, &mut backup, &["policy"]));
    assert_eq!(job.identities(), before);
}

#[test]
fn a_job_with_no_role_of_its_own_keeps_its_ledger() {
    let mut job = Rig::spark_ended(as_existing(), Completed);
    job.world.aws.forget_jobs();
    let mut backup = lose(&mut job, BACKUPS[0]);
    assert!(waits_after(&mut job, &mut backup, &[]));
    assert!(!waits_after(&mut job, &mut backup, &["run-1"]));
    assert_eq!(job.edit(json!({"run": 2})).started(), ["run-1", "run-2"]);
    assert_eq!(job.resource("run-2").name(), format!("{BASE}-run2"));
}

#[test]
fn suspend_spends_a_run_with_no_job_if_that_is_all_that_tells_of_earlier_ones() {
    let mut job = Rig::spark_ended(as_existing(), Completed);
    job.world.aws.forget_jobs();
    job.refuse(&request_key(0), "ValidationException").request_run(Some(&time(0)));
    let mut backup = lose(&mut job, BACKUPS[0]);
    job.patch(json!({"suspend": true}));
    assert!(!waits_after(&mut job, &mut backup, &[&request_key(0)]));
    job.stop_refusing().edit(json!({"suspend": false}));
    assert_eq!((job.job_runs(), job.started()), (vec![&*request_key(0)], vec!["run-1"]));
}

#[test]
fn a_spark_role_keeps_its_name_whatever_the_prefix_is_by_then() {
    for back_up in BACKUPS {
        let mut role = Rig::spark_role(json!({}));
        let mut backup = lose(&mut role, back_up);
        role.configure(json!({"defaults": {"rolePrefix": "next"}}));
        assert!(waits_after(&mut role, &mut backup, &["policy", "attachment-policy"]));
        assert!(!waits_after(&mut role, &mut backup, &["role"]));
        assert_eq!((role.status_text("roleArn"), role.world.aws.roles.len()), (SHARED_ROLE, 1));
    }
}
