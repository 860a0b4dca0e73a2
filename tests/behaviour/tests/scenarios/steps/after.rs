//! `after`: a job whose only causes are the successes of earlier ones.

use super::*;

fn hourly_chain(load: Value) -> Rig {
    chain(hourly(json!({})), job(load))
}

/// Ends `load`'s runs well until no other starts.
fn drain(rig: &mut Rig) -> &mut Rig {
    while rig.active().iter().any(|key| key.starts_with("load/")) {
        rig.finish("load", Completed);
    }
    rig
}

#[test]
fn it_waits_as_scheduled_and_counts_as_ready_until_its_first_run() {
    let rig = hourly_chain(json!({}));
    let load = rig.step("load");
    assert_eq!(
        (load.phase(), load.condition("Succeeded"), load.reason("Succeeded")),
        ("Scheduled", "Unknown", "Waiting")
    );
    assert_says(load.message("Succeeded"), "`extract`");
    assert_eq!(load.keys(), ["attachment-policy", "policy", "role", "s3-bucket"]);
    assert_eq!(load.status()["after"], json!({"steps": ["extract"], "since": time(0)}));
    assert_eq!((rig.is_ready(), rig.starts(), load.findings()), (true, 0, vec![]));
}

#[test]
fn it_runs_once_after_each_success_with_that_runs_time_and_never_after_a_failure() {
    for major in MAJORS {
        let mut rig = hourly_chain(json!({}));
        rig.world.set_major(major);
        assert_eq!(rig.at_time(HOUR).settle_running().step("load").started(), NOTHING);
        rig.at_time(HOUR + 50 * MINUTE).finish("extract", Completed).finish("load", Completed);
        for (hour, outcome) in [(2, Failed), (3, Cancelled), (4, Completed)] {
            drain(extract_at(&mut rig, hour, outcome));
        }
        rig.world.aws.forget_jobs();
        let load = rig.at_time(4 * HOUR + 30 * MINUTE).step("load");
        assert_eq!(load.started(), ticks([1, 4]));
        assert_eq!(load.arguments(), [time(HOUR), time(4 * HOUR)]);
        assert_eq!(
            load.causes(),
            [1, 4].map(|hour| format!("Tick/{} COMPLETED", time(hour * HOUR)))
        );
    }
}

#[test]
fn its_date_is_in_the_leaders_zone() {
    let nightly =
        json!({"schedule": {"cron": "0 0 * * *", "timeZone": "Asia/Tokyo"}, "args": ["$(date)"]});
    let mut rig = chain(job(nightly), job(json!({"args": ["$(date) $(time)"]})));
    extract_at(&mut rig, 15, Completed);
    assert_eq!(rig.step("load").arguments(), ["2024-01-02 2024-01-02T00:00:00+09:00"]);
}

#[test]
fn numbers_and_requests_are_the_leaders_and_reach_it_only_through_a_success() {
    let mut rig = chain(job(json!({})), job(json!({})));
    rig.at_time(MINUTE).finish("extract", Completed).finish("load", Completed);
    rig.at_time(HOUR).request_run(Some(&time(HOUR)));
    assert_eq!(rig.active(), [format!("extract/{}", request_key(HOUR))]);
    rig.finish("extract", Completed).finish("load", Completed);
    rig.edit(json!({"extract": {"run": 2}})).finish("extract", Completed);
    let (extract, load) = (rig.step("extract"), rig.step("load"));
    assert_eq!(load.started(), ["run-1", &request_key(HOUR), "run-2"]);
    assert_eq!((load.arguments(), load.findings()), (extract.arguments(), vec![]));
}

