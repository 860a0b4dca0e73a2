//! A chain of jobs under restores, lost statuses and stale readings.

use super::*;

/// A chain in which both jobs have succeeded for the first tick, and AWS has forgotten them.
fn once_through() -> Rig {
    let mut rig = chain(hourly(json!({})), job(json!({})));
    extract_at(&mut rig, 1, Completed).finish("load", Completed).world.aws.forget_jobs();
    rig
}

#[test]
fn a_restore_repeats_no_run_and_the_chain_goes_on() {
    for back_up in BACKUPS {
        let before = once_through();
        let mut rig = restored(&before, back_up, HOUR + 30 * MINUTE);
        assert_eq!((rig.identities(), rig.starts()), (before.identities(), 2));
        assert_eq!(rig.step("load").status()["after"], before.step("load").status()["after"]);
        assert_eq!(extract_at(&mut rig, 2, Completed).step("load").started(), ticks([1, 2]));
        assert!(
            rig.resource(&format!("load/{}", tick(2)))
                .name()
                .starts_with("orders-x7k2p-load-b77a064776aa-")
        );
    }
}

#[test]
fn a_success_that_waits_survives_a_restore() {
    for back_up in BACKUPS {
        let mut rig = chain(hourly(json!({})), job(json!({})));
        extract_at(extract_at(&mut rig, 1, Completed), 2, Completed);
        let mut rig = restored(&rig, back_up, 2 * HOUR + 30 * MINUTE);
        assert_eq!(rig.finish("load", Completed).step("load").started(), ticks([1, 2]));
    }
}

#[test]
fn with_no_record_of_when_it_began_no_earlier_success_counts() {
    let mut rig = chain(hourly(json!({})), job(json!({})));
    extract_at(rig.edit(json!({"load": {"timeout": "soon"}})), 1, Completed)
        .patch(json!({"load": {"timeout": null}}));
    let later = HOUR + 30 * MINUTE;
    assert_eq!(
        restored(&rig, World::back_up_with_status, later).step("load").started(),
        ticks([1])
    );

    let rig = restored(&rig, World::back_up, later);
    assert_eq!(
        (rig.step("load").started(), rig.step("load").status().text(&["after", "since"])),
        (vec![], &*time(later))
    );
}

#[test]
fn a_restore_waits_for_the_followers_newest_job_run() {
    for back_up in BACKUPS {
        let before = once_through();
        let (mut rig, mut backup, last) =
            (before.clone(), back_up(&before.world), format!("load/{}", tick(1)));
        rig.world.restore_composite(&backup);
        before
            .keys()
            .into_iter()
            .filter(|key| *key != last)
            .for_each(|key| rig.world.restore_resource(&mut backup, key));
        assert_fatal(&mut rig, "restore-incomplete", before.resource(&last).name());
        rig.world.restore_resource(&mut backup, &last);
        assert_eq!((rig.settle().starts(), rig.fatal()), (2, None));
    }
}

#[test]
fn either_copy_of_its_ledger_keeps_a_success_spent() {
    let (mut without_status, mut without_job_run) = (once_through(), once_through());
    without_status.world.drop_status(&Target::Composite);
    without_job_run.world.delete_by_hand(&format!("load/{}", tick(1)));
    for mut rig in [without_status, without_job_run] {
        assert_eq!(rig.at_time(HOUR + MINUTE).starts(), 2);
        assert_eq!(extract_at(&mut rig, 2, Completed).step("load").started(), ticks([1, 2]));
    }
}

#[test]
fn a_stale_composite_starts_no_second_job() {
    let mut rig = chain(hourly(json!({})), job(json!({})));
    rig.at_time(HOUR).settle_running().world.lag(&Target::Composite);
    rig.finish_in_aws("extract", Completed);
    for _ in 0..6 {
        rig.reconcile();
        rig.world.provide_all();
    }
    rig.world.catch_up();
    rig.settle_running().finish("load", Completed).world.aws.forget_jobs();
    assert_eq!(rig.settle().step("load").started(), ticks([1]));
}

