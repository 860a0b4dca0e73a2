//! Ticks: which of them start a run, and that nothing stops them for good.

use super::*;

/// An hourly job whose first tick has run.
fn ticked(spec: Value) -> Rig {
    hourly(spec).at_time(HOUR).end(Completed).clone()
}

fn with_deadline(spec: Value) -> Value {
    and(json!({"schedule": {"startingDeadline": "10m"}}), spec)
}

fn ticks(hours: &[i64]) -> Vec<String> {
    hours.iter().map(|hour| tick_key(hour * HOUR)).collect()
}

fn spans(hours: &[(i64, i64)]) -> Value {
    hours
        .iter()
        .map(|(from, to)| json!({"from": time(from * HOUR), "to": time(to * HOUR)}))
        .collect()
}

#[test]
fn a_new_schedule_is_ready_and_waits_for_its_first_tick_after_now() {
    let mut job = hourly(json!({}));
    assert_eq!((job.phase(), job.is_ready(), job.findings()), ("Scheduled", true, vec![]));
    assert_eq!((next_run(&job), job.at_time(HOUR - 1).starts()), (Some(HOUR), 0));

    assert_eq!(job.at_time(HOUR).start().causes(), ["Tick/2024-01-01T01:00:00Z RUNNING"]);
    assert_eq!((next_run(job.end(Completed)), job.phase()), (Some(2 * HOUR), "Succeeded"));
    assert_eq!(job.at_time(2 * HOUR - 1).started(), ticks(&[1]));
}

#[test]
fn a_failed_tick_is_not_ready_and_the_next_one_runs() {
    let mut job = hourly(json!({}));
    assert_eq!((job.at_time(HOUR).end(Failed).is_ready(), job.phase()), (false, "Failed"));
    assert!(job.at_time(2 * HOUR).end(Completed).is_ready());
    assert_eq!(job.started(), ticks(&[1, 2]));
}

#[test]
fn the_announcement_moves_on_only_once_the_job_run_is_observed() {
    let mut job = hourly(json!({}));
    set_clock(&mut job, HOUR).until_emitted(&tick_key(HOUR));
    assert_eq!(job.status()["announced"]["tick"], time(HOUR));
    job.reconcile();
    assert_eq!(job.status()["announced"]["tick"], time(2 * HOUR));
}

#[test]
fn nothing_is_written_between_ticks() {
    let mut job = ticked(json!({}));
    for seconds in [HOUR + MINUTE, HOUR + 30 * MINUTE, 2 * HOUR - 1] {
        assert!(set_clock(&mut job, seconds).reconcile().is_quiet(), "{seconds}");
    }
    assert!(!set_clock(&mut job, 2 * HOUR).reconcile().is_quiet());
}

#[test]
fn the_ttl_shrinks_as_a_tick_nears_and_is_never_zero() {
    for (major, usual) in [(Major::One, 60), (Major::Two, 600)] {
        let mut job = ticked(json!({}));
        job.world.set_major(major);
        for (left, expected) in [(30 * MINUTE, usual), (50, 45), (10, 9), (1, 1)] {
            assert_eq!(ttl(job.at_time(2 * HOUR - left)), expected, "{major:?} {left}");
        }
        // A tick that waits for a run is no reason to call every second.
        assert!(ttl(job.at_time(2 * HOUR).start().at_time(3 * HOUR + 1)) >= 60, "{major:?}");
    }
}

#[test]
fn after_downtime_only_the_latest_tick_starts_and_one_event_tells_of_the_others() {
    for last in [5, 24 * 366 * 10] {
        let mut job = ticked(json!({}));
        let events = events_while_settling(set_clock(&mut job, last * HOUR + 5), "TicksSkipped");
        let [(Severity::Warning, message)] = &events[..] else { panic!("{events:?}") };
        assert_says(message, &time(2 * HOUR));
        assert_eq!(job.end(Completed).started(), ticks(&[1, last]));
        assert_eq!(next_run(&job), Some((last + 1) * HOUR));

        let events = events_while_settling(set_clock(&mut job, (last + 1) * HOUR), "TicksSkipped");
        assert_eq!((events, job.starts()), (vec![], 3));
    }
}

#[test]
fn a_tick_that_is_older_than_the_deadline_is_skipped() {
    let mut job = hourly(with_deadline(json!({})));
    assert_eq!(job.clone().at_time(HOUR + 10 * MINUTE).started(), ticks(&[1]));

    let events = events_while_settling(set_clock(&mut job, HOUR + 10 * MINUTE + 1), "TicksSkipped");
    assert_eq!((events.len(), job.starts(), next_run(&job)), (1, 0, Some(2 * HOUR)));
    assert_says(&events[0].1, "startingDeadline");
    assert_eq!(job.at_time(2 * HOUR).started(), ticks(&[2]));
}