#[test]
fn it_follows_the_numbers_of_a_job_run() {
    for provider in ["EMR", "Contrib"] {
        let steps = [Step::named("extract", "JobRun"), Step::job("load").after(&["extract"])];
        let mut rig =
            Rig::with_steps(json!({"extract": spec_of("JobRun"), "load": job(json!({}))}), steps);
        rig.settings(and(settings(), json!({"providers": {"jobs": provider}})));
        for (run, outcome) in [(1, Completed), (2, Failed), (5, Completed)] {
            drain(
                rig.edit(json!({"extract": {"jobParams": {"run": run}}}))
                    .finish("extract", outcome),
            );
        }
        assert_eq!(rig.step("load").started(), ["run-1", "run-5"], "{provider}");
    }
}

#[test]
fn causes_of_its_own_block() {
    let backfill = json!({"id": 1, "from": "2023-12-01", "to": "2023-12-01"});
    for (field, value) in
        [("run", json!(1)), ("schedule", json!({"cron": "@daily"})), ("backfill", backfill)]
    {
        let mut rig = hourly_chain(json!({field: value}));
        let load = extract_at(&mut rig, 1, Completed).step("load");
        assert_eq!(
            (load.findings(), load.started()),
            (vec![format!("Block invalid-field spec.load.{field}")], vec![])
        );
    }
}

#[test]
fn a_leader_that_is_absent_later_or_no_job_blocks() {
    let spec = json!({"extract": job(json!({})), "raw": spec_of("Bucket"), "load": job(json!({})), "late": job(json!({}))});
    for other in ["nobody", "late", "raw"] {
        let steps = [
            Step::job("extract"),
            Step::named("raw", "Bucket"),
            Step::job("load").after(&["extract", other]),
            Step::job("late"),
        ];
        let mut rig = Rig::with_steps(spec.clone(), steps);
        let load = rig.settle_running().at_time(MINUTE).complete_jobs().step("load");
        assert_eq!(
            (load.findings(), load.started()),
            (vec!["Block invalid-field input.after[1]".into()], vec![]),
            "{other}"
        );
    }
}

#[test]
fn an_optional_leader_without_a_spec_is_waited_for() {
    let steps = [
        Step::job("extract").with(json!({"optional": true})),
        Step::job("load").after(&["extract"]),
    ];
    let mut rig = Rig::with_steps(json!({"load": job(json!({}))}), steps);
    assert_eq!((rig.settle().starts(), rig.step("load").findings()), (0, vec![]));
    rig.edit(json!({"extract": job(json!({}))})).finish("extract", Completed);
    assert_eq!(rig.active(), ["load/run-1"]);
}

#[test]
fn a_success_from_before_it_had_a_spec_never_counts() {
    let follower = Step::job("load").after(&["extract"]);
    for before in [Step::idle(), follower.clone(), follower.clone().with(json!({"optional": true}))]
    {
        let mut rig =
            Rig::with_steps(json!({"extract": hourly(json!({}))}), [Step::job("extract"), before]);
        // The spec comes in the very second in which the success is first seen.
        extract_at(rig.settle(), 1, Completed)
            .put_step(1, follower.clone())
            .edit(json!({"load": job(json!({}))}));
        assert_eq!(rig.at_time(HOUR + MINUTE).step("load").started(), NOTHING);
        assert_eq!(extract_at(&mut rig, 2, Completed).step("load").started(), ticks([2]));
    }
}

#[test]
fn a_run_that_was_active_when_it_got_its_spec_counts() {
    let steps = [Step::job("extract"), Step::job("load").after(&["extract"])];
    let mut rig = Rig::with_steps(json!({"extract": job(json!({}))}), steps);
    rig.settle_running().at_time(HOUR).edit(json!({"load": job(json!({}))}));
    assert_eq!(rig.finish("extract", Completed).active(), ["load/run-1"]);
}

