//! `restartPolicy`: runs that are tried again, and streams.

use super::*;

fn on_failure(spec: Value) -> Rig {
    Rig::spark_running(and(json!({"restartPolicy": "OnFailure", "args": ["$(time)"]}), spec))
}

fn stream(spec: Value) -> Rig {
    on_failure(and(json!({"restartPolicy": "Always"}), spec))
}

/// Lets the run last `seconds` and fail, and goes on to its restart. Returns the minutes between.
#[track_caller]
fn fail_after(job: &mut Rig, seconds: i64) -> i64 {
    let end = seconds_of(job.status()["job"].text(&["startedAt"])) + seconds;
    let starts = job.at_time(end).end(Failed).starts();
    let due = next_run(job).unwrap();
    assert_eq!(job.at_time(due - 1).starts(), starts);
    assert_eq!(job.at_time(due).start().starts(), starts + 1);
    (due - end) / MINUTE
}

#[test]
fn by_default_nothing_is_restarted() {
    let mut job = Rig::spark_ended(json!({}), Failed);
    assert_eq!((next_run(&job), job.at_time(DAY).starts()), (None, 1));
}

#[test]
fn a_failed_run_is_restarted_up_to_the_limit() {
    for (limit, restarts) in [(json!(null), 3), (json!(0), 0), (json!(7), 7)] {
        let mut job = on_failure(json!({"backoffLimit": limit}));
        (0..restarts).for_each(|_| _ = fail_after(&mut job, 1));
        assert_eq!((next_run(job.end(Failed)), job.at_time(DAY).starts()), (None, restarts + 1));
        assert_eq!((job.phase(), job.is_ready()), ("Failed", false));
    }
}

#[test]
fn a_restart_that_succeeds_is_the_last() {
    let mut job = on_failure(json!({}));
    fail_after(&mut job, 1);
    job.end(Completed).at_time(DAY);
    assert_eq!(job.causes(), ["Number/1 FAILED", "Restart/1/Number/1 COMPLETED"]);
    assert_eq!((job.started(), job.is_ready()), (vec!["run-1", "restart-1-run-1"], true));
}

#[test]
fn the_wait_doubles_to_half_an_hour_and_starts_over_after_a_run_of_ten_minutes() {
    let mut job = stream(json!({"backoffLimit": 1}));
    let lasted = [1, 1, 1, 1, 1, 1, 10 * MINUTE - 1, 10 * MINUTE, 1];
    assert_eq!(lasted.map(|it| fail_after(&mut job, it)), [1, 2, 4, 8, 16, 30, 30, 1, 2]);
    assert_eq!(job.job_runs().len(), 5);
}

#[test]
fn the_ttl_shrinks_as_a_restart_nears_and_nothing_is_written_meanwhile() {
    let mut job = stream(json!({}));
    let due = next_run(job.end(Failed)).unwrap();
    for (left, expected) in [(50, 45), (10, 9), (1, 1)] {
        assert!(set_clock(&mut job, due - left).reconcile().is_quiet());
        assert_eq!(ttl(&job), expected);
    }
}

#[test]
fn each_policy_restarts_after_these_endings() {
    type Ending = fn(&mut Rig) -> &mut Rig;
    let endings: [(&str, Ending, [bool; 2]); 6] = [
        ("failed", |job| job.end(Failed), [true, true]),
        ("timed out", |job| job.edit(json!({"timeout": "1m"})).at_time(HOUR), [true, true]),
        ("completed", |job| job.end(Completed), [false, true]),
        ("cancelled in the console", |job| job.end(Cancelled), [false, true]),
        (
            "deleted",
            |job| {
                job.world.delete_by_hand("run-1");
                job
            },
            [false, true],
        ),
        (
            "lost",
            |job| {
                job.world.aws.jobs.clear();
                assert_eq!(job.at_time(HOUR).causes(), ["Number/1 LOST"]);
                job
            },
            [false, false],
        ),
    ];
    for (name, end, expected) in endings {
        let restarted = [on_failure, stream]
            .map(|new| end(&mut new(json!({}))).settle_running().at_time(DAY).starts() == 2);
        assert_eq!(restarted, expected, "{name}");
    }
}