#[test]
fn forbid_makes_ticks_wait_and_the_latest_then_starts() {
    let mut job = hourly(json!({}));
    job.at_time(HOUR).start().at_time(2 * HOUR).at_time(3 * HOUR + MINUTE);
    assert_eq!((next_run(&job), job.cancellations()), (Some(2 * HOUR), 0));
    assert_eq!(job.end(Completed).end(Completed).started(), ticks(&[1, 3]));
}

#[test]
fn waiting_for_a_run_to_end_counts_against_the_deadline() {
    let mut job = hourly(with_deadline(json!({})));
    job.at_time(HOUR).start().at_time(2 * HOUR).at_time(2 * HOUR + 11 * MINUTE).end(Completed);
    assert_eq!((job.starts(), next_run(&job)), (1, Some(3 * HOUR)));
}

#[test]
fn replace_cancels_for_a_tick_and_the_cancelling_does_not_count_against_the_deadline() {
    let mut job = hourly(with_deadline(json!({"concurrencyPolicy": "Replace"})));
    job.at_time(HOUR).start();
    assert_eq!(job.clone().at_time(2 * HOUR + 11 * MINUTE).cancellations(), 0);

    job.at_time(2 * HOUR).at_time(2 * HOUR + 11 * MINUTE);
    assert_eq!((job.phase(), job.job_runs().len()), ("Cancelling", 1));
    assert_eq!((job.start().cancellations(), job.starts()), (1, 2));
    assert_eq!(job.started(), ticks(&[1, 2]));
}

#[test]
fn a_refused_run_gives_way_to_the_next_tick() {
    for error in ["ValidationException", "ThrottlingException", "InternalServerException"] {
        let mut job = hourly(json!({}));
        job.refuse(&tick_key(HOUR), error).at_time(HOUR).at_time(2 * HOUR).stop_refusing();
        let expected =
            [format!("Tick/{} CANCELLED", time(HOUR)), format!("Tick/{} RUNNING", time(2 * HOUR))];
        assert_eq!(job.start().causes(), expected, "{error}");
        assert_eq!(job.started(), ticks(&[2]));
    }
}

#[test]
fn a_refused_run_is_cancelled_at_its_deadline_or_when_the_schedule_stops() {
    let mut refused = hourly(with_deadline(json!({})));
    refused.refuse(&tick_key(HOUR), "ValidationException").at_time(HOUR);
    assert_eq!(refused.clone().at_time(HOUR + 5 * MINUTE).stop_refusing().starts(), 1);

    let mut late = refused.clone();
    assert_says(&late.at_time(HOUR + 11 * MINUTE).shown(), "its `startingDeadline` passed");
    let edited = |schedule| refused.clone().edit(json!({"schedule": schedule})).clone();
    for mut job in [late, edited(json!({"paused": true})), edited(json!(null))] {
        job.edit(json!({"args": ["mended"]})).stop_refusing();
        assert_eq!((job.phase(), job.starts()), ("Cancelled", 0));
    }
}

#[test]
fn a_run_that_the_provider_has_not_tried_is_cancelled_at_its_deadline_too() {
    let mut job = hourly(with_deadline(json!({})));
    set_clock(&mut job, HOUR).until_emitted(&tick_key(HOUR));
    job.at_time(HOUR + 11 * MINUTE);
    assert_eq!(job.at_time(2 * HOUR).started(), ticks(&[2]));
}

#[test]
fn an_edited_schedule_announces_its_first_tick_after_now() {
    for (edit, next) in [
        (json!({"cron": "15 * * * *"}), 2 * HOUR + 15 * MINUTE),
        (json!({"cron": "0 1-5 * * *"}), 3 * HOUR),
        (json!({"timeZone": "Asia/Kolkata"}), 2 * HOUR + 30 * MINUTE),
        (json!({"startingDeadline": "5h"}), 3 * HOUR),
    ] {
        let mut job = hourly(json!({}));
        set_clock(&mut job, 2 * HOUR + MINUTE).edit(json!({"schedule": edit}));
        assert_eq!((job.starts(), next_run(&job)), (0, Some(next)), "{edit}");
        assert_eq!(job.at_time(next).started(), [tick_key(next)]);
    }
}