#[test]
fn another_leader_brings_none_of_its_earlier_successes() {
    let spec = json!({"other": hourly(json!({})), "extract": job(json!({"run": 0})), "load": job(json!({}))});
    let mut rig = Rig::with_steps(
        spec,
        [Step::job("other"), Step::job("extract"), Step::job("load").after(&["extract"])],
    );
    rig.settle().at_time(HOUR).finish("other", Completed).at_time(HOUR + MINUTE);
    assert_eq!(rig.put_step(2, Step::job("load").after(&["other"])).settle().active(), NOTHING);
    assert_eq!(rig.at_time(2 * HOUR).finish("other", Completed).step("load").started(), ticks([2]));
}

#[test]
fn successes_queue_behind_its_active_run_whatever_the_leader_does_later() {
    let mut rig = hourly_chain(json!({}));
    for (hour, outcome) in [(1, Completed), (2, Completed), (3, Completed), (4, Failed)] {
        extract_at(&mut rig, hour, outcome);
    }
    let load = rig.at_time(5 * HOUR).step("load");
    assert_eq!(
        (load.started().len(), load.status().text(&["after", "next"])),
        (1, &*format!("Tick/{}", time(2 * HOUR)))
    );
    drain(rig.finish("load", Failed));
    assert_eq!(rig.step("load").started(), ticks([1, 2, 3]));
    assert_eq!((rig.step("load").status()["after"].get("next"), rig.cancellations()), (None, 0));
}

#[test]
fn queued_causes_of_every_sort_run_oldest_first() {
    let mut rig = hourly_chain(json!({}));
    extract_at(&mut rig, 1, Completed)
        .edit(json!({"extract": {"run": 1}}))
        .finish("extract", Completed);
    extract_at(&mut rig, 2, Completed)
        .request_run(Some(&time(2 * HOUR)))
        .finish("extract", Completed);
    rig.edit(json!({"extract": {"run": 2}})).finish("extract", Completed);
    assert_eq!(
        drain(&mut rig).step("load").started(),
        [&tick(1), "run-1", &tick(2), &request_key(2 * HOUR), "run-2"]
    );
}

#[test]
fn a_success_that_drops_out_of_the_leaders_five_runs_is_skipped_with_a_warning() {
    let mut rig = hourly_chain(json!({}));
    (1..=7).for_each(|hour| _ = extract_at(&mut rig, hour, Completed));
    let skipped = time(2 * HOUR);
    let warnings = rig.events(Severity::Warning);
    assert!(matches!(warnings[..], [only] if only.contains(&skipped)), "{warnings:?}");
    assert_eq!(drain(&mut rig).step("load").started(), ticks([1, 3, 4, 5, 6, 7]));
}

#[test]
fn under_replace_a_success_cancels_the_active_run_and_those_that_wait_together_make_one() {
    let mut rig = hourly_chain(json!({"concurrencyPolicy": "Replace"}));
    extract_at(extract_at(&mut rig, 1, Completed), 2, Completed);
    assert_eq!((rig.active(), rig.cancellations()), (vec![&*format!("load/{}", tick(2))], 1));

    rig.edit(json!({"load": {"timeout": "soon"}}));
    extract_at(extract_at(&mut rig, 3, Completed), 4, Completed);
    assert_eq!(rig.cancellations(), 1);
    drain(rig.patch(json!({"load": {"timeout": null}})).settle_running());
    assert_eq!(
        (rig.step("load").started(), rig.cancellations()),
        (ticks([1, 2, 4]).each_ref().map(|it| &**it).into(), 2)
    );
}

#[test]
fn a_restart_of_the_leader_counts_as_the_cause_that_it_retries() {
    let mut rig = chain(hourly(json!({"restartPolicy": "OnFailure"})), job(json!({})));
    extract_at(&mut rig, 1, Failed).at_time(HOUR + 10 * MINUTE).finish("extract", Completed);
    assert_eq!(rig.step("extract").started()[1], format!("restart-1-{}", tick(1)));
    assert_eq!(rig.step("load").causes(), [format!("Tick/{} RUNNING", time(HOUR))]);
    assert_eq!(rig.step("load").arguments(), [time(HOUR)]);
}