#[test]
fn no_edit_revives_a_run() {
    let policy = |name: &str| json!({"restartPolicy": name});
    let limit = |count: u32| json!({"restartPolicy": "OnFailure", "backoffLimit": count});
    for (submitted, before_the_end, after_it) in [
        (policy("Never"), json!({}), vec![policy("OnFailure"), policy("Always")]),
        (policy("Never"), policy("Always"), vec![]),
        (policy("Always"), policy("Never"), vec![policy("Always")]),
        (policy("OnFailure"), json!({}), vec![policy("Never"), policy("OnFailure")]),
        (limit(0), limit(3), vec![]),
        (limit(3), json!({}), vec![limit(0), limit(3)]),
        (limit(3), json!({}), vec![json!({"suspend": true}), json!({"suspend": false})]),
    ] {
        let case = format!("{submitted} {before_the_end} {after_it:?}");
        let mut job = Rig::spark_running(submitted);
        job.edit(before_the_end).end(Failed);
        after_it.into_iter().for_each(|edit| _ = job.edit(edit));
        assert_eq!(restored(&job, World::back_up, DAY).starts(), 1, "{case}");
        assert_eq!((next_run(&job), job.at_time(DAY).starts()), (None, 1), "{case}");
    }
}

#[test]
fn no_edit_revives_a_run_while_its_deleted_job_run_is_being_made_again() {
    for major in [Major::One, Major::Two] {
        let mut job = on_failure(json!({}));
        job.world.set_major(major);
        job.end(Failed).world.delete_by_hand("run-1");
        job.world.provide_all();
        set_clock(&mut job, HOUR).patch(json!({"restartPolicy": null})).reconcile();
        assert_eq!(job.edit(json!({"restartPolicy": "Always"})).started(), ["run-1"], "{major:?}");
    }
}

#[test]
fn a_completed_run_is_not_restarted_unless_both_policies_are_always() {
    for (mut job, now) in [(on_failure(json!({})), "Always"), (stream(json!({})), "OnFailure")] {
        assert_eq!(job.edit(json!({"restartPolicy": now})).end(Completed).at_time(DAY).starts(), 1);
    }
}

#[test]
fn a_job_that_is_made_a_stream_without_a_new_run_is_warned_even_once_it_has_ended() {
    let mut job = Rig::spark_running(json!({}));
    let warning = ["Warn job-edited spec.restartPolicy"];
    assert_eq!(job.edit(json!({"restartPolicy": "Always"})).findings(), warning);
    assert_eq!(job.end(Failed).findings(), warning);
    assert_eq!(job.edit(json!({"run": 2})).findings(), NOTHING);
}

#[test]
fn the_shortest_suspension_rules_out_a_restart_that_has_no_job_yet() {
    let mut job = on_failure(json!({}));
    set_clock(job.end(Failed), HOUR).until_emitted("restart-1-run-1");
    job.patch(json!({"suspend": true})).reconcile();
    assert_eq!(job.edit(json!({"suspend": false})).at_time(DAY).started(), ["run-1"]);
}

#[test]
fn a_tick_that_was_due_ends_the_restarts_even_if_it_never_runs() {
    for schedule in [json!({"startingDeadline": "10m"}), json!({})] {
        let mut job = hourly(json!({"restartPolicy": "OnFailure", "schedule": schedule}));
        job.at_time(HOUR).start().at_time(2 * HOUR - 30).end(Failed);
        // The tick cannot start while AWS refuses its rights.
        job.refuse("policy", "AccessDenied").edit(json!({"entryPoint": "s3://sales-new/b.py"}));
        job.at_time(2 * HOUR).at_time(2 * HOUR + 11 * MINUTE);
        job.edit(json!({"schedule": {"paused": schedule == json!({})}})).stop_refusing();
        assert_eq!(job.at_time(3 * HOUR - 1).starts(), 1, "{schedule}");
    }
}

#[test]
fn a_tick_that_was_skipped_before_the_run_failed_does_not() {
    let mut job =
        hourly(json!({"restartPolicy": "OnFailure", "schedule": {"startingDeadline": "10m"}}));
    job.at_time(HOUR).start().at_time(2 * HOUR).at_time(2 * HOUR + 11 * MINUTE).end(Failed);
    assert_eq!(arguments(job.at_time(3 * HOUR - 1)), [time(HOUR), time(HOUR)]);
}