#[test]
fn another_edit_keeps_the_tick_and_is_no_warning() {
    let mut job = ticked(json!({}));
    assert_eq!(job.edit(json!({"args": ["b"]})).findings(), NOTHING);
    assert_eq!(job.starts(), 1);
    set_clock(&mut job, 2 * HOUR + MINUTE).edit(json!({"args": ["c"]}));
    assert_eq!(arguments(&job), [&time(HOUR), "c"]);
}

#[test]
fn another_spelling_of_the_same_line_keeps_the_tick() {
    let mut job = hourly(json!({}));
    set_clock(&mut job, HOUR + MINUTE).edit(json!({"schedule": {"cron": "@hourly"}}));
    assert_eq!(job.started(), ticks(&[1]));
}

#[test]
fn neither_adding_a_schedule_nor_removing_it_starts_a_run() {
    let mut job = Rig::spark_ended(json!({}), Completed);
    assert_eq!(job.edit(json!({"schedule": {"cron": "@hourly"}})).findings(), NOTHING);
    assert_eq!(job.started(), ["run-1"]);

    for spec in [json!({}), as_existing()] {
        let mut job = hourly(spec);
        job.edit(json!({"schedule": null})).at_time(DAY);
        assert_eq!((job.starts(), next_run(&job)), (0, None));
        assert_eq!(job.edit(json!({"run": 1})).started(), ["run-1"]);
    }
}

#[test]
fn the_resources_remember_a_removed_schedule_when_status_is_lost() {
    for mut job in [hourly(json!({})), ticked(as_existing())] {
        let starts = job.edit(json!({"schedule": null})).starts();
        let job = restored(&job, World::back_up, DAY);
        assert_eq!((job.starts(), &job.status()["hadSchedule"]), (starts, &json!(true)));
    }
}

#[test]
fn a_restored_schedule_announces_its_first_tick_after_now() {
    for back_up in BACKUPS {
        let mut job = ticked(json!({}));
        job.world.aws.forget_jobs();
        let mut job = restored(&job, back_up, 5 * HOUR + MINUTE);
        assert_eq!((job.starts(), next_run(&job)), (1, Some(6 * HOUR)));
        assert_eq!(job.at_time(6 * HOUR).started(), ticks(&[1, 6]));
    }
}

#[test]
fn paused_lets_ticks_pass_and_a_run_finish() {
    let mut job = hourly(json!({}));
    job.at_time(HOUR).start().edit(json!({"schedule": {"paused": true}})).at_time(2 * HOUR);
    assert_eq!(
        (job.phase(), next_run(&job), job.status().get("announced")),
        ("Running", None, None)
    );
    job.end(Completed).at_time(3 * HOUR + MINUTE);
    assert_eq!(job.clone().edit(json!({"run": 1})).started(), [&tick_key(HOUR), "run-1"]);

    job.edit(json!({"schedule": {"paused": false}}));
    assert_eq!(job.at_time(4 * HOUR).started(), ticks(&[1, 4]));
}

#[test]
fn suspend_cancels_and_lifting_it_replays_no_tick() {
    let mut job = hourly(json!({}));
    job.at_time(HOUR).start().at_time(2 * HOUR).edit(json!({"suspend": true})).settle_running();
    assert_eq!((job.phase(), next_run(&job)), ("Cancelled", None));
    job.at_time(3 * HOUR + MINUTE).edit(json!({"suspend": false}));
    assert_eq!(job.at_time(4 * HOUR).started(), ticks(&[1, 4]));
}

#[test]
fn a_tick_that_is_suspended_before_it_has_a_job_is_not_replayed() {
    let mut job = hourly(json!({}));
    job.refuse(&tick_key(HOUR), "ValidationException").at_time(HOUR);
    job.edit(json!({"suspend": true})).stop_refusing().edit(json!({"suspend": false}));
    assert_eq!(job.at_time(2 * HOUR).started(), ticks(&[2]));
}

#[test]
fn a_held_claim_keeps_its_announcement_and_runs_the_latest_tick_once_it_is_mended() {
    for (mistake, mended) in [
        (json!({"timeout": "soon"}), json!({"timeout": null})),
        (json!({"schedule": {"cron": "0 * * *"}}), json!({"schedule": {"cron": "0 * * * *"}})),
    ] {
        let mut job = ticked(json!({}));
        let announced = job.status()["announced"].clone();
        job.edit(mistake).at_time(3 * HOUR + MINUTE);
        assert_eq!((job.phase(), &job.status()["announced"]), ("Blocked", &announced));
        assert_eq!(job.edit(mended).started(), ticks(&[1, 3]));
    }
}