#[test]
fn a_stream_that_succeeds_again_for_one_cause_gets_one_run() {
    let mut rig = chain(job(json!({"restartPolicy": "Always"})), job(json!({})));
    for hour in 1..=7 {
        drain(extract_at(&mut rig, hour, Completed));
    }
    assert_eq!(
        (rig.step("extract").started().len(), rig.step("load").started()),
        (7, vec!["run-1"])
    );
    assert_eq!(rig.events(Severity::Warning), NOTHING);
}

#[test]
fn its_own_restarts_keep_the_date_and_end_with_a_newer_success() {
    let mut rig = hourly_chain(json!({"restartPolicy": "OnFailure"}));
    extract_at(&mut rig, 1, Completed).finish("load", Failed).at_time(2 * HOUR).settle_running();
    assert_eq!(rig.step("load").causes()[1], format!("Restart/1/Tick/{} RUNNING", time(HOUR)));
    drain(rig.finish("load", Failed).finish("extract", Completed)).at_time(2 * HOUR + 50 * MINUTE);
    assert_eq!(rig.step("load").started(), [tick(1), format!("restart-1-{}", tick(1)), tick(2)]);
    assert_eq!(rig.step("load").arguments(), [time(HOUR), time(HOUR), time(2 * HOUR)]);
}

#[test]
fn while_it_is_suspended_ticks_pass_unused_and_other_causes_wait() {
    let mut rig = hourly_chain(json!({"suspend": true}));
    extract_at(&mut rig, 1, Completed)
        .edit(json!({"extract": {"run": 1}}))
        .finish("extract", Completed);
    assert_eq!(extract_at(&mut rig, 2, Completed).step("load").started(), NOTHING);
    drain(rig.edit(json!({"load": {"suspend": false}})));
    assert_eq!(extract_at(&mut rig, 3, Completed).step("load").started(), ["run-1", &tick(3)]);
}

#[test]
fn a_success_waits_while_it_is_held_lacks_its_spec_or_waits_for_a_resource() {
    let follower = Step::job("load").after(&["extract"]);
    let hindered = [
        follower.clone().reading_context(SOURCE),
        follower.clone().waiting_for(&["topic"]),
        follower.clone().with(json!({"namespaceFrom": "spec.team"})),
    ];
    for (number, step) in hindered.into_iter().enumerate() {
        let mut rig = hourly_chain(json!({}));
        extract_at(rig.put_step(1, step), 1, Completed);
        assert_eq!(rig.at_time(HOUR + MINUTE).active(), NOTHING, "{number}");
        assert_eq!(
            rig.put_step(1, follower.clone()).settle().step("load").started(),
            ticks([1]),
            "{number}"
        );
    }
}

#[test]
fn the_success_of_a_leader_that_has_lost_its_spec_counts() {
    let mut rig = hourly_chain(json!({}));
    rig.at_time(HOUR).edit(json!({"extract": null})).finish("extract", Completed);
    assert_eq!(rig.step("load").arguments(), [time(HOUR)]);
}

#[test]
fn removing_after_starts_nothing() {
    for has_run in [false, true] {
        let mut rig = hourly_chain(json!({}));
        if has_run {
            drain(extract_at(&mut rig, 1, Completed));
        }
        let starts = rig.starts();
        assert_eq!(rig.put_step(1, Step::job("load")).settle().starts(), starts);
        assert_eq!(rig.step("load").status().get("after"), None);
        assert_eq!(restored(&rig, World::back_up, HOUR + MINUTE).starts(), starts);
    }
}

#[test]
fn removing_after_does_not_start_a_request_that_was_for_the_leader() {
    let mut rig = chain(job(json!({"run": 0})), job(json!({})));
    rig.at_time(HOUR).request_run(Some(&time(HOUR))).finish("extract", Failed).at_time(2 * HOUR);
    assert_eq!(rig.put_step(1, Step::job("load")).settle().step("load").started(), NOTHING);
}

