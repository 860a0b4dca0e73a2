//! `backfill`: one run for each past tick of some dates.

use super::*;

/// The first tick of [`nightly`].
const NIGHT: i64 = 2 * HOUR;

fn nightly(spec: Value) -> Rig {
    scheduled("0 2 * * *", and(json!({"args": ["$(date)"]}), spec))
}

/// A backfill of these days of December 2023.
fn december(id: u32, from: u32, to: u32) -> Value {
    let [from, to] = dates([from, to]);
    json!({"backfill": {"id": id, "from": from, "to": to}})
}

fn dates<const N: usize>(days: [u32; N]) -> [String; N] {
    days.map(|day| format!("2023-12-{day:02}"))
}

/// A nightly job that has begun on three dates.
fn begun(spec: Value) -> Rig {
    nightly(and(december(1, 1, 3), spec)).start().clone()
}

/// Completes runs until no other starts.
fn finish(job: &mut Rig) -> &mut Rig {
    for _ in 0..20 {
        if !job.settle().world.aws.end_jobs(Completed) {
            return job;
        }
    }
    panic!("the runs never end");
}

/// `total`, `succeeded` and `failed`.
fn progress(job: &Rig) -> Value {
    let backfill = &job.status()["backfill"];
    json!([backfill["total"], backfill["succeeded"], backfill.list(&["failed"])])
}

#[test]
fn each_date_runs_once_under_one_role_and_the_failed_one_is_named() {
    let mut job = nightly(december(1, 1, 7));
    for outcome in [Completed, Completed, Failed, Completed, Completed, Completed] {
        job.end(outcome).world.aws.forget_jobs();
    }
    job.world.aws.end_jobs(Completed);
    let events = events_while_settling(&mut job, "BackfillEnded");
    let [(Severity::Warning, message)] = &events[..] else { panic!("{events:?}") };
    assert_says(message, "2023-12-03");

    assert_eq!(arguments(job.at_time(HOUR)), dates([1, 2, 3, 4, 5, 6, 7]));
    assert_eq!(progress(&job), json!([7, 6, ["2023-12-03"]]));
    assert_eq!((job.world.aws.accepted("CreateRole").count(), job.job_runs().len()), (1, 5));
    assert_eq!(job.status()["job"]["cause"], "Backfill/1/2023-12-07T02:00:00Z");
}

#[test]
fn the_end_of_one_with_no_failure_is_no_warning() {
    let mut job = nightly(december(1, 1, 1));
    job.world.aws.end_jobs(Completed);
    let events = events_while_settling(&mut job, "BackfillEnded");
    assert!(matches!(events[..], [(Severity::Normal, _)]), "{events:?}");
}

#[test]
fn a_tick_or_a_number_goes_ahead_of_the_dates_that_are_left() {
    let mut job = begun(json!({}));
    assert_eq!(job.at_time(NIGHT).cancellations(), 0);
    job.end(Completed).end(Completed).edit(json!({"run": 1}));
    let expected = ["2023-12-01", "2024-01-01", "2023-12-02", "2024-01-01", "2023-12-03"];
    assert_eq!(arguments(finish(&mut job)), expected);
    assert_eq!(progress(&job), json!([3, 3, []]));
}

#[test]
fn under_replace_a_date_cancels_nothing_and_a_tick_cancels_a_date() {
    let mut job = nightly(json!({"concurrencyPolicy": "Replace", "run": 1}));
    job.start().edit(december(1, 1, 2)).end(Completed).start();
    assert_eq!((job.cancellations(), job.at_time(NIGHT).cancellations()), (0, 1));
    assert_eq!(
        arguments(finish(&mut job)),
        ["2023-12-31", "2023-12-01", "2024-01-01", "2023-12-02"]
    );
    assert_eq!(progress(&job), json!([2, 1, ["2023-12-01"]]));
}

#[test]
fn a_tick_waits_for_a_date_that_is_about_to_start_unless_aws_refuses_it() {
    let first = "backfill-1-1701396000";
    let mut job = nightly(json!({}));
    job.patch(december(1, 1, 2)).until_emitted(first);
    let mut refused = job.clone();

    finish(job.at_time(NIGHT));
    assert_eq!(arguments(&job), ["2023-12-01", "2024-01-01", "2023-12-02"]);

    finish(refused.refuse(first, "ValidationException").at_time(NIGHT));
    assert_eq!(arguments(&refused), ["2024-01-01", "2023-12-02"]);
    assert_eq!(progress(&refused), json!([2, 1, ["2023-12-01"]]));
}