#[test]
fn a_claim_that_is_held_from_the_start_announces_nothing() {
    let mut job = hourly(json!({"timeout": "soon"}));
    assert_eq!(job.at_time(HOUR + MINUTE).status().get("announced"), None);
    job.edit(json!({"timeout": null}));
    assert_eq!((job.starts(), next_run(&job)), (0, Some(2 * HOUR)));
}

#[test]
fn a_mistake_in_the_command_is_reported_before_the_tick() {
    let mut job = ticked(json!({}));
    let findings = job.edit(json!({"submitParameters": "--name 'open"})).findings();
    assert_eq!(findings, ["Block submit-syntax spec.submitParameters"]);
}

#[test]
fn a_number_a_request_and_a_tick_that_are_due_together_make_one_run() {
    let mut job = hourly(json!({}));
    job.at_time(HOUR).start().at_time(2 * HOUR + MINUTE).request_run(Some(&time(HOUR + MINUTE)));
    let mut numbered = job.clone().patched(json!({"run": 1}));
    for (job, key) in [(&mut job, request_key(HOUR + MINUTE)), (&mut numbered, "run-1".into())] {
        assert_eq!(job.end(Completed).end(Completed).started(), [tick_key(HOUR), key]);
        assert_eq!((arguments(job)[1], next_run(job)), (&*time(2 * HOUR), Some(3 * HOUR)));
    }
}

#[test]
fn the_next_run_is_the_earlier_of_a_tick_and_a_request() {
    for (request, next) in [(MINUTE, MINUTE), (DAY, HOUR)] {
        assert_eq!(next_run(hourly(json!({})).request_run(Some(&time(request)))), Some(next));
    }
}

#[test]
fn a_clock_that_steps_back_runs_no_tick_again_even_under_a_new_schedule() {
    let mut job = hourly(json!({}));
    for hour in 1..=8 {
        job.at_time(hour * HOUR).end(Completed).world.aws.forget_jobs();
    }
    assert_eq!(job.status()["spent"]["ticks"], spans(&[(1, 8)]));
    for cron in ["0 * * * *", "0,30 * * * *"] {
        job.at_time(HOUR + MINUTE).edit(json!({"schedule": {"cron": cron}}));
        for half_hour in 3..=16 {
            assert_eq!(job.at_time(half_hour * 30 * MINUTE).starts(), 8, "{cron} {half_hour}");
        }
    }
    assert_eq!(job.at_time(9 * HOUR).starts(), 9);
}

#[test]
fn a_tick_that_a_wrong_clock_spent_bars_only_itself() {
    let mut job = ticked(json!({}));
    job.at_time(4 * HOUR).end(Completed).at_time(HOUR + MINUTE);
    assert_eq!(job.status()["spent"]["ticks"], spans(&[(1, 1), (4, 4)]));
    for hour in 2..=5 {
        job.at_time(hour * HOUR).complete_jobs();
    }
    assert_eq!(job.started(), ticks(&[1, 4, 2, 3, 5]));
}

#[test]
fn at_most_four_spans_of_spent_ticks_are_kept_and_they_hold_every_tick_that_ran() {
    let (mut job, hours) = (hourly(json!({})), [1, 3, 10, 20, 30, 32, 50]);
    for hour in hours {
        job.at_time(hour * HOUR).end(Completed);
    }
    let spans = job.status().list(&["spent", "ticks"]);
    assert_eq!(spans.len(), 4);
    for tick in hours.map(|hour| time(hour * HOUR)) {
        let holds = |span: &Value| (span.text(&["from"])..=span.text(&["to"])).contains(&&*tick);
        assert!(spans.iter().any(holds), "{tick} is not in {spans:?}");
    }
}

#[test]
fn a_local_time_that_is_skipped_or_repeated_runs_once() {
    // In 2024 Berlin's clocks changed on the days 90 and 300, counted from 0.
    for (day, expected) in [(90, "2024-03-31T03:00:00+02:00"), (300, "2024-10-27T02:30:00+02:00")] {
        let mut job = Rig::spark_job(json!({"args": ["$(time)"]}));
        let schedule = json!({"cron": "30 2 * * *", "timeZone": "Europe/Berlin"});
        job.patch(json!({"schedule": schedule})).at_time(day * DAY - HOUR);
        for half_hour in 0..8 {
            job.at_time(day * DAY + half_hour * 30 * MINUTE).complete_jobs();
        }
        assert_eq!(arguments(&job), [expected]);
    }
}