#[test]
fn a_restart_takes_the_claim_as_it_is_now_and_the_time_of_the_first_try() {
    let mut job = on_failure(json!({}));
    assert_eq!(job.end(Failed).edit(json!({"args": ["at $(time)"]})).findings(), NOTHING);
    assert_eq!(arguments(job.at_time(DAY)), ["2024-01-01T00:00:00Z", "at 2024-01-01T00:00:00Z"]);
}

#[test]
fn a_newer_cause_ends_the_restarts_of_an_older_one_and_has_its_own() {
    let mut job = hourly(json!({"restartPolicy": "OnFailure", "backoffLimit": 1}));
    job.at_time(HOUR).start().at_time(2 * HOUR - 30).end(Failed);
    assert_eq!(next_run(&job), Some(2 * HOUR));
    job.at_time(2 * HOUR).end(Failed).at_time(2 * HOUR + 10 * MINUTE).end(Failed);
    job.at_time(3 * HOUR - 1);
    let second = tick_key(2 * HOUR);
    assert_eq!(job.started(), [&tick_key(HOUR), &second, &format!("restart-1-{second}")]);
    assert_eq!(arguments(&job), [1, 2, 2].map(|hour| time(hour * HOUR)));
}

#[test]
fn a_restart_that_waits_survives_a_restore_with_its_count_and_its_wait() {
    for back_up in BACKUPS {
        let mut job = on_failure(json!({"backoffLimit": 2}));
        fail_after(&mut job, 1);
        let due = next_run(job.end(Failed)).unwrap();
        job.world.aws.forget_jobs();
        let mut job = restored(&job, back_up, due - 10);
        assert_eq!((next_run(&job), job.starts()), (Some(due), 2));
        job.at_time(due).end(Failed).at_time(DAY);
        assert_eq!(job.started(), ["run-1", "restart-1-run-1", "restart-2-run-1"]);
    }
}

#[test]
fn a_held_stream_is_restarted_once_it_is_mended() {
    let mut job = stream(json!({}));
    assert_eq!(job.edit(json!({"timeout": "soon"})).end(Failed).at_time(HOUR).starts(), 1);
    assert_eq!(job.edit(json!({"timeout": null})).started(), ["run-1", "restart-1-run-1"]);
}

#[test]
fn a_stream_is_redeployed_only_once_emr_reports_the_end() {
    let mut job = stream(json!({}));
    job.edit(json!({"run": 2})).at_time(HOUR);
    assert_eq!(job.causes(), ["Number/1 CANCEL_PENDING"]);
    assert_eq!(job.start().at_time(DAY).causes(), ["Number/1 CANCELLED", "Number/2 RUNNING"]);

    let mut job = stream(json!({"concurrencyPolicy": "Forbid"}));
    assert_eq!(job.edit(json!({"run": 2})).cancellations(), 0);
}

#[test]
fn a_stream_comes_back_if_the_cause_that_replaced_it_is_taken_back() {
    let mut job = stream(json!({}));
    job.edit(json!({"run": 2})).edit(json!({"run": 1})).settle_running().at_time(HOUR).start();
    assert_eq!(job.causes(), ["Number/1 CANCELLED", "Restart/1/Number/1 RUNNING"]);
}

#[test]
fn suspend_stops_a_stream_and_lifting_it_restarts_it_at_once() {
    let mut job = stream(json!({}));
    job.edit(json!({"suspend": true})).settle_running();
    assert_eq!((next_run(&job), job.clone().at_time(DAY).starts()), (None, 1));
    assert_eq!(job.edit(json!({"suspend": false})).started(), ["run-1", "restart-1-run-1"]);
}

#[test]
fn a_stream_has_no_timeout_but_its_own() {
    for own in [json!(null), json!("2h")] {
        let mut job = Rig::spark_job(json!({"restartPolicy": "Always", "timeout": own}));
        job.configure(json!({"defaults": {"timeout": "6h"}})).start();
        assert_eq!(job.for_provider("run-1")["timeout"], own);
    }
}

#[test]
fn a_stream_with_a_schedule_is_refused_and_so_is_a_negative_limit() {
    for (spec, field) in [
        (json!({"restartPolicy": "Always", "schedule": {"cron": "@daily"}}), "restartPolicy"),
        (json!({"restartPolicy": "OnFailure", "backoffLimit": -1}), "backoffLimit"),
        (json!({"restartPolicy": "Sometimes"}), "restartPolicy"),
    ] {
        assert_eq!(refusals(&mut Rig::spark_job(spec)), [format!("invalid-field spec.{field}")]);
    }
}