#[test]
fn a_lost_reply_starts_no_second_job() {
    let mut rig = chain(hourly(json!({})), job(json!({})));
    rig.world.aws.lost_replies.insert(format!("load/{}", tick(1)), "timeout".into());
    extract_at(&mut rig, 1, Completed).world.aws.lost_replies.clear();
    rig.at_time(HOUR + 10 * MINUTE).settle_running().finish("load", Completed);
    assert_eq!((rig.world.aws.jobs.len(), rig.step("load").phase()), (2, "Succeeded"));
}

#[test]
fn a_leader_that_is_made_anew_repeats_no_number_in_the_follower() {
    let mut rig = chain(job(json!({})), job(json!({})));
    rig.finish("extract", Completed)
        .finish("load", Completed)
        .at_time(HOUR)
        .world
        .aws
        .forget_jobs();
    rig.put_step(0, Step::job("extract").with(json!({"name": "again"})));
    rig.put_step(1, Step::job("load").after(&["again"])).settle_running();
    rig.at_time(2 * HOUR).finish("again", Completed);
    assert_eq!(rig.step("load").started(), ["run-1"]);
    assert_eq!(rig.step("load").findings(), ["Warn run-lowered input.after"]);
}

#[test]
fn a_function_between_the_two_that_drops_the_context_holds_the_follower() {
    let mut rig = once_through();
    let before = rig.identities();
    rig.pipeline.steps.insert(1, Step::other(|turn| turn.context = Value::Null));
    assert_eq!(rig.settle().step("load").findings(), ["Block invalid-field input.after[0]"]);
    assert_eq!(rig.identities(), before);
    extract_at(&mut rig, 2, Completed).pipeline.steps.remove(1);
    assert_eq!(rig.settle().step("load").started(), ticks([1, 2]));
}

#[test]
fn a_restore_does_not_bring_back_ticks_that_passed_under_suspend() {
    for has_run in [false, true] {
        let mut rig =
            if has_run { once_through() } else { chain(hourly(json!({})), job(json!({}))) };
        extract_at(rig.edit(json!({"load": {"suspend": true}})), 2, Completed);
        let starts = rig.edit(json!({"load": {"suspend": false}})).starts();
        for back_up in BACKUPS {
            assert_eq!(restored(&rig, back_up, 2 * HOUR + MINUTE).starts(), starts);
        }
    }
}

#[test]
fn a_run_of_the_leader_that_was_lost_refused_or_deleted_does_not_stop_the_chain() {
    let faults: [fn(&mut Rig); 4] = [
        |rig| rig.at_time(HOUR).settle_running().world.aws.jobs.clear(),
        |rig| _ = rig.refuse(&format!("extract/{}", tick(1)), "ValidationException").at_time(HOUR),
        |rig| {
            rig.at_time(HOUR).settle_running().world.delete_by_hand(&format!("extract/{}", tick(1)))
        },
        |rig| {
            _ = rig
                .at_time(HOUR)
                .edit(json!({"extract": {"suspend": true}}))
                .settle_running()
                .patch(json!({"extract": {"suspend": false}}))
        },
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        let mut rig = chain(hourly(json!({})), job(json!({})));
        fault(&mut rig);
        rig.settle_running().at_time(HOUR + 30 * MINUTE).at_time(2 * HOUR).settle_running();
        assert_eq!(rig.finish("extract", Completed).step("load").started(), ticks([2]), "{number}");
    }
}

#[test]
fn a_leader_that_has_lost_its_status_and_a_job_run_is_still_followed() {
    let mut rig = once_through();
    extract_at(&mut rig, 2, Failed).world.delete_by_hand(&format!("extract/{}", tick(1)));
    rig.world.drop_status(&Target::Composite);
    assert_eq!(extract_at(rig.settle(), 3, Completed).step("load").started(), ticks([1, 3]));
}

#[test]
fn a_paused_job_run_whose_end_a_restore_has_lost_holds_the_chain_until_it_is_read() {
    let (mut rig, paused) = (once_through(), format!("extract/{}", tick(1)));
    extract_at(&mut rig, 2, Failed).pause(&paused, true);
    let mut rig = restored(&rig, World::back_up, 2 * HOUR + MINUTE);
    assert_eq!(rig.at_time(3 * HOUR).step("extract").started(), ticks([1, 2]));
    assert_says(rig.step("extract").message("Valid"), "paused-resource");

    rig.pause(&paused, false);
    rig.settle_running().finish("extract", Completed);
    assert_eq!(rig.step("load").started(), ticks([1, 3]));
}