#[test]
fn the_dates_are_in_the_schedules_zone_and_ticks_of_one_day_are_named_by_their_times() {
    let zone = json!({"schedule": {"timeZone": "Asia/Tokyo"}});
    let mut job = scheduled("0 0,23 * * *", and(zone, december(1, 5, 5)));
    finish(job.end(Failed));
    assert_eq!(arguments(&job), ["2023-12-05T00:00:00+09:00", "2023-12-05T23:00:00+09:00"]);
    assert_eq!(progress(&job), json!([2, 1, ["2023-12-05T00:00:00+09:00"]]));
}

#[test]
fn its_ticks_are_those_that_were_past_when_it_began() {
    let mut job = nightly(json!({"backfill": {"id": 1, "from": "2023-12-30", "to": "2024-01-09"}}));
    job.edit(json!({"schedule": {"cron": "0 5 1 6 *", "timeZone": "Asia/Tokyo"}})).at_time(9 * DAY);
    assert_eq!(arguments(finish(&mut job)), dates([30, 31]));
    assert_eq!(progress(&job), json!([2, 2, []]));
}

#[test]
fn only_a_higher_id_begins_another() {
    let mut job = nightly(december(2, 1, 2));
    for edit in [december(2, 1, 9), december(1, 1, 2)] {
        let findings = job.edit(edit).findings();
        assert!(
            matches!(&findings[..], [it] if it.starts_with("Warn ignored-backfill")),
            "{findings:?}"
        );
        assert_eq!(arguments(finish(&mut job)), dates([1, 2]));
    }
    assert_eq!(finish(job.edit(december(3, 2, 2))).findings(), NOTHING);
    assert_eq!(arguments(&job), dates([1, 2, 2]));
    assert_eq!(progress(&job), json!([1, 1, []]));
}

#[test]
fn a_higher_id_ends_the_one_before_whose_active_date_is_not_counted_for_it() {
    let mut job = begun(json!({}));
    let events = events_while_settling(job.patch(december(2, 8, 9)), "BackfillEnded");
    let [(_, message)] = &events[..] else { panic!("{events:?}") };
    assert_says(message, "gave way to a higher `id`");
    finish(job.end(Failed));
    assert_eq!(arguments(&job), dates([1, 8, 9]));
    assert_eq!((progress(&job), job.cancellations()), (json!([2, 2, []]), 0));
}

#[test]
fn a_date_whose_tick_has_run_is_run_again() {
    let mut job = nightly(json!({}));
    job.at_time(NIGHT).end(Failed).at_time(NIGHT + HOUR);
    job.edit(json!({"backfill": {"id": 1, "from": "2024-01-01", "to": "2024-01-01"}}));
    assert_eq!(arguments(finish(&mut job)), ["2024-01-01"; 2]);
}

#[test]
fn removing_it_lets_the_active_date_end_and_starts_no_other_under_that_id() {
    let mut job = begun(json!({}));
    assert_eq!(job.edit(json!({"backfill": null})).phase(), "Running");
    finish(job.edit(december(1, 1, 3)));
    assert_eq!((job.starts(), progress(&job)), (1, json!([3, 1, []])));
    assert_eq!(restored(&job, World::back_up, HOUR).starts(), 1);
}

#[test]
fn removing_it_or_changing_its_id_ends_the_restarts_of_its_date() {
    let cases = [(json!({"backfill": null}), 1), (december(1, 1, 3), 1), (december(3, 9, 9), 2)];
    for (edit, starts) in cases {
        let mut job = begun(and(december(2, 1, 3), json!({"restartPolicy": "OnFailure"})));
        finish(job.edit(edit.clone()).end(Failed).at_time(HOUR));
        assert_eq!(arguments(&job), dates([1, 9])[..starts], "{edit}");
    }
}