/// `load` after both `north` and `south`.
fn fan_in(north: Value, south: Value) -> Rig {
    let steps =
        [Step::job("north"), Step::job("south"), Step::job("load").after(&["north", "south"])];
    Rig::with_steps(json!({"north": north, "south": south, "load": job(json!({}))}), steps)
        .settle()
        .clone()
}

#[test]
fn it_runs_once_when_all_leaders_have_succeeded_for_the_same_cause() {
    let mut rig = fan_in(hourly(json!({})), hourly(json!({})));
    for (hour, north, south) in
        [(1, Completed, Failed), (2, Failed, Completed), (3, Completed, Completed)]
    {
        assert_eq!(rig.at_time(hour * HOUR).finish("north", north).step("load").started(), NOTHING);
        rig.finish("south", south);
    }
    assert_eq!(drain(&mut rig).step("load").started(), ticks([3]));
}

#[test]
fn it_says_for_which_causes_leaders_that_do_not_meet_have_succeeded() {
    let mut rig = fan_in(job(json!({"run": 2})), job(json!({})));
    let said = |rig: &Rig| rig.step("load").message("Succeeded").to_owned();
    let first = "succeed for the same cause; `north` last did for Number/2, and `south`";
    assert_says(&said(rig.finish("north", Completed)), &format!("{first} has not yet."));
    assert_says(&said(rig.finish("south", Completed)), &format!("{first} last did for Number/1."));
}

#[test]
fn a_slow_leader_is_matched_with_an_earlier_success_of_the_other() {
    let mut rig = fan_in(hourly(json!({})), hourly(json!({})));
    (1..=3).for_each(|hour| _ = rig.at_time(hour * HOUR).finish("north", Completed));
    drain(drain(rig.finish("south", Completed)).finish("south", Completed));
    assert_eq!(rig.step("load").started(), ticks([1, 3]));
}

#[test]
fn its_time_is_the_first_leaders() {
    let mut rig =
        fan_in(hourly(json!({"schedule": {"timeZone": "Asia/Tokyo"}})), hourly(json!({})));
    rig.at_time(HOUR).finish("north", Completed).finish("south", Completed);
    assert_eq!(rig.step("load").arguments(), ["2024-01-01T10:00:00+09:00"]);
}

#[test]
fn a_diamond_runs_its_last_step_once_for_each_cause_that_all_got_through() {
    let steps = [
        Step::job("extract"),
        Step::job("north").after(&["extract"]),
        Step::job("south").after(&["extract"]),
        Step::job("load").after(&["north", "south"]),
    ];
    let plain = job(json!({}));
    let mut rig = Rig::with_steps(
        json!({"extract": hourly(json!({})), "north": plain, "south": plain, "load": plain}),
        steps,
    );
    for (hour, south) in [(1, Completed), (2, Failed), (3, Completed)] {
        assert_eq!(extract_at(rig.settle(), hour, Completed).active().len(), 2);
        assert_eq!(rig.finish("south", south).active().len(), 1);
        drain(rig.finish("north", Completed));
    }
    assert_eq!(rig.step("load").started(), ticks([1, 3]));
    assert_eq!(rig.step("load").arguments(), [time(HOUR), time(3 * HOUR)]);
}

#[test]
fn what_it_stores_does_not_grow_with_its_runs() {
    let mut rig = hourly_chain(json!({}));
    let mut sizes = Vec::new();
    for hour in 1..=48 {
        // Every other run fails, so that the ticks that it spends leave gaps.
        drain(extract_at(&mut rig, hour, if hour % 2 == 0 { Completed } else { Failed }));
        sizes.push((rig.keys().len(), rig.step("load").status().to_string().len()));
    }
    assert_eq!((sizes[47], rig.step("load").started().len()), (sizes[35], 24));
}