#[test]
fn suspend_fails_the_active_date_and_the_rest_go_on_afterwards() {
    let mut job = begun(json!({}));
    assert_eq!(finish(job.edit(json!({"suspend": true}))).starts(), 1);
    assert_eq!(arguments(finish(job.edit(json!({"suspend": false})))), dates([1, 2, 3]));
    assert_eq!(progress(&job), json!([3, 2, ["2023-12-01"]]));
}

#[test]
fn a_paused_schedule_is_backfilled() {
    let mut job = begun(json!({"schedule": {"paused": true}}));
    assert_eq!(arguments(finish(job.at_time(NIGHT))), dates([1, 2, 3]));
}

#[test]
fn a_date_is_restarted_before_the_next_begins_and_has_failed_only_when_that_is_over() {
    let mut job = begun(json!({"restartPolicy": "OnFailure", "backoffLimit": 1}));
    assert_eq!((job.end(Failed).starts(), progress(&job)), (1, json!([3, 0, []])));
    job.at_time(10 * MINUTE).end(Completed).end(Failed).at_time(20 * MINUTE).end(Failed);
    assert_eq!(progress(&job), json!([3, 1, ["2023-12-02"]]));

    // The tick ends the last date's restarts.
    finish(job.at_time(NIGHT - 30).end(Failed).at_time(NIGHT)).at_time(NIGHT + HOUR);
    assert_eq!(arguments(&job)[..5], dates([1, 1, 2, 2, 3]));
    assert_eq!((job.starts(), progress(&job)), (6, json!([3, 1, dates([2, 3])])));
}

#[test]
fn it_goes_on_after_a_restore_from_where_it_was() {
    for back_up in BACKUPS {
        let mut job = nightly(december(1, 1, 8));
        for outcome in [Failed, Completed, Completed, Completed, Completed, Completed] {
            job.end(outcome).world.aws.forget_jobs();
        }
        let mut job = restored(&job, back_up, 30 * MINUTE);
        assert_eq!(arguments(finish(&mut job)), dates([1, 2, 3, 4, 5, 6, 7, 8]));
        assert_eq!(progress(&job), json!([8, 7, ["2023-12-01"]]));

        job.at_time(NIGHT).end(Completed).world.aws.forget_jobs();
        let later = restored(&job, back_up, NIGHT + HOUR);
        assert_eq!((later.starts(), progress(&later)), (9, progress(&job)));
    }
}

#[test]
fn a_held_claim_does_not_begin_it() {
    let mut job = nightly(json!({}));
    job.edit(and(december(1, 1, 3), json!({"timeout": "soon"})));
    job.edit(and(december(1, 8, 9), json!({"timeout": null})));
    assert_eq!(arguments(finish(&mut job)), dates([8, 9]));
}

#[test]
fn a_range_with_no_past_tick_is_a_warning_and_starts_nothing_later() {
    let range = json!({"backfill": {"id": 1, "from": "2024-01-01", "to": "2024-01-02"}});
    let mut job = nightly(and(range, json!({"schedule": {"paused": true}})));
    assert_eq!(job.at_time(5 * DAY).findings(), ["Warn ignored-backfill spec.backfill"]);
    assert_eq!((job.starts(), progress(&job)), (0, json!([0, 0, []])));
}

#[test]
fn a_thousand_ticks_are_taken_and_a_wrong_range_is_refused() {
    let range = |from: &str, to: &str| json!({"backfill": {"id": 1, "from": from, "to": to}});
    assert_eq!(progress(&nightly(range("2021-04-06", "2023-12-31"))), json!([1000, 0, []]));
    for (spec, field) in [
        (range("2021-04-05", "2023-12-31"), "backfill"),
        (range("0001-01-01", "9999-12-31"), "backfill"),
        (range("2023-12-02", "2023-12-01"), "backfill.to"),
        (range("2023-02-30", "2023-12-01"), "backfill.from"),
        (range("2023-12-01", "yesterday"), "backfill.to"),
        (december(0, 1, 2), "backfill.id"),
        (and(december(1, 1, 2), json!({"schedule": null})), "backfill"),
    ] {
        let found = refusals(&mut nightly(spec.clone()));
        assert_eq!(found, [format!("invalid-field spec.{field}")], "{spec}");
    }
}
